## Holds the mouse button down on the left of the window, and looks for paint there and for none on the right.
extends Node3D


func _ready() -> void:
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.button_mask = MOUSE_BUTTON_MASK_LEFT
	click.position = get_viewport().get_visible_rect().size * Vector2(0.3, 0.5)
	click.pressed = true
	await RenderingServer.frame_post_draw
	Input.parse_input_event(click)
	await get_tree().create_timer(1.0).timeout
	$SpraybakeWorld.flush()
	await RenderingServer.frame_post_draw
	var picture := get_viewport().get_texture().get_image()
	var left := picture.get_pixelv(Vector2(picture.get_size()) * Vector2(0.3, 0.5))
	var right := picture.get_pixelv(Vector2(picture.get_size()) * Vector2(0.7, 0.5))
	var painted := left.r > 0.7 and left.g < 0.3 and right.g > 0.7
	print("The wall is painted" if painted else "The wall shows %s and %s" % [left, right])
	get_tree().quit(0 if painted else 1)
