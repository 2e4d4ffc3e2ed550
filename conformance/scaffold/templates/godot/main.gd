## Runs the adapter with no scene: godot --headless --path PROJECT --script main.gd
extends SceneTree


func _initialize():
	# A script error ends _start alone, and Godot would then run for ever.
	if not _start():
		quit(1)


func _start():
	# Loaded this late so that engines can name the project's autoloads.
	var adapter = load(get_script().resource_path.get_base_dir() + "/adapter.gd").new()
	get_root().add_child(adapter)
	return adapter.listen()
