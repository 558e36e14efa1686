extends Node
## Plays `examples/godot_key` by its keys. It is added to a copy of that project as an autoload.

var _passed := 0
var _failed := 0


func _ready() -> void:
	await _frames(2)
	var game := get_tree().current_scene
	var camera: Camera2D = game.camera
	var text: RichTextLabel = game.get_node("Screen/DialogueBox").text_label
	var player: AnimationPlayer = game.get_node("Hero/AnimationPlayer")
	TranslationServer.set_locale("en")
	_check("it is an export", OS.has_feature("template"))

	Input.action_press(&"ui_right")
	await _frames(180)
	_check("the cutscene has the pose and the camera", player.current_animation == "hold_up" and camera.zoom.x > 1.5)
	Input.action_release(&"ui_right")
	await _press(KEY_L)
	_check("the translation is in the pack", text.get_parsed_text().begins_with("Une clé"))

	await _frames(120)
	await _press(KEY_SPACE)
	await _frames(90)
	await _press(KEY_F5)
	var halfway := camera.position.x
	await _press(KEY_ESCAPE)
	_check("a skip finishes the pan", halfway < 900.0 and camera.position.x == 1000.0)
	await _press(KEY_SPACE)
	await _press(KEY_ESCAPE)
	_check("the hero has the key", game.director.get_run() == null and player.current_animation == "carry")

	await _press(KEY_F9)
	_check("a load is halfway", absf(camera.position.x - halfway) < 30.0 and player.current_animation == "hold_up")
	await _frames(100)
	_check("the rest of the pan follows", camera.position.x == 1000.0 and text.is_visible_in_tree())
	print("%d passed, %d failed" % [_passed, _failed])
	get_tree().quit(mini(_failed, 1))


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame


func _press(keycode: Key) -> void:
	for is_pressed: bool in [true, false]:
		var event := InputEventKey.new()
		event.keycode = keycode
		event.pressed = is_pressed
		Input.parse_input_event(event)
		await _frames(2)


func _check(title: String, holds: bool) -> void:
	print("ok      " if holds else "FAILED  ", "export: ", title)
	_passed += int(holds)
	_failed += int(not holds)
