@tool
extends Case

const SETTING := "stagecue/editor_program"


func until(condition: Callable) -> void:
	while not condition.call():
		await frames(1)


func test_stories_show_in_the_file_dock() -> void:
	var stories := [graph([say("A")]), yarn("A"), ink(["end", null])]
	var files := EditorInterface.get_resource_filesystem()
	files.scan()
	await until(func() -> bool: return not files.is_scanning() and files.get_filesystem_path(folder) != null)
	for story: String in stories:
		check(files.get_file_type(story), "Resource")
		check(load(story) is StagecueStory)


func test_a_story_that_was_there_before_the_addon_is_one_too() -> void:
	check(EditorInterface.get_resource_filesystem().get_file_type("res://editor/early.json"), "Resource")


func test_a_faulty_message_of_a_translation_appears_too() -> void:
	write("stagecue.json", "{}")
	graph([say("Hi", "hi")])
	var french := write("lang/fr.ftl", "\nmain-json-hi = Salut, { $who }\n")
	await until(has_logged.bind(french))
	check_error(french + ":2", "who")


func test_a_fault_appears_with_its_line_when_the_file_is_saved() -> void:
	write("stagecue.json", '{ "cast": { "Mara": {} } }')
	var story := yarn("Mara: Hi")
	await get_tree().create_timer(0.5).timeout
	yarn("Mara: Hi\nMarra: Bye")
	await until(has_logged.bind(story))
	check_error(story + ":4", "Marra", "Mara")


func test_opening_a_story_starts_the_editor() -> void:
	var story := load(graph([say("A")]))
	var settings := EditorInterface.get_editor_settings()
	check(settings.get_setting(SETTING), "stagecue-editor")
	var program := ProjectSettings.globalize_path(folder + "/stand-in")
	settings.set_setting(SETTING, program)
	EditorInterface.edit_resource(story)
	await until(has_logged.bind(program))
	check_error("cannot find", SETTING)

	write("stand-in", '#!/bin/sh\necho "$@" >"$0.new" && mv "$0.new" "$0.args"\n')
	FileAccess.set_unix_permissions(program, 0x1ED)
	EditorInterface.inspect_object(null)
	EditorInterface.edit_resource(story)
	await until(func() -> bool: return FileAccess.file_exists(program + ".args"))
	var args := FileAccess.get_file_as_string(program + ".args").strip_edges()
	check(args, ProjectSettings.globalize_path(story.resource_path))
	settings.set_setting(SETTING, "stagecue-editor")


# Headless, Godot reads no help from scripts, such as that of the dialogue box.
func test_the_classes_have_help() -> void:
	var samples := {
		"StagecueDirector": "Starts a story in the next tick",
		"StagecueResponder": "A second answer is a warning",
		"StagecueArbiter": "Offers a value for this frame",
	}
	var editor := EditorInterface.get_script_editor()
	for type: String in samples:
		editor.goto_help("class_name:" + type)
		await frames()
		var pages := editor.find_children("*", "RichTextLabel", true, false)
		var has_it := func(page: RichTextLabel) -> bool: return samples[type] in page.get_parsed_text()
		check([type, pages.any(has_it)], [type, true])
