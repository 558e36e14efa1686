@icon("icons/dialogue_box.svg")
class_name StagecueDialogueBox
extends PanelContainer
## Shows the lines and choices of a [StagecueDirector], letter by letter.
##
## Put it in a [CanvasLayer] and give it a [member director]. Unless you place it, it lies along the
## bottom of the screen. A click or [member next_action] shows the rest of a line, and then goes on.
## [br][br]
## A [Theme] styles it through these type variations: [code]StagecueDialogueBox[/code] of
## [PanelContainer], [code]StagecueSpeaker[/code] and [code]StagecueNextMark[/code] of [Label],
## [code]StagecueText[/code] of [RichTextLabel], [code]StagecueButton[/code] of [Button], and
## [code]StagecueTimeBar[/code] of [ProgressBar].

## A line has come up. Show its portrait, or start its voice.
signal line_started(line: StagecueLine)
## The typing has reached a tag such as [code][lb]shake=2/[rb][/code].
signal event_reached(event: String, value: String)

## The director whose lines and choices it shows.
@export var director: StagecueDirector:
	set = _set_director
## The one stage that it shows. If empty, it shows all, one cue after another.
@export var stage := ""
## How fast it types. With 0, a line is there at once.
@export_range(0.0, 200.0, 1.0, "or_greater") var letters_per_second := 45.0
## How long a typed line stays before it goes on by itself. With 0, it waits for the player.
@export_range(0.0, 10.0, 0.1, "or_greater", "suffix:s") var auto_advance := 0.0
## The input action that goes on.
@export var next_action := &"ui_accept"
## Effects for tags of your own. Each is known by its [code]bbcode[/code] property.
@export var effects: Array[RichTextEffect] = []

## Shows who is speaking.
var speaker_label := Label.new()
## Shows the line, or the question of a choice.
var text_label := RichTextLabel.new()
## Holds a [Button] for each option. Those that a choice does not need are hidden.
var option_list := VBoxContainer.new()

var _option_window := ScrollContainer.new()
var _time_bar := ProgressBar.new()
var _next_mark := Label.new()
var _cues: Array[Cue] = []
var _shown: Cue


class Cue:
	var responder: StagecueResponder
	var line: StagecueLine
	var choice: StagecueChoice
	var typewriter: StagecueTypewriter
	var read_for := 0.0


func _init() -> void:
	theme_type_variation = &"StagecueDialogueBox"
	# After the director, so that it does not blink between two lines.
	process_priority = 1
	var column := VBoxContainer.new()
	# The story is translated already, and a player's name must not be.
	column.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	add_child(column, false, INTERNAL_MODE_FRONT)
	_add_part(column, speaker_label, &"StagecueSpeaker")
	_add_part(column, text_label, &"StagecueText")
	column.add_child(_option_window)
	_add_part(_option_window, option_list, &"")
	_add_part(column, _time_bar, &"StagecueTimeBar")
	_add_part(column, _next_mark, &"StagecueNextMark")
	text_label.bbcode_enabled = true
	text_label.fit_content = true
	text_label.size_flags_vertical = SIZE_EXPAND_FILL
	text_label.visible_characters_behavior = TextServer.VC_CHARS_AFTER_SHAPING
	_option_window.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	_option_window.follow_focus = true
	option_list.size_flags_horizontal = SIZE_EXPAND_FILL
	option_list.minimum_size_changed.connect(_fit_options)
	_time_bar.show_percentage = false
	_time_bar.step = 0.0
	_next_mark.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT


# Unlike `_ready` and `_process`, this is not replaced by that of a script which extends the box.
func _notification(what: int) -> void:
	if what == NOTIFICATION_READY:
		_set_up()
	elif what == NOTIFICATION_INTERNAL_PROCESS:
		# As the director's tick is.
		_type_on.call_deferred(get_process_delta_time())


func _unhandled_input(event: InputEvent) -> void:
	if is_visible_in_tree() and _shown and _shown.line and event.is_action_pressed(next_action):
		get_viewport().set_input_as_handled()
		next()


