// Things that go wrong, and chance. After an edit, export it again as mishaps.ink.json.
VAR zero = 0
VAR text = "ab"
VAR large = 2147483647

-> END

=== silent_loop ===
~ zero = 0
-> silent_loop

=== endless_tunnel ===
<- offer
-> endless_tunnel ->
-> END

= offer
+ [Again] -> END

=== doubling ===
~ text = "{text}{text}"
-> doubling

=== division ===
{1 / zero}
-> END

=== infinity ===
~ temp far = 0.5 / zero
Far.
-> END

=== wrapping ===
{large + 1} {large * 2} {(0 - large - 1) / -1} {7 / 2} {7 % 2} {"a" + 1}
-> END

=== nothing_added ===
{nothing() + 1}
-> END

=== own_reference ===
~ temp count = 1
-> counter(count)

=== counter(ref count) ===
{count}
-> END

=== dry_hub ===
* [Ask] -> dry_hub

=== trap ===
+ [Enter] -> cell
+ [Leave] -> END

= cell
+ [Knock] Nobody comes. -> cell

=== dice ===
{RANDOM(1, 1000)} {~a|b|c|d}
{RANDOM(1, 1000)}
+ [Again] -> dice
+ [Stop] -> END

=== function nothing() ===
~ return
