extends Case
# Saves that are made in the middle of an action.

signal opened
signal closed

var state := {}
var hero := Node2D.new()


func _ready() -> void:
	add_child(hero)


## Starts over as another process would, with this action as `act`.
func begin(action: Callable) -> void:
	restart()
	listen()
	var bag: Array[String] = ["map"]
	state = {"gold": 10, "bag": bag, "notes": PackedStringArray(), "party": [{"mood": "calm"}], "seen": {}}
	hero.position = Vector2.ZERO
	hero.rotation = 0.0
	director.add_action("act", action)
	director.saving.connect(_on_saving)
	director.loaded.connect(_on_loaded)


func _on_saving(game: Dictionary) -> void:
	game.merge({"state": state, "at": hero.position, "turn": hero.rotation})


func _on_loaded(game: Dictionary) -> void:
	state = game.state
	hero.position = game.at
	hero.rotation = game.turn


func save_and_load(action: Callable) -> void:
	var before := state.duplicate(true)
	var save := director.save()
	check(state, before)
	# Stops the action, as quitting would.
	director.load(save)
	begin(action)
	check(director.load(save), OK)
	tick(0.0)


func trade() -> void:
	state.gold += 5
	state.bag.erase("map")
	state.bag.append_array(["key", "rope"])
	state.notes.append("traded")
	state.party[0].mood += "er"
	state.seen.shop = state.seen.get("shop", 0) + 1
	await opened
	state.gold *= 2
	await opened
	state.gold += 1


func test_what_an_action_does_happens_once_wherever_it_is_saved() -> void:
	for story: String in [yarn("<<act>>"), graph([act("act")]), graph([{"type": "game.act"}], {}, "b.json")]:
		for openings in 3:
			begin(trade)
			start(story)
			for _opening in openings:
				opened.emit()
			save_and_load(trade)
			save_and_load(trade)
			opened.emit()
			opened.emit()
			check([state.gold, state.bag, state.notes.size()], [31, ["key", "rope"], 1])
			check([state.party, state.seen], [[{"mood": "calmer"}], {"shop": 1}])


func test_what_the_player_does_meanwhile_is_kept() -> void:
	begin(trade)
	start(yarn("<<act>>"))
	state.gold -= 3
	state.bag.append("fish")
	state.notes.append("fished")
	state.seen.shop += 1
	state.seen.pier = true
	hero.position.x = 40.0
	save_and_load(trade)
	check([state.gold, state.bag, hero.position.x], [12, ["fish", "key", "rope"], 40.0])
	check([Array(state.notes), state.seen], [["fished", "traded"], {"shop": 2, "pier": true}])


func test_what_an_action_spawns_is_there_once_though_it_has_moved() -> void:
	var spawn := func() -> void:
		state.party.append({"x": 0})
		await opened
	begin(spawn)
	start(yarn("<<act>>"))
	state.party[0].mood = "cross"
	state.party[1].x = 3
	save_and_load(spawn)
	check(state.party, [{"mood": "cross"}, {"x": 0}])


func test_a_variable_that_an_action_sets_changes_once() -> void:
	var tip := func() -> void:
		director.set_variable("tips", director.get_variable("tips") + 5)
		await opened
	begin(tip)
	start(yarn("<<declare $tips = 1>>\n<<act>>\n{$tips}"))
	director.set_variable("tips", 8)
	director.save()
	check(director.get_variable("tips"), 8)
	save_and_load(tip)
	opened.emit()
	tick()
	check(heard, ["8"])


func test_a_rewind_to_a_line_beside_an_action_repeats_nothing() -> void:
	begin(
		func() -> void:
			state.gold += 5
			director.set_variable("tips", director.get_variable("tips") + 1)
			await opened
	)
	director.play(yarn("<<declare $tips = 0>>\n<<act>>", "aside.yarn"), "", "aside")
	start(yarn("One\nTwo\nThree"))
	next()
	next()
	for _line in 2:
		check(director.rewind())
		tick()
		check([state.gold, director.get_variable("tips")], [15, 1])


