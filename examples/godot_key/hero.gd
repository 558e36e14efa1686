class_name Hero
extends Node2D
## Walking, carrying and the cutscene each claim an animation, and know nothing of each other.

enum Rank { MOVEMENT, ABILITY, CUTSCENE, COMMAND }

const SPEED := 260.0

var can_move := true
var is_carrying := false
## The animation that a cutscene holds, or nothing.
var pose := ""

@onready var _arbiter: StagecueArbiter = $Arbiter


func _process(delta: float) -> void:
	var direction := Input.get_axis(&"ui_left", &"ui_right") if can_move else 0.0
	if direction:
		position.x += direction * SPEED * delta
		scale.x = signf(direction)
	_arbiter.submit("movement", "walk" if direction else "idle", Rank.MOVEMENT)
	if is_carrying and not direction:
		_arbiter.submit("ability", "carry", Rank.ABILITY)
	if pose:
		_arbiter.submit("cutscene", pose, Rank.CUTSCENE)
	$Body/Arm/Key.visible = is_carrying


func animate(animation: String) -> StagecueClaim:
	return _arbiter.command("cutscene", animation, Rank.COMMAND)


func set_pose(animation: String) -> void:
	pose = animation
