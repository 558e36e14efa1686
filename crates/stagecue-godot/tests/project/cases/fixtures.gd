extends Case
# Saves that a release has written. Neither they nor their stories may ever change.

const KEPT := {"at": Vector2(0.5, -2), "bag": [&"key", 1 << 60], "name": "Zoë"}

var game := {}
var arbiter := StagecueArbiter.new()


func begin(fixture: String) -> void:
	arbiter.name = "Arbiter"
	add_child(arbiter)
	director.root = "res://fixtures".path_join(fixture)
	listen()
	director.add_action("pose", arbiter.hold.bind("cutscene", "carry", 2))
	director.add_block("shop.haggle", haggle)
	director.saving.connect(func(saved: Dictionary) -> void: saved.merge(game))
	director.loaded.connect(func(saved: Dictionary) -> void: game = saved)


func haggle(price: int) -> void:
	game.gold -= price
	director.calendar += 10.0
	for _offer in 2:
		await director.play("offer.yarn", "", "aside").wait()


# It was made at the second offer, with 20 gold and the calendar at 1000 to begin with, and the bell set for 2000.
func test_the_first_format_opens_whole() -> void:
	begin("first")
	check(director.load_file("res://fixtures/first/haggling.save"), OK)
	check([game, director.calendar], [KEPT.merged({"gold": 20}), 1000.0])
	check(director.get_variables(), {"$offers": 2, "coins": 7})
	var backlog := director.get_backlog().map(func(it: StagecueLine) -> String: return it.text)
	check(backlog, ["Ahoy.", "Offer 1?", "Offer 2?"])
	tick()
	arbiter.resolve()
	check([game.gold, director.calendar, arbiter.get_value()], [16, 1010.0, "carry"])
	next()
	next()
	arbiter.resolve()
	check(arbiter.get_value(), null)
	director.calendar = 2000.0
	tick()
	check([heard, line.stage], [["Offer 2?", "7 coins left.", "Dong."], "tower"])
