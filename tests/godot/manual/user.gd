## Holds the mouse button down on the left of the window, and looks for paint there and for none on the right. It also
## shoots, from inside a mesh, at a panel that has the manual's shader.
extends "shooter.gd"


func add_mesh(mesh: Mesh, place: Vector3) -> MeshInstance3D:
	var made := MeshInstance3D.new()
	made.mesh = mesh
	made.position = place
	paint.add_child(made)
	return made


func _ready() -> void:
	var panel := add_mesh(QuadMesh.new(), Vector3(0, -1.2, 0.5))
	var swaying := ShaderMaterial.new()
	swaying.shader = load("res://swaying.gdshader")
	panel.material_override = swaying
	var shooter := add_mesh(BoxMesh.new(), Vector3(0, -1.2, 1.5))
	shooter.scale = Vector3.ONE * 0.2
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.button_mask = MOUSE_BUTTON_MASK_LEFT
	click.position = get_viewport().get_visible_rect().size * Vector2(0.3, 0.5)
	click.pressed = true
	await RenderingServer.frame_post_draw
	Input.parse_input_event(click)
	for shot: int in 12:
		shoot(shooter, shooter)
	await get_tree().create_timer(1.0).timeout
	paint.flush()
	await RenderingServer.frame_post_draw
	var picture := get_viewport().get_texture().get_image()
	var camera := get_viewport().get_camera_3d()
	var to_pixels := Vector2(picture.get_size()) / get_viewport().get_visible_rect().size
	var left := picture.get_pixelv(Vector2(picture.get_size()) * Vector2(0.3, 0.5))
	var right := picture.get_pixelv(Vector2(picture.get_size()) * Vector2(0.7, 0.5))
	var hit := picture.get_pixelv(camera.unproject_position(panel.position) * to_pixels)
	var bare := picture.get_pixelv(camera.unproject_position(panel.position + Vector3.UP * 0.45) * to_pixels)
	var painted := left.r > 0.7 and left.g < 0.3 and right.g > 0.7 and hit.r > hit.g and hit.b < 0.3 and bare.g > bare.r
	print("The wall is painted" if painted else "The picture has %s, %s, %s and %s" % [left, right, hit, bare])
	get_tree().quit(0 if painted else 1)
