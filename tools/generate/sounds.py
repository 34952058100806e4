#!/usr/bin/python3
"""Synthesizes the game's sounds. It needs numpy and sox, and every run gives the same files:

    /usr/bin/python3 tools/generate/sounds.py assets/sounds

Filters work on the whole spectrum at once, so they wrap round: a loop's end always leads into its start.
"""

import argparse
import subprocess
import zlib
from pathlib import Path
from typing import Callable

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Wave = NDArray[np.float64]

RATE = 44100
STRENGTHS = {"soft": 0.0, "hard": 1.0}
TAKES = 3  # of each effect at each strength; game/sound/sound.c has the same number

# Each cap's hiss: the band's edges and the nozzle's resonance in hertz, how rough the flow is, and its RMS level.
CAPS = {
    "skinny": (3800, 12500, 7400, 0.04, 0.075),
    "medium": (2300, 11000, 5600, 0.07, 0.095),
    "fat": (800, 8500, 3500, 0.14, 0.120),
    "calligraphy": (1700, 10000, 4400, 0.10, 0.100),
    "super_fat": (500, 7500, 2700, 0.18, 0.130),
}


def clock(seconds: float) -> Wave:
    return np.arange(round(seconds * RATE), dtype=np.float64) / RATE


def at_rms(wave: Wave, rms: float) -> Wave:
    return wave * (rms / float(np.sqrt(np.mean(wave ** 2))))


def at_peak(wave: Wave, peak: float) -> Wave:
    return wave * (peak / float(np.max(np.abs(wave))))


def band(wave: Wave, low: float, high: float, order: int = 2) -> Wave:
    hertz = np.maximum(np.fft.rfftfreq(len(wave), 1 / RATE), 1e-6)
    gain = ((1 + (low / hertz) ** (2 * order)) * (1 + (hertz / high) ** (2 * order))) ** -0.5
    return np.fft.irfft(np.fft.rfft(wave) * gain, len(wave))


def noise(random: Generator, seconds: float, low: float, high: float, order: int = 2) -> Wave:
    """A band of noise with an RMS of 1."""
    return at_rms(band(random.standard_normal(len(clock(seconds))), low, high, order), 1)


def swell(seconds: float, rise: float, fall: float) -> Wave:
    time = clock(seconds)
    return (1 - np.exp(-time / rise)) * np.exp(-time / fall)


def burst(random: Generator, seconds: float, low: float, high: float, rise: float, fall: float) -> Wave:
    return noise(random, seconds, low, high) * swell(seconds, rise, fall)


def add(track: Wave, wave: Wave, start: float, gain: float = 1) -> None:
    """Mixes `wave` in; what passes the track's end comes round to its start."""
    track[(round(start * RATE) + np.arange(len(wave))) % len(track)] += wave * gain


def ring(random: Generator, seconds: float, modes: Wave, decay: float, bright: float) -> Wave:
    """A struck body: its higher modes die sooner, and those above `bright` hertz are hardly excited."""
    time = clock(seconds)
    wave = np.zeros(len(time))
    for hertz in modes:
        level = random.uniform(0.4, 1) * random.choice([-1, 1]) / (1 + (hertz / bright) ** 2)
        wave += level * np.sin(2 * np.pi * hertz * time) * np.exp(-time / decay * (hertz / modes[0]) ** 0.55)
    return at_peak(wave, 1)


def grit(random: Generator, seconds: float, per_second: float, low: float, high: float) -> Wave:
    count = len(clock(seconds))
    return at_peak(band(random.standard_normal(count) * (random.random(count) < per_second / RATE), low, high), 1)


def with_echo(wave: Wave, echo: Wave, wet: float) -> Wave:
    size = len(wave) + len(echo)
    return wave + wet * np.fft.irfft(np.fft.rfft(wave, size) * np.fft.rfft(echo, size), size)[:len(wave)]


def in_alley(random: Generator, wave: Wave, wet: float) -> Wave:
    """Adds the flutter between two walls 5 m apart, and a short tail."""
    echo = at_rms(burst(random, 0.3, 200, 3500, 0.012, 0.07), 0.005)
    for bounce in range(1, 6):
        echo[round(bounce * 0.0146 * RATE)] += 0.5 ** bounce
    return with_echo(wave, echo, wet)


