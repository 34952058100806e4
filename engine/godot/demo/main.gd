## A power-washing game. Dirt is paint, the washer is a can that takes paint off, and clean is what paint does not cover.
extends Node3D

const SAVE := "user://yard.paint"
## The last specks of a thing wash themselves off below this share of dirt.
const NEARLY_CLEAN := 0.02

var bars: Dictionary[Node, ProgressBar] = {}

@onready var yard: SpraybakeWorld = $Yard


func _ready() -> void:
	for thing: Node in yard.get_children():
		_soil(thing)
		_add_bar(thing)
	_splash_mud()


func _process(_delta: float) -> void:
	for thing: Node in bars:
		var dirt := yard.get_coverage(thing)
		if dirt > 0.0 and dirt < NEARLY_CLEAN:
			yard.clear(thing, {join = true})
		bars[thing].value = 100.0 * (1.0 - dirt)


func _unhandled_key_input(event: InputEvent) -> void:
	if not event.is_pressed():
		return
	match (event as InputEventKey).physical_keycode:
		KEY_Z:
			yard.undo()
		KEY_F5:
			yard.save_paint(yard, SAVE)
		KEY_F9:
			if FileAccess.file_exists(SAVE):
				yard.load_paint(yard, SAVE)


# The dirt has an author of its own, so that the player's undo cannot take it back.
func _soil(thing: Node) -> void:
	yard.fill(thing, Color(0.29, 0.24, 0.16), {opacity = 0.95, author = 1})


func _splash_mud() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for i: int in 70:
		var toward := Vector3(random.randf_range(-5, 5), random.randf_range(-4, -0.5), random.randf_range(-6, -1))
		var color := Color(0.16, 0.13, 0.09).lerp(Color(0.24, 0.3, 0.12), random.randf())
		yard.splat(Vector3(0, 2.5, 2.5), toward, color, random.randf_range(0.5, 1.3), {author = 1, join = true})


func _add_bar(thing: Node) -> void:
	var label := Label.new()
	label.text = thing.name
	var fill := StyleBoxFlat.new()
	fill.bg_color = Color(0.15, 0.55, 0.85)
	var bar := ProgressBar.new()
	bar.custom_minimum_size.x = 130
	bar.add_theme_stylebox_override("fill", fill)
	$Scores/Margin/Rows.add_child(label)
	$Scores/Margin/Rows.add_child(bar)
	bars[thing] = bar
