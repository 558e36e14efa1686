// Draws, numbers and waiting. After an edit, export it again as chance.ink.json.
EXTERNAL pan(to)
LIST coin = heads, tails
VAR rolled = 0

-> END

=== deal ===
{~a|b|c|d}
-> deal

=== seeded(seed) ===
~ SEED_RANDOM(seed)
{RANDOM(1, 1000)} {RANDOM(1, 1000)} {RANDOM(1, 1000)}
-> END

=== glued_by_chance ===
Heads
~ rolled = RANDOM(0, 1)
{rolled: <> up}
Rolled {rolled}.
-> END

=== gamble ===
{RANDOM(1, 3):
- 1: -> lose
- 2: {LIST_RANDOM(LIST_ALL(coin)) == tails: -> pit}
}
{~You win.|You draw.}
+ [Again] -> gamble
+ [Stop] -> END

= lose
You lose.
-> END

= pit
+ [Shout] -> pit

=== patience ===
- (hub) {&Tick.|Tock.}
+ [Wait] -> hub
+ (knocked) [Knock] -> hub
+ {hub > 3 and TURNS_SINCE(-> knocked) == 2} [Enter] Inside. -> END
+ {hub < 0} [Fly] -> END

=== numbers ===
~ temp seven = -7
{seven / 2} {INT(seven * 0.5)} {0.1 + 0.2} {FLOAT(2) / 3}
-> END

=== camera ===
Look.
The tower is {100 + pan("tower")} steps away. # far
-> END
