extends Case

signal opened

var calls: Array = []


class Actor:
	extends Node
	signal arrived

	func walk() -> void:
		await arrived

	func height() -> int:
		return 2


func walk(to: String, steps: int, seconds := 1.5) -> void:
	calls.append([to, steps, seconds])


func double(number: int) -> int:
	return number * 2


func buy(item: String, count: int) -> Dictionary:
	return {"paid": count * 3} if item == "rope" else {"next": "too_dear"}


func aim(_at: Vector2) -> void:
	pass


func open_twice() -> int:
	await opened
	await opened
	return 7


func slide() -> Tween:
	var mover := Node2D.new()
	add_child(mover)
	calls.append(mover)
	var tween := create_tween()
	tween.tween_property(mover, "position:x", 100.0, 1.0)
	return tween


func test_one_action_serves_every_format_with_its_own_types() -> void:
	director.add_action("walk", walk)
	var stories := [
		graph([act("walk", ["'gate'", 1]), {"type": "game.walk", "to": "'inn'", "steps": 2}]),
		yarn("<<walk pier 3 2>>"),
		ink(["ev", "str", "^mill", "/str", 4, {"x()": "walk", "exArgs": 2}, "pop", "/ev", "end", null]),
	]
	for story: String in stories:
		check(start(story).outcome, StagecueRun.FINISHED)
	check(calls, [["gate", 1, 1.5], ["inn", 2, 1.5], ["pier", 3, 2.0], ["mill", 4, 1.5]])


func test_one_function_serves_every_format() -> void:
	listen()
	director.add_function("double", double)
	director.add_function("bag.has", func(item: String) -> bool: return item == "key")
	var stories := [
		graph([say("{game.double(1)} {bag.has('key')}")]),
		yarn('{double(2)} {bag_has("key")}'),
		ink(["ev", 3, {"x()": "double", "exArgs": 1}, "out", "/ev", "\n", "end", null]),
	]
	for story: String in stories:
		start(story)
		next()
	check(heard, ["2 true", "4 True", "6"])


func test_a_block_has_outputs_and_events() -> void:
	listen()
	var signature := director.add_block("shop.buy", buy)
	signature.input("item", TYPE_STRING).input("count", TYPE_INT).default(2)
	signature.output("paid", TYPE_INT).event("too_dear")
	var nodes := [
		{"type": "shop.buy", "item": "'rope'", "paid": "bill"},
		{"type": "shop.buy", "item": "'ship'", "too_dear": "sigh"},
		say("Bought a ship"),
		say("Only {bill}", "sigh"),
	]
	start(graph(nodes, {"bill": 0}))
	check(heard, ["Only 6"])


func test_an_action_may_await_and_return() -> void:
	director.add_action("open", open_twice)
	var run := start(graph([act("open", [], {"result": "n"}), {"type": "end", "value": "n"}], {"n": 0}))
	opened.emit()
	tick()
	check(run.has_ended(), false)
	opened.emit()
	tick()
	check(run.result, 7)


func test_an_action_may_return_a_signal() -> void:
	director.add_action("open", func() -> Signal: return opened)
	var run := start(yarn("<<open>>"))
	check(run.has_ended(), false)
	opened.emit()
	tick()
	check(run.outcome, StagecueRun.FINISHED)


func test_a_tween_is_waited_for_and_pauses_with_its_run() -> void:
	director.add_action("slide", slide)
	var run := start(yarn("<<slide>>"))
	run.pause()
	tick()
	await frames(70)
	check(calls[0].position.x, 0.0)
	run.resume()
	tick()
	await frames(70)
	tick()
	check([calls[0].position.x, run.outcome], [100.0, StagecueRun.FINISHED])


func test_a_skip_finishes_tweens_and_a_cancel_stops_them() -> void:
	director.add_action("slide", slide)
	var story := yarn("<<slide>>\n<<slide>>")
	var run := start(story)
	director.skip()
	tick()
	check([calls[0].position.x, calls[1].position.x, run.has_ended()], [100.0, 100.0, true])
	start(story).cancel()
	tick()
	await frames(5)
	check(calls[2].position.x, 0.0)


func test_an_action_learns_of_a_skip_from_its_responder() -> void:
	director.add_action(
		"linger",
		func() -> void:
			var its := director.get_responder()
			calls.append(its.is_skipping())
			if not its.is_skipping():
				await its.skipped
	)
	var run := start(yarn("<<linger>>\n<<linger>>"))
	run.skip()
	tick()
	check([calls, run.outcome], [[false, true], StagecueRun.FINISHED])
	check(director.get_responder() == null)
	check_error("`get_responder` is for an action")


func test_a_freed_object_fails_the_run() -> void:
	var actor := Actor.new()
	director.add_action("walk", actor.walk)
	director.add_function("height", actor.height)
	var story := yarn("<<walk>>")
	var under_way := start(story)
	actor.free()
	tick()
	check_failed(under_way, "`walk`", "freed")
	check_failed(start(story), "`walk`", "freed")
	check_failed(start(yarn("<<if height() > 1>>\n<<endif>>", "tall.yarn")), "`height`", "freed")


func test_awaiting_what_is_freed_fails_the_run() -> void:
	var actor := Actor.new()
	director.add_action("meet", func() -> void: await actor.arrived)
	var run := start(yarn("<<meet>>"))
	actor.free()
	tick()
	check_failed(run, "`meet`", "awaits has been freed")