func _gui_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		accept_event()
		next()


## Shows the rest of the line, or goes on if it is all there.
func next() -> void:
	if not (_shown and _shown.line and _shown.responder.is_open()):
		return
	if _shown.typewriter.is_done():
		_shown.responder.respond()
	else:
		_shown.typewriter.hurry()
		_draw_progress()


func _set_up() -> void:
	if position == Vector2.ZERO and anchor_right == 0.0 and get_parent() is not Container:
		_lie_along_the_bottom()
	if not has_theme_stylebox(&"panel", theme_type_variation):
		_pad_the_panel()
	text_label.custom_effects = effects
	set_process_internal(true)
	visible = _shown != null
	_draw_words()
	# By then its parent has connected to its signals.
	_catch_up.call_deferred()


func _catch_up() -> void:
	if is_instance_valid(director):
		director.catch_up(_take)


func _type_on(delta: float) -> void:
	_refresh()
	var cue := _shown
	if cue and cue.line:
		if cue.typewriter.is_done():
			cue.read_for += delta
		cue.typewriter.tick(delta)
		if auto_advance > 0.0 and cue.read_for >= auto_advance and cue.responder.is_open():
			cue.responder.respond()
	_draw_progress()


func _set_director(new: StagecueDirector) -> void:
	if is_instance_valid(director):
		director.line_requested.disconnect(_take)
		director.choice_requested.disconnect(_take)
		director.loaded.disconnect(_refresh.unbind(1))
	director = new
	if director:
		director.line_requested.connect(_take)
		director.choice_requested.connect(_take)
		# A load may come from the menu of a paused game.
		director.loaded.connect(_refresh.unbind(1))
		if is_node_ready():
			_catch_up.call_deferred()


func _take(text: RefCounted, responder: StagecueResponder) -> void:
	var its_stage: String = text.get(&"stage")
	if not _shows(its_stage):
		var asked := director.line_requested if text is StagecueLine else director.choice_requested
		if responder.is_open() and asked.get_connections().all(_is_box_of_another.bind(its_stage)):
			responder.fail("no StagecueDialogueBox shows the stage `%s`" % its_stage)
		return
	if _cues.any(func(known: Cue) -> bool: return known.responder == responder):
		return
	var cue := Cue.new()
	cue.responder = responder
	cue.line = text as StagecueLine
	cue.choice = text as StagecueChoice
	text.connect(&"changed", _reword)
	_cues.append(cue)
	_refresh()


func _shows(its_stage: String) -> bool:
	return stage in ["", its_stage]


func _is_box_of_another(connection: Dictionary, its_stage: String) -> bool:
	var listener: Callable = connection.callable
	var box := listener.get_object() as StagecueDialogueBox
	return box and listener.get_method() == &"_take" and not box._shows(its_stage)


# Shows the oldest cue that is open, unless its run is paused.
func _refresh() -> void:
	# A level that has been left is still connected until the end of the frame.
	if not is_inside_tree():
		return
	_cues = _cues.filter(func(cue: Cue) -> bool: return cue.responder.is_open())
	var index := _cues.find_custom(func(cue: Cue) -> bool: return not cue.responder.is_paused())
	var next_cue: Cue = _cues[index] if index >= 0 else null
	if next_cue == _shown:
		return
	_shown = next_cue
	visible = _shown != null
	var is_new_line := _shown and _shown.line and not _shown.typewriter
	if is_new_line:
		_shown.typewriter = _start_typing(_shown.line, _shown.responder.is_restored())
	_draw_words()
	if is_new_line:
		line_started.emit(_shown.line)


func _start_typing(line: StagecueLine, is_restored: bool) -> StagecueTypewriter:
	var typewriter := StagecueTypewriter.new()
	typewriter.effects = effects.map(func(effect: RichTextEffect) -> String: return effect.get(&"bbcode"))
	typewriter.event_reached.connect(event_reached.emit)
	typewriter.start(line.markup, letters_per_second, is_restored)
	return typewriter


