@tool
class_name Case
extends Node
## One test, with a director of its own whose root is an empty folder.
##
## An error or a warning that the test does not expect fails it, and so does checking nothing.

const FRAME := 1.0 / 60.0

var is_over := false
var director: StagecueDirector
var folder: String
## What [method listen] has heard: each line's text, and each choice's options.
var heard: Array[String] = []
var responder: StagecueResponder
var line: StagecueLine
var choice: StagecueChoice

var _log := ListeningLog.new()
var _faults: Array[String] = []
var _checks := 0


func run(method: String) -> void:
	OS.add_logger(_log)
	folder = "res://scratch/%s" % method
	DirAccess.make_dir_recursive_absolute(folder)
	if not Engine.is_editor_hint():
		director = new_director()
	await call(method)
	is_over = true


func finish() -> Array[String]:
	OS.remove_logger(_log)
	get_tree().paused = false
	Engine.time_scale = 1.0
	TranslationServer.set_locale("en")
	_remove("res://scratch")
	if not is_over:
		_faults.append("it never ended")
	if _checks == 0:
		_faults.append("it checked nothing")
	return _faults + _log.entries


func new_director() -> StagecueDirector:
	var new := StagecueDirector.new()
	new.root = folder
	new.process_callback = StagecueDirector.PROCESS_MANUAL
	add_child(new)
	return new


## Starts over as another process would, with nothing added or connected.
func restart() -> void:
	director.free()
	director = new_director()
	heard.clear()


func listen() -> void:
	director.line_requested.connect(_on_line)
	director.choice_requested.connect(_on_choice)


func write(path: String, text: String) -> String:
	var file := folder.path_join(path)
	DirAccess.make_dir_recursive_absolute(file.get_base_dir())
	FileAccess.open(file, FileAccess.WRITE).store_string(text)
	return file


func graph(nodes: Array, vars := {}, path := "main.json") -> String:
	return write(path, JSON.stringify({"vars": vars, "nodes": nodes}, " "))


func yarn(body: String, path := "main.yarn") -> String:
	return write(path, "title: Start\n---\n%s\n===\n" % body)


func ink(content: Array, path := "main.ink.json") -> String:
	return write(path, JSON.stringify({"inkVersion": 21, "root": content, "listDefs": {}}))


func say(text: String, id := "") -> Dictionary:
	return {"type": "say", "text": text, "id": id} if id else {"type": "say", "text": text}


func act(action: String, args := [], more := {}) -> Dictionary:
	return more.merged({"type": "action", "name": action, "args": args})


func ask(options: Array, more := {}) -> Dictionary:
	var listed := options.map(func(id: String) -> Dictionary: return {"id": id, "text": id.capitalize()})
	return more.merged({"type": "choice", "id": "ask", "options": listed})


## Plays a story up to its first cue.
func start(story: Variant) -> StagecueRun:
	var started := director.play(story)
	tick()
	return started


func tick(seconds := FRAME) -> void:
	director.tick(seconds)


func next() -> void:
	responder.respond()
	tick()


func frames(count := 2) -> void:
	for _frame in count:
		await get_tree().process_frame


func check(actual: Variant, expected: Variant = true) -> void:
	_checks += 1
	if typeof(actual) != typeof(expected) or actual != expected:
		_fault("got %s, not %s" % [var_to_str(actual), var_to_str(expected)])


func check_error(...parts: Array) -> void:
	_check_logged(["error "] + parts)


func check_warning(...parts: Array) -> void:
	_check_logged(["warning "] + parts)


func check_failed(failed: StagecueRun, ...parts: Array) -> void:
	check(failed.outcome, StagecueRun.FAILED)
	for part: String in parts:
		if part not in failed.error_message:
			_fault('"%s" is not in "%s"' % [part, failed.error_message])
	_check_logged(["error "] + parts)


func has_logged(...parts: Array) -> bool:
	return _log.entries.any(ListeningLog.has_all.bind(parts))


func _check_logged(parts: Array) -> void:
	_checks += 1
	if not _log.take(parts):
		_fault("Godot was not told %s" % [parts])


func _fault(message: String) -> void:
	var callers := get_stack().filter(func(it: Dictionary) -> bool: return it.source != "res://case.gd")
	_faults.append("line %d: %s" % [callers[0].line if callers else 0, message])


func _on_line(said: StagecueLine, its_responder: StagecueResponder) -> void:
	line = said
	responder = its_responder
	heard.append(said.text)


func _on_choice(asked: StagecueChoice, its_responder: StagecueResponder) -> void:
	choice = asked
	responder = its_responder
	heard.append("/".join(asked.options.map(func(it: StagecueOption) -> String: return it.text)))


func _remove(path: String) -> void:
	for file in DirAccess.get_files_at(path):
		DirAccess.remove_absolute(path.path_join(file))
	for below in DirAccess.get_directories_at(path):
		_remove(path.path_join(below))
	DirAccess.remove_absolute(path)
