# @at mill.json:13
# @note A speaker's name.
# @source Miller
speaker-Miller = «Miller»

# @at mill.json:6
# @note A value of $guest.
# @source Zoë [b]
word-guest-9f249c290763 = «Zoë [b]»

# @at mill.json:9
# @note A value of $flour.
# @source coarse
word-flour-905e328c9967 = «coarse»

# @at mill.json:24
# @note A value of $flour.
# @source fine
word-flour-cd4a2a9a5639 = «fine»

# @at loft.yarn:11
# @note A speaker's name.
# @source Owl
speaker-Owl = «Owl»

# @at loft.yarn:9
# @note A value of $guest.
# @source Zoë
word-guest-a94d4099b130 = «Zoë»

# @at mill.json:13
# @speaker Miller ({flour})
# @note Over the noise.
# @tags dusty
# @source [b]{guest}[/b], with {sacks} sacks!
mill-json-greet = «[b]{ $guest }[/b], with { $sacks } sacks!»

# @at mill.json:14
# @source The wind is at {wind * 10}.
# @value $value-1 = wind * 10
# @source.grind Grind one for {fee}
# @tags.id-f10bcbd298d7d7e8-0 aside
# @source.id-f10bcbd298d7d7e8-0 =Gossip, "quietly"
# @source.sails Set the sails
mill-json-ask = «The wind is at { $value-1 }.»
    .grind = «Grind one for { $fee }»
    .id-f10bcbd298d7d7e8-0 = «=Gossip, "quietly"»
    .sails = «Set the sails»

# @at mill.json:20
# @speaker Miller
# @source Mice again.
# @was Rats again.
mill-json-mice = «Mice again.»

# @at mill.json:21
# @speaker Miller
# @source Rain by noon.
mill-json-rain = «Rain by noon.»

# @at mill.json:26
# @source You leave with {flour} flour, and {sacks} sacks after {visits('ask')} asks.
# @value $value-3 = visits('ask')
mill-json-bye = «You leave with { $flour } flour, and { $sacks } sacks after { $value-3 } asks.»

# @at mill.json:28
# @source The stones turn.[pause=0.5/]\nOne of {load} is done.
mill-json-stones = «The stones turn.[pause=0.5/]{"\u000A"}One of { $load } is done.»

# @at mill.json:36
# @source A bill for {load} sacks.
# @new 59f46394
mill-json-bill = A bill for { $load } sacks.

# @at loft.yarn:11
# @speaker Owl
# @tags sleepy
# @source Who is there? [b]{guest}[/b]?
lineu003awho = «Who is there? [b]{ $guest }[/b]?»

# @at loft.yarn:16
# @speaker Owl
# @source Hoo.
lineu003ahoo = «Hoo.»

# @at loft.yarn:17
# @speaker Owl
# @source Hoo, hoo.
lineu003a8f4b39dc150a = «Hoo, hoo.»

# @at loft.yarn:21
# @source You have {floor($apples)|one=an apple|other=% apples} left.
# @value $value-1 = floor($apples)
lineu003aleft = «You have { $value-1 ->
            [one] an apple
           *[other] { $value-1 } apples
        } left.»

# @at loft.yarn:28
# @source You leave after {visited_count("Hatch")} looks, and roll {dice(1000)}.
# @value $value-1 = visited_count("Hatch")
# @value $value-2 = dice(1000)
lineu003ab60a673bf19b = «You leave after { $value-1 } looks, and roll { $value-2 }.»

# @at loft.yarn:18
# @source.lineu003aeat Eat one of {apples}
# @source.lineu003abc5ea06bb8ca Look out
# @source.lineu003adown Climb down
Loft =
    .lineu003aeat = «Eat one of { $apples }»
    .lineu003abc5ea06bb8ca = «Look out»
    .lineu003adown = «Climb down»

# @at loft.yarn:36
# @source Stars, at last.
lineu003a3bd196d42d47 = «Stars, at last.»

# @at loft.yarn:38
# @source The same stars.
lineu003aa936efd94e80 = «The same stars.»

# @at loft.yarn:44
# @source Rain blows in on {guest}.
lineu003a3372b1c57196 = «Rain blows in on { $guest }.»

# @unused
mill-json-gone = «Gone.»
