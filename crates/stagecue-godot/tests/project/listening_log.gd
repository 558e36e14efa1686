@tool
class_name ListeningLog
extends Logger
## Keeps Godot's errors and warnings, each as `kind file:line message`.

var entries: Array[String] = []


func _log_error(
	_function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace],
) -> void:
	var kind := "warning" if error_type == ERROR_TYPE_WARNING else "error"
	entries.append("%s %s:%d %s%s" % [kind, file, line, code, rationale])


## Takes out the first entry that has all of `parts`, and tells whether there was one.
func take(parts: Array) -> bool:
	var index := entries.find_custom(has_all.bind(parts))
	if index >= 0:
		entries.remove_at(index)
	return index >= 0


static func has_all(entry: String, parts: Array) -> bool:
	return parts.all(func(part: String) -> bool: return part in entry)
