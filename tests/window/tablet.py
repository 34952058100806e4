"""Draws lines with the pens of Xorg's inputtest driver.

Usage: tablet.py FOLDER. The folder holds the driver's sockets. Each line of input is "DEVICE PRESSURE X Y TO_X", with
places as shares of the screen, and is answered with "drawn" once the server has taken it.
"""
import socket
import struct
import sys
import time

CLIENT_VERSION, WAIT_FOR_SYNC, MOTION, BUTTON = 0, 1, 2, 4
PRESSURE_AXIS = 4
FULL_PLACE = 0xFFFF
FULL_PRESSURE = 1000
STEPS = 20


def send(device: socket.socket, kind: int, body: bytes) -> None:
    device.sendall(struct.pack("=II", 8 + len(body), kind) + body)


def connect(path: str) -> socket.socket:
    device = socket.socket(socket.AF_UNIX)
    device.connect(path)
    send(device, CLIENT_VERSION, struct.pack("=HH", 1, 1))
    device.recv(12)
    return device


def valuators(x: float, y: float, pressure: float) -> bytes:
    values = [0.0] * 128
    values[0], values[1], values[PRESSURE_AXIS] = x * FULL_PLACE, y * FULL_PLACE, pressure * FULL_PRESSURE
    return struct.pack("=IQ4x128d", 0, 0b11 | 1 << PRESSURE_AXIS, *values)


def draw(device: socket.socket, pressure: float, x: float, y: float, to_x: float) -> None:
    send(device, MOTION, struct.pack("=I4x", 1) + valuators(x, y, 0))
    send(device, BUTTON, struct.pack("=iiI4x", 1, 1, 1) + valuators(x, y, pressure))
    for step in range(1, STEPS + 1):
        time.sleep(0.03)  # the speed of a hand
        send(device, MOTION, struct.pack("=I4x", 1) + valuators(x + (to_x - x) * step / STEPS, y, pressure))
    send(device, BUTTON, struct.pack("=iiI4x", 1, 1, 0) + valuators(to_x, y, 0))
    send(device, WAIT_FOR_SYNC, b"")
    device.recv(8)


def main() -> None:
    devices: dict[str, socket.socket] = {}
    for line in sys.stdin:
        name, *numbers = line.split()
        if name not in devices:
            devices[name] = connect(f"{sys.argv[1]}/{name}")
        draw(devices[name], *map(float, numbers))
        print("drawn", flush=True)


main()
