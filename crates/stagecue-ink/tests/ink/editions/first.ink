// The other stories in this folder are edits of this one. Export each again after a change.
LIST bag = rope, lamp
VAR exit = -> inn.door
~ bag = lamp
-> inn

=== inn ===
- (hub) {The fire is high.|The fire is low.|The fire is out.}
* Ask about the rode[.], you say.
    It is long.
    -> cellar ->
    And it is dark.
    -> hub
* [Ask about the sea] -> sea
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
A rat runs by.
->->
