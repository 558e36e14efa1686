extends Case

const SCRIPT := """<c11r><blocks>
<block id="1" type="Event" name="light"/><block id="2" type="Say" text="From c11r"/>
</blocks><connections><link left_id="1" left_port="0" right_id="2" right_port="0"/></connections></c11r>"""


func test_one_director_plays_every_format() -> void:
	listen()
	var stories := [
		graph([say("From JSON")]),
		write("lamp.c11r", SCRIPT),
		yarn("From Yarn"),
		ink(["^From ink", "\n", "end", null]),
	]
	for story: String in stories:
		var run := start(story)
		next()
		check(run.outcome, StagecueRun.FINISHED)
	check(heard, ["From JSON", "From c11r", "From Yarn", "From ink"])


func test_a_line_has_all_that_the_writer_gave_it() -> void:
	listen()
	var node := {"speaker": "Mara", "variant": "tired", "tags": ["low"]}
	director.play(graph([say("No"), node.merged(say("[b]Hi[/b][pause=1/]", "hi"))]), "hi", "street")
	tick()
	check([line.text, line.bbcode, line.markup], ["Hi", "[b]Hi[/b]", "[b]Hi[/b][pause=1/]"])
	check([line.speaker, line.variant, line.id, line.stage], ["Mara", "tired", "main.json#hi", "street"])
	check(line.tags, PackedStringArray(["low"]))


func test_it_ticks_itself_and_await_gives_the_result() -> void:
	director.process_callback = StagecueDirector.PROCESS_IDLE
	var story := graph([{"type": "wait", "seconds": 0.1}, {"type": "end", "value": "6 * 7"}])
	var run := director.play(story)
	check(await run.ended, 42)
	check(await run.wait(), 42)
	director.process_callback = StagecueDirector.PROCESS_PHYSICS
	check(await director.play(story).wait(), 42)


func test_it_honours_the_pause_and_the_time_scale() -> void:
	director.process_callback = StagecueDirector.PROCESS_IDLE
	var run := director.play(graph([{"type": "wait", "seconds": 0.5}]))
	get_tree().paused = true
	await frames(60)
	get_tree().paused = false
	Engine.time_scale = 0.1
	await frames(60)
	check(run.has_ended(), false)
	Engine.time_scale = 10.0
	await frames(6)
	check(run.has_ended())


func test_a_second_play_is_refused_and_disturbs_nothing() -> void:
	listen()
	var story := graph([say("One"), say("Two")])
	var first := start(story)
	var second := director.play(story)
	check(second.error, ERR_BUSY)
	check_failed(second, "main.json")
	check(await second.ended, null)
	next()
	check(heard, ["One", "Two"])
	check(director.get_run(), first)


func test_a_busy_stage_can_be_queued_for_replaced_or_interrupted() -> void:
	listen()
	var story := graph([say("{who}")], {"who": {"value": "", "scope": "run"}})
	var first := director.play_with(story, {"args": {"who": "A"}})
	director.play_with(story, {"args": {"who": "B"}, "queued": true})
	tick()
	director.play_with(story, {"args": {"who": "C"}, "replacing": true})
	tick()
	check(first.outcome, StagecueRun.CANCELLED)
	var interrupted := responder
	director.play_with(story, {"args": {"who": "D"}, "interrupting": true, "priority": 1})
	tick()
	check(interrupted.is_withdrawn())
	next()
	check(heard, ["A", "C", "D", "B"])


func test_a_story_that_is_played_once_is_not_added_again() -> void:
	listen()
	var story := yarn("One")
	var run := start(story)
	check(director.play_with(story, {"once": true, "queued": true}), run)


