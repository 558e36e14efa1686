// The story that the tests play. After an edit, export it again as ferry.ink.json.
EXTERNAL ring_bell(times)
EXTERNAL tide()

LIST bag = (rope), lantern, bread
VAR gold = 3
VAR pace = 0.5
VAR name = "Zoë"

The ferry is in. # sfx: gulls
-> dock

=== dock ===
+ [Look # hint: free]
    The tide is {tide()}.
    -> dock
* {gold >= 2} [Pay the fare]
    ~ spend(gold, 2)
    You have {gold} left.
    ~ ring_bell(2)
    -> crossing(name)
* [Sell the rope]
    ~ bag -= rope
    ~ gold += 1
    Sold.
    You lack {LIST_INVERT(bag)}.
    -> dock
* [Walk home]
    -> END

=== crossing(who) ===
~ temp knots = pace * 4
Welcome aboard, {who}
<>, and mind the [wet] deck.
It takes {1 / knots} hours.
-> END

=== market ===
<- stall
A bell rings somewhere.
+ [Wait] -> market
+ [Wait] -> shut
+ -> END

= stall
* [Buy bread]
    ~ bag += bread
    -> market
* -> shut

= shut
The market shuts.
-> DONE

=== drift ===
<- current
The oars are gone.
-> DONE

= current
* -> landing

= landing
You land.
# fade out
-> END

=== function spend(ref purse, amount) ===
~ purse -= amount

=== function tide() ===
~ return "slack"