func test_wrong_arguments_fail_the_run_and_name_the_port() -> void:
	director.add_action("walk", walk)
	check_failed(start(yarn("<<walk gate far>>", "a.yarn")), "a.yarn:3", "`steps`", "expected an int")
	check_failed(start(yarn("<<walk gate>>", "b.yarn")), "`steps` was left out")
	check_failed(start(yarn("<<wlak>>", "c.yarn")), "did you mean `walk`")
	director.add_function("double", double)
	check_failed(start(yarn("<<double 2>>", "d.yarn")), "added as a function")
	check(calls, [])


func test_a_lambda_gets_words_as_its_types_want_them() -> void:
	var shake := func(times: int, what: String, by: float, hard: bool) -> void: calls.append([times, what, by, hard])
	director.add_action("shake", shake)
	start(yarn("<<shake 2 07 0.5 true>>"))
	check(calls, [[2, "07", 0.5, true]])
	check_failed(start(yarn("<<shake often>>", "bad.yarn")), "`shake`", "cannot take the arguments (String); it takes 4")


func test_wrong_results_fail_the_run() -> void:
	director.add_action("where", func() -> Vector2: return Vector2.ONE)
	director.add_block("shop.buy", func() -> int: return 1)
	director.add_function("slow", open_twice)
	director.add_function("none", func() -> void: pass)
	check_failed(start(yarn("<<where>>")), "`where`", "not Vector2")
	check_failed(start(graph([{"type": "shop.buy"}])), "not a Dictionary")
	check_failed(start(graph([say("{game.slow()}")], {}, "a.json")), "`slow`", "only an action may")
	check_failed(start(graph([say("{game.none()}")], {}, "b.json")), "returned nothing")


func test_a_function_cannot_call_the_director() -> void:
	listen()
	director.add_function("sneak", func() -> String: return director.save())
	start(graph([say("A{game.sneak()}")]))
	check_error("while a story is working something out")
	check(heard, ["A"])


func test_what_cannot_be_added_says_why() -> void:
	director.add_action("aim", aim)
	check_error("cannot add `aim`", "`_at`", "not Vector2")
	director.add_action("nothing", Callable())
	check_error("cannot add `nothing`", "null")
	director.add_function("two words", double)
	check_error("cannot add `two words`")
	var signature := director.add_function("double", double)
	signature.input("n", TYPE_COLOR)
	check_error("not Color")
	signature.input("more", TYPE_INT)
	check_error("no parameter for `more`")
	signature.event("done")
	check_error("only a block has events")


func test_adding_later_disturbs_nothing_that_is_playing() -> void:
	listen()
	director.add_action("slide", slide)
	var late := graph([say("{game.double(4)}")], {}, "late.json")
	var run := start(yarn("One\nTwo"))
	var first := responder
	director.play(yarn("<<slide>>", "aside.yarn"), "", "aside")
	tick()
	director.add_function("double", double)
	director.play(late, "", "late")
	first.respond()
	tick()
	check([heard, calls.size()], [["One", "Two", "8"], 1])
	check(director.get_run(), run)


func test_adding_later_keeps_the_way_back_and_what_was_asked_of_a_run() -> void:
	listen()
	start(yarn("One\nTwo\nThree"))
	var aside := director.play(graph([{"type": "wait", "seconds": 9}]), "", "aside")
	next()
	aside.cancel()
	director.add_function("double", double)
	director.get_variables()
	next()
	check(aside.outcome, StagecueRun.CANCELLED)
	check(director.rewind(2))
	tick()
	check(heard, ["One", "Two", "Three", "One"])
	director.load(director.save())
	check(director.rewind(), false)


func test_the_list_of_blocks_is_written_for_tools() -> void:
	write("stagecue.json", '// Ours\n{\n  "cast": { "Mara": {} }\n}\n')
	director.add_action("walk", walk).doc("Walks.").input("to", TYPE_STRING, "Where.", "flag")
	check(director.write_blocks(), OK)
	restart()
	director.add_function("double", double)
	director.write_blocks()
	var project := FileAccess.get_file_as_string(folder + "/stagecue.json")
	check(project, '// Ours\n{\n  "blocks": "blocks.json",\n  "cast": { "Mara": {} }\n}\n')
	var blocks: Array = JSON.parse_string(FileAccess.get_file_as_string(folder + "/blocks.json")).blocks
	var listed: Dictionary = blocks.filter(func(it: Dictionary) -> bool: return it.name == "game.walk")[0]
	check(listed.doc, "Walks.")
	check(listed.inputs[1], {"name": "to", "type": "string", "doc": "Where.", "icon": "flag"})
	check(listed.inputs[3], {"name": "seconds", "type": "float", "default": 1.5})
	DirAccess.remove_absolute(folder + "/blocks.json")
	check(director.write_blocks(), OK)
	check("game.walk" in FileAccess.get_file_as_string(folder + "/blocks.json"), false)


func test_another_file_is_not_overwritten_by_the_list() -> void:
	var levels := write("blocks.json", '{ "stone": 3 }')
	check(director.write_blocks() != OK)
	check_error("not a list of blocks")
	check(FileAccess.get_file_as_string(levels), '{ "stone": 3 }')


func test_a_story_loads_before_a_listed_function_is_added() -> void:
	listen()
	director.add_function("double", double)
	director.write_blocks()
	restart()
	listen()
	var story := graph([say("One"), say("{game.double(1)}")])
	var run := start(story)
	next()
	check_failed(run, "has not called `add_function`")
	start(story)
	director.add_function("double", double)
	next()
	check(heard, ["One", "One", "2"])
