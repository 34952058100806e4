## Prints the add-on's time a frame on the main thread, for the manual. The 3D view is off, so that a software renderer
## does not compete for the processor.
extends "demo.gd"


func measure(title: String) -> void:
	var times: Array[int] = []
	for frame: int in 240:
		player.rotation.y = 0.6 * sin(frame * 0.03)
		await frames(1)
		times.append(world.get_statistics().frame_usec)
	times.sort()
	check(times[-1] > 0, "the clock runs")
	print("%s, %d meshes: median %d µs, 95%% within %d µs" % [title, world.get_statistics().meshes, times[120], times[228]])


func test_timing() -> void:
	await start()
	get_viewport().disable_3d = true
	Engine.max_fps = 60
	for round_number: int in 2:
		await measure("idle")
		press(true)
		await measure("spraying")
		press(false)
		var box := BoxMesh.new()
		for i: int in 1000 - world.get_statistics().meshes:
			add(box, Vector3(i * 2, 0, 20))
		await look()