func _reword() -> void:
	for cue in _cues:
		if cue.typewriter:
			cue.typewriter.reword(cue.line.markup)
	_draw_words()


func _draw_words() -> void:
	if not _shown:
		return
	text_label.size.x = _inner_width()
	_option_window.visible = _shown.choice != null
	var line := _shown.line
	if _shown.choice:
		line = _shown.choice.prompt if _shown.choice.prompt else _shown.choice.follows
		_draw_options(_shown.choice.options)
	speaker_label.text = line.speaker if line else ""
	speaker_label.visible = speaker_label.text != ""
	text_label.visible = line != null
	if line:
		text_label.text = _start_typing(line, true).get_bbcode()
	_next_mark.visible = _shown.choice == null
	_draw_progress()


func _draw_progress() -> void:
	if not _shown:
		return
	var typewriter := _shown.typewriter
	var is_typing := typewriter and not typewriter.is_done()
	text_label.visible_characters = typewriter.get_visible_characters() if is_typing else -1
	_next_mark.text = "" if is_typing else "»"
	var time_left := _shown.responder.get_time_left()
	_time_bar.visible = is_finite(time_left)
	if _time_bar.visible:
		_time_bar.max_value = maxf(time_left + _shown.responder.get_elapsed(), 0.001)
		_time_bar.value = time_left


func _draw_options(options: Array[StagecueOption]) -> void:
	while option_list.get_child_count() < options.size():
		_add_button()
	for button: Button in option_list.get_children():
		button.visible = button.get_index() < options.size()
		if button.visible:
			var option := options[button.get_index()]
			button.size.x = _inner_width()
			button.text = option.text
			button.disabled = not option.enabled
			button.focus_mode = FOCUS_ALL if option.enabled else FOCUS_NONE
	var first := options.find_custom(func(option: StagecueOption) -> bool: return option.enabled)
	_fit_options()
	_option_window.scroll_vertical = 0
	if is_inside_tree() and first >= 0:
		option_list.get_child(first).grab_focus()


# More options than fit in half of the screen are scrolled.
func _fit_options() -> void:
	if is_inside_tree():
		var needed := option_list.get_combined_minimum_size().y
		_option_window.custom_minimum_size.y = minf(needed, get_viewport_rect().size.y / 2.0)
		# It would cut off the outline of the focus.
		_option_window.clip_contents = needed > _option_window.custom_minimum_size.y


func _add_button() -> void:
	var button := Button.new()
	button.theme_type_variation = &"StagecueButton"
	button.alignment = HORIZONTAL_ALIGNMENT_LEFT
	button.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	button.pressed.connect(_pick.bind(option_list.get_child_count()))
	option_list.add_child(button)


func _pick(index: int) -> void:
	if _shown and _shown.choice and _shown.responder.is_open():
		_shown.responder.pick_index(index)


# Text that wraps before it is laid out gets a row for each letter, and stretches the box.
func _inner_width() -> float:
	return size.x - get_theme_stylebox(&"panel").get_minimum_size().x


func _add_part(column: Container, part: Control, variation: StringName) -> void:
	part.theme_type_variation = variation
	part.mouse_filter = MOUSE_FILTER_IGNORE
	column.add_child(part)


func _lie_along_the_bottom() -> void:
	set_anchors_preset(PRESET_BOTTOM_WIDE)
	grow_vertical = GROW_DIRECTION_BEGIN
	offset_left = 24.0
	offset_right = -24.0
	offset_top = -144.0
	offset_bottom = -24.0


# Godot's own panel leaves no room around the text.
func _pad_the_panel() -> void:
	var panel: StyleBox = get_theme_stylebox(&"panel").duplicate()
	if panel.get_minimum_size() == Vector2.ZERO:
		panel.set_content_margin_all(14.0)
		add_theme_stylebox_override(&"panel", panel)