func test_a_slip_in_a_path_names_the_story_that_was_meant() -> void:
	listen()
	var story := yarn("One", "town/gate.yarn")
	yarn("Two", "inn.yarn")
	for slip: String in [folder + "/town/gat.yarn", "res://gate.yarn", folder + "/town/Gate.json", "gate"]:
		check_failed(director.play(slip), slip, "did you mean `%s`" % story)
	check("did you mean" in director.play(folder + "/ship.yarn").error_message, false)
	check_error("there is no file")
	start("town/gate.yarn")
	check(heard, ["One"])


func test_a_handler_of_the_end_can_play_the_next_story() -> void:
	listen()
	var events: Array[String] = []
	director.run_started.connect(func(run: StagecueRun) -> void: events.append("+" + run.scene))
	director.run_ended.connect(func(run: StagecueRun) -> void: events.append("-" + run.scene))
	var second := yarn("Two")
	director.play(graph([])).ended.connect(director.play.bind(second).unbind(1))
	tick()
	tick()
	check(events, ["+main.json", "-main.json", "+main.yarn"])


func test_a_faulty_story_names_its_line_and_stops_no_other() -> void:
	listen()
	var faulty := write("bad.json", '{ "nodes": [\n{ "type": "say", "text": "A", "next": "gone" }] }')
	var caller := graph([{"type": "call", "graph": "bad.json"}], {}, "caller.json")
	write("skills.json", '{ "nodes": { "fire": 3 } }')
	start(graph([say("Sound")]))
	check(heard, ["Sound"])
	for story: String in [faulty, caller]:
		var run := director.play(story, "", "aside")
		check(run.error, ERR_PARSE_ERROR)
		check_failed(run, faulty + ":2", "gone")


func test_graphs_that_disagree_are_refused_alone() -> void:
	listen()
	graph([], {"gold": {"value": 1, "scope": "global"}}, "a.json")
	var odd := graph([], {"gold": {"value": "", "scope": "global"}}, "b.json")
	check_failed(director.play(odd), "gold")
	start(graph([say("Sound")]))
	check(heard, ["Sound"])


func test_a_file_of_a_yarn_project_plays_with_the_others() -> void:
	listen()
	write("inn.yarnproject", '{ "projectFileVersion": 3, "sourceFiles": ["**/*.yarn"] }')
	write("rooms/cellar.yarn", "title: Cellar\n---\nDamp\n===\n")
	start(yarn("<<jump Cellar>>"))
	check(heard, ["Damp"])


func test_what_is_no_story_is_refused_with_the_cause() -> void:
	check_failed(director.play(folder + "/gone.json"), "there is no file", "gone.json")
	check_failed(director.play(3), "a path or a resource, not int")
	check_failed(director.play(null), "not null")
	check_failed(director.play(Resource.new()), "has no path")
	check_failed(director.play("intro"), "intro")
	check_failed(director.play(write("notes.txt", "Hello")), "is not among the stories")
	check_failed(director.play(write("empty.json", "")), "empty.json:1")
	check_failed(director.play("res://project.godot"), "is outside", "root")
	var story := graph([])
	check_failed(director.play_with(story, {"stag": "a"}), "`stag` is no option")
	check_failed(director.play_with(story, {"stage": 1}), "`stage` is a String, not int")
	check_failed(director.play_with(story, {"at": NAN}), "not a time")
	check_failed(director.play_with(story, {"args": {"a": Vector2.ONE}}), "`a`", "Vector2")
	var lost := director.play(story, "nowhere")
	tick()
	check_failed(lost, "nowhere")


func test_the_root_is_found_by_the_project_file_or_the_stories() -> void:
	var story := graph([], {}, "tale/act/one.json")
	graph([say("Two")], {}, "tale/act/b/two.json")
	write("tale/act/one.yarn", "")
	director.root = ""
	check(director.play(story).scene, "one.json")
	write("tale/stagecue.json", "{}")
	restart()
	director.root = ""
	check(director.play(story).scene, "act/one.json")
	write("other/stagecue.json", "{}")
	restart()
	director.root = ""
	check_failed(director.play(story), "set the director's `root`")


