// One knot for each rule of the language. After an edit, export it again as language.ink.json.
// language.txt holds what inkjs 2.4.0 shows for each knot when the first option is always picked.
LIST tools = rope, (lamp), knife
LIST gems = jade, opal
VAR mood = "cross"
VAR onward = -> lap
VAR laps = 0
VAR bag = ()

-> END

=== functions_keep_the_spaces_between_them ===
Take {both()}, please.
~ two_lines()
Then {word()}{word()} {silent()} {word()}.
-> END

=== glue_reaches_over_blank_lines_and_logic ===
The sky is clear
{false: wet} {false: wild}
~ laps = 3
<>, and <>
{mood == "cross":
    she leaves
}
<> {glued()}
day.
-> END

=== glue_reaches_into_a_fallback_and_a_thread ===
One
<- joiner
* {false} [Never]
* ->
- <> three.
-> END

= joiner
<> two
-> DONE

=== what_follows_a_line_happens_once ===
First.
~ laps++
{&a|b|c} {laps}.
~ laps++
<> Glued {laps}.
{laps < 4: -> what_follows_a_line_happens_once}
-> END

=== strings_keep_their_blanks_and_breaks ===
{"a" + " " + "b"} and "{"  c  "}".
~ temp held = "{two_lines()}"
<{held}>
{held ? "second"} {"1" == 1} {"x" + true + 1.5}
-> END

=== only_spaces_and_tabs_are_trimmed ===
　雨だ。	 Wide   gaps  close.　
-> END

=== tags_go_with_lines_and_options ===
# above
Hello. # face {mood == "cross":low|high} # {word()}
* Wave # both [ now # offer] back # after
- # alone
-> END

=== tunnels_nest_and_lead_onward ===
-> outer(1) ->
Not this.
-> END

= outer(depth)
In {depth}.
-> inner(depth) ->
Back with {depth}.
->-> last("onward")

= inner(ref level)
~ level += 10
* [Dig] Dug.
- ->->

= last(how)
Left {how}.
-> END

=== threads_gather_options ===
<- stall("figs")
<- stall("nuts")
{CHOICE_COUNT()} so far.
* [Leave] -> END

= stall(wares)
A stall of {wares}.
* [Buy {wares}] Bought {wares}. -> threads_gather_options
- -> DONE

=== an_end_drops_the_options_so_far ===
<- threads_gather_options.stall("eels")
The roof falls.
-> END

=== sequences_stop_cycle_and_run_out ===
- (top) {one|two} {&x|y|z} {!once|twice} {top}
{top < 4: -> top}
-> END

=== lap ===
~ laps++
Lap {lap}.
{laps < 3: -> onward}
{laps < 5: -> lap}
-> END

=== turns_and_visits_are_counted ===
- (hub) {TURNS()} {TURNS_SINCE(-> asked)} {READ_COUNT(-> hub)} {asked}
* (asked) [Ask] -> hub
* [Wait] -> hub
* -> 
- {TURNS()} {TURNS_SINCE(-> asked)}
-> END

=== lists_add_compare_and_remember ===
~ bag = (knife, opal, rope)
{bag}; {LIST_COUNT(bag)} {LIST_MIN(bag)} {LIST_MAX(bag)} {LIST_VALUE(opal)}
{bag ? (rope, opal)} {bag !? lamp} {bag ? ()} {bag ^ LIST_ALL(gems)} {(rope, lamp) + 1} {tools(3)}
{knife > rope} {bag >= tools} {() < rope} {LIST_RANGE(LIST_ALL(tools), lamp, 9)}
{LIST_MIN(jade + rope)} {LIST_MIN(rope + jade)} {jade + rope}
~ temp held = rope
~ held -= rope
Emptied.
{LIST_INVERT(held)}
~ bag = rope + jade
Kept in order.
{LIST_MIN(bag)}
-> END

=== an_unset_temp_reads_as_zero ===
{coins}
~ temp coins = 4
{coins} {7 / 2} {7 % 4} {1.5 * 3} {POW(2, 10) / 3} {MAX(1, 2.5)} {FLOOR(-1.5)} {true + 1}
-> END

=== function both ===
{word()} {word()}

=== function word ===
salt

=== function silent ===
~ return

=== function glued ===
a long <>

=== function two_lines ===
{word()}
second
