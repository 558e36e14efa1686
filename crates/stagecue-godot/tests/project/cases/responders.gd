extends Case


func test_a_story_waits_for_its_responder_even_if_nobody_keeps_it() -> void:
	var button := Button.new()
	add_child(button)
	director.line_requested.connect(
		func(_line: StagecueLine, its: StagecueResponder) -> void: button.pressed.connect(its.respond)
	)
	var run := start(graph([say("One")]))
	tick(100.0)
	check(run.has_ended(), false)
	check("One" in director.inspect())
	button.pressed.emit()
	tick()
	check(run.outcome, StagecueRun.FINISHED)


func test_a_second_answer_is_a_warning() -> void:
	listen()
	start(graph([say("One"), say("Two"), say("Three")]))
	var first := responder
	next()
	first.respond()
	check_warning("`One` has already been answered")
	tick()
	check(heard, ["One", "Two"])
	check([first.is_open(), first.is_withdrawn()], [false, false])


func test_a_wrong_pick_leaves_the_choice_open() -> void:
	listen()
	var node := ask(["pay", "swim"], {"prompt": "Well?"})
	node.options[0].merge({"if": "false", "show": true})
	var run := start(graph([node]))
	check([choice.prompt.text, choice.options[0].enabled], ["Well?", false])
	check(responder.pick("pay"), false)
	check_error("no enabled option `pay`", "`swim`")
	check(responder.pick_index(-1), false)
	check_error("has no option -1")
	responder.respond()
	check_error("needs `pick`")
	check(responder.pick_index(1))
	tick()
	check(run.outcome, StagecueRun.FINISHED)


func test_a_call_with_a_wrong_type_in_a_handler_names_the_method() -> void:
	director.choice_requested.connect(func(_choice: StagecueChoice, its: Variant) -> void: its.pick(0))
	start(graph([ask(["pay"])]))
	check_error("StagecueResponder::pick", "INT")
	check_error("Invalid call")


func test_a_line_takes_no_pick_and_no_value() -> void:
	listen()
	start(graph([say("One")]))
	responder.pick("a")
	check_error("has nothing to pick")
	responder.respond_with(1)
	check_error("takes no value")
	check(responder.is_open())


func test_a_responder_says_when_it_is_withdrawn() -> void:
	listen()
	var run := start(graph([ask(["a"], {"timeout": 2}), say("Late")]))
	var timed := responder
	timed.withdrawn.connect(heard.append.bind("withdrawn"))
	tick(1.5)
	check([timed.get_time_left(), timed.get_elapsed()], [0.5, 1.5])
	tick(1.0)
	check(timed.pick("a"), false)
	responder.withdrawn.connect(heard.append.bind("withdrawn"))
	run.cancel()
	tick()
	check(heard, ["A", "withdrawn", "Late", "withdrawn"])
	check([responder.is_withdrawn(), run.outcome], [true, StagecueRun.CANCELLED])


func test_a_story_waits_for_those_that_join_after_a_quick_answer() -> void:
	var voices: Array[StagecueResponder] = []
	director.line_requested.connect(func(_line: StagecueLine, its: StagecueResponder) -> void: its.respond())
	director.line_requested.connect(
		func(_line: StagecueLine, its: StagecueResponder) -> void: voices.assign([its.join(), its.join()])
	)
	var run := start(graph([say("One")]))
	voices[1].respond()
	voices[1].respond()
	check_warning("already been answered")
	tick()
	check(run.has_ended(), false)
	voices[0].respond()
	tick()
	check(run.has_ended())
	voices[0].join()
	check_warning("too late to join")


func test_an_action_with_all_waits_for_every_listener_and_the_callable() -> void:
	var story := graph([act("fade", [], {"all": true})])
	check(start(story).outcome, StagecueRun.FINISHED)
	var given: Array[StagecueResponder] = []
	for listener in 2:
		director.action_requested.connect(
			func(_name: String, _args: Array, its: StagecueResponder) -> void: given.insert(listener, its)
		)
	director.add_action("fade", heard.append.bind("called"))
	var run := start(story)
	given[0].respond()
	tick()
	check([run.has_ended(), heard], [false, ["called"]])
	given[1].respond()
	tick()
	check(run.has_ended())


func test_an_action_signal_gives_its_arguments_and_takes_a_result() -> void:
	director.action_requested.connect(
		func(action: String, args: Array, its: StagecueResponder) -> void:
			check([action, args], ["roll", [6, "fair"]])
			its.respond_with(Vector2.ONE)
			check_error("not Vector2")
			its.respond_with(4)
	)
	var roll := act("roll", [6, "'fair'"], {"result": "got"})
	check(start(graph([roll, {"type": "end", "value": "got"}], {"got": 0})).result, 4)


func test_a_listener_can_fail_the_run() -> void:
	listen()
	var run := start(graph([say("One")]))
	responder.fail("no portrait")
	tick()
	check_failed(run, "main.json", "no portrait")


func test_a_line_that_nobody_hears_fails_its_run() -> void:
	check_failed(start(graph([say("One")])), "nothing is connected to `line_requested`")
