## Runs each test_ method of the suites that are named after `--`, each in a scene of its own. SUITE:TEST runs one.
extends Node

const Suite := preload("suite.gd")


## Godot's errors and warnings. Any that a test does not expect fails it.
class Complaints extends Logger:
	var lines: PackedStringArray = []
	var lock := Mutex.new()

	func _log_error(_function: String, _file: String, _line: int, code: String, rationale: String, _notify: bool,
			_type: int, _traces: Array[ScriptBacktrace]) -> void:
		lock.lock()
		lines.append(code + rationale)
		lock.unlock()

	func take() -> PackedStringArray:
		lock.lock()
		var taken := lines.duplicate()
		lines.clear()
		lock.unlock()
		return taken


func _ready() -> void:
	var complaints := Complaints.new()
	OS.add_logger(complaints)
	var passed := 0
	var failed := 0
	print("Drawing with ", RenderingServer.get_current_rendering_method())
	for argument: String in OS.get_cmdline_user_args():
		var script: GDScript = load("res://checks/%s.gd" % argument.get_slice(":", 0))
		var inherited := script.get_base_script().get_script_method_list()
		for method: Dictionary in script.get_script_method_list():
			var test: String = method.name
			if method in inherited:
				continue
			if not test.begins_with("test_") or (":" in argument and not argument.ends_with(":" + test)):
				continue
			var suite: Suite = script.new()
			suite.take_complaints = complaints.take
			add_child(suite)
			await suite.call(test)
			var failures := suite.failures
			if suite.checks == 0:
				failures.append("it checked nothing")
			await get_tree().process_frame
			suite.free()
			await get_tree().process_frame
			failures.append_array(complaints.take())
			print("ok      " if failures.is_empty() else "FAILED  ", test)
			for failure: String in failures:
				print("        ", failure)
			passed += int(failures.is_empty())
			failed += int(not failures.is_empty())
	OS.remove_logger(complaints)
	print("%d passed, %d failed" % [passed, failed])
	get_tree().quit(0 if passed > 0 and failed == 0 else 1)
