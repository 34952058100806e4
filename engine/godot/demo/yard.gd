## Builds the yard from plain meshes with standard materials. None of them is prepared for paint in any way.
extends SpraybakeWorld


func _ready() -> void:
	var tiles := _pattern(Color(0.93, 0.88, 0.78), Color(0.2, 0.55, 0.62), Color(0.6, 0.58, 0.54), 2, 0.0, 0.9)
	var bricks := _pattern(Color(0.8, 0.36, 0.24), Color(0.72, 0.3, 0.21), Color(0.9, 0.86, 0.8), 6, 0.5, 1.2)
	var patio := PlaneMesh.new()
	patio.size = Vector2(9, 7.6)
	_add(_thing("Patio"), patio, tiles, Vector3.ZERO)

	# Only the yard's side of the wall can be washed, so it has no other.
	var wall := QuadMesh.new()
	wall.size = Vector2(9, 2.6)
	_add(_thing("Wall"), wall, bricks, Vector3(0, 1.3, -3.8))
	_build_fence(_thing("Fence"))
	_build_crates(_thing("Crates"))
	_build_barrel(_thing("Barrel"), Vector3(2.9, 0, -2.3))


func _build_fence(fence: Node3D) -> void:
	var board := QuadMesh.new()
	board.size = Vector2(0.36, 1.6)
	var white := _plain(Color(0.95, 0.95, 0.92))
	white.cull_mode = BaseMaterial3D.CULL_DISABLED
	for side: float in [-1.0, 1.0]:
		for i: int in 19:
			_add(fence, board, white, Vector3(4.5 * side, 0.8, -3.6 + 0.4 * i)).rotation.y = -side * PI / 2


func _build_crates(crates: Node3D) -> void:
	var box := BoxMesh.new()
	box.size = Vector3.ONE * 0.8
	var planks := _pattern(Color(0.9, 0.68, 0.36), Color(0.85, 0.6, 0.3), Color(0.5, 0.33, 0.16), 8, 0.0, 0.6)
	planks.uv1_scale *= Vector3(0.01, 0.5, 0.01)
	planks.uv1_offset = Vector3(0.25, 0.06, 0.25)
	_add(crates, box, planks, Vector3(-2.9, 0.4, -2.4)).rotation.y = 0.3
	_add(crates, box, planks, Vector3(-2.85, 1.2, -2.4)).rotation.y = 0.6
	_add(crates, box, planks, Vector3(-2.3, 0.4, -1.1)).rotation.y = -0.2


func _build_barrel(barrel: Node3D, place: Vector3) -> void:
	var drum := CylinderMesh.new()
	drum.top_radius = 0.36
	drum.bottom_radius = 0.36
	drum.height = 1.05
	drum.radial_segments = 32
	var hoop := TorusMesh.new()
	hoop.inner_radius = 0.345
	hoop.outer_radius = 0.38
	hoop.rings = 32
	hoop.ring_segments = 8
	var blue := _plain(Color(0.1, 0.35, 0.85))
	blue.roughness = 0.3
	_add(barrel, drum, blue, place + Vector3.UP * 0.525)
	for height: float in [0.35, 0.7, 1.04]:
		_add(barrel, hoop, blue, place + Vector3.UP * height)


func _thing(title: String) -> Node3D:
	var thing := Node3D.new()
	thing.name = title
	add_child(thing)
	return thing


func _add(thing: Node3D, mesh: Mesh, material: Material, place: Vector3) -> MeshInstance3D:
	var part := MeshInstance3D.new()
	part.mesh = mesh
	part.material_override = material
	part.position = place
	thing.add_child(part, true)
	return part


func _plain(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	return material


## Blocks of two colours with joints between them: two across and `rows` down in every `metres`.
func _pattern(first: Color, second: Color, joint: Color, rows: int, stagger: float, metres: float) -> StandardMaterial3D:
	const SIDE := 240
	var image := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RGB8)
	image.fill(joint)
	for row: int in rows:
		for column: int in range(-1, 2):
			var corner := Vector2((column + stagger * (row % 2)) / 2.0, float(row) / rows) * SIDE
			var block := Rect2(corner, Vector2(0.5, 1.0 / rows) * SIDE).grow(-2)
			image.fill_rect(block, first if posmod(row + column, 2) == 0 else second)
	image.generate_mipmaps()
	var material := _plain(Color.WHITE)
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	material.uv1_triplanar = true
	material.uv1_triplanar_sharpness = 20.0
	material.uv1_scale = Vector3.ONE / metres
	return material
