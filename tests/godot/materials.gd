## Paint on each kind of material, and the look of what is left bare.
extends "suite.gd"


func halves(left: Color, right: Color) -> ImageTexture:
	var image := Image.create_empty(32, 32, false, Image.FORMAT_RGBA8)
	image.fill(left)
	image.fill_rect(Rect2i(16, 0, 16, 32), right)
	return ImageTexture.create_from_image(image)


func shader_material(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type spatial;\n" + code
	return material


func test_a_standard_material_keeps_its_look_to_the_pixel() -> void:
	var ball := add(SphereMesh.new())
	ball.scale = Vector3.ONE * 3
	var material: StandardMaterial3D = ball.material_override
	material.albedo_texture = halves(Color.ORANGE, Color.TEAL)
	material.uv1_scale = Vector3(5, 3, 1)
	material.rim_enabled = true
	material.clearcoat_enabled = true
	material.roughness = 0.3
	add_child(DirectionalLight3D.new())
	await look()
	var before := picture
	mark(Vector3(0, 0.7, 1.3), Color.BLUE)
	await look()
	var lower_half := Rect2i(0, picture.get_height() >> 1, picture.get_width(), picture.get_height() >> 1)
	check(picture.get_region(lower_half).get_data() == before.get_region(lower_half).get_data(), "the bare half is the same")
	check(pixel(Vector3(0, 0.7, 1.3)).b > 0.9 and pixel(Vector3(0, 0.7, 1.3)).r < 0.3, "the paint shows")
	check(ball.mesh is SphereMesh and ball.material_override == material and ball.get_child_count() == 0, "the node is the same")


func test_paint_keeps_holes_and_shows_on_both_sides() -> void:
	var leaf := add_wall(Vector2(2, 2))
	var material: StandardMaterial3D = leaf.material_override
	material.albedo_texture = halves(Color.WHITE, Color.TRANSPARENT)
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	material.cull_mode = BaseMaterial3D.CULL_DISABLED
	world.spray(-FRONT, Vector3.BACK, Color.RED, 30, 300)
	await look()
	check_pixel(Vector3(-0.5, 0, 0), Color.RED, "paint from behind")
	check_pixel(Vector3(0.5, 0, 0), Color.BLACK, "the hole")


func test_paint_on_glass_is_opaque_and_glass_tints_paint() -> void:
	add_wall()
	mark(Vector3.ZERO, Color.WHITE)
	await look()
	var glass := add_wall(Vector2(3, 1), Vector3(0, 0, 1))
	var material: StandardMaterial3D = glass.material_override
	material.albedo_color = Color(0, 0, 1, 0.5)
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	mark(Vector3(1, 0, 1), Color.RED)
	await look()
	check_pixel(Vector3(1, 0, 1), Color.RED, "paint on glass")
	check(pixel(Vector3.ZERO).b > 0.95 and absf(pixel(Vector3.ZERO).r - 0.62) < 0.16, "paint behind glass is %s" % pixel(Vector3.ZERO))


func test_paint_does_not_show_through_a_poster() -> void:
	world.fill(add_wall(), Color.RED)
	add_wall(Vector2.ONE, Vector3(0, 0, 0.003))
	for orthogonal: bool in [false, true]:
		camera.projection = Camera3D.PROJECTION_ORTHOGONAL if orthogonal else Camera3D.PROJECTION_PERSPECTIVE
		camera.size = 4
		camera.look_at_from_position(Vector3(2, 1, 3), Vector3.ZERO)
		await look()
		check_pixel(Vector3.ZERO, GREY, "the poster")
		for i: int in 10:
			check_pixel(Vector3(-1.5 + 0.3 * i, 0.8, 0), Color.RED, "the wall")


func test_a_plain_custom_shader_needs_nothing() -> void:
	add_wall().material_override = shader_material("void fragment() { ALBEDO = vec3(0.0, 1.0, 0.0); }")
	mark(Vector3.ZERO, Color.RED)
	await look()
	check_pixel(Vector3.ZERO, Color.RED, "the paint")
	check_pixel(Vector3.LEFT, Color.GREEN, "the shader")


func test_paint_vanishes_with_a_mesh_that_is_no_longer_drawn() -> void:
	add_wall(Vector2(4, 3), Vector3(0, 0, -0.5))
	var panel := add_wall(Vector2.ONE)
	mark(Vector3.ZERO, Color.RED)
	await look()
	for setting: Array in [["cast_shadow", GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY], ["visibility_range_end", 0.1]]:
		check_pixel(Vector3.ZERO, Color.RED, "the paint")
		var before: Variant = panel.get(setting[0])
		panel.set(setting[0], setting[1])
		await look()
		check(not near(pixel(Vector3.ZERO), Color.RED, 0.3), "the paint follows " + setting[0])
		panel.set(setting[0], before)
		await look()


func test_the_include_carries_paint_with_moved_vertices() -> void:
	var material := shader_material("""
		#include "res://addons/spraybake/spraybake.gdshaderinc"
		uniform float lift;
		void vertex() { VERTEX.y += lift; SPRAYBAKE_VERTEX }
		void fragment() { ALBEDO = vec3(0.0, 1.0, 0.0); SPRAYBAKE_FRAGMENT }""")
	var panels: Array[MeshInstance3D] = []
	for x: float in [-1.3, 0.0, 1.3]:
		panels.append(add_wall(Vector2.ONE, Vector3(x, 0, 0)))
		panels[-1].material_override = null
		panels[-1].set_surface_override_material(0, material)
	mark(Vector3(-1.3, 0, 0), Color.RED)
	mark(Vector3.ZERO, Color(0.2, 0.4, 0.8))
	material.set_shader_parameter("lift", 1.0)
	await look()
	check_pixel(Vector3(-1.3, 1, 0), Color.RED, "the first")
	check_pixel(Vector3(0, 1, 0), Color(0.2, 0.4, 0.8), "the second")
	check_pixel(Vector3(0.4, 1.4, 0), Color.GREEN, "its bare corner")
	check_pixel(Vector3(1.3, 1, 0), Color.GREEN, "the unpainted one")
	check_pixel(Vector3.ZERO, Color.BLACK, "where the mesh would be")
	panels[1].set_surface_override_material(0, StandardMaterial3D.new())
	world.refresh(panels[1])
	await look()
	check_pixel(Vector3.ZERO, Color(0.2, 0.4, 0.8), "on a standard material again")
	check_pixel(Vector3(0.4, 0.4, 0), Color.WHITE, "that material")
