# A speaker's name
speaker-Mara = Mara

# inn.json:2, Mara
inn-json-hi = { $u540d } has { $gold }, or { $value-3 }.[ring/]

# inn.json:3
text-d3327b9b11ab = No {"{"}id{"}"}.

# inn.json:4
inn-json-ask =
    .pay = Pay { $value-1 }
    .id-4e4269938380c74a-0 = Pay { $value-1 }