def one_shot(wave: Wave, peak: float) -> Wave:
    """Starts and ends at zero."""
    time = np.arange(len(wave)) / RATE
    fade = np.minimum(1, time / 0.0005) * np.minimum(1, (time[-1] - time) / (0.25 * time[-1])) ** 2
    return at_peak(wave * fade, peak)


def hiss(random: Generator, low: float, high: float, resonance: float, rough: float, level: float) -> Wave:
    seconds = 2
    air = noise(random, seconds, low, high, 3) + 0.45 * noise(random, seconds, resonance * 0.92, resonance * 1.08, 6)
    body = 0.16 * noise(random, seconds, low / 5, low)
    return at_rms((air + body) * (1 + rough * noise(random, seconds, 25, 140)), level)


def roller(random: Generator) -> Wave:
    """A wet sleeve peeling off the wall, once louder in each turn, over the rumble of its cage."""
    turn = 1 + 0.3 * np.sin(2 * np.pi * 5 * clock(2))
    tack = at_rms(grit(random, 2, 5000, 1200, 7000), 1) + 0.5 * noise(random, 2, 600, 3000)
    return at_rms(tack * turn + 0.7 * noise(random, 2, 120, 420) * turn ** 2, 0.095)


def marker(random: Generator) -> Wave:
    """Felt dragged over a wall: a dry rub, with a squeak that comes and goes."""
    squeak = noise(random, 2, 1850, 2050, 8) * np.maximum(noise(random, 2, 2, 7), 0)
    return at_rms(noise(random, 2, 900, 4500) * (1 + 0.25 * noise(random, 2, 30, 200)) + 0.9 * squeak, 0.065)


def mop(random: Generator) -> Wave:
    """A soaked pad: duller than felt, and wet."""
    return at_rms(noise(random, 2, 300, 1700) + 0.5 * at_rms(grit(random, 2, 700, 700, 3500), 1), 0.065)


def valve(random: Generator, puff: float) -> Wave:
    """The cap's tick, and the gas that comes with it."""
    tick = ring(random, 0.12, np.array([1150.0, 2300, 3900]), 0.005, 4000)
    return one_shot(0.5 * tick + puff * burst(random, 0.12, 1200, 8000, 0.004, 0.022), 0.1 + 0.2 * puff)


def rattle(random: Generator) -> Wave:
    """The pea strikes the base and the dome in turn, skitters, and drags paint with it."""
    track = np.zeros(len(clock(1.0)))
    ends = [np.array([1480.0, 2310, 3170, 4420, 5870, 7650]), np.array([1890.0, 2760, 3940, 5230, 6900, 8800])]
    for stroke, force in enumerate([0.55, 0.8, 1, 0.9, 1, 0.85, 0.75, 0.4]):
        start = 0.02 + stroke * 0.1 + random.uniform(-0.005, 0.005)
        for delay, share in [(0, 1), (random.uniform(0.014, 0.022), 0.35), (random.uniform(0.03, 0.04), 0.14)]:
            knock = ring(random, 0.15, ends[stroke % 2] * random.uniform(0.99, 1.01), 0.022, 6000)
            add(track, knock + burst(random, 0.15, 1500, 9000, 0.0001, 0.002) * 0.6, start + delay, force * share)
        add(track, burst(random, 0.15, 300, 1300, 0.03, 0.025), start, 0.16 * force)
    return one_shot(in_alley(random, track, 0.25), 0.42)


def splat(random: Generator, hard: float) -> Wave:
    seconds = 0.42
    time = clock(seconds)
    slap = burst(random, seconds, 500, 3500 + 3000 * hard, 0.001, 0.018 + 0.012 * hard)
    thud = np.sin(2 * np.pi * np.cumsum(85 + 190 * np.exp(-time / 0.018)) / RATE) * swell(seconds, 0.002, 0.03)
    track = 0.6 * slap + 0.8 * thud + grit(random, seconds, 700, 1200, 7000) * swell(seconds, 0.02, 0.07) * 1.6
    short = clock(0.05)
    for start in random.uniform(0.015, 0.2, 9 + int(8 * hard)):
        bubble = np.sin(2 * np.pi * random.uniform(600, 2400) * short * (1 + 14 * short)) * swell(0.05, 0.0005, 0.006)
        add(track, bubble, start, 0.5 * np.exp(-start / 0.1))
    return one_shot(in_alley(random, track, 0.35), 0.55)


