extends Node2D

const SAVE := "user://quick.save"
const REACH := 40.0

## All that a save or a rewind has to put back, beside the story's own variables.
const SAVED: Array[NodePath] = [
	^"Hero:position", ^"Hero:scale", ^"Camera:position", ^"Camera:zoom", ^"Gate/Bars:position"
]

@export var found_the_key: StagecueStory

@onready var director: StagecueDirector = $Director
@onready var hero: Hero = $Hero
@onready var camera: Camera2D = $Camera


func _ready() -> void:
	director.add_action("pan_to", pan_to).doc("Moves the camera to the Hero or the Gate.")
	director.add_action("animate", hero.animate).doc("Plays one of the hero's animations to its end.")
	director.add_action("pose", hero.pose).doc("Holds a pose until the cutscene is over.")
	director.write_blocks()
	director.saving.connect(_on_saving)
	director.loaded.connect(_on_loaded)
	director.variable_changed.connect(_on_variable_changed)


func _process(delta: float) -> void:
	var in_cutscene := director.get_run() != null
	hero.can_move = not in_cutscene
	$Screen/Letterbox.visible = in_cutscene
	if in_cutscene:
		return
	camera.position.x = hero.position.x
	var bars: Node2D = $Gate/Bars
	if hero.is_carrying and $Gate.position.x - hero.position.x < 3 * REACH:
		bars.position.y = move_toward(bars.position.y, -130.0, 160.0 * delta)
	hero.position.x = clampf(hero.position.x, -300.0, $Gate.position.x + (300.0 if bars.position.y < -100.0 else -70.0))
	if not hero.is_carrying and absf(hero.position.x - $Key.position.x) < REACH:
		director.play(found_the_key)


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed() or event.is_echo():
		return
	match (event as InputEventKey).keycode:
		KEY_ESCAPE:
			director.skip()
		KEY_BACKSPACE:
			director.rewind()
		KEY_F5:
			_tell("Saved" if director.save_file(SAVE) == OK else director.error_message)
		KEY_F9:
			_tell("Loaded" if director.load_file(SAVE) == OK else director.error_message)
		KEY_L:
			TranslationServer.set_locale("en" if TranslationServer.get_locale() == "fr" else "fr")


## The story waits for the tween, a skip finishes it, and a load goes on from the middle of it.
func pan_to(target: String, seconds: float, zoom := 1.0) -> Tween:
	var to: Vector2 = get_node(target).position + Vector2(0.0, -50.0 / zoom)
	var tween := create_tween().set_parallel().set_trans(Tween.TRANS_SINE)
	tween.tween_property(camera, "position", to, seconds)
	tween.tween_property(camera, "zoom", Vector2.ONE * zoom, seconds)
	return tween


func _on_variable_changed(variable: String, value: Variant) -> void:
	if variable == "has_key":
		hero.is_carrying = value
		$Key.visible = not value


func _on_saving(game: Dictionary) -> void:
	for path in SAVED:
		game[path] = get_node(path).get(path.get_subname(0))


func _on_loaded(game: Dictionary) -> void:
	for path: NodePath in game:
		get_node(path).set(path.get_subname(0), game[path])


func _tell(message: String) -> void:
	var label: Label = $Screen/Message
	label.text = message
	label.create_tween().tween_property(label, "modulate:a", 0.0, 0.5).from(1.0).set_delay(1.0)
	label.modulate.a = 1.0
