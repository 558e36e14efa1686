@tool
extends EditorPlugin


func _ready() -> void:
	if OS.get_cmdline_user_args().is_empty():
		return
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(1.0).timeout
	add_child(Runner.new())
