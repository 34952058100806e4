## What the tests share: a world, a camera that looks along -Z from 4 m, and light that shows each colour as it is.
extends Node3D

const GREY := Color(0.5, 0.5, 0.5)
const FRONT := Vector3(0, 0, 3)

var failures: PackedStringArray = []
var checks := 0
var take_complaints: Callable
var world := SpraybakeWorld.new()
var camera := Camera3D.new()
var picture: Image


func _ready() -> void:
	world.video_memory = 128
	camera.position.z = 4
	camera.fov = 50
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = Color.BLACK
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	add_child(camera)
	add_child(world)


func add(mesh: Mesh, place := Vector3.ZERO, parent: Node = world) -> MeshInstance3D:
	var added := MeshInstance3D.new()
	var material := StandardMaterial3D.new()
	material.albedo_color = GREY
	added.mesh = mesh
	added.material_override = material
	added.position = place
	parent.add_child(added, true)
	return added


func add_wall(size := Vector2(4, 3), place := Vector3.ZERO, parent: Node = world) -> MeshInstance3D:
	var quad := QuadMesh.new()
	quad.size = size
	return add(quad, place, parent)


func add_box(side: float, place: Vector3, parent: Node = world) -> MeshInstance3D:
	var box := BoxMesh.new()
	box.size = Vector3.ONE * side
	return add(box, place, parent)


## An opaque disc, 0.3 m in radius, sprayed from 2 m in front of the point.
func mark(point: Vector3, color: Color, options := {}) -> void:
	world.spray(point + Vector3.BACK * 2, Vector3.FORWARD, color, 8.5, 8.0, options)


func frames(count: int) -> void:
	for i: int in count:
		await get_tree().process_frame


func next_picture() -> void:
	await RenderingServer.frame_post_draw
	picture = get_viewport().get_texture().get_image()


## Takes a picture that has all the paint so far.
func look() -> void:
	await get_tree().process_frame
	world.flush()
	await next_picture()


func pixel(point: Vector3) -> Color:
	var share := camera.unproject_position(point) / get_viewport().get_visible_rect().size
	return picture.get_pixelv(share * Vector2(picture.get_size()))


func near(a: Color, b: Color, tolerance := 0.06) -> bool:
	return maxf(absf(a.r - b.r), maxf(absf(a.g - b.g), absf(a.b - b.b))) <= tolerance


func check(holds: bool, what: String) -> void:
	checks += 1
	if not holds:
		failures.append(what)
		if picture:
			picture.save_png("user://failure.png")


func check_number(got: float, wanted: float, tolerance: float, what: String) -> void:
	check(absf(got - wanted) <= tolerance, "%s: %f, not %f" % [what, got, wanted])


func check_pixel(point: Vector3, wanted: Color, what: String) -> void:
	check(near(pixel(point), wanted), "%s: %s at %s, not %s" % [what, pixel(point), point, wanted])


## Godot has been given one error or warning since the last such check, and it has this text.
func check_complaint(text: String) -> void:
	var lines: PackedStringArray = take_complaints.call()
	check(lines.size() == 1 and text in lines[0], "expected \"%s\", got %s" % [text, lines])
