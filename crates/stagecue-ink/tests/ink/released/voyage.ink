// The story that the saves in this folder were made of. Neither it nor its export may change.
EXTERNAL toll(coins)
LIST cargo = (salt), wool, tin
LIST crew = ann, bo
VAR coins = 5
VAR draught = 1.5
VAR next_port = -> reef
VAR hails = 0
VAR log = "Zoë"

We cast off. # sfx: ropes
-> galley(2) ->
-> deck

=== galley(bowls) ===
~ temp spare = cargo
~ spare -= salt
The cook ladles {bowls} bowls.
-> pantry(bowls) ->
Now there are {bowls}, and {3 / draught} loaves.
->->

= pantry(ref count)
The pantry is dark.
* [Take a bowl]
    ~ count++
    You take one.
* Leave[.] it be.
- The door shuts.
->->

=== deck ===
<- gossip("Bo")
The wind {rises|holds|drops}.
* (counted) [Count the coins # sums]
    That makes {10 + tally(coins)} in all.
    -> deck
* Load {&wool|fleece}[] aboard.
    ~ cargo += wool
    ~ crew += ann
    ~ log += " loaded"
    ~ draught += 0.5
    ~ next_port = -> harbour
    We carry {cargo}, and lack {LIST_INVERT(cargo)}.
    -> deck
* Hail them{call_out()}[.], twice.
    -> deck
+ {counted} [Sail] -> next_port

= gossip(who)
{who} leans on the rail.
* [Ask {who}]
    {who} shrugs, {TURNS_SINCE(-> galley)} turns after supper.
    -> deck
+ -> reef

=== function tally(ref purse) ===
You open the purse.
~ purse += 1
One more was in the lining.
~ return purse

=== function call_out() ===
{hails > 0:
    \ over the water
    Ahoy
}
~ hails++

=== reef ===
<- drift
A reef!
We lose the rudder.
-> DONE

= drift
* -> harbour

=== harbour ===
{log} lands on turn {TURNS()}, after {deck} watches, with {coins} coins and {crew}.
~ toll(coins)
It draws {3 / draught}, and a sure die shows {RANDOM(4, 4)}.
The end.
-> END
