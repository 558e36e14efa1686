@tool
class_name Runner
extends Node
## Runs every `test_` method of the scripts in the folders that follow `--`.

const PATIENCE := 60.0

var _passed := 0
var _failed := 0


func _ready() -> void:
	await get_tree().process_frame
	for folder in OS.get_cmdline_user_args():
		for file in DirAccess.get_files_at(folder):
			if file.ends_with(".gd"):
				await _run_script(folder.path_join(file))
	print("%d passed, %d failed" % [_passed, _failed])
	get_tree().quit(1 if _failed > 0 or _passed == 0 else 0)


func _run_script(path: String) -> void:
	var script: GDScript = load(path)
	if not script or not script.can_instantiate():
		_report(path, ["it does not compile"])
		return
	for method in script.get_script_method_list():
		if method.name.begins_with("test_"):
			await _run_test(script, method.name)


func _run_test(script: GDScript, method: String) -> void:
	var case: Case = script.new()
	case.name = method
	add_child(case)
	case.run(method)
	var deadline := Time.get_ticks_msec() + PATIENCE * 1000
	while not case.is_over and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	await get_tree().process_frame
	_report("%s: %s" % [script.resource_path.get_file().get_basename(), method], case.finish())
	case.free()


func _report(title: String, faults: Array[String]) -> void:
	print("ok      " if faults.is_empty() else "FAILED  ", title)
	for fault in faults:
		print("          ", fault)
	if faults.is_empty():
		_passed += 1
	else:
		_failed += 1