def step(random: Generator, hard: float) -> Wave:
    """A rubber sole on gritty asphalt: heel, then toe."""
    track = np.zeros(len(clock(0.36)))
    for start, force in [(0, 1), (random.uniform(0.06, 0.085) - 0.035 * hard, 0.55)]:
        thump = ring(random, 0.2, np.array([95.0, 170, 290]) * random.uniform(0.9, 1.1), 0.018, 400)
        scuff = burst(random, 0.2, 350, 1800 + 1800 * hard, 0.002, 0.016)
        crunch = grit(random, 0.2, 1500, 1800, 8000) * swell(0.2, 0.004, 0.03)
        add(track, thump + 0.4 * scuff + 0.5 * crunch, start, force)
    return one_shot(np.tanh(1.5 * at_peak(in_alley(random, track, 0.4), 1)), 0.68)


def impact(random: Generator, hard: float, seconds: float, modes: Wave, decay: float, bright: float) -> Wave:
    """A knock; after a hard one the thing's other corners land too."""
    track = np.zeros(len(clock(seconds + 0.12)))
    bright *= 0.45 + hard
    for start, force in [(0, 1), (random.uniform(0.03, 0.05), 0.35 * hard), (random.uniform(0.08, 0.11), 0.18 * hard)]:
        contact = burst(random, seconds, 250, 2.5 * bright, 0.0002, 0.005)
        thud = burst(random, seconds, 50, 180, 0.001, 0.025)
        add(track, ring(random, seconds, modes, decay, bright) + 0.3 * contact + 0.15 * thud, start, force)
    return one_shot(in_alley(random, track, 0.4), 0.6)


def wood(random: Generator, hard: float) -> Wave:
    modes = np.geomspace(150, 3200, 18) * random.uniform(0.88, 1.12, 18)
    return impact(random, hard, 0.3, modes, 0.038, 1300)


def metal(random: Generator, hard: float) -> Wave:
    modes = np.geomspace(125, 6500, 48) * random.uniform(0.94, 1.06, 48)
    return impact(random, hard, 0.75 + 0.25 * hard, modes, 0.36, 2400)


def plastic(random: Generator, hard: float) -> Wave:
    modes = np.array([190.0, 255, 410, 690, 1130, 1720, 2600, 3700]) * random.uniform(0.9, 1.1, 8)
    return impact(random, hard, 0.22, modes, 0.022, 1900)


def place(track: Wave, wave: Wave, start: float, gain: float, pan: float | Wave) -> None:
    """Mixes into a stereo track; `pan` runs from -1, left, to 1."""
    add(track[0], wave * np.cos((pan + 1) * np.pi / 4), start, gain)
    add(track[1], wave * np.sin((pan + 1) * np.pi / 4), start, gain)


def passing_car(random: Generator, seconds: float) -> Wave:
    along = clock(seconds) / seconds * 2 - 1
    near = np.cos(along * np.pi / 2) ** 2 / (1 + 9 * along ** 2)
    phase = 2 * np.pi * np.cumsum(random.uniform(42, 60) * (1 - 0.05 * np.tanh(5 * along))) / RATE
    engine = np.sum([np.sin(phase * overtone) / overtone for overtone in range(1, 7)], axis=0)
    return near * (noise(random, seconds, 90, 600) + 0.4 * engine) + near ** 2 * noise(random, seconds, 600, 1700)


def sparrow(random: Generator) -> Wave:
    song = np.zeros(len(clock(2)))
    pitch, start = random.uniform(3300, 4300), 0.0
    for _ in range(random.integers(2, 6)):
        along = np.linspace(0, 1, round(random.uniform(0.06, 0.11) * RATE))
        hertz = pitch * (0.85 + 0.3 * np.sin(along * 3.6) + 0.05 * np.sin(along * 45))
        add(song, np.sin(2 * np.pi * np.cumsum(hertz) / RATE) * np.sin(along * np.pi) ** 2, start)
        start += random.uniform(0.16, 0.3)
    return in_alley(random, song, 0.9)


