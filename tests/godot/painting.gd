## What scripts and cans lay, as pixels.
extends "suite.gd"


func test_a_prop_casts_a_shadow_in_the_paint() -> void:
	add_wall()
	var prop := add_box(0.4, Vector3(0, 0, 1))
	world.spray(FRONT, Vector3.FORWARD, Color.RED, 25, 200)
	await look()
	check_pixel(Vector3(0.8, 0, 0), Color.RED, "the wall")
	check_pixel(Vector3(1.8, 1.3, 0), GREY, "the wall outside the cone")
	check_pixel(Vector3(0, 0, 1.2), Color.RED, "the prop")
	prop.position.y = 1.1
	prop.position.x = -1.3
	await look()
	check_pixel(Vector3.ZERO, GREY, "the shadow")
	check_pixel(Vector3(0.28, 0, 0), GREY, "inside the shadow's edge")
	check_pixel(Vector3(0.39, 0, 0), Color.RED, "outside the shadow's edge")
	check_pixel(prop.position + Vector3(0, 0, 0.2), Color.RED, "the prop, moved")


func test_colours_and_cover_are_true() -> void:
	var wall := add_wall()
	var colors: Array[Color] = [Color(0.9, 0.6, 0.2), Color(0.15, 0.3, 0.45), Color.WHITE]
	for i: int in colors.size():
		mark(Vector3(i - 1, 0.5, 0), colors[i])
	await look()
	for i: int in colors.size():
		check(near(pixel(Vector3(i - 1, 0.5, 0)), colors[i], 0.02), "colour %d is %s" % [i, pixel(Vector3(i - 1, 0.5, 0))])
	world.fill(wall, Color.BLUE)
	world.fade(wall, 0.5)
	check_number(world.get_paint(FRONT, -FRONT).cover, 0.5, 0.01, "the cover after a fade")
	await look()
	check(pixel(Vector3.ZERO).r > 0.2 and pixel(Vector3.ZERO).r < 0.4, "half a coat shows %s" % pixel(Vector3.ZERO))


func test_paint_shows_within_three_frames() -> void:
	add_wall()
	mark(Vector3(-1.5, 1, 0), Color.RED)
	await look()
	Engine.max_fps = 30
	for i: int in 4:
		await frames(3)
		var point := Vector3(i - 1.5, 0, 0)
		mark(point, Color.GREEN)
		for frame: int in 3:
			await next_picture()
		check_pixel(point, Color.GREEN, "three frames on")
	Engine.max_fps = 0


func test_undo_takes_one_authors_stroke() -> void:
	add_wall()
	mark(Vector3.LEFT, Color.RED, {author = 1})
	mark(Vector3.ZERO, Color.RED, {author = 1, join = true})
	mark(Vector3.ZERO, Color.BLUE, {author = 2})
	world.undo(1)
	world.undo(7)
	await look()
	check_pixel(Vector3.LEFT, GREY, "the undone stroke")
	check_pixel(Vector3.ZERO, Color.BLUE, "the other author's")
	world.redo(1)
	world.undo(2)
	await look()
	check_pixel(Vector3.LEFT, Color.RED, "the redone stroke")
	check_pixel(Vector3.ZERO, Color.RED, "what was under the other author's")


func test_stamps_splats_and_dabs() -> void:
	add_wall()
	var image := Image.create_empty(64, 32, false, Image.FORMAT_RGBA8)
	image.fill(Color.BLUE)
	image.fill_rect(Rect2i(0, 0, 32, 16), Color.YELLOW)
	world.stamp(FRONT, Vector3.FORWARD, ImageTexture.create_from_image(image), 1.6)
	world.dab(Vector3(1.4, 1, 0), 0.3, Color.GREEN)
	world.splat(Vector3(-1.3, -1, 2), Vector3.FORWARD, Color.RED, 0.6, {seed = 3})
	await look()
	check_pixel(Vector3(-0.7, 0.3, 0), Color.YELLOW, "the stamp's top left")
	check_pixel(Vector3(0.7, -0.3, 0), Color.BLUE, "its bottom right")
	check_pixel(Vector3(0.9, 0, 0), GREY, "beside it")
	check_pixel(Vector3(0, 0.5, 0), GREY, "above it")
	check_pixel(Vector3(1.4, 1, 0), Color.GREEN, "the dab")
	check(pixel(Vector3(-1.3, -1, 0)).r > pixel(Vector3(-1.3, -1, 0)).g + 0.3, "the splat's middle is red")


