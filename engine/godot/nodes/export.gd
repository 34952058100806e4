# Writes meshes and their paint as a glTF scene. It is built into the library, for SpraybakeWorld.export_paint().
extends RefCounted

## How far the paint is lifted off its surface, in metres.
const LIFT := 0.001


func write(world: SpraybakeWorld, meshes: Array, images: Dictionary, path: String) -> Error:
	if path.get_extension().to_lower() != "glb":
		push_error("SpraybakeWorld.export_paint(): %s does not end in .glb." % path)
		return ERR_FILE_BAD_PATH
	var scene := Node3D.new()
	scene.name = world.name
	for source: MeshInstance3D in meshes:
		var copy := _add(scene, source.name, source.mesh)
		copy.transform = source.global_transform
		for surface: int in source.mesh.get_surface_count():
			copy.set_surface_override_material(surface, source.get_active_material(surface))
		if images.has(source):
			var scale: Vector3 = source.global_basis.get_scale().abs()
			_add(copy, source.name + "_paint", _paint_shell(world.get_paint_mesh(source), images[source], scale))
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	var error := document.append_from_scene(scene, state)
	if error == OK:
		error = _replace(path, document.generate_buffer(state))
	scene.free()
	if error != OK:
		push_error("SpraybakeWorld.export_paint(): %s: %s." % [path, error_string(error)])
	return error


func _add(parent: Node3D, name: String, mesh: Mesh) -> MeshInstance3D:
	var added := MeshInstance3D.new()
	added.name = name
	added.mesh = mesh
	parent.add_child(added, true)
	return added


func _paint_shell(unwrapped: ArrayMesh, image: Image, scale: Vector3) -> ArrayMesh:
	image.fix_alpha_edges()
	var material := StandardMaterial3D.new()
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.roughness = 0.75
	var shell := ArrayMesh.new()
	for surface: int in unwrapped.get_surface_count():
		var from := unwrapped.surface_get_arrays(surface)
		var paint_uvs: PackedFloat32Array = from[Mesh.ARRAY_CUSTOM3]
		if paint_uvs[0] < 0.0:
			continue
		var positions: PackedVector3Array = from[Mesh.ARRAY_VERTEX]
		if from[Mesh.ARRAY_NORMAL] != null:
			var normals: PackedVector3Array = from[Mesh.ARRAY_NORMAL]
			for i: int in positions.size():
				positions[i] += normals[i] * LIFT / scale.maxf(1e-6)
		var arrays: Array = []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = positions
		arrays[Mesh.ARRAY_NORMAL] = from[Mesh.ARRAY_NORMAL]
		arrays[Mesh.ARRAY_TEX_UV] = paint_uvs.to_byte_array().to_vector2_array()
		arrays[Mesh.ARRAY_INDEX] = from[Mesh.ARRAY_INDEX]
		shell.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		shell.surface_set_material(shell.get_surface_count() - 1, material)
	return shell


# The earlier file stays until the new one is whole.
func _replace(path: String, bytes: PackedByteArray) -> Error:
	var temporary := "%s.%d.tmp" % [path, OS.get_process_id()]
	var file := FileAccess.open(temporary, FileAccess.WRITE)
	if file == null:
		return FileAccess.get_open_error()
	file.store_buffer(bytes)
	file.flush()
	var whole := file.get_length() == bytes.size() and not bytes.is_empty()
	file.close()
	var error := DirAccess.rename_absolute(temporary, path) if whole else ERR_FILE_CANT_WRITE
	if error != OK:
		DirAccess.remove_absolute(temporary)
	return error
