// Words are changed, and nothing is moved.
LIST bag = rope, lamp
VAR exit = -> inn.door
~ bag = lamp
-> inn

=== inn ===
- (hub) {The fire is tall.|The fire is low.|The fire is out.}
* Ask about the road[.], you say.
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
It is damp.
-> hub
= door
You leave with {bag} after {hub} rounds.
-> END

=== cellar ===
A rat runs by.
->->