func stride() -> Tween:
	var tween := create_tween().set_trans(Tween.TRANS_QUINT)
	tween.tween_property(hero, "position:x", 100.0, 0.5).as_relative()
	tween.tween_callback(func() -> void: state.gold += 5)
	tween.tween_property(hero, "rotation", 1.0, 0.5).as_relative()
	return tween


func test_a_tween_goes_on_from_where_it_was_and_ends_where_it_would_have() -> void:
	var awaiting := func() -> void: await stride().finished
	for action: Callable in [stride, awaiting]:
		for count: int in [15, 29, 45]:
			begin(action)
			director.process_callback = StagecueDirector.PROCESS_IDLE
			director.play(yarn("<<act>>"))
			await frames(count)
			var seen := hero.position.x
			save_and_load(action)
			check(absf(hero.position.x - seen) < 20.0)
			await frames(65 - count)
			check([hero.position.x, hero.rotation, state.gold], [100.0, 1.0, 15])


func test_an_action_that_another_sets_off_keeps_its_own_changes() -> void:
	var ring := func() -> void:
		state.gold += 1
		opened.emit()
		await closed
	var answer := func() -> void:
		await opened
		state.gold += 100
	begin(ring)
	director.add_action("answer", answer)
	director.play(yarn("<<answer>>", "aside.yarn"), "", "aside")
	start(yarn("<<act>>"))
	save_and_load(ring)
	check(state.gold, 111)


func test_an_action_waits_again_for_the_story_that_it_had_begun() -> void:
	var aside := yarn("One\nTwo", "aside.yarn")
	var digress := func() -> void: await director.play(aside, "", "aside").wait()
	begin(digress)
	start(yarn("<<act>>\nBack"))
	tick()
	next()
	save_and_load(digress)
	next()
	check(heard, ["Two", "Back"])


func test_a_story_that_an_action_has_played_to_its_end_is_not_played_again() -> void:
	var tip := {"type": "set", "var": "tips", "value": "tips + 1"}
	var aside := graph([tip, say("Tip {tips}"), {"type": "end", "value": "tips"}], {"tips": 0})
	var results := []
	var digress := func() -> void:
		results.clear()
		for _time in 3:
			results.append(await director.play(aside, "", "aside").wait())
	begin(digress)
	var story := yarn("<<act>>\n<<act>>")
	var before := director.save()
	start(story)
	tick()
	next()
	save_and_load(digress)
	director.load(director.save())
	director.load(director.save())
	tick()
	check([heard, results], [["Tip 2", "Tip 2"], [1]])
	next()
	tick()
	check([heard[-1], results], ["Tip 3", [1, 2]])
	next()
	tick()
	check([heard[-1], results], ["Tip 4", []])
	# Godot leaks the variables of a coroutine whose node is freed while it awaits.
	director.load(before)


func test_an_action_moves_the_calendar_and_schedules_a_story_once() -> void:
	var call := yarn("Ring", "call.yarn")
	var sleep := func() -> void:
		director.calendar += 100.0
		director.play_with(call, {"at": director.calendar + 50.0, "stage": "phone"})
		await opened
	begin(sleep)
	director.calendar = 1000.0
	start(yarn("<<act>>"))
	director.calendar += 1.0
	save_and_load(sleep)
	save_and_load(sleep)
	check([director.calendar, director.get_runs().size()], [1101.0, 2])


func test_an_action_that_pays_and_saves_pays_once() -> void:
	var saves: Array[String] = []
	begin(
		func() -> void:
			state.gold += 5
			saves.append(director.save())
	)
	start(yarn("<<act>>"))
	director.load(saves[0])
	tick()
	check(state.gold, 15)


func test_a_listener_that_has_yet_to_respond_pays_once() -> void:
	begin(trade)
	director.action_requested.connect((func() -> void: state.gold += 5).unbind(3))
	start(yarn("<<tip>>"))
	director.load(director.save())
	tick()
	check(state.gold, 15)


func test_an_action_that_asks_whether_it_is_restored_is_left_to_it() -> void:
	var careful := func() -> void:
		if not director.get_responder().is_restored():
			state.gold += 5
		await opened
	begin(careful)
	start(yarn("<<act>>"))
	save_and_load(careful)
	check(state.gold, 15)
