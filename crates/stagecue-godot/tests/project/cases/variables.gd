extends Case

const DECLARATIONS := {"global decl": ["ev", 5, {"VAR=": "oil"}, "/ev", "end", null]}


func test_every_format_has_variables_before_it_plays() -> void:
	listen()
	var stories := [
		graph([say("{gold}")], {"gold": 3}),
		yarn('<<declare $mood = "calm">>\n{$mood}'),
		ink(["ev", {"VAR?": "oil"}, "out", "/ev", "\n", "end", DECLARATIONS]),
	]
	check(director.get_variables(), {"$mood": "calm", "gold": 3, "oil": 5})
	check(director.set_variable("gold", 4), OK)
	director.set_variable("mood", &"cross")
	director.set_variable("oil", 6)
	for story: String in stories:
		start(story)
		next()
	check(heard, ["4", "cross", "6"])
	check(director.get_variable("$mood"), "cross")


func test_a_change_is_signalled_once_and_before_the_next_line() -> void:
	listen()
	var spend := {"type": "set", "var": "gold", "value": "gold - 1"}
	var story := graph([spend, say("Paid"), {"type": "wait", "seconds": 1}, spend], {"gold": 3, "age": 1})
	director.variable_changed.connect(
		func(variable: String, value: Variant) -> void: heard.append("%s=%s" % [variable, value])
	)
	start(story)
	var save := director.save()
	next()
	tick(1.0)
	director.set_variable("gold", 9)
	director.set_variable("gold", 9)
	director.load(save)
	check(heard, ["gold=2", "Paid", "gold=1", "gold=9", "gold=2"])


func test_a_name_that_two_files_have_needs_its_path() -> void:
	graph([], {"met": false}, "a.json")
	graph([], {"met": false}, "b.json")
	check(director.get_variable("met"), null)
	check_error("`a.json#met` or `b.json#met`")
	director.set_variable("b.json#met", true)
	check(director.get_variables(), {"a.json#met": false, "b.json#met": true})


func test_a_name_that_two_formats_have_is_never_guessed() -> void:
	graph([], {"gold": {"value": 1, "scope": "global"}})
	yarn("<<declare $gold = 2>>")
	check(director.set_variable("gold", 5), ERR_INVALID_PARAMETER)
	check_error("`global#gold` or `main.yarn#$gold`")
	director.set_variable("global#gold", 3)
	director.set_variable("$gold", 4)
	check(director.get_variables(), {"$gold": 4, "global#gold": 3})


func test_a_new_level_clears_only_its_own_variables() -> void:
	check(director.clear_level(), OK)
	graph([], {"alarm": {"value": false, "scope": "level"}, "gold": 1})
	director.reload()
	director.set_variable("alarm", true)
	director.set_variable("gold", 2)
	director.clear_level()
	check(director.get_variables(), {"alarm": false, "gold": 2})


func test_a_wrong_name_or_value_says_why() -> void:
	graph([], {"gold": 3, "toll": {"value": 2, "const": true}})
	check(director.set_variable("glod", 1), ERR_INVALID_PARAMETER)
	check_error("did you mean `gold`")
	director.set_variable("gold", "many")
	check_error("can only be set to an int")
	director.set_variable("gold", self)
	check_error("cannot set `gold`", "Node")
	director.set_variable("toll", 1)
	check_error("cannot be changed")
	check(director.error_message, "`toll` cannot be changed")
	check(director.get_variable("gold"), 3)


func test_a_variable_of_a_run_does_not_rename_one_that_lasts() -> void:
	listen()
	graph([], {"n": 1}, "a.json")
	start(graph([say("One")], {"n": {"value": 2, "scope": "run"}}))
	check([director.get_variables(), director.get_variable("n")], [{"n": 1, "main#n": 2}, 1])


func test_a_handler_that_sets_itself_off_is_stopped_before_the_stack_overflows() -> void:
	graph([], {"n": 0})
	director.variable_changed.connect(func(_name: String, n: int) -> void: director.set_variable("n", n + 1))
	director.set_variable("n", 1)
	check_error("levels deep")
	check(director.get_variable("n"), 32)
