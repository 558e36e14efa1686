VAR gold = 3
Welcome.
You have {gold} coins.
-> hub

== hub
+ {gold > 1} [Drink]
    ~ gold = gold - 1
    That leaves {gold}.
    -> hub
+ [Go down] -> cellar
+ [Leave] -> road

== cellar
+ [Knock] -> cellar

== attic
Dust.
-> END

== road
Goodbye.
-> END
