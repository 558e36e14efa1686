extends Case

var arbiter := StagecueArbiter.new()
var player := AnimationPlayer.new()


func _ready() -> void:
	var library := AnimationLibrary.new()
	for clip: String in ["walk", "carry", "cheer", "tumble"]:
		var animation := Animation.new()
		animation.length = 0.2
		animation.loop_mode = Animation.LOOP_NONE if clip == "cheer" else Animation.LOOP_LINEAR
		library.add_animation(clip, animation)
	player.name = "Player"
	player.add_animation_library("", library)
	add_child(player)
	arbiter.animation_player = "../Player"
	add_child(arbiter)


func _process(_delta: float) -> void:
	if arbiter.animation_player:
		arbiter.submit("movement", "walk", 0)


func playing() -> String:
	return player.current_animation


func test_a_hold_outranks_a_system_until_it_is_rescinded() -> void:
	await frames()
	check(playing(), "walk")
	arbiter.hold("ability", "carry", 1)
	await frames()
	check(playing(), "carry")
	check(arbiter.get_standings()[1], {"source": "movement", "priority": 0, "kind": "submission"})
	arbiter.rescind("ability")
	await frames()
	check(playing(), "walk")


func test_a_command_completes_with_its_animation() -> void:
	for _again in 2:
		var cheer := arbiter.command("cutscene", "cheer", 2)
		await frames(8)
		check([playing(), cheer.outcome], ["cheer", StagecueClaim.STANDING])
		check(await cheer.ended, StagecueClaim.COMPLETED)
	check(playing(), "walk")


func test_a_command_is_pushed_off() -> void:
	var cheer := arbiter.command("cutscene", "cheer", 2)
	await frames()
	arbiter.hold("physics", "tumble", 3)
	check(await cheer.ended, StagecueClaim.PUSHED_OFF)
	check(playing(), "tumble")


func test_a_story_waits_for_a_command_and_a_skip_completes_it() -> void:
	var claims: Array[StagecueClaim] = []
	director.process_callback = StagecueDirector.PROCESS_IDLE
	director.add_action(
		"cheer",
		func() -> StagecueClaim:
			claims.append(arbiter.command("cutscene", "cheer", 2))
			return claims[-1]
	)
	var story := yarn("<<cheer>>")
	await director.play(story).wait()
	for interruption: String in ["skip", "cancel"]:
		var run := director.play(story)
		await frames(3)
		run.call(interruption)
		await frames(2)
		check([run.has_ended(), playing()], [true, "walk"])
	var outcomes := claims.map(func(it: StagecueClaim) -> int: return it.outcome)
	check(outcomes, [StagecueClaim.COMPLETED, StagecueClaim.COMPLETED, StagecueClaim.RESCINDED])


func test_without_a_player_it_decides_between_values_in_any_order() -> void:
	var changes: Array = []
	arbiter.animation_player = ""
	arbiter.process_callback = StagecueArbiter.PROCESS_MANUAL
	arbiter.changed.connect(changes.append)
	for sources: Array in [["a", "b"], ["b", "a"], []]:
		for source: String in sources:
			arbiter.submit(source, Vector2.UP if source == "a" else Vector2.DOWN, 0)
		arbiter.resolve()
	check(changes, [Vector2.UP, null])


func test_an_animation_that_is_not_there_is_refused() -> void:
	check(await arbiter.command("cutscene", "cher", 2).ended, StagecueClaim.RESCINDED)
	check_error("`Player` has no animation `cher`")
	arbiter.submit("cutscene", 3, 2)
	check_error("not int")
	await frames()
	check(playing(), "walk")


func test_a_submission_from_physics_lasts_until_the_next_physics_frame() -> void:
	var changes: Array = []
	var submit := arbiter.submit.bind("ability", "carry", 1)
	Engine.physics_ticks_per_second = 20
	get_tree().physics_frame.connect(submit)
	await frames(6)
	arbiter.changed.connect(changes.append)
	await frames(12)
	get_tree().physics_frame.disconnect(submit)
	check([playing(), changes], ["carry", []])
	await frames(6)
	Engine.physics_ticks_per_second = 60
	check(changes, ["walk"])


func test_a_hold_that_an_action_returns_lasts_as_long_as_its_run_and_is_saved() -> void:
	arbiter.name = "Arbiter"
	var story := yarn("One\n<<pose>>\nTwo")
	var begin := func() -> void:
		restart()
		listen()
		director.process_callback = StagecueDirector.PROCESS_IDLE
		director.add_action("pose", arbiter.hold.bind("cutscene", "carry", 1))
	var note := func() -> void:
		await frames()
		heard.append(playing())
	begin.call()
	start(story)
	next()
	await note.call()
	var save := director.save()
	director.rewind()
	await note.call()
	check(heard, ["One", "Two", "carry", "One", "walk"])
	next()
	begin.call()
	await note.call()
	director.load(save)
	director.load(director.save())
	await note.call()
	next()
	await note.call()
	check(heard, ["walk", "Two", "carry", "walk"])
