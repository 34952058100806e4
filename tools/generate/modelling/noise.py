"""Seeded noise and small image helpers. Every image made here tiles."""
import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


def rgb(code: str) -> Array:
    """'rrggbb' as sRGB values from 0 to 1."""
    return np.array(list(bytes.fromhex(code))) / 255.0


def step(low: float, high: float, value: ArrayLike) -> Array:
    """GLSL's smoothstep; low may exceed high for a falling edge."""
    t = np.clip((np.asarray(value) - low) / (high - low), 0.0, 1.0)
    return t * t * (3 - 2 * t)


def mix(image: Array, color: Array, amount: Array) -> Array:
    return image + (color - image) * np.clip(amount, 0, 1)[..., None]


def shade(image: Array, factor: Array) -> Array:
    return image * factor[..., None]


def _frequencies(rows: int, columns: int) -> tuple[Array, Array]:
    return np.fft.fftfreq(rows, 1.0)[:, None], np.fft.rfftfreq(columns, 1.0)


def blur(image: Array, sigma: float) -> Array:
    """Gaussian blur that wraps round the edges; sigma is in texels."""
    fy, fx = _frequencies(*image.shape)
    kernel = np.exp(-2 * (np.pi * sigma) ** 2 * (fx * fx + fy * fy))
    return np.fft.irfft2(np.fft.rfft2(image) * kernel, image.shape)


def blotches(points: Array, seed: int) -> Array:
    """Smooth noise of about unit deviation at 3D points, with features about one unit wide."""
    random = np.random.RandomState(seed)
    waves = random.normal(size=(3, 14)) * random.uniform(0.6, 2.6, 14)
    return np.sin(points @ waves + random.uniform(0, 7, 14)).sum(axis=-1) / 2.65


class Field:
    """A source of noise images of one size."""

    def __init__(self, seed: int, width: int, height: int = 0) -> None:
        self.random = np.random.RandomState(seed)
        self.shape = (height or width, width)
        rows, columns = np.indices(self.shape)
        self.y: Array = rows + 0.5
        self.x: Array = columns + 0.5

    def fill(self, code: str) -> Array:
        return np.ones(self.shape + (3,)) * rgb(code)

    def noise(self, size: float, slope: float = 1.2, tall: float = 1.0) -> Array:
        """Fractal noise of unit deviation whose largest features span `size` texels, `tall` times that in y."""
        fy, fx = _frequencies(*self.shape)
        spectrum = (fx * fx + (fy * tall) ** 2 + 1 / (2.0 * size) ** 2) ** (-slope / 2)
        spectrum[0, 0] = 0
        image = np.fft.irfft2(np.fft.rfft2(self.random.normal(size=self.shape)) * spectrum, self.shape)
        return image / image.std()

    def grain(self, sigma: float) -> Array:
        image = blur(self.random.normal(size=self.shape), sigma)
        return image / image.std()

    def cracks(self, cells: int, width: float, share: float) -> Array:
        """A mask of wandering cracks: about `share` of the borders between `cells` random cells."""
        rows, columns = self.shape
        x, y = self.x + 9 * self.noise(70, 1.7), self.y + 9 * self.noise(70, 1.7)
        first, second = np.full(self.shape, 1e9), np.full(self.shape, 1e9)
        for u, v in self.random.rand(cells, 2):
            distance = np.hypot((x - u * columns) % columns - columns / 2, (y - v * rows) % rows - rows / 2)
            first, second = np.minimum(first, distance), np.minimum(second, np.maximum(first, distance))
        region = self.noise(220, 2.6)
        start = float(np.quantile(region, 1 - share))
        return step(width * 2, 0, second - first) * step(start - 0.3, start + 0.4, region)
