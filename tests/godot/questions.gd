## Queries, scores, files and mistakes. They need no picture, so they also run as a server.
extends "suite.gd"

const SAVE := "user://checks.paint"


func color_at(point: Vector3) -> Color:
	var found := world.get_paint(point + Vector3.BACK, point + Vector3.FORWARD)
	return found.color if found.get("cover", 0.0) > 0.5 else GREY


func test_a_query_finds_the_mesh_and_its_paint() -> void:
	var wall := add_wall()
	var prop := add_box(0.5, Vector3(0, 0, 1))
	mark(Vector3.ZERO, Color.RED, {ignore = prop})
	var found := world.get_paint(FRONT, -FRONT)
	check(found.node == prop and found.cover == 0.0, "the prop is bare: %s" % found)
	found = world.get_paint(FRONT, -FRONT, prop)
	check(found.node == wall and near(found.color, Color.RED) and found.cover > 0.99, "the wall is red: %s" % found)
	check(found.position.length() < 0.001 and found.normal.is_equal_approx(Vector3.BACK), "the hit is %s" % found)
	check(world.get_paint(FRONT, FRONT * 2).is_empty(), "a miss is empty")


func test_a_probe_follows_what_is_underfoot() -> void:
	var floor_mesh := add(PlaneMesh.new())
	var probe := SpraybakeProbe.new()
	probe.position = Vector3(0.5, 0.5, 0)
	add_child(probe)
	world.dab(Vector3(0.5, 0, 0), 0.2, Color.BLUE)
	for wanted: float in [1.0, 0.0]:
		await frames(2)
		world.flush()
		await frames(2)
		check(probe.get_mesh_instance() == floor_mesh, "it finds the floor")
		check_number(probe.get_cover(), wanted, 0.01, "the cover")
		check(wanted == 0.0 or near(probe.get_color(), Color.BLUE), "the colour")
		probe.position.x = -0.5


func test_scores_are_by_area_colour_and_node() -> void:
	var pair := Node3D.new()
	world.add_child(pair)
	var small := add_wall(Vector2.ONE, Vector3(-2, 0, 0), pair)
	var large := add_wall(Vector2(3, 1), Vector3(1, 0, 0), pair)
	add_wall(Vector2(4, 1), Vector3(0, 2, 0))
	world.score_colors = [Color.RED, Color.BLUE]
	world.fill(small, Color.RED)
	check_number(world.get_coverage(pair, 0), 0.25, 0.01, "the first answer")
	world.fill(large, Color.BLUE)
	world.flush()
	check_number(world.get_coverage(pair, 1), 0.75, 0.01, "blue on the pair")
	check_number(world.get_coverage(world), 0.5, 0.01, "any paint in the world")
	check_number(world.get_area(pair), 4, 0.04, "the pair's area")
	world.fade(large, 0.7)
	world.flush()
	check_number(world.get_coverage(large), 0, 0, "a thin coat")
	world.score_threshold = 0.2
	check_number(world.get_coverage(large), 1, 0.01, "a thin coat, by a lower threshold")


func test_a_crate_on_a_floor_can_be_washed_clean() -> void:
	add(PlaneMesh.new())
	var crate := add_box(0.6, Vector3(0, 0.3, 0))
	world.fill(world, Color.BLACK)
	for side: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		var nozzle := side * 3 + Vector3.UP * 2
		world.spray(nozzle, -nozzle, Color.WHITE, 40, 3000, {finish = SpraybakeWorld.FINISH_WASH})
	check_number(world.get_coverage(crate), 0, 0.002, "dirt on the crate")
	check_number(world.get_coverage(world), 0, 0.002, "dirt in all")
	world.score_reachable_only = false
	check_number(world.get_coverage(crate), 1.0 / 6, 0.01, "dirt with the underside")


func add_room(title: String) -> Node3D:
	var room := Node3D.new()
	room.name = title
	world.add_child(room)
	add_wall(Vector2.ONE, Vector3.LEFT, room)
	add_wall(Vector2.ONE, Vector3.RIGHT, room)
	return room


func test_a_room_is_saved_freed_and_loaded() -> void:
	var room := add_room("Room")
	mark(Vector3.LEFT, Color.RED, {layer = 1})
	check(world.save_paint(room, SAVE) == OK, "it saves")
	var saved: Image = world.get_paint_images(room).values()[0]
	room.free()
	room = add_room("Again")
	mark(Vector3.RIGHT, Color.BLUE)
	check(world.load_paint(room, SAVE) == OK, "it loads")
	check(near(color_at(Vector3.LEFT), Color.RED), "the saved paint is back")
	check(color_at(Vector3.RIGHT) == GREY, "a mesh that was bare is bare again")
	check(world.get_paint_images(room)[room.get_child(0)].get_data() == saved.get_data(), "every texel is the same")
	world.fill(room, Color.GREEN)
	check(near(color_at(Vector3.LEFT), Color.RED), "it is still on its layer")
	room.get_child(1).free()
	check(world.load_paint(room, SAVE) == OK, "it loads without one mesh")
	check_complaint("which is not a mesh here")


