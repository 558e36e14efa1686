extends Case

var gold := 0


func keep_gold() -> void:
	director.saving.connect(func(game: Dictionary) -> void: game.gold = gold)
	director.loaded.connect(func(game: Dictionary) -> void: gold = game.get("gold", 0))


func earn() -> void:
	gold += 1


func test_a_save_goes_on_in_a_new_director() -> void:
	var stories := [
		graph([say("One"), say("Two"), say("Three")]),
		yarn("One\nTwo\nThree"),
		ink(["^One", "\n", "^Two", "\n", "^Three", "\n", "end", null]),
	]
	for story: String in stories:
		restart()
		listen()
		start(story)
		next()
		check(director.save_file("user://saves/slot.save"), OK)
		restart()
		listen()
		check(director.load_file("user://saves/slot.save"), OK)
		tick()
		check(responder.is_restored())
		next()
		check(heard, ["Two", "Three"])


func test_a_load_withdraws_what_is_open_and_cancels_the_old_run() -> void:
	listen()
	var run := start(graph([say("One"), say("Two")]))
	var save := director.save()
	next()
	responder.withdrawn.connect(heard.append.bind("withdrawn"))
	director.load(save)
	check([heard, run.outcome], [["One", "Two", "withdrawn"], StagecueRun.CANCELLED])
	check(director.get_run().outcome, StagecueRun.PLAYING)


func test_what_follows_a_cutscene_does_not_run_in_the_game_that_is_loaded() -> void:
	listen()
	var story := yarn("One")
	var save := director.save()
	var cutscene := func() -> void:
		await director.play(story).wait()
		earn()
	director.run_ended.connect(func(run: StagecueRun) -> void: heard.append(str(run.outcome == StagecueRun.CANCELLED)))
	for leave: Callable in [director.load.bind(save), director.reset]:
		cutscene.call()
		tick()
		leave.call()
	await frames()
	check([gold, heard], [0, ["One", "true", "One", "true"]])


func test_a_save_that_was_refused_is_kept_when_its_slot_is_written() -> void:
	var slot := ProjectSettings.globalize_path(folder + "/slot.save")
	listen()
	start(graph([say("One", "a")]))
	director.save_file(slot)
	var old := FileAccess.get_file_as_string(slot)
	restart()
	graph([say("Other", "b")])
	check(director.load_file(slot), ERR_INVALID_DATA)
	check_error()
	restart()
	for _time in 2:
		director.calendar += 1.0
		check(director.save_file(slot), OK)
	check_warning("did not load", "slot.save.bak")
	check(FileAccess.get_file_as_string(slot + ".bak"), old)
	check(FileAccess.file_exists(slot + ".bak2"), false)


func test_game_data_that_cannot_be_read_is_not_taken_for_a_new_game() -> void:
	keep_gold()
	earn()
	var save := RegEx.create_from_string('"checksum":"\\w+"').sub(director.save(), '"checksum":null')
	var packed := Marshalls.variant_to_base64({&"gold": 1})
	check(packed in save)
	check(director.load(save.replace(packed, Marshalls.variant_to_base64(7))) != OK)
	check_error("the game's own data")
	check(gold, 1)


func test_a_handler_can_save_and_what_it_answered_stays_done() -> void:
	listen()
	keep_gold()
	var saves: Array[String] = []
	director.action_requested.connect(
		func(_name: String, _args: Array, its: StagecueResponder) -> void:
			earn()
			its.respond()
			saves.append(director.save())
	)
	start(yarn("<<earn>>\nRich"))
	gold = 50
	director.load(saves[0])
	tick()
	check([gold, heard], [1, ["Rich", "Rich"]])


func test_a_handler_can_load() -> void:
	listen()
	start(graph([say("One"), say("Two"), say("Three")]))
	var save := director.save()
	director.line_requested.connect(director.load.bind(save).unbind(2), CONNECT_ONE_SHOT)
	next()
	check(responder.is_withdrawn())
	tick()
	next()
	check(heard, ["One", "Two", "One", "Two"])


func test_an_action_can_save_and_load() -> void:
	listen()
	var saves: Array[String] = []
	director.add_action("checkpoint", func() -> void: saves.append(director.save()))
	director.add_action("die", func() -> void: director.load(saves[0]))
	start(yarn("<<checkpoint>>\nDanger\n<<die>>\nNever"))
	next()
	tick()
	check(heard, ["Danger", "Danger"])


func test_an_action_under_way_is_called_again_with_its_time() -> void:
	var calls: Array = []
	director.add_action(
		"pan",
		func() -> Signal:
			calls.append([director.get_responder().is_restored(), director.get_responder().get_elapsed()])
			return renamed
	)
	start(yarn("<<pan>>"))
	tick(0.75)
	director.load(director.save())
	tick(0.0)
	check(calls, [[false, 0.0], [true, 0.75]])


func test_the_game_gets_its_own_types_back() -> void:
	var kept := {"at": Vector2(0.1, 2), "bag": [&"key", 1 << 60], 3: Color.RED, "name": "Zoë\n\""}
	var got: Array[Dictionary] = []
	director.saving.connect(func(game: Dictionary) -> void: game.merge(kept))
	director.loaded.connect(got.append)
	director.load(director.save())
	check(got, [kept])


func test_what_cannot_be_saved_is_refused() -> void:
	var extra := {"hero": {"node": self}}
	director.saving.connect(func(game: Dictionary) -> void: game.merge(extra))
	check(director.save(), "")
	check_error("[hero][node] is Node, not plain data")
	extra.hero = extra
	check(director.save(), "")
	check_error("holds itself")
	extra.clear()
	director.saving.connect(director.save.unbind(1))
	director.save()
	check_error("a handler of `saving` cannot save")


