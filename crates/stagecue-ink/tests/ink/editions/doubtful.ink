// A line comes twice, a temporary is declared, and a knot is gone.
LIST bag = rope, lamp
VAR exit = -> inn.door
~ bag = lamp
-> inn

=== inn ===
- (hub) {The fire is high.|The fire is low.|The fire is out.}
* Ask about the rode[.], you say.
    It is long.
    It is long.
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
~ temp depth = 9
It is wet.
{depth} deep.
-> hub
= door
You leave with {bag} after {hub} rounds.
-> END
