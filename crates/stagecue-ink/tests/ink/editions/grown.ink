// Lines, options, a sequence and a list item are put in before all that was there.
LIST bag = axe, rope, lamp
VAR exit = -> inn.door
~ bag = lamp
-> inn

=== inn ===
* [Come in]
- (hub) {A cat sleeps.|A cat wakes.} {The fire is high.|The fire is low.|The fire is out.}
* [Order ale] You drink. -> hub
* [Ask about the sea] -> sea
* Ask about the rode[.], you say.
    He sighs.
    It is long.
    It is steep.
    -> cellar ->
    And it is dark.
    -> hub
+ [Wait]
    Time passes.
    Time passes.
    Still nothing.
    -> hub
* [Go] -> exit
= sea
It is wet.
-> hub
= door
You leave with {bag} after {hub} rounds.
-> END

=== cellar ===
It smells.
A rat runs by.
It is gone.
->->
