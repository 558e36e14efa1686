extends Case
# These need the library that `tests/rust_game.rs` builds.

var hero := Node2D.new()


func rust(method: String, ...args: Array) -> Variant:
	return Callable(ClassDB, "class_call_static").callv(["RustGame", method, director] + args)


func begin() -> void:
	hero.name = "Hero"
	add_child(hero)
	listen()
	check(rust("register"))


func test_gdscript_plays_a_rust_scene_by_name() -> void:
	begin()
	var run := director.play_with("entrance", {"args": 8})
	tick(0.0)
	tick(1.0)
	check([heard, hero.visible], [["Here."], false])
	next()
	check([run.result, hero.visible], [8.0, true])
	check_failed(director.play_with("entrance", {"args": "far"}), "entrance")
	check_failed(director.play("entrence"), "did you mean `entrance`")


func test_rust_plays_on_the_same_stages() -> void:
	begin()
	check(rust("enter", 8.0), "")
	check("entrance" in rust("enter", 8.0))
	check([director.get_run().scene, rust("count_runs")], ["entrance", 1])
	director.skip()
	tick()
	check([hero.position.x, heard], [8.0, []])


func test_a_scene_is_saved_in_the_middle_of_a_tween() -> void:
	begin()
	rust("enter", 8.0)
	tick(0.0)
	tick(0.5)
	var save := director.save()
	restart()
	rust("register")
	check(director.load(save), OK)
	tick(0.25)
	check(hero.position.x, 6.0)


func test_scenes_and_stories_call_each_other() -> void:
	begin()
	director.add_action("bow", heard.append.bind("bow"))
	graph([say("Aside")], {}, "aside.json")
	var run := start(graph([{"type": "call", "scene": "mingle"}]))
	next()
	next()
	check([heard, run.outcome], [["Aside", "bow", "To all", "Told"], StagecueRun.FINISHED])
	check(director.get_backlog().size(), 1)


func test_a_missing_node_fails_only_its_run() -> void:
	hero.free()
	rust("register")
	var run := director.play_with("entrance", {"args": 8})
	tick()
	check_failed(run, "there is no Node2D at `../Hero`")
	check_error("there is no Node2D")
	check_error("there is no Node2D")


func test_a_scene_claims_an_arbiter_node_across_a_load() -> void:
	begin()
	var arbiter := StagecueArbiter.new()
	arbiter.name = "Arbiter"
	add_child(arbiter)
	start("celebrate")
	director.load(director.save())
	tick()
	arbiter.resolve()
	check([arbiter.get_value(), arbiter.get_standings().size()], ["pose", 1])
	var run := director.get_run()
	next()
	arbiter.resolve()
	check(arbiter.get_value(), "cheer")
	arbiter.complete()
	tick()
	arbiter.resolve()
	check([run.result, arbiter.get_value()], ["completed", null])
