extends SceneTree


func _initialize() -> void:
	root.add_child(Runner.new())
