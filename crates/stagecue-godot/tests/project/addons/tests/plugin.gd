@tool
extends EditorPlugin


func _ready() -> void:
	if OS.get_cmdline_user_args().is_empty():
		return
	for label in get_tree().root.find_children("*", "RichTextLabel", true, false):
		_unthread(label)
	get_tree().node_added.connect(_unthread)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await get_tree().create_timer(1.0).timeout
	add_child(Runner.new())


# On a busy machine, Godot can crash while a thread lays out one help page and the next is opened.
func _unthread(node: Node) -> void:
	if node is RichTextLabel:
		node.threaded = false