func test_a_bad_file_changes_nothing() -> void:
	add_wall()
	check(world.save_paint(world, SAVE) == OK, "it saves")
	mark(Vector3.ZERO, Color.RED)
	var bytes := FileAccess.get_file_as_bytes(SAVE)
	var flipped := bytes.duplicate()
	flipped[-6] ^= 1
	for bad: PackedByteArray in [flipped, bytes.slice(0, bytes.size() - 9), bytes.slice(0, 10), PackedByteArray()]:
		var file := FileAccess.open(SAVE, FileAccess.WRITE)
		file.store_buffer(bad)
		file.close()
		check(world.load_paint(world, SAVE) == ERR_FILE_CORRUPT, "it is refused")
		check_complaint(SAVE + " was not loaded")
	check(world.load_paint(world, "user://none.paint") == ERR_FILE_NOT_FOUND, "a missing file is refused")
	check_complaint("user://none.paint was not loaded")
	check(world.save_paint(world, "user://no/folder.paint") != OK, "a missing folder is refused")
	check_complaint("user://no/folder.paint was not saved")
	check(near(color_at(Vector3.ZERO), Color.RED), "the paint is as it was")


func test_an_export_has_the_paint_where_it_was() -> void:
	add_wall(Vector2(2, 2), Vector3.RIGHT).name = "Wall"
	mark(Vector3(1.5, 0.5, 0), Color.RED)
	check(world.export_paint(world, "user://checks.glb") == OK, "it exports")
	check(world.export_paint(world, "user://checks.glb", 512) != OK, "a wrong size leaves the file alone")
	check_complaint("export_paint(): max_size is 512")
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	check(document.append_from_file("user://checks.glb", state) == OK, "the file opens")
	var scene := document.generate_scene(state)
	add_child(scene)
	var shell: MeshInstance3D = scene.find_child("Wall_paint", true, false)
	var arrays := shell.mesh.surface_get_arrays(0)
	var image := state.get_images()[0].get_image()
	for point: Vector3 in [Vector3(1.5, 0.5, 0), Vector3(0.5, 0.5, 0), Vector3(1.5, -0.5, 0)]:
		var corners: PackedVector3Array = shell.global_transform * (arrays[Mesh.ARRAY_VERTEX] as PackedVector3Array)
		var weights := Geometry3D.get_triangle_barycentric_coords(point, corners[0], corners[1], corners[2])
		var uvs: PackedVector2Array = arrays[Mesh.ARRAY_TEX_UV]
		var texel := image.get_pixelv((uvs[0] * weights.x + uvs[1] * weights.y + uvs[2] * weights.z) * Vector2(image.get_size()))
		check(texel.is_equal_approx(Color.RED) if point.is_equal_approx(Vector3(1.5, 0.5, 0)) else texel.a == 0.0, "%s at %s" % [texel, point])


func test_mistakes_are_errors_that_name_the_cause() -> void:
	var wall := add_wall()
	world.splat(FRONT, Vector3.ZERO, Color.RED)
	check_complaint("SpraybakeWorld.splat()")
	world.spray(FRONT, Vector3.FORWARD, Color.RED, 90)
	check_complaint("angle")
	mark(Vector3(NAN, 0, 0), Color.RED)
	check_complaint("from")
	mark(Vector3.ZERO, Color.RED, {colour = 1})
	check_complaint("\"colour\" must be left out")
	mark(Vector3.ZERO, Color.RED, {layer = 16})
	check_complaint("layer")
	mark(Vector3.ZERO, Color.RED, {finish = "gloss"})
	check_complaint("FINISH_")
	world.stamp(FRONT, Vector3.FORWARD, null)
	check_complaint("the texture is null")
	world.fill(camera, Color.RED)
	check_complaint("is not under")
	world.fill(null, Color.RED)
	check_complaint("the node is null")
	world.get_coverage(wall, 0)
	check_complaint("no colour number 0")
	world.density = 100
	check_complaint("cannot change")
	world.score_tolerance = 2
	check_complaint("must be from 0 to 1")
	var thread := Thread.new()
	thread.start(world.undo)
	thread.wait_to_finish()
	check_complaint("main thread")
	var loose := SpraybakeWorld.new()
	loose.undo()
	check_complaint("in the scene tree")
	loose.free()
	check(world.get_coverage(wall) == 0.0 and world.density == 256.0, "none of them changed anything")


func test_configuration_warnings() -> void:
	check("No MeshInstance3D" in " ".join(world._list_warnings()), "an empty world")
	add_wall()
	check(world._list_warnings().is_empty(), "a good world")
	world.add_child(MultiMeshInstance3D.new())
	check("MultiMeshInstance3D" in " ".join(world._list_warnings()), "a node that takes no paint")
	var can := SpraybakeCan.new()
	add_child(can)
	check(can._list_warnings().is_empty(), "a good can")
	can.ignore = ^"Nobody"
	check("Nobody" in " ".join(can._list_warnings()), "a path to nowhere")