def horn(random: Generator, seconds: float) -> Wave:
    time = clock(1.5)
    notes = np.sum([np.sin(2 * np.pi * hertz * n * time) / n ** 1.5 for hertz in (405, 502) for n in (1, 2, 3)], axis=0)
    return in_alley(random, notes * np.clip(np.minimum(time, seconds - time) / 0.03, 0, 1), 2)


def city(random: Generator) -> Wave:
    """Far traffic, wind and a fan; cars pass the alley's ends, and sparrows sit on the roofs."""
    seconds = 48
    track = np.zeros((2, len(clock(seconds))))
    for side in track:
        side += noise(random, seconds, 40, 170) * (1 + 0.15 * noise(random, seconds, 0.03, 0.3))
        side += 0.5 * noise(random, seconds, 150, 800) * (1 + 0.25 * noise(random, seconds, 0.03, 0.2))
        side += 0.12 * noise(random, seconds, 700, 3500) * (1 + 0.3 * noise(random, seconds, 0.05, 0.4))
    place(track, np.sin(2 * np.pi * 100 * clock(seconds)) + 0.4 * np.sin(2 * np.pi * 200 * clock(seconds)), 0, 0.1, 0.4)
    for start, way in [(2, 1), (11, -1), (16, -1), (27, 1), (38, -1)]:
        car = passing_car(random, random.uniform(6, 9))
        place(track, car, start, random.uniform(1.1, 2), np.linspace(-0.7, 0.7, len(car)) * way)
    for start in (1, 8, 10, 21, 24, 33, 35, 44):
        place(track, sparrow(random), start, random.uniform(0.25, 0.6), random.uniform(-0.9, 0.9))
    place(track, horn(random, 0.16), 22.5, 0.12, -0.5)
    place(track, horn(random, 0.45), 22.8, 0.12, -0.5)
    return at_rms(track, 0.018).T


def in_open(random: Generator, wave: Wave, wet: float) -> Wave:
    """Adds the slap from a long wall, and the slow tail of a wide place."""
    echo = at_rms(burst(random, 1.5, 150, 2200, 0.05, 0.35), 0.003)
    echo[round(0.13 * RATE)] += 0.4
    return with_echo(wave, echo, wet)


def clank(random: Generator, pitch: float, decay: float) -> Wave:
    modes = pitch * np.array([1, 1.7, 2.6, 4.1, 5.9, 8.3, 12.7])
    return at_peak(ring(random, 0.7, modes, decay, 1500), 1) + 0.3 * burst(random, 0.7, 300, 5000, 0.0005, 0.012)


def train_rolling(random: Generator) -> Wave:
    """A loop of two cars at 9 m/s: rumble, the motors' whine, and each axle's knock on a joint in the rails."""
    seconds = 3.5
    time = clock(seconds)
    wave = noise(random, seconds, 35, 160) * (1 + 0.15 * noise(random, seconds, 1, 5))
    wave += 0.5 * noise(random, seconds, 160, 900) + 0.16 * noise(random, seconds, 900, 5000)
    for hertz, level in ((196, 0.16), (392, 0.13), (588, 0.09), (1176, 0.05)):
        wave += level * np.sin(2 * np.pi * hertz * time + 0.8 * np.sin(2 * np.pi * 2 * time))
    for car in (0, 1.75):
        for axle in (0.0, 0.23, 0.57, 0.8):
            add(wave, clank(random, random.uniform(85, 105), 0.06), car + axle, random.uniform(3, 4))
    return at_rms(wave, 0.1)


def train_horn(random: Generator) -> Wave:
    """Two notes, high then low."""
    wave, time = np.zeros(len(clock(2.6))), clock(0.6)
    for start, hertz in ((0.0, 370), (0.52, 311)):
        phase = 2 * np.pi * np.cumsum(hertz * (1 - 0.04 * np.exp(-time / 0.03))) / RATE
        note = np.sum([np.sin(n * phase) / n ** 1.1 for n in range(1, 10)], axis=0)
        add(wave, note * np.clip(np.minimum(time / 0.03, (0.6 - time) / 0.07), 0, 1), start)
    return one_shot(in_open(random, wave, 0.8), 0.4)


