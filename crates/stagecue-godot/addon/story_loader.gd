@tool
class_name StagecueStoryLoader
extends ResourceFormatLoader
## Loads story files as [StagecueStory] resources. Godot finds it by itself.

# This is GDScript because Godot loads on any thread, and the library may run on only one.

const _EXTENSIONS: PackedStringArray = ["c11r", "yarn", "yarnproject", "json", "jsonc"]

# The library's `project/kinds.rs` knows a graph by the same types.
var _telling_type := RegEx.create_from_string(
	'"type"\\s*:\\s*"(?i:say|choice|action|call|wait|end)"'
)


func _init() -> void:
	# Godot puts a script's loader last, where its own would take every JSON file.
	ResourceLoader.add_resource_format_loader(self, true)


func _get_recognized_extensions() -> PackedStringArray:
	return _EXTENSIONS


func _handles_type(type: StringName) -> bool:
	return type == &"Resource"


func _recognize_path(path: String, type: StringName) -> bool:
	return type != &"JSON" and _is_story(path)


func _get_resource_type(path: String) -> String:
	return "Resource" if _is_story(path) else ""


func _get_resource_script_class(path: String) -> String:
	return "StagecueStory" if _is_story(path) else ""


# An export of chosen scenes has only what those depend on.
func _get_dependencies(_path: String, _add_types: bool) -> PackedStringArray:
	var scripts: Array[Script] = [get_script(), StagecueStory]
	var paths: PackedStringArray = scripts.map(func(script: Script) -> String: return script.resource_path)
	var extension := paths[0].get_base_dir().path_join("stagecue.gdextension")
	if FileAccess.file_exists(extension):
		paths.append(extension)
	return paths


func _load(_path: String, _original_path: String, _use_sub_threads: bool, _cache_mode: int) -> Variant:
	return StagecueStory.new()


func _is_story(path: String) -> bool:
	var extension := path.get_extension().to_lower()
	if extension not in _EXTENSIONS or not FileAccess.file_exists(path):
		return false
	if not extension.begins_with("json"):
		return true
	var bytes := FileAccess.get_file_as_bytes(path)
	var is_utf16 := bytes.size() > 1 and bytes.decode_u16(0) in [0xFEFF, 0xFFFE]
	var text := bytes.get_string_from_utf16() if is_utf16 else bytes.get_string_from_ascii()
	return '"inkVersion"' in text or ('"nodes"' in text and _telling_type.search(text) != null)
