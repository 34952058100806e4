## Meshes of each kind, as they move, bend, come and go.
extends "suite.gd"

const Figure := preload("res://figure.gd")


func test_paint_stays_on_a_running_figure() -> void:
	add_wall(Vector2(6, 4), Vector3(0, 1, -4))
	var figure := Figure.new()
	world.add_child(figure)
	figure.speed = 3.0
	figure.distance = 1.3 * PI
	var shin := figure.skeleton.find_bone("shin1")
	var on_shin := func() -> Vector3:
		return figure.skeleton.global_transform * figure.skeleton.get_bone_global_pose(shin) * Vector3(0, -0.25, -0.072)
	var face_shin := func() -> void:
		camera.look_at_from_position(on_shin.call() - figure.global_basis.z * 1.5, on_shin.call())
	await frames(3)
	# The shot is fired after the figure has taken this frame's step, and before the frame is drawn.
	var shoot := func() -> void:
		world.spray(on_shin.call() - figure.global_basis.z * 0.3, figure.global_basis.z, Color.GREEN, 14, 1.0, {range = 0.6})
	figure.skeleton.skeleton_updated.connect(shoot, CONNECT_ONE_SHOT)
	await frames(2)
	var start: Vector3 = on_shin.call()
	for stride: int in 4:
		figure.speed = 0.0
		figure.distance += 0.37
		await frames(2)
		face_shin.call()
		await look()
		check_pixel(on_shin.call(), Color.GREEN, "the shin in stride %d" % stride)
		check(not near(pixel(on_shin.call() + Vector3.UP * 0.25), Color.GREEN, 0.4), "the leg above it is bare")
	check(start.distance_to(on_shin.call()) > 0.5, "the shin has moved")


func test_paint_follows_a_blend_shape() -> void:
	var quad := QuadMesh.new()
	var arrays := quad.get_mesh_arrays()
	var target: Array = []
	target.resize(Mesh.ARRAY_MAX)
	target[Mesh.ARRAY_VERTEX] = Transform3D(Basis.IDENTITY, Vector3(1.2, 0, 0)) * (arrays[Mesh.ARRAY_VERTEX] as PackedVector3Array)
	target[Mesh.ARRAY_NORMAL] = arrays[Mesh.ARRAY_NORMAL]
	target[Mesh.ARRAY_TANGENT] = arrays[Mesh.ARRAY_TANGENT]
	var mesh := ArrayMesh.new()
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	mesh.add_blend_shape("aside")
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [target])
	var panel := add(mesh)
	panel.set_blend_shape_value(0, 1)
	mark(Vector3(1.2, 0, 0), Color.RED)
	await look()
	check_pixel(Vector3(1.2, 0, 0), Color.RED, "where it was painted")
	panel.set_blend_shape_value(0, 0)
	await look()
	check_pixel(Vector3.ZERO, Color.RED, "back at rest")
	check_pixel(Vector3(0.4, 0.4, 0), GREY, "its corner")
	check_pixel(Vector3(1.2, 0, 0), Color.BLACK, "where it no longer is")


func test_instances_mirrors_and_shears_have_their_own_paint() -> void:
	var box := BoxMesh.new()
	var boxes: Array[MeshInstance3D] = []
	for x: float in [-1.5, -0.5, 0.5, 1.5]:
		boxes.append(add(box, Vector3(x, 0, -0.45)))
		boxes[-1].scale = Vector3.ONE * 0.9
	boxes[1].scale.x = -0.9
	boxes[2].basis.y += Vector3(0.05, 0.9, 0)
	mark(Vector3(-1.5, 0, 0), Color.RED)
	mark(Vector3(-0.65, 0.1, 0), Color.GREEN)
	mark(Vector3(0.5, 0.5, 0), Color.BLUE)
	await look()
	check_pixel(Vector3(-1.5, 0, 0), Color.RED, "the first")
	check_pixel(Vector3(-0.75, 0.1, 0), Color.GREEN, "the mirrored one")
	check_pixel(Vector3(-0.25, 0.1, 0), GREY, "its other half")
	check_pixel(Vector3(0.5, 0.6, 0), Color.BLUE, "the sheared one")
	check_pixel(Vector3(1.5, 0, 0), GREY, "the one that was missed")


func test_paint_stays_through_changes_of_scale() -> void:
	var panel := add_wall(Vector2.ONE)
	mark(Vector3(-0.3, 0, 0), Color.RED)
	await look()
	for size: float in [1.5, 3.0, 0.0, 3.0]:
		panel.scale = Vector3.ONE * maxf(size, 1e-9)
		mark(Vector3(0.4, 0.4, 0) * size, Color.BLUE)
		await look()
		if size > 0:
			check_pixel(Vector3(-0.3, 0, 0) * size, Color.RED, "old paint at %f" % size)
			check_pixel(Vector3(0.4, 0.4, 0) * size, Color.BLUE, "new paint at %f" % size)
			check_pixel(Vector3(0.3, -0.3, 0) * size, GREY, "no paint at %f" % size)


func test_meshes_come_and_go() -> void:
	add_wall()
	await look()
	var shield := add_box(0.8, Vector3(0, 0, 1))
	mark(Vector3(0, 0, 0.5), Color.RED)
	await look()
	check_pixel(Vector3(0, 0, 1.4), Color.RED, "a spawned mesh")
	var copy := shield.duplicate()
	check(copy.get_child_count(true) == 0, "a copy has no coat")
	copy.free()
	world.remove_child(shield)
	mark(Vector3.ZERO, Color.GREEN)
	await look()
	check_pixel(Vector3.ZERO, Color.GREEN, "behind a mesh that has left")
	world.add_child(shield)
	await look()
	check_pixel(Vector3(0, 0, 1.4), Color.RED, "the mesh, back again")
	shield.queue_free()
	await frames(2)
	mark(Vector3.ZERO, Color.BLUE)
	await look()
	check_pixel(Vector3.ZERO, Color.BLUE, "behind a freed mesh")
	check(world.get_statistics().meshes == 1, "the freed mesh is forgotten")


