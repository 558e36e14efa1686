// The story of the ink rows. After an edit, export it again as market.ink.json.
LIST wares = bread, cheese, figs, salt, wine
LIST moods = sour, (calm), merry
VAR bag = (bread)
VAR gold = 40
VAR day = 0

-> square

=== square ===
~ day++
{&The square is full.|The bells ring over the square.|Rain drums on the awnings.} It is day {day}, <>
and you have {coins(gold)}.
{LIST_COUNT(bag) > 2:
    Your bag is heavy with {listed(bag)}.
- else:
    You carry {bag:{listed(bag)}|nothing}.
}
+ [Visit the grocer] -> grocer ->
+ Sit by the well[.] and rest your feet.
    ~ cheer()
    You feel {moods}. # mood
+ {bag} [Sell something]
    ~ temp sold = LIST_MAX(bag)
    ~ bag -= sold
    ~ earn(gold, price(sold) + 1)
    A pedlar takes the {sold}
    <> and counts out {coins(price(sold) + 1)}.
- The sun goes down behind the tower.
-> square

=== grocer ===
"{Welcome, stranger|Back again|You again}," says the grocer, {moods == merry:smiling|hardly looking up}.
~ temp offer = LIST_MIN(LIST_INVERT(bag))
+ {offer} [Buy {offer} for {coins(price(offer))}]
    ~ bag += offer
    ~ earn(gold, -price(offer))
    She wraps the {offer} in paper.
+ [Ask for news]
    "{&The ferry is late|The miller has a cold|Nothing ever happens}," she says.
+ [Leave]
- You step back into the square.
->->

=== function price(item) ===
~ return LIST_VALUE(item) * 2

=== function earn(ref purse, amount) ===
~ purse += amount

=== function cheer() ===
{moods == merry:
    ~ moods = sour
- else:
    ~ moods++
}

=== function coins(count) ===
{count} coin{count != 1:s}

=== function listed(items) ===
{LIST_COUNT(items):
- 1: {items}
- 2: {LIST_MIN(items)} and {LIST_MAX(items)}
- else: {LIST_MIN(items)}, {listed(items - LIST_MIN(items))}
}
