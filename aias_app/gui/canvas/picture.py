"""An image made ready for the screen. A frame costs the same whatever the film's size."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from aias_app.curves.curve import Array
from aias_app.formats.pictures.images import Header
from aias_app.gui.canvas.viewport import Viewport
from aias_app.imaging.image import Image

_SMALLEST = 256  # pixels along the longer side of the last halving
_DRAG = 300  # screen pixels that move the level by a window's width, or widen it e times


class Picture:
    """Make it off the window's thread: it halves the image again and again."""

    def __init__(self, image: Image, header: Header) -> None:
        self.image, self.header = image, header
        self._halvings = [image.pixels]
        while max(self._halvings[-1].shape) > _SMALLEST and min(self._halvings[-1].shape) > 1:
            self._halvings.append(_halved(self._halvings[-1]))
        self.first_window = self.window = image.window or _usable_window(image.pixels)
        self.inverted = False

    @property
    def corners(self) -> Array:
        return np.array([(0, 0), self.image.pixels.shape[::-1]]) - 0.5

    def drag_window(self, shift: Array) -> None:
        """To the right is less contrast, and down is darker."""
        low, high = self.window
        usual = self.first_window[1] - self.first_window[0]
        width = float(np.clip((high - low) * np.exp(shift[0] / _DRAG), usual / 1000, usual * 100))
        level = (low + high) / 2 + float(shift[1]) / _DRAG * width * (-1 if self.inverted else 1)
        self.window = level - width / 2, level + width / 2

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        shrinkage = 1 / (viewport.scale.max() * painter.device().devicePixelRatioF())
        halvings = int(np.clip(np.rint(np.log2(shrinkage)), 0, len(self._halvings) - 1))
        pixels, step = self._halvings[halvings], 2**halvings
        seen = (viewport.to_image(np.outer([0, 1], viewport.size)) + 0.5) / step + [[-1], [2]]
        box = seen.clip(0, pixels.shape[::-1]).astype(int)
        (left, top), (right, bottom) = box.tolist()
        if left == right or top == bottom:
            return
        black, white = self.window[::-1] if self.inverted else self.window
        values = np.subtract(pixels[top:bottom, left:right], black, dtype=np.float32)
        values *= 255 / (white - black)
        grey = values.clip(0, 255, out=values).astype(np.uint8)
        height, width = grey.shape
        part = QImage(grey.data, width, height, width, QImage.Format.Format_Grayscale8)
        first, last = viewport.to_screen(box * step - 0.5)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        # Qt scales 32-bit images several times faster than grey ones.
        part = part.convertToFormat(QImage.Format.Format_RGB32)
        painter.drawImage(QRectF(QPointF(*first), QPointF(*last)), part)


def _halved(pixels: np.ndarray) -> np.ndarray:
    rows, columns = (size // 2 * 2 for size in pixels.shape)
    pairs = np.add(pixels[0:rows:2], pixels[1:rows:2], dtype=np.float32)
    return (pairs[:, 0:columns:2] + pairs[:, 1:columns:2]) / 4


def _usable_window(pixels: np.ndarray) -> tuple[float, float]:
    """Burnt-in letters and dead pixels do not set it, and a blank image shows as grey."""
    step = max(pixels.shape) // 512 + 1
    low, high = np.quantile(pixels[::step, ::step], [0.002, 0.998]).tolist()
    if low == high:
        low, high = float(pixels.min()), float(pixels.max())
    return (low, high) if low < high else (low - 1, high + 1)