def train_doors(random: Generator) -> Wave:
    """A chime, a sigh of air, and the leaves meeting their stops."""
    wave = 0.25 * burst(random, 1.5, 1200, 7000, 0.04, 0.3) + 0.1 * burst(random, 1.5, 90, 500, 0.3, 0.6)
    for start, hertz in ((0.0, 880), (0.28, 698)):
        add(wave, np.sin(2 * np.pi * hertz * clock(1)) * swell(1, 0.004, 0.2), start, 0.6)
    add(wave, clank(random, 110, 0.03)[:round(0.25 * RATE)], 1.2, 0.5)
    return one_shot(wave, 0.3)


def train_lever(random: Generator) -> Wave:
    """A ratchet, then the lever falling into its notch."""
    wave = np.zeros(len(clock(1.1)))
    for start in (0.0, 0.08, 0.15, 0.21, 0.26):
        add(wave, clank(random, 620, 0.012), start, 0.3)
    add(wave, clank(random, 140, 0.12), 0.34)
    return one_shot(in_open(random, wave, 0.3), 0.5)


def yard(random: Generator) -> Wave:
    """Dusk in the open: wind, the hum of the lamps, crickets, water dripping, and wagons being shunted far away."""
    seconds = 40
    time = clock(seconds)
    track = np.zeros((2, len(time)))
    for side in track:
        side += 0.9 * noise(random, seconds, 30, 120) * (1 + 0.15 * noise(random, seconds, 0.03, 0.3))
        side += 0.4 * noise(random, seconds, 180, 1100) * (1 + 0.4 * noise(random, seconds, 0.04, 0.25))
    place(track, np.sum([np.sin(2 * np.pi * 100 * n * time) / n for n in (1, 2, 3, 5)], axis=0), 0, 0.14, -0.2)
    for hertz, chirps, pan in ((4300, 2.1, -0.7), (4750, 2.6, 0.8)):
        pulses = np.maximum(np.sin(2 * np.pi * 30 * time), 0) * np.maximum(np.sin(2 * np.pi * chirps * time), 0) ** 3
        spells = np.clip(0.5 + noise(random, seconds, 0.03, 0.15), 0, 1)
        place(track, np.sin(2 * np.pi * hertz * time) * pulses * spells, 0, 0.3, pan)
    for start in random.uniform(0, seconds, 22):
        drop = np.sin(2 * np.pi * random.uniform(900, 1500) * clock(0.08) * (1 + 6 * clock(0.08)))
        place(track, drop * swell(0.08, 0.001, 0.012), start, random.uniform(0.3, 0.9), random.uniform(-0.8, 0.8))
    for start, pan in ((7, 0.6), (26, -0.5)):
        wagons = np.zeros(len(clock(4)))
        for wagon in range(6):
            add(wagons, clank(random, random.uniform(150, 230), 0.1), wagon * 0.27, 0.85 ** wagon)
        place(track, band(in_open(random, wagons, 2), 80, 1200), start, 0.9, pan)
    return at_rms(track, 0.016).T


def write(path: Path, wave: Wave) -> None:
    raw = ["-t", "s16", "-L", "-r", str(RATE), "-c", str(wave.ndim), "-"]
    samples = np.round(wave * 32767).astype("<i2").tobytes()
    subprocess.run(["sox", "-R", *raw, str(path)], input=samples, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)

    def make(name: str, voice: Callable[..., Wave], *settings: float) -> None:
        # Seeded by name, so that changing one sound leaves the others as they are.
        write(folder / name, voice(np.random.default_rng(zlib.crc32(name.encode())), *settings))

    make("city.ogg", city)
    make("yard.ogg", yard)
    for sound in (roller, marker, mop, train_rolling, train_horn, train_doors, train_lever):
        make(f"{sound.__name__}.wav", sound)
    make("rattle.wav", rattle)
    make("press.wav", valve, 1)
    make("release.wav", valve, 0.15)
    for cap, character in CAPS.items():
        make(f"hiss_{cap}.wav", hiss, *character)
    for effect in (splat, step, wood, metal, plastic):
        for strength, hard in STRENGTHS.items():
            for take in range(1, TAKES + 1):
                make(f"{effect.__name__}_{strength}_{take}.wav", effect, hard)


if __name__ == "__main__":
    main()
