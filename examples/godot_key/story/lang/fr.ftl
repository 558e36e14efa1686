# A language model wrote this translation.

speaker-Gatekeeper = Le portier

key-json-found = Une [color=gold][wave]clé[/wave][/color] ![pause=0.4/] Mais qu’ouvre-t-elle ?
key-json-gate = La vieille porte. Elle est fermée depuis [i]des années[/i].
key-json-plan =
    .call = Appeler le portier
    .quiet = Se taire
key-json-answer = [shake]Ma clé ![/shake] Apporte-la, et la porte est à toi.