func test_layers_and_washing() -> void:
	var wall := add_wall()
	mark(Vector3.LEFT, Color.GREEN, {layer = 2})
	world.fill(wall, Color.RED)
	world.wash(Vector3.RIGHT, 0.4)
	await look()
	check_pixel(Vector3.LEFT, Color.GREEN, "the higher layer")
	check_pixel(Vector3.ZERO, Color.RED, "the fill")
	check_pixel(Vector3.RIGHT, GREY, "the washed spot")
	world.set_layer_opacity(2, 0)
	await look()
	check_pixel(Vector3.LEFT, Color.RED, "under a hidden layer")
	world.clear(world)
	await look()
	check_pixel(Vector3.LEFT, GREY, "cleared")


func test_chrome_has_no_diffuse_colour() -> void:
	add_wall()
	mark(Vector3.LEFT, Color.WHITE)
	mark(Vector3.RIGHT, Color.WHITE, {finish = SpraybakeWorld.FINISH_CHROME})
	await look()
	check_pixel(Vector3.LEFT, Color.WHITE, "matte")
	check_pixel(Vector3.RIGHT, Color.BLACK, "chrome with nothing to reflect")


func add_can(place: Vector3) -> SpraybakeCan:
	var can := SpraybakeCan.new()
	can.position = place
	can.color = Color.BLUE
	can.flow = 50
	can.drips = false
	add_child(can)
	return can


func test_a_can_draws_an_unbroken_line_past_its_holder() -> void:
	add_wall()
	var can := add_can(Vector3(-1, 0, 0.4))
	var holder := Node3D.new()
	world.add_child(holder)
	add_wall(Vector2(3, 1), Vector3(0, 0, 0.3), holder)
	add_wall(Vector2(3, 1), Vector3(0, 0, 0.2), holder)
	can.ignore = can.get_path_to(holder)
	can.spraying = true
	# A can lays paint for the time that a frame took, so no frame may be short.
	for frame: int in 12:
		OS.delay_msec(40)
		await frames(1)
		if frame % 2 == 1 and frame < 10:
			can.position.x += 0.4
	can.spraying = false
	await look()
	check_number(world.get_coverage(holder), 0, 0, "paint on the holder")
	holder.hide()
	await look()
	for i: int in 20:
		check_pixel(Vector3(-1 + 0.1 * i, 0, 0), Color.BLUE, "the line")
	check_pixel(Vector3(0, 0.3, 0), GREY, "beside the line")
	world.undo()
	await look()
	check_pixel(Vector3.ZERO, GREY, "the undone line")


func test_a_fan_turns_with_its_can() -> void:
	add_wall()
	var can := add_can(Vector3(0, 0, 1.4))
	can.cap = SpraybakeCan.CAP_CALLIGRAPHY
	can.rotation.z = PI / 4
	can.spraying = true
	await get_tree().create_timer(0.4).timeout
	await look()
	check_pixel(Vector3(0.14, 0.14, 0), Color.BLUE, "along the can's X axis")
	check_pixel(Vector3(-0.14, 0.14, 0), GREY, "across it")


func test_a_held_can_drips() -> void:
	add_wall()
	var can := add_can(Vector3(0, 0, 0.2))
	can.cap = SpraybakeCan.CAP_MEDIUM
	can.flow = 2
	can.drips = true
	can.spraying = true
	camera.position.z = 0.4
	await get_tree().create_timer(1.5).timeout
	can.spraying = false
	await get_tree().create_timer(1.5).timeout
	await look()
	var above := 0.0
	var below := 0.0
	for i: int in range(-40, 40):
		above += absf(pixel(Vector3(i * 0.001, 0.045, 0)).r - pixel(Vector3(0.15, 0, 0)).r)
		below += absf(pixel(Vector3(i * 0.001, -0.045, 0)).r - pixel(Vector3(0.15, 0, 0)).r)
	check(below > above + 0.5, "paint runs down: %f below the mark, %f above" % [below, above])
