# A speaker's name
speaker-Mara = Mara

word-u540d-a87292efd42a = [Ann]

# inn.json:2, Mara
inn-json-hi = { $u540d } has { $gold }, or { $value-3 }.[ring/]

# inn.json:3
text-29193210524a = No {"{"}id{"}"}.

# inn.json:4
inn-json-ask =
    .pay = Pay { $value-1 }
    .id-0e6b1d2418a2564b-0 = Pay { $value-1 }