func test_a_bad_save_changes_nothing() -> void:
	listen()
	start(graph([say("One"), say("Two")]))
	var save := director.save()
	for damaged: String in ["", "[]", save.left(80), save.replace("One", "Won")]:
		check(director.load(damaged), ERR_FILE_CORRUPT)
		check_error("save")
	check(director.load("user://slot.save"), ERR_INVALID_PARAMETER)
	check_error("use `load_file`")
	check(director.load_file("user://none.save"), ERR_FILE_NOT_FOUND)
	check_error("there is no file")
	check(director.save_file("res://slot.save"), ERR_INVALID_PARAMETER)
	check_error("an exported game could not", "user://")
	check(director.save_file(ProjectSettings.globalize_path(folder + "/main.json")), FAILED)
	check_error("is not a save")
	next()
	check(heard, ["One", "Two"])


func test_a_save_inside_a_story_that_is_now_faulty_shows_the_fault() -> void:
	listen()
	start(graph([say("One")]))
	var save := director.save()
	write("main.json", '{ "nodes": [\n{ "type": "say" }] }')
	restart()
	check(director.load(save), ERR_PARSE_ERROR)
	check_error("main.json:2")


func test_a_skip_does_the_actions_fills_the_backlog_and_stops_at_a_choice() -> void:
	listen()
	director.add_action("earn", earn)
	start(graph([say("One"), {"type": "wait", "seconds": 5}, act("earn"), say("Two"), ask(["on"])]))
	director.skip()
	tick()
	check([heard, gold], [["One", "On"], 1])
	responder.pick("on")
	tick()
	var backlog := director.get_backlog().map(func(it: StagecueLine) -> Array: return [it.text, it.is_pick])
	check(backlog, [["One", false], ["Two", false], ["On", true]])


func test_a_skip_of_what_was_read_stops_at_a_new_line() -> void:
	listen()
	var story := graph([say("One"), say("Two")])
	var first := start(story)
	next()
	first.cancel()
	director.play(story).skip(true)
	tick()
	check(heard, ["One", "Two", "Two"])


func test_a_rewind_takes_the_game_back_and_keeps_the_run() -> void:
	listen()
	keep_gold()
	director.add_action("earn", earn)
	var run := start(yarn("One\n<<earn>>\nTwo\n<<earn>>\nThree"))
	check(director.rewind(), false)
	next()
	next()
	check(director.rewind())
	check(gold, 1)
	tick()
	check(director.rewind())
	tick()
	check([heard, gold], [["One", "Two", "Three", "Two", "One"], 0])
	run.skip()
	tick()
	check([run.outcome, gold], [StagecueRun.FINISHED, 2])


func test_a_reset_begins_a_new_game() -> void:
	listen()
	keep_gold()
	var run := start(graph([say("One")], {"met": false}))
	director.set_variable("met", true)
	earn()
	director.reset()
	check([gold, director.get_variable("met"), run.outcome], [0, false, StagecueRun.CANCELLED])
	check([director.get_runs().size(), director.get_backlog().size()], [0, 0])


func test_a_delayed_event_waits_for_the_calendar_across_a_save() -> void:
	director.calendar = 1000.0
	director.play_with(graph([say("Lunch?")]), {"at": 1060, "stage": "phone"})
	tick(100.0)
	var save := director.save()
	restart()
	listen()
	director.load(save)
	tick()
	check([director.calendar, heard], [1000.0, []])
	director.calendar += 60.0
	tick()
	check(heard, ["Lunch?"])


func test_the_calendar_follows_the_clock_unless_it_is_set() -> void:
	var now: int = start(graph([{"type": "end", "value": "int(now())"}])).result
	check(absf(now - Time.get_unix_time_from_system()) < 60.0)


func test_a_seed_fixes_the_dice() -> void:
	var story := yarn("{dice(1000000)}")
	var rolls := {}
	for chosen: int in [7, 7, 0, 0]:
		restart()
		listen()
		director.seed = chosen
		start(story)
		rolls[heard[0]] = true
	check(rolls.size(), 3)


func test_an_action_that_responds_before_it_saves_is_not_called_again() -> void:
	listen()
	keep_gold()
	var saves: Array[String] = []
	director.add_action(
		"checkpoint",
		func() -> void:
			earn()
			director.get_responder().respond()
			saves.append(director.save())
	)
	start(yarn("<<checkpoint>>\nSafe"))
	director.load(saves[0])
	tick()
	check([gold, saves.size(), heard], [1, 1, ["Safe", "Safe"]])


func test_a_save_outlasts_a_new_story_that_moves_the_root() -> void:
	var story := graph([say("One"), say("{gold}")], {"gold": 1}, "act/main.json")
	director.root = ""
	listen()
	start(story)
	director.set_variable("gold", 2)
	var save := director.save()
	graph([say("Other")], {}, "other.json")
	restart()
	director.root = ""
	listen()
	check(director.load(save), OK)
	tick()
	next()
	check(heard, ["One", "2"])


func test_a_save_outlasts_a_project_that_joins_its_yarn_files() -> void:
	listen()
	for own: String in ["toll", "ales"]:
		start(write(own + ".yarn", "title: X\n---\n<<set $X to 2>>\nOne X\nTwo X\n===\n".replace("X", own)))
		next()
		next()
	var save := director.save()
	write("all.yarnproject", '{ "projectFileVersion": 3 }')
	restart()
	check(director.load(save), OK)
	check(director.get_variables(), {"$ales": 2, "$toll": 2})
