extends Case

signal opened

var gold := 0
var mover := Node2D.new()


class Helper:
	extends Node

	func wait_for(awaited: Signal) -> void:
		await awaited


func _ready() -> void:
	add_child(mover)


func slide(to: float) -> void:
	await create_tween().tween_property(mover, "position:x", to, 1.0).finished


func fade() -> Tween:
	var tween := create_tween()
	tween.tween_property(mover, "modulate:a", 0.0, 1.0)
	return tween


func earn_later() -> void:
	await opened
	await earn_on_opening()


func earn_on_opening() -> void:
	await opened
	await opened
	gold += 5


func open(times: int) -> void:
	for _time in times:
		opened.emit()
	tick()


func test_a_load_stops_an_action_wherever_it_awaits_so_that_it_pays_once() -> void:
	director.add_action("earn", earn_later)
	var story := yarn("<<earn>>")
	for openings in 3:
		gold = 0
		start(story)
		open(openings)
		director.load(director.save())
		tick()
		open(3)
		check([gold, director.get_run()], [5, null])


func test_a_rewind_stops_an_action_and_its_tween() -> void:
	listen()
	director.add_action("slide", slide)
	start(yarn("One\n<<slide 100>>"))
	next()
	check(director.rewind())
	await frames(5)
	check(mover.position.x, 0.0)


func test_an_action_that_is_stopped_can_still_clean_up() -> void:
	director.add_action(
		"glow",
		func() -> void:
			await director.get_responder().withdrawn
			heard.append("dimmed")
	)
	start(yarn("<<glow>>"))
	director.reset()
	check(heard, ["dimmed"])


func test_an_action_runs_on_after_a_cancel_until_a_load() -> void:
	director.add_action("earn", earn_later)
	var story := yarn("<<earn>>")
	var save := director.save()
	for loads: bool in [false, true]:
		start(story).cancel()
		tick()
		if loads:
			director.load(save)
		open(3)
		check(gold, 5)


func test_an_action_runs_on_when_it_loads_or_its_director_is_freed() -> void:
	var story := yarn("<<die>>")
	var save := director.save()
	var endings: Array[Callable] = [director.load.bind(save), func() -> void: director.free()]
	for ending in endings:
		director.add_action(
			"die",
			func() -> void:
				await opened
				ending.call()
				await opened
				heard.append("faded in")
		)
		start(story)
		opened.emit()
		opened.emit()
	check(heard, ["faded in", "faded in"])


func test_a_skip_finishes_tweens_timers_and_animations_that_are_awaited() -> void:
	var player := AnimationPlayer.new()
	var library := AnimationLibrary.new()
	var animation := Animation.new()
	animation.length = 60.0
	library.add_animation("bow", animation)
	player.add_animation_library("", library)
	add_child(player)
	director.add_action(
		"perform",
		func() -> void:
			await slide(50.0)
			await get_tree().create_timer(60.0).timeout
			player.play("bow")
			await player.animation_finished
			var tween := create_tween()
			tween.tween_property(mover, "position:x", 100.0, 60.0)
			await tween.finished
	)
	director.process_callback = StagecueDirector.PROCESS_IDLE
	var run := start(yarn("<<perform>>"))
	run.skip()
	await frames(4)
	check([mover.position.x, run.outcome], [100.0, StagecueRun.FINISHED])


func test_an_awaited_tween_pauses_with_its_run() -> void:
	director.add_action("slide", slide)
	var run := start(yarn("<<slide 100>>"))
	run.pause()
	tick()
	await frames(5)
	check(mover.position.x, 0.0)
	run.resume()
	tick()
	await frames(70)
	tick()
	check([mover.position.x, run.outcome], [100.0, StagecueRun.FINISHED])


func test_a_helper_that_is_freed_in_the_middle_of_its_await_fails_the_run() -> void:
	var helper := Helper.new()
	director.add_action("meet", func() -> void: await helper.wait_for(opened))
	var run := start(yarn("<<meet>>"))
	helper.free()
	tick()
	check_failed(run, "`meet`", "has been freed")


func test_a_signal_may_come_from_another_thread() -> void:
	var worker := RefCounted.new()
	worker.add_user_signal("done")
	director.add_action("think", func() -> int: return await Signal(worker, "done"))
	var run := start(graph([act("think", [], {"result": "n"}), {"type": "end", "value": "n"}], {"n": 0}))
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(worker.emit_signal.bind("done", 7)))
	tick()
	check(run.result, 7)


func test_a_signal_that_is_returned_gives_its_argument() -> void:
	var field := LineEdit.new()
	add_child(field)
	director.add_action("ask_name", func() -> Signal: return field.text_submitted)
	var nodes := [act("ask_name", [], {"result": "name"}), {"type": "end", "value": "name"}]
	var run := start(graph(nodes, {"name": ""}))
	field.text_submitted.emit("Ann")
	tick()
	check(run.result, "Ann")


func test_a_tween_that_is_killed_ends_the_wait() -> void:
	director.add_action("dim", func() -> void: await fade().finished)
	director.add_action("fade", fade)
	var awaiting := start(yarn("<<dim>>"))
	var returning := director.play(yarn("<<fade>>", "fade.yarn"), "", "aside")
	tick()
	for tween in get_tree().get_processed_tweens():
		tween.kill()
	await frames()
	tick()
	tick()
	check(returning.outcome, StagecueRun.FINISHED)
	check_failed(awaiting, "`dim`", "has been freed")


func test_a_tweener_or_a_timer_that_is_returned_is_waited_for() -> void:
	director.add_action("lift", func() -> Tweener: return create_tween().tween_property(mover, "position:y", 9.0, 0.1))
	director.add_action("rest", func() -> SceneTreeTimer: return get_tree().create_timer(0.1))
	director.process_callback = StagecueDirector.PROCESS_IDLE
	var run := start(yarn("<<lift>>\n<<rest>>"))
	await frames(10)
	check([mover.position.y, run.has_ended()], [9.0, false])
	await frames(10)
	check(run.outcome, StagecueRun.FINISHED)
