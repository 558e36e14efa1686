extends Case

var box := StagecueDialogueBox.new()


func show_story(story: String) -> StagecueRun:
	director.process_callback = StagecueDirector.PROCESS_IDLE
	box.director = director
	add_child(box)
	var run := director.play(story)
	await frames()
	return run


func press_accept() -> void:
	for is_pressed: bool in [true, false]:
		var event := InputEventAction.new()
		event.action = &"ui_accept"
		event.pressed = is_pressed
		get_viewport().push_input(event)
	await frames()


func shown() -> String:
	var text := box.text_label.get_parsed_text()
	return text.left(box.text_label.visible_characters) if box.text_label.visible_characters >= 0 else text


func test_a_key_hurries_a_line_and_then_goes_on() -> void:
	box.event_reached.connect(func(event: String, value: String) -> void: heard.append(event + value))
	var run := await show_story(graph([say("Oh.[pause=9/] [shake=2/][b]Run![/b]")]))
	await frames(30)
	check([shown(), heard], ["Oh.", []])
	await press_accept()
	check([shown(), heard, box.text_label.text], ["Oh. Run!", ["shake2"], "Oh. [b]Run![/b]"])
	await press_accept()
	check([run.outcome, box.visible], [StagecueRun.FINISHED, false])


func test_a_name_is_never_read_as_bbcode() -> void:
	const NAME := "[b]A[/b][img]x[/img][lb][[ ]"
	box.letters_per_second = 0.0
	var node := ask(["me"])
	node.options[0].text = "{name}"
	var story := graph([say("[i]{name}[/i]").merged({"speaker": "{name}"}), node], {"name": ""})
	director.set_variable("name", NAME)
	await show_story(story)
	check([shown(), box.speaker_label.text], [NAME, NAME])
	await press_accept()
	check([shown(), box.option_list.get_child(0).text], [NAME, NAME])


func test_the_first_enabled_option_has_the_focus() -> void:
	var node := ask(["pay", "swim"])
	node.options[0].merge({"if": "false", "show": true})
	await show_story(graph([node]))
	check(box.option_list.get_child(0).disabled)
	await press_accept()
	check(director.get_backlog()[0].text, "Swim")


func test_it_is_never_taller_than_its_words_need() -> void:
	var screen := Control.new()
	screen.size = Vector2(960, 540)
	add_child(screen)
	screen.add_child(box)
	box.director = director
	var heights: Array[float] = [0.0]
	box.resized.connect(func() -> void: heights.append(box.size.y))
	start(graph([ask(["call_the_gatekeeper", "keep_quiet"], {"prompt": "What is to be done now?"})]))
	await frames(5)
	check(heights.max() < 200.0)
	check(box.get_rect().end, Vector2(936, 516))


func test_lines_side_by_side_come_in_turn_but_a_paused_one_waits() -> void:
	box.letters_per_second = 0.0
	var story := yarn("One")
	var aside := yarn("Aside", "aside.yarn")
	var run := await show_story(story)
	director.play(aside, "", "aside")
	for change: String in ["resume", "pause", "resume"]:
		run.call(change)
		await frames()
		heard.append(shown())
	await press_accept()
	check([heard, shown()], [["One", "Aside", "One"], "Aside"])


func test_it_clears_on_a_skip_and_repeats_no_event_after_a_load() -> void:
	box.letters_per_second = 0.0
	box.event_reached.connect(heard.append.unbind(1))
	await show_story(graph([say("[bang/]One")]))
	var save := director.save()
	director.skip()
	await frames()
	check(box.visible, false)
	director.load(save)
	await frames()
	check([box.visible, shown(), heard], [true, "One", ["bang"]])


func test_it_follows_the_locale_and_can_go_on_by_itself() -> void:
	box.letters_per_second = 0.0
	box.auto_advance = 0.2
	write("lang/fr.ftl", "main-json-hi = Salut")
	var run := await show_story(graph([say("Hi", "hi")]))
	TranslationServer.set_locale("fr")
	await frames()
	check(shown(), "Salut")
	await run.wait()


func test_a_theme_styles_it() -> void:
	var panel := StyleBoxEmpty.new()
	box.theme = Theme.new()
	box.theme.set_type_variation(&"StagecueDialogueBox", &"PanelContainer")
	box.theme.set_stylebox(&"panel", &"StagecueDialogueBox", panel)
	box.theme.set_type_variation(&"StagecueSpeaker", &"Label")
	box.theme.set_color(&"font_color", &"StagecueSpeaker", Color.GOLD)
	await show_story(yarn("Mara: Hi"))
	check(box.get_theme_stylebox(&"panel"), panel)
	check(box.speaker_label.get_theme_color(&"font_color"), Color.GOLD)


func test_a_box_that_comes_late_shows_the_open_line() -> void:
	var left := StagecueDialogueBox.new()
	left.director = director
	left.line_started.connect(heard.append.bind("shown outside the tree").unbind(1))
	start(yarn("One"))
	left.free()
	box.letters_per_second = 0.0
	box.director = director
	add_child(box)
	await frames()
	check([box.visible, shown(), heard], [true, "One", []])


func test_a_line_on_a_stage_that_no_box_shows_fails_its_run() -> void:
	box.stage = "phone"
	check_failed(await show_story(yarn("One")), "no StagecueDialogueBox shows the stage `main`")


func test_it_does_not_blink_between_lines() -> void:
	box.letters_per_second = 0.0
	await show_story(yarn("One\nTwo"))
	box.visibility_changed.connect(heard.append.bind("blink"))
	await press_accept()
	check([shown(), heard], ["Two", []])


func test_many_options_stay_on_the_screen() -> void:
	await show_story(graph([ask(range(60).map(func(it: int) -> String: return "o%d" % it))]))
	await frames()
	check(box.size.y < get_viewport().get_visible_rect().size.y / 2.0 + 150.0)


func test_a_name_stays_text_in_yarn_and_ink() -> void:
	const NAME := "[b]A[/b]: [img]x[/img]"
	var declarations := {"global decl": ["ev", "str", "^", "/str", {"VAR=": "name"}, "/ev", "end", null]}
	var in_ink := ink(["ev", {"VAR?": "name"}, "out", "/ev", "\n", "end", declarations])
	var in_yarn := yarn('<<declare $name = "">>\n{$name}')
	box.letters_per_second = 0.0
	director.set_variable("$name", NAME)
	director.set_variable("main.ink.json#name", NAME)
	await show_story(in_yarn)
	check(shown(), NAME)
	director.play_with(in_ink, {"queued": true})
	await press_accept()
	check([box.visible, shown(), director.get_run().scene], [true, NAME, "main.ink.json"])
