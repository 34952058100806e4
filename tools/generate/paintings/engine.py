"""The few calls of libspraybake that a scripted painter needs. The structs follow its headers."""

import ctypes
from ctypes import c_bool, c_char, c_char_p, c_double, c_float, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
OPS = ["stroke", "spray", "splat", "drip", "move", "image", "stencil"]
CAPS = ["skinny", "medium", "fat", "calligraphy"]
FINISHES = ["matte", "gloss", "chrome", "gold", "buff"]
Vec3 = c_float * 3
Pose = c_float * 7


class WorldDef(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("gl_loader", c_void_p), ("density", c_float), ("texture_size", c_int),
                ("uv_policy", c_int), ("min_scene_texels", c_uint64), ("budgets", c_uint64 * 2),
                ("keep_history", c_bool), ("undo_depth", c_uint32), ("warn", c_void_p), ("user", c_void_p),
                ("unit", c_float), ("up_axis", c_int), ("double_sided", c_bool), ("backdrop_density", c_float),
                ("no_default_weights", c_bool)]


class Error(ctypes.Structure):
    _fields_ = [("code", c_int), ("message", c_char * 1020)]


class Grip(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("time", c_double), ("nozzle", Vec3), ("aim", Vec3), ("pressure", c_float),
                ("cap", c_int), ("roll", c_float), ("color", c_uint32), ("finish", c_int), ("drips", c_bool),
                ("scale", c_float), ("flow", c_float), ("author", c_uint32), ("layer", c_uint32), ("nap", c_float),
                ("ignore", c_uint64)]


class Event(ctypes.Structure):
    _fields_ = [("size", c_uint32), ("op", c_int), ("time", c_double), ("origin", Vec3), ("dir", Vec3),
                ("color", c_uint32), ("angle", c_float), ("amount", c_float), ("range", c_float), ("finish", c_int),
                ("character", c_float * 5), ("seed", c_uint32), ("to", Vec3), ("radius", c_float), ("mesh", c_uint32),
                ("object", c_uint64), ("name", c_char_p), ("pose", Pose), ("image", c_uint32), ("width", c_float),
                ("height", c_float), ("png", c_char_p), ("png_size", c_size_t), ("author", c_uint32),
                ("layer", c_uint32), ("ignore", c_uint64), ("ignore_name", c_char_p), ("opacity", c_float),
                ("splat_size", c_float), ("switches", c_int * 3), ("clip", c_uint32), ("at", c_float),
                ("partial", c_int), ("text", c_char_p), ("scale", Vec3), ("density", c_float),
                ("data", c_void_p), ("data_size", c_size_t), ("material", c_char_p), ("group", c_uint32),
                ("order", c_float), ("alpha_lock", c_int), ("undoable", c_int), ("into", c_uint32),
                ("decal_switches", c_int * 2), ("from_start", c_int), ("relayed", c_bool)]


class Engine:
    """A built-in scene with a can in it, recording to a new file."""

    def __init__(self, recording: Path, scene: str) -> None:
        self.library = ctypes.CDLL(str(ROOT / "build/engine/libspraybake.so"))
        self.world, self.can, self.recorder = c_void_p(), c_void_p(), c_void_p()
        settings = WorldDef(ctypes.sizeof(WorldDef), density=512, backdrop_density=1)
        self.call("sb_world_create", ctypes.byref(settings), ctypes.byref(self.world))
        self.call("sb_world_load", self.world, bytes(ROOT / f"assets/{scene}.glb"))
        self.call("sb_can_create", self.world, ctypes.byref(self.can))
        recording.unlink(missing_ok=True)
        self.call("sb_recorder_open_with_settings", bytes(recording), scene.encode(), c_uint64(0), None,
                  ctypes.byref(self.recorder))
        self.library.sb_listen(self.world, self.library.sb_recorder_add, self.recorder)

    def call(self, function: str, *arguments: Any) -> None:
        error = Error()
        if getattr(self.library, function)(*arguments, ctypes.byref(error)):
            raise RuntimeError(error.message.decode())

    def hold(self, **fields: Any) -> None:
        grip = Grip(size=ctypes.sizeof(Grip), flow=1, **fields)
        self.call("sb_can_update", self.can, ctypes.byref(grip))

    def apply(self, op: str, **fields: Any) -> None:
        event = Event(size=ctypes.sizeof(Event), op=OPS.index(op), range=4, **fields)
        self.call("sb_apply", self.world, ctypes.byref(event))

    def close(self) -> None:
        self.call("sb_recorder_close", self.recorder)
