## Takes the manual's picture of the demo, as user://godot.png.
extends "demo.gd"


func test_picture() -> void:
	await start()
	var figure: Node3D = world.get_node("Figure")
	var held := washer.transform
	get_viewport().msaa_3d = Viewport.MSAA_4X
	get_viewport().disable_3d = true
	figure.speed = 0.0
	figure.hide()
	for row: int in 6:
		var z := -3.3 + 0.72 * row
		await sweep(Vector3(-1.5 + 0.25 * row, 0, z), Vector3(4.2 - 0.4 * row, 0, z + 0.1), Vector3(0, 2, 1.2))
	for y: float in [0.4, 1.1, 1.8]:
		await sweep(Vector3(y - 1.0, y, -3.8), Vector3(4.4, y + 0.1, -3.8), Vector3(0, 0, 2.6))
	await sweep(Vector3(-3.4, 1.2, -2), Vector3(-2.3, 1.3, -2), Vector3(0.3, 0, 1.2))
	figure.show()
	figure.distance = 4.1
	await frames(1)
	await sweep(figure.position + Vector3(-0.5, 1.35, 0), figure.position + Vector3(0.5, 1.35, 0), Vector3(0, 0, 1.8))
	figure.distance = 4.4
	washer.transform = held
	player.look_at_from_position(Vector3(0.4, 1.6, 2.6), Vector3(-0.1, 0.7, -1.5))
	press(true)
	await get_tree().create_timer(0.6).timeout
	get_viewport().disable_3d = false
	await look()
	await look()
	check(picture.save_png("user://godot.png") == OK, "the picture is written")
