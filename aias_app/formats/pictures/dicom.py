"""DICOM images. No tag but those of geometry, display and side leaves this module."""

import logging
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
import pydicom
from pydicom import uid
from pydicom.encaps import get_frame
from pydicom.pixels import apply_color_lut, apply_modality_lut, apply_voi, pixel_array

from aias_app.curves.curve import Point
from aias_app.errors import InputError
from aias_app.formats import limits

_SIDES = {"L": "left", "R": "right"}


@contextmanager
def _discreet() -> Iterator[None]:
    """pydicom quotes the values of tags in its warnings, its log and its errors."""
    warnings.filterwarnings("ignore", module=r"pydicom\.")
    logging.getLogger("pydicom").disabled = True
    try:
        yield
    except (InputError, MemoryError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        cause = f"is damaged, or is DICOM of a kind that cannot be read ({type(error).__name__})"
        raise InputError(cause) from None


@_discreet()
def read_header(path: Path) -> dict[str, Any]:
    """The fields of a `Header`."""
    data = _open(path, pixels=False)
    return {"size": (int(data.Columns), int(data.Rows)), **_geometry(data)}


@_discreet()
def read(path: Path) -> tuple[np.ndarray, dict[str, Any]]:
    """The pixels, with higher values brighter, and the other fields of an `Image`."""
    data = _open(path, pixels=True)
    pixels, window = _stored_values(data), None
    if data.get("PhotometricInterpretation") == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, data)[..., :3]
    if pixels.ndim == 2:
        pixels, window = _displayed(data, pixels)
    return pixels, {"window": window, **_geometry(data)}


def _open(path: Path, pixels: bool) -> pydicom.Dataset:
    # Forcing admits files with no preamble, but also any text: hence the test for a size.
    data = pydicom.dcmread(path, force=True, stop_before_pixels=not pixels)
    if not (data.get("Rows") and data.get("Columns")) or (pixels and "PixelData" not in data):
        raise InputError("is no DICOM, PNG, TIFF, JPEG or BMP image, or is cut short")
    limits.check(data.Rows * data.Columns, limits.IMAGE_PIXELS, "pixels")
    if "TransferSyntaxUID" not in data.file_meta:
        implicit, little = data.original_encoding
        explicit = uid.ExplicitVRLittleEndian if little else uid.ExplicitVRBigEndian
        data.file_meta.TransferSyntaxUID = uid.ImplicitVRLittleEndian if implicit else explicit
    return data


def _stored_values(data: pydicom.Dataset) -> np.ndarray:
    """The first frame. imagecodecs decodes every kind of JPEG, and lets other threads run."""
    syntax = data.file_meta.TransferSyntaxUID
    if syntax in uid.JPEGTransferSyntaxes:
        decode: Any = imagecodecs.jpeg_decode
    elif syntax in uid.JPEGLSTransferSyntaxes:
        decode = imagecodecs.jpegls_decode
    elif syntax in uid.JPEG2000TransferSyntaxes:
        decode = imagecodecs.jpeg2k_decode
    elif syntax == uid.RLELossless and data.get("SamplesPerPixel", 1) == 1:
        word = np.dtype(f"<u{data.BitsAllocated // 8}")

        def decode(frame: bytes) -> np.ndarray:
            values = np.frombuffer(imagecodecs.dicomrle_decode(frame, word), word)
            return values.reshape(data.Rows, data.Columns)
    else:
        pixels = pixel_array(data, index=0)
        return pixels.astype(pixels.dtype.newbyteorder("="), copy=False)
    frames = int(data.get("NumberOfFrames") or 1)
    pixels = decode(get_frame(data.PixelData, 0, number_of_frames=frames))
    if pixels.shape[:2] != (data.Rows, data.Columns):
        raise InputError("is damaged: its pixels are not of the size that its header states")
    if data.get("PixelRepresentation") == 1 and pixels.dtype.kind == "u":
        spare = max(0, 8 * pixels.itemsize - data.BitsStored)
        pixels = (pixels << spare).view(f"i{pixels.itemsize}") >> spare
    return pixels


def _displayed(data: pydicom.Dataset, pixels: np.ndarray) -> tuple[np.ndarray, Point | None]:
    """The modality table, then the VOI table or the window, then the inversion."""
    slope, intercept = _numbers(data, "RescaleSlope"), _numbers(data, "RescaleIntercept")
    if data.get("ModalityLUTSequence"):
        pixels = apply_modality_lut(pixels.astype(np.int32), data)
    elif slope and intercept and slope[0] and (slope[0], intercept[0]) != (1, 0):
        pixels = pixels.astype(np.float32) * slope[0] + intercept[0]
    centre, width = _numbers(data, "WindowCenter"), _numbers(data, "WindowWidth")
    window = None
    if data.get("VOILUTSequence"):
        pixels = apply_voi(pixels.astype(np.int32), data)
        window = (0.0, 2.0 ** data.VOILUTSequence[0].LUTDescriptor[2] - 1)
    elif centre and width and width[0] > 1:
        window = (centre[0] - width[0] / 2, centre[0] + width[0] / 2 - 1)
    low, high = pixels.min().item(), pixels.max().item()
    if window and (window[0] >= high or window[1] <= low):  # it would show nothing
        window = None
    if data.get("PhotometricInterpretation") == "MONOCHROME1":
        pixels = high - pixels + low
        window = window and (high + low - window[1], high + low - window[0])
    return pixels, window


def _geometry(data: pydicom.Dataset) -> dict[str, Any]:
    stated, detector = _pair(data, "PixelSpacing"), _pair(data, "ImagerPixelSpacing")
    spacing = stated or detector
    at_detector = bool(spacing and detector and np.allclose(spacing, detector, rtol=1e-4, atol=0))
    width, height = spacing or _pair(data, "PixelAspectRatio") or (1.0, 1.0)
    side = data.get("ImageLaterality") or data.get("Laterality")
    return {
        "spacing": spacing,
        "at_detector": at_detector,
        "aspect": height / width,
        "laterality": _SIDES.get(str(side).strip().upper()),
    }


def _pair(data: pydicom.Dataset, keyword: str) -> Point | None:
    """A size in x and in y. The tag gives y first, and zero means that it is unknown."""
    values = _numbers(data, keyword)
    return (values[-1], values[0]) if len(values) in (1, 2) and min(values) > 0 else None


def _numbers(data: pydicom.Dataset, keyword: str) -> list[float]:
    """A tag's values; none if it is absent or malformed, which need not cost the image."""
    try:
        values = [float(value) for value in np.atleast_1d(data.get(keyword, []))]
    except (TypeError, ValueError):
        return []
    return values if all(map(math.isfinite, values)) else []
