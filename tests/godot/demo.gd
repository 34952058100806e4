## The demo, played with the mouse.
extends "suite.gd"

var game: Node3D
var player: Camera3D
var washer: SpraybakeCan


func start() -> void:
	world.free()
	game = load("res://main.tscn").instantiate()
	add_child(game)
	world = game.yard
	player = game.get_node("Player")
	washer = player.washer
	camera = player
	player.make_current()
	await look()


func press(down: bool) -> void:
	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = down
	click.position = get_viewport().get_visible_rect().get_center()
	get_viewport().push_input(click, true)


## Carries the washer along a line, `offset` away and aimed back at it, with its fan across the line.
func sweep(from: Vector3, to: Vector3, offset: Vector3) -> void:
	var seconds := 0.0
	while seconds < 1.0:
		var point := from.lerp(to, seconds)
		washer.look_at_from_position(point + offset, point, to - from)
		press(true)
		await frames(1)
		seconds += get_process_delta_time()
	press(false)
	await frames(2)


func clean_share(thing: String) -> float:
	return game.bars[world.get_node(thing)].value / 100.0


func test_washing_uncovers_the_wall_but_not_behind_the_barrel() -> void:
	await start()
	for bar: ProgressBar in game.bars.values():
		check(bar.value == 0.0, "everything starts dirty")
	var open := Vector3(1.9, 0.55, -3.8)
	var shadowed := Vector3(2.9, 0.55, -3.8)
	player.look_at_from_position(Vector3(2.2, 1.2, -2.6), Vector3(2.4, 0.55, -3.8))
	washer.get_node("Water").hide()
	world.get_node("Figure").hide()
	await look()
	var dirty: Array[Color] = [pixel(open), pixel(shadowed)]
	await sweep(Vector3(1.5, 0.55, -3.8), Vector3(4.3, 0.55, -3.8), Vector3(0, 0, 2.6))
	await look()
	check(pixel(open).r > dirty[0].r + 0.3, "the washed wall is %s, and was %s" % [pixel(open), dirty[0]])
	check_pixel(shadowed, dirty[1], "behind the barrel")
	await frames(2)
	check(clean_share("Wall") > 0.01 and clean_share("Wall") < 0.2, "the wall is %f clean" % clean_share("Wall"))
	check(clean_share("Barrel") > 0.01, "the barrel is %f clean" % clean_share("Barrel"))
	check(clean_share("Crates") == 0.0, "the crates are still dirty")


func blast(from: Vector3, toward: Vector3) -> void:
	world.spray(from, toward, Color.WHITE, 60, 4000, {finish = SpraybakeWorld.FINISH_WASH, range = 6})


# The nozzle is only at heights where the player can hold it.
func test_each_thing_can_reach_100_percent() -> void:
	await start()
	get_viewport().disable_3d = true
	var figure: Node3D = world.get_node("Figure")
	figure.speed = 0.0
	for x: float in [-4.1, -2.0, 0.0, 2.0, 4.1]:
		for z: float in [-3.4, -1.6, 0.5, 3.0]:
			for height: float in [0.5, 2.2]:
				for toward: Vector3 in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK, Vector3.DOWN]:
					blast(Vector3(x, height, z), toward)
	for stride: int in 5:
		figure.distance += 0.25
		await look()
		await frames(1)
		for side: int in 8:
			for height: float in [0.5, 1.4, 2.2]:
				var nozzle := Vector3(0, height, 0.9).rotated(Vector3.UP, side * TAU / 8)
				blast(figure.position + nozzle, Vector3.UP * 0.9 - nozzle)
		await look()
	await look()
	await look()
	await frames(2)
	get_viewport().disable_3d = false
	for thing: Node in game.bars:
		check_number(game.bars[thing].value, 100.0, 0.0, thing.name)
