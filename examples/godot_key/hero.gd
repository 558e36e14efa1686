class_name Hero
extends Node2D
## Walking, carrying and the cutscene each claim an animation, and know nothing of each other.

enum Rank { MOVEMENT, ABILITY, CUTSCENE, COMMAND }

const SPEED := 260.0

var can_move := true
var is_carrying := false

@onready var _arbiter: StagecueArbiter = $Arbiter


func _process(delta: float) -> void:
	var direction := Input.get_axis(&"ui_left", &"ui_right") if can_move else 0.0
	if direction:
		position.x += direction * SPEED * delta
		scale.x = signf(direction)
	_arbiter.submit("movement", "walk" if direction else "idle", Rank.MOVEMENT)
	if is_carrying and not direction:
		_arbiter.submit("ability", "carry", Rank.ABILITY)
	$Body/Arm/Key.visible = is_carrying


func animate(animation: String) -> StagecueClaim:
	return _arbiter.command("cutscene", animation, Rank.COMMAND)


## An action that returns a hold keeps it until its cutscene is over, and in saves.
func pose(animation: String) -> StagecueClaim:
	return _arbiter.hold("cutscene", animation, Rank.CUTSCENE)