func test_stories_are_resources_and_other_json_is_not() -> void:
	listen()
	var commented := write("gate.json", '// Halt\n{ "nodes": [{ "type": "say", "text": "Halt" },] }')
	for path: String in [commented, yarn("A"), write("b.c11r", SCRIPT), ink(["end", null])]:
		check(load(path) is StagecueStory)
	check(load(write("skills.json", '{ "nodes": [{ "type": "fire" }] }')) is JSON)
	ResourceLoader.load_threaded_request(commented)
	start(ResourceLoader.load_threaded_get(commented))
	check(heard, ["Halt"])


func test_ink_tags_without_a_line_are_signalled() -> void:
	var tags: Array[PackedStringArray] = []
	director.tags_reached.connect(tags.append.unbind(1))
	start(ink(["#", "^fade out", "/#", "end", null]))
	check(tags, [PackedStringArray(["fade out"])])


func test_freeing_the_director_leaves_nothing_waiting() -> void:
	listen()
	var run := start(graph([say("One")]))
	director.free()
	await responder.withdrawn
	check(await run.wait(), null)
	check(run.outcome, StagecueRun.CANCELLED)
	responder.respond()
	run.skip()


func test_a_tick_cannot_go_back_or_inside_another() -> void:
	director.line_requested.connect(director.tick.bind(0.1).unbind(2))
	start(graph([say("One")]))
	check_error("during a tick")
	tick(-1.0)
	check_error("-1 is not a number of seconds")


func test_an_endless_story_that_is_answered_at_once_lets_the_frame_end() -> void:
	director.add_action("spin", heard.append.bind("spin"))
	var run := start(graph([act("spin", [], {"id": "top", "next": "top"})]))
	check(heard.size(), 100)
	check(run.has_ended(), false)


func test_a_yarn_file_starts_at_a_node_of_its_own() -> void:
	listen()
	write("inn.yarnproject", '{ "projectFileVersion": 3 }')
	yarn("Hall")
	start(write("cellar.yarn", "title: Cellar\n---\nDamp\n===\ntitle: Vault\n---\nDry\n===\n"))
	check(heard, ["Damp"])


func test_yarn_files_share_a_variable_only_in_a_project_and_say_so() -> void:
	listen()
	var setter := yarn("<<declare $met = false>>\n<<set $met to true>>")
	var reader := write("b.yarn", "title: B\n---\n<<if $met>>\nAgain\n<<endif>>\n===\n")
	check(start(setter).outcome, StagecueRun.FINISHED)
	check_failed(start(reader), "b.yarn:3", "main.yarn has `$met` too", ".yarnproject")
	write("all.yarnproject", '{ "projectFileVersion": 3 }')
	restart()
	listen()
	start(setter)
	start(reader)
	check(heard, ["Again"])


func test_a_script_on_the_node_does_not_stop_its_ticks() -> void:
	var script := GDScript.new()
	script.source_code = "extends StagecueDirector\nfunc _process(_delta: float) -> void:\n\tpass\n"
	script.reload()
	director.set_script(script)
	director.process_callback = StagecueDirector.PROCESS_IDLE
	var run := director.play(graph([]))
	await frames()
	check(run.outcome, StagecueRun.FINISHED)


func test_an_action_or_a_function_may_free_the_director_with_its_level() -> void:
	var stories := [yarn("<<leave>>\n<<leave>>"), graph([{"type": "end", "value": "game.quit()"}])]
	for story: String in stories:
		var level := Node.new()
		add_child(level)
		director = new_director()
		director.reparent(level)
		director.process_callback = StagecueDirector.PROCESS_IDLE
		var leave := func() -> int:
			level.free()
			return 1
		director.add_action("leave", leave)
		director.add_function("quit", leave)
		var run := director.play(story)
		await run.wait()
		check([run.outcome, is_instance_valid(director)], [StagecueRun.CANCELLED, false])
