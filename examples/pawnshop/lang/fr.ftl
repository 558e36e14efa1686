# @at main.json:4
# @note A speaker's name.
# @source Orla
# @new 11f47788
speaker-Orla = Orla

# @at main.json:4
# @speaker Orla (dry)
# @note She has already dusted it.
# @source So you came back.[pause=0.5/] For the fiddle?
main-json-so-you-came-3d4411 = Te voilà { $gender ->
          [f] revenue
         *[m] revenu
        }.[pause=0.5/] Pour le violon ?

# @at main.json:6
# @source.pay-coins Pay {loan * 2} coins
# @value.pay-coins $value-1 = loan * 2
# @source.plead-691455 Plead
# @source.leave Leave
main-json-offer =
    .pay-coins = Payer { $value-1 } pièces
    .plead-691455 = Supplier
    .leave = Partir

# @at main.json:11
# @speaker Orla
# @source Not {loan + 1}. I want {loan * 2}.
# @value $value-1 = loan + 1
# @value $value-2 = loan * 2
main-json-plead = J’en veux { $value-2 }, pas { $value-1 }.

# @at main.json:14
# @speaker Orla (warm)
# @source Play something slow.
main-json-play-something-slow-0b068c = Joue quelque chose de lent.

# @source The bell over the door is out of tune.
# @unused
main-json-leave = La clochette de la porte sonne faux.