func test_a_hidden_mesh_takes_a_fill_and_no_ray() -> void:
	add_wall()
	var hidden := add_box(0.8, Vector3(0, 0, 1))
	hidden.hide()
	mark(Vector3.ZERO, Color.GREEN)
	world.fill(hidden, Color.RED)
	await look()
	check_pixel(Vector3.ZERO, Color.GREEN, "behind it")
	hidden.show()
	await look()
	check_pixel(Vector3(0, 0, 1.4), Color.RED, "once shown")


func test_groups_ignore_and_mask() -> void:
	add_wall()
	var ignored := add_box(0.8, Vector3(-1, 0, 0.6))
	var mask := add_box(0.8, Vector3(1, 0, 0.6))
	ignored.add_to_group("spraybake_ignore")
	mask.add_to_group("spraybake_mask")
	mark(Vector3.LEFT, Color.RED)
	mark(Vector3.RIGHT, Color.RED)
	await look()
	check_pixel(Vector3(-1, 0, 1), GREY, "the ignored mesh")
	check_pixel(Vector3(1, 0, 1), GREY, "the mask")
	ignored.hide()
	mask.hide()
	await look()
	check_pixel(Vector3.LEFT, Color.RED, "behind the ignored mesh")
	check_pixel(Vector3.RIGHT, GREY, "behind the mask")


func test_a_mesh_that_changes_takes_paint_as_it_is() -> void:
	var panel := add_wall(Vector2.ONE)
	mark(Vector3.ZERO, Color.RED)
	await look()
	(panel.mesh as QuadMesh).emit_changed()
	await look()
	check_pixel(Vector3.ZERO, Color.RED, "after a change that left the triangles alone")
	(panel.mesh as QuadMesh).size = Vector2(3, 1)
	await frames(2)
	mark(Vector3.RIGHT, Color.GREEN)
	await look()
	check_pixel(Vector3.RIGHT, Color.GREEN, "on the new part")
	check_pixel(Vector3.ZERO, Color.RED, "on the part that stayed")
	panel.mesh = BoxMesh.new()
	mark(Vector3(0, 0, 0.5), Color.BLUE)
	await look()
	check_pixel(Vector3(0, 0, 0.5), Color.BLUE, "on another mesh")
	check_pixel(Vector3.RIGHT, Color.BLACK, "where the old one was")
	panel.mesh = null
	await look()
	check_pixel(Vector3.ZERO, Color.BLACK, "with no mesh")


func test_surfaces_without_indices_normals_or_triangles() -> void:
	var mesh := ArrayMesh.new()
	for corners: PackedVector3Array in [[Vector3(-2, 1.4, 0), Vector3(2, 1.4, 0)],
			[Vector3(-2, -1, 0), Vector3(-1, 1, 0), Vector3(0, -1, 0)],
			[Vector3(0, -1, 0), Vector3(1, 1, 0), Vector3(2, -1, 0)]]:
		var arrays: Array = []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = corners
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES if corners.size() == 3 else Mesh.PRIMITIVE_LINES, arrays)
	add(mesh)
	mark(Vector3.LEFT, Color.RED)
	mark(Vector3.RIGHT, Color.BLUE)
	await look()
	check_pixel(Vector3.LEFT, Color.RED, "the first triangle")
	check_pixel(Vector3.RIGHT, Color.BLUE, "the second")


func test_paint_survives_a_scene_that_never_rests() -> void:
	world.density = 64
	add_wall()
	mark(Vector3.ZERO, Color.RED)
	var random := RandomNumberGenerator.new()
	random.seed = 5
	var meshes: Array[Mesh] = [BoxMesh.new(), BoxMesh.new(), PrismMesh.new(), ArrayMesh.new(), null]
	var things: Array[MeshInstance3D] = []
	var room := Node3D.new()
	room.position.z = 20
	world.add_child(room)
	for step: int in 600:
		if things.size() < 6:
			things.append(add(meshes[random.randi() % 3], Vector3(random.randf_range(-2, 2), 0, 0), room))
		var thing := things[random.randi() % things.size()]
		var inside := world.is_ancestor_of(thing)
		match random.randi() % 14:
			0:
				things.erase(thing)
				thing.free()
			1:
				thing.mesh = meshes[random.randi() % meshes.size()]
			2:
				thing.scale = Vector3(random.randf_range(-3, 3), random.randf_range(0.2, 3), 1)
			3:
				thing.visible = not thing.visible
			4:
				thing.reparent(self if inside else room)
			5:
				(meshes[1] as BoxMesh).size.x = random.randf_range(0.5, 2)
			6:
				world.fill(room, Color.BLUE, {author = 1})
			7:
				world.undo(1)
			8:
				world.get_coverage(room)
			9:
				world.get_paint(Vector3(0, 0, 25), Vector3(0, 0, 15), thing)
			10:
				check(world.save_paint(room, "user://restless.paint") == OK, "it saves")
				check(world.load_paint(room, "user://restless.paint") == OK, "it loads")
			11:
				await frames(1)
			_:
				world.splat(Vector3(thing.position.x, 0, 24), Vector3.FORWARD, Color.GREEN, 0.5, {author = 1, range = 8, ignore = things[0]})
	for thing: MeshInstance3D in things:
		thing.free()
	await frames(4)
	await look()
	check(world.get_statistics().meshes == 1, "%d meshes are left" % world.get_statistics().meshes)
	check_pixel(Vector3.ZERO, Color.RED, "the wall")
