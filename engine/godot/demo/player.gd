## Walking, looking and the trigger.
extends Camera3D

const SPEED := 2.5
const RADIANS_A_PIXEL := 0.0025
const LIMIT := Vector3(4.2, 10.0, 3.4)

@onready var washer: SpraybakeCan = $Washer
@onready var water: CPUParticles3D = $Washer/Water


func _process(delta: float) -> void:
	var step := Vector3(_axis(KEY_A, KEY_D), 0, _axis(KEY_W, KEY_S)).rotated(Vector3.UP, rotation.y)
	position = (position + step.normalized() * SPEED * delta).clamp(-LIMIT, LIMIT)
	position.y = move_toward(position.y, 1.6 + 0.9 * _axis(KEY_C, KEY_SPACE), SPEED * delta)
	water.emitting = washer.spraying


func _unhandled_input(event: InputEvent) -> void:
	var button := event as InputEventMouseButton
	var motion := event as InputEventMouseMotion
	var key := event as InputEventKey
	if button and button.button_index == MOUSE_BUTTON_LEFT:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		washer.spraying = button.pressed
	elif motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotation.y -= motion.screen_relative.x * RADIANS_A_PIXEL
		rotation.x = clampf(rotation.x - motion.screen_relative.y * RADIANS_A_PIXEL, -1.5, 1.5)
	elif key and key.pressed and key.physical_keycode == KEY_R:
		washer.rotation.z = PI / 2 - washer.rotation.z
	elif key and key.pressed and key.physical_keycode == KEY_ESCAPE:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func _axis(less: Key, more: Key) -> float:
	return float(Input.is_physical_key_pressed(more)) - float(Input.is_physical_key_pressed(less))
