## A figure that walks round the yard: capsules that are skinned to one skeleton.
extends Node3D

const JACKET := Color(1.0, 0.76, 0.1)
const TROUSERS := Color(0.15, 0.3, 0.7)
const SKIN := Color(0.9, 0.66, 0.52)
const BOOTS := Color(0.8, 0.12, 0.1)

## Metres a second.
@export var speed := 0.7
@export var radius := 1.3
## Metres walked.
var distance := 0.0
var skeleton := Skeleton3D.new()

var _joints: Dictionary[int, Vector3] = {-1: Vector3.ZERO}


func _ready() -> void:
	skeleton.name = "Skeleton"
	var hips := _bone("hips", -1, Vector3(0, 0.92, 0))
	_limb(hips, Vector3(0, 0.26, 0), 0.19, 0.7, JACKET)
	_limb(hips, Vector3(0, 0.72, 0), 0.125, 0.28, SKIN)
	for side: int in [-1, 1]:
		var thigh := _bone("thigh%d" % side, hips, Vector3(0.095 * side, 0, 0))
		var shin := _bone("shin%d" % side, thigh, Vector3(0, -0.44, 0))
		var arm := _bone("arm%d" % side, hips, Vector3(0.25 * side, 0.46, 0))
		_limb(thigh, Vector3(0, -0.21, 0), 0.085, 0.6, TROUSERS)
		_limb(shin, Vector3(0, -0.21, 0), 0.072, 0.54, BOOTS)
		_limb(arm, Vector3(0, -0.24, 0), 0.06, 0.6, JACKET)
		_limb(arm, Vector3(0, -0.57, 0), 0.05, 0.13, SKIN)
	skeleton.reset_bone_poses()
	add_child(skeleton)
	_process(0.0)


func _process(delta: float) -> void:
	distance += speed * delta
	rotation.y = distance / radius
	position = Vector3(0.3, 0, -1.2) + basis.x * radius
	for side: int in [-1, 1]:
		var phase := distance * 5.0 + side * PI / 2
		_turn("thigh%d" % side, 0.5 * sin(phase))
		_turn("shin%d" % side, -0.7 * maxf(cos(phase), 0.0))
		_turn("arm%d" % side, -0.6 * sin(phase))


func _turn(bone: String, angle: float) -> void:
	skeleton.set_bone_pose_rotation(skeleton.find_bone(bone), Quaternion(Vector3.RIGHT, angle))


func _bone(title: String, parent: int, offset: Vector3) -> int:
	var bone := skeleton.add_bone(title)
	skeleton.set_bone_parent(bone, parent)
	skeleton.set_bone_rest(bone, Transform3D(Basis.IDENTITY, offset))
	_joints[bone] = _joints[parent] + offset
	return bone


func _limb(bone: int, offset: Vector3, thickness: float, length: float, color: Color) -> void:
	var capsule := CapsuleMesh.new()
	capsule.radius = thickness
	capsule.height = length
	capsule.radial_segments = 16
	capsule.rings = 4
	var arrays := capsule.get_mesh_arrays()
	var center := _joints[bone] + offset
	var builder := SurfaceTool.new()
	builder.begin(Mesh.PRIMITIVE_TRIANGLES)
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		builder.set_bones([bone, 0, 0, 0])
		builder.set_weights([1.0, 0.0, 0.0, 0.0])
		builder.set_normal(arrays[Mesh.ARRAY_NORMAL][index])
		builder.add_vertex(center + arrays[Mesh.ARRAY_VERTEX][index])
	builder.index()
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	var limb := MeshInstance3D.new()
	limb.mesh = builder.commit()
	limb.material_override = material
	limb.skeleton = ^".."
	skeleton.add_child(limb, true)
