## More paint than the video memory holds.
extends "suite.gd"

const SIZE := Vector2(48, 4)


func texture_bytes() -> int:
	return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)


## The difference between the darkest and the lightest of a row of stripes, seen from close by.
func contrast_at(x: float) -> float:
	var low := 1.0
	var high := 0.0
	for i: int in range(-40, 40):
		low = minf(low, pixel(Vector3(x + i * 0.001, 0, 0)).r)
		high = maxf(high, pixel(Vector3(x + i * 0.001, 0, 0)).r)
	return high - low


func look_closely_at(x: float) -> void:
	camera.position = Vector3(x, 0, 0.15)
	await look()


# The wall has 12,000 pages, and 1,800 fit at full density. Its stripes blur at any other.
func test_paint_is_sharp_near_the_camera_within_the_budget() -> void:
	world.density = 512
	world.undo_depth = 0
	add_wall(SIZE)
	var stripes := Image.create_empty(1024, 1024, false, Image.FORMAT_RGBA8)
	stripes.fill(Color.BLUE)
	for x: int in range(0, 1024, 2):
		stripes.fill_rect(Rect2i(x, 0, 1, 1024), Color.MAGENTA)
	var texture := ImageTexture.create_from_image(stripes)
	world.stamp(Vector3(-22, 0, 8), Vector3.FORWARD, texture, 4.0)
	await look_closely_at(-22)
	await frames(3)
	var before := texture_bytes()
	var first := picture
	var sharp := contrast_at(-22)
	check(sharp > 0.3, "the stripes have a contrast of %f" % sharp)

	for x: float in range(-18, 24, 4):
		world.stamp(Vector3(x, 0, 8), Vector3.FORWARD, texture, 4.0)
	for x: float in [22.0, 2.0, -22.0]:
		await look_closely_at(x)
		check_number(contrast_at(x), sharp, 0.1, "the contrast at %f" % x)
	check(picture.get_data() == first.get_data(), "paint that comes back is as it was")

	camera.fov = 1
	camera.look_at_from_position(Vector3(-22, 0, 8), Vector3(-22, 0, 0))
	camera.position.x = 22
	camera.h_offset = -44
	await look()
	check(contrast_at(-22) < 0.1, "paint far from the camera has given up its slots: %f" % contrast_at(-22))
	camera.h_offset = 0
	camera.fov = 50
	camera.look_at_from_position(Vector3(-22, 0, 45), Vector3.ZERO)
	await look()
	for x: float in range(-22, 24, 4):
		check(pixel(Vector3(x, 0, 0)).b > 0.9 and pixel(Vector3(x, 0, 0)).g < 0.1, "far paint at %f shows" % x)
	check(texture_bytes() <= before, "Godot's textures grew from %d to %d bytes" % [before, texture_bytes()])
	check(world.get_statistics().video_bytes <= 128 << 20, "paint holds %d bytes" % world.get_statistics().video_bytes)
