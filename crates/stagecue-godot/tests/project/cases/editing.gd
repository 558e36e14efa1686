extends Case


func wait_for_the_watch() -> void:
	OS.delay_msec(350)
	tick()


func test_a_running_game_takes_up_an_edit() -> void:
	listen()
	var run := start(graph([say("One", "a"), say("Two", "b")]))
	var old := responder
	graph([say("One, reworded", "a"), say("New", "c")])
	wait_for_the_watch()
	check(old.is_withdrawn())
	next()
	next()
	check([heard, run.outcome], [["One", "One, reworded", "New"], StagecueRun.FINISHED])


func test_an_edit_elsewhere_leaves_the_open_line_alone() -> void:
	listen()
	start(yarn("One\nTwo"))
	yarn("One\nTwo, reworded")
	wait_for_the_watch()
	next()
	check(heard, ["One", "Two, reworded"])


func test_a_faulty_edit_is_shown_and_the_old_story_plays_on() -> void:
	listen()
	start(yarn("One\nTwo\nThree"))
	yarn("One\n<<set $a to>>\nThree")
	wait_for_the_watch()
	check_error("main.yarn:4")
	next()
	yarn("One\nTwo\nMended")
	wait_for_the_watch()
	next()
	check(heard, ["One", "Two", "Mended"])


func test_an_edit_that_removes_the_open_line_is_refused() -> void:
	listen()
	director.watch = false
	start(graph([say("One", "a"), say("Two", "b")]))
	graph([say("Other", "c")])
	wait_for_the_watch()
	check(director.reload() != OK)
	check_error("play on as they were")
	next()
	check(heard, ["One", "Two"])


func test_a_rewind_goes_back_past_an_edit() -> void:
	listen()
	start(yarn("One\nTwo"))
	next()
	yarn("One\nTwo\nThree")
	wait_for_the_watch()
	check(director.rewind())
	tick()
	check(heard, ["One", "Two", "One"])
