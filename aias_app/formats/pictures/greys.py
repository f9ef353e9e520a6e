"""From a DICOM image's stored values to the greys that a viewer shows."""

import numpy as np
import pydicom

from aias_app.curves.curve import Point
from aias_app.formats.pictures.tags import holder, numbers, text

_WORD = 1 << 16


def displayed(data: pydicom.Dataset, stored: np.ndarray) -> tuple[np.ndarray, Point | None]:
    """The modality table, the VOI table or window, and the inversion. Padding is black."""
    pixels, window = _of_interest(data, _modality(data, stored))
    padding = _padding(data, stored)
    shown = pixels if padding is None else pixels[~padding]
    low, high = shown.min().item(), shown.max().item()
    if window and (window[0] >= high or window[1] <= low):  # it would show nothing
        window = None
    if "INVERSE" in text(data, "PresentationLUTShape") or (
        text(data, "PhotometricInterpretation") == "MONOCHROME1"
    ):
        pixels = high - pixels + low
        window = window and (high + low - window[1], high + low - window[0])
    return pixels if padding is None else np.where(padding, low, pixels), window


def _modality(data: pydicom.Dataset, stored: np.ndarray) -> np.ndarray:
    if table := _table(data, "ModalityLUTSequence"):
        return _looked_up(table, stored)
    slope, intercept = numbers(data, "RescaleSlope"), numbers(data, "RescaleIntercept")
    if slope and intercept and slope[0] and (slope[0], intercept[0]) != (1, 0):
        return stored.astype(np.float32) * slope[0] + intercept[0]
    return stored


def _of_interest(data: pydicom.Dataset, pixels: np.ndarray) -> tuple[np.ndarray, Point | None]:
    if table := _table(data, "VOILUTSequence"):
        return _looked_up(table, pixels), (0.0, 2.0 ** table.LUTDescriptor[2] - 1)
    centre, width = numbers(data, "WindowCenter"), numbers(data, "WindowWidth")
    if not (centre and width and width[0] > 1):
        return pixels, None
    if text(data, "VOILUTFunction") == "SIGMOID":
        steps = np.tanh((pixels.astype(np.float32) - centre[0]) * (2 / width[0]))
        return np.rint((steps + 1) * ((_WORD - 1) / 2)).astype(np.uint16), (0.0, _WORD - 1.0)
    return pixels, (centre[0] - width[0] / 2, centre[0] + width[0] / 2 - 1)


def _table(data: pydicom.Dataset, keyword: str) -> pydicom.Dataset | None:
    items = holder(data, keyword).get(keyword) or ()
    return next((item for item in items if item.get("LUTDescriptor") and item.get("LUTData")), None)


def _looked_up(table: pydicom.Dataset, pixels: np.ndarray) -> np.ndarray:
    """pydicom's own look-up wraps round on tables of 8 bits, and misses a negative first value."""
    count, first, _ = table.LUTDescriptor
    count, entries = count % _WORD or _WORD, table.LUTData
    if isinstance(entries, bytes):
        word = ">u2" if table.original_encoding[1] is False else "<u2"
        entries = np.frombuffer(entries, word if len(entries) >= 2 * count else np.uint8)
    entries = np.asarray(entries)[:count].astype(np.uint16)
    if first >= _WORD // 2 and pixels.max() < first:  # stored without its sign
        first -= _WORD
    return entries.take(pixels.astype(np.int32) - first, mode="clip")


def _padding(data: pydicom.Dataset, stored: np.ndarray) -> np.ndarray | None:
    ends = numbers(data, "PixelPaddingValue")
    if not ends:
        return None
    ends += numbers(data, "PixelPaddingRangeLimit")
    if stored.dtype.kind == "i":
        ends = [end - _WORD * (end >= _WORD // 2) for end in ends]
    padding = (stored >= min(ends)) & (stored <= max(ends))
    return padding if padding.any() and not padding.all() else None
