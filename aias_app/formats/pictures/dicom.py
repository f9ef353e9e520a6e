"""DICOM images. No tag but those of geometry, display and side leaves this module."""

from functools import partial
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
import pydicom
from pydicom import uid
from pydicom.encaps import get_frame
from pydicom.pixels import apply_color_lut, pixel_array

from aias_app.curves.curve import Point
from aias_app.errors import InputError
from aias_app.formats import limits
from aias_app.formats.pictures.greys import displayed
from aias_app.formats.pictures.tags import discreet, numbers, text

_SIDES = {"L": "left", "R": "right"}
_MOST_MAGNIFICATION = 10


@discreet()
def read_header(path: Path) -> dict[str, Any]:
    """The fields of a `Header`."""
    data = _open(path, pixels=False)
    size, frames = (int(data.Columns), int(data.Rows)), numbers(data, "NumberOfFrames") or [1]
    return {"size": size, "frames": int(frames[0]), **_geometry(data)}


@discreet()
def read(path: Path) -> tuple[np.ndarray, dict[str, Any]]:
    """The pixels, with higher values brighter, and the other fields of an `Image`."""
    data = _open(path, pixels=True)
    pixels, window = _stored_values(data), None
    if data.get("PhotometricInterpretation") == "PALETTE COLOR":
        pixels = apply_color_lut(pixels, data)[..., :3]
    if pixels.ndim == 2:
        pixels, window = displayed(data, pixels)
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
        decode: Any = partial(_jpeg, is_rgb=text(data, "PhotometricInterpretation") == "RGB")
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
    spare = max(0, 8 * pixels.itemsize - data.BitsStored)  # these bits may hold an overlay
    kind = "i" if data.get("PixelRepresentation") == 1 else pixels.dtype.kind
    return (pixels << spare).view(f"{kind}{pixels.itemsize}") >> spare


def _jpeg(frame: bytes, is_rgb: bool) -> np.ndarray:
    """With no marker in the stream to say which it is, the library would take RGB for YCbCr."""
    space = "RGB" if is_rgb and b"JFIF" not in frame[:16] else None
    return imagecodecs.jpeg_decode(frame, colorspace=space, outcolorspace=space)


def _geometry(data: pydicom.Dataset) -> dict[str, Any]:
    scale = _scale(data)
    width, height = scale["spacing"] or _pair(data, "PixelAspectRatio") or (1.0, 1.0)
    sides = (text(data, f"{owner}Laterality") for owner in ("Image", "Frame", ""))
    return {
        **scale,
        "aspect": height / width,
        "laterality": _SIDES.get(next(filter(None, sides), "")),
        "mirrored": _is_mirrored(data),
    }


def _is_mirrored(data: pydicom.Dataset) -> bool:
    """Rows should run to the patient's left, and columns to the feet. A turn is no mirror."""
    towards = np.atleast_1d(data.get("PatientOrientation") or "")
    if len(cosines := numbers(data, "ImageOrientationPatient")) == 6:
        return cosines[0] * cosines[5] > 0.5  # x points left, and z to the head
    return "".join(str(way).strip().upper()[:1] for way in towards) in ("RF", "LH", "FL", "HR")


def _scale(data: pydicom.Dataset) -> dict[str, Any]:
    stated = _pair(data, "PixelSpacing")
    detector = _pair(data, "ImagerPixelSpacing") or _pair(data, "NominalScannedPixelSpacing")
    if not detector:
        return {"spacing": stated, "corrected": bool(text(data, "PixelSpacingCalibrationType"))}
    if stated and not np.allclose(stated, detector, rtol=1e-4, atol=0):
        return {"spacing": stated, "corrected": True}
    (factor,) = numbers(data, "EstimatedRadiographicMagnificationFactor")[:1] or [1.0]
    if 1 < factor < _MOST_MAGNIFICATION:
        spacing = detector[0] / factor, detector[1] / factor
        return {"spacing": spacing, "corrected": True, "magnification": factor}
    return {"spacing": stated or detector, "at_detector": True}


def _pair(data: pydicom.Dataset, keyword: str) -> Point | None:
    """A size in x and in y. The tag gives y first, and zero means that it is unknown."""
    values = numbers(data, keyword)
    return (values[-1], values[0]) if len(values) in (1, 2) and min(values) > 0 else None
