"""Synthetic files of each kind that the app reads with a library."""

import shutil
from functools import partial
from pathlib import Path

import h5py
import imagecodecs
import nibabel
import nrrd
import numpy as np
import PIL.Image
import PIL.ImageDraw
from installed import App
from pydicom import Dataset, FileMetaDataset, uid
from pydicom.encaps import encapsulate

from aias_app.about import SAMPLE_DATA
from aias_app.imaging.synthetic.film import hip_film

TRACED = 6
_DICOM = {
    uid.JPEGLosslessSV1: partial(imagecodecs.jpeg8_encode, lossless=True, bitspersample=12),
    uid.JPEGExtended12Bit: partial(imagecodecs.jpeg8_encode, level=95, bitspersample=12),
    uid.JPEGLSLossless: imagecodecs.jpegls_encode,
    uid.JPEG2000Lossless: partial(imagecodecs.jpeg2k_encode, codecformat="j2k"),
    uid.JPEG2000: partial(imagecodecs.jpeg2k_encode, codecformat="j2k", level=80),
    uid.RLELossless: None,
    uid.ExplicitVRLittleEndian: None,
}


def write(app: App) -> None:
    """synthetic curves and films"""
    folder = app.folder
    shutil.copytree(SAMPLE_DATA / "femurs", folder / "femurs")
    for name in ("traced", "outlines", "films", "truth", "arrays", "masks"):
        (folder / name).mkdir()
    for seed in range(TRACED):
        film = hip_film(seed)
        _dicom(folder / f"traced/hip_{seed}.dcm", film.image.pixels, uid.JPEGLosslessSV1)
        _points(folder / f"outlines/hip_{seed}.csv", film.outlines["right"])
    film = hip_film(TRACED)
    _points(folder / "truth/hip.csv", film.outlines["right"])
    _films(folder / "films", film.image.pixels)
    _arrays(folder / "arrays", film.outlines["right"])
    mask = PIL.Image.new("L", film.image.pixels.shape[::-1])
    PIL.ImageDraw.Draw(mask).polygon(film.outlines["right"].ravel().tolist(), 255)
    mask.save(folder / "masks/hip.png")
    nibabel.save(nibabel.Nifti1Image(np.asarray(mask).T, np.eye(4)), folder / "masks/nifti.nii")
    nrrd.write(str(folder / "masks/raster.nrrd"), np.asarray(mask).T)


def _films(folder: Path, pixels: np.ndarray) -> None:
    """One film in every encoding: so many that a batch uses all cores."""
    for syntax in _DICOM:
        _dicom(folder / f"{syntax.keyword}.dcm", pixels, syntax)
    for suffix in ("png", "tif"):
        PIL.Image.fromarray(pixels).save(folder / f"grey_{suffix}.{suffix}")
    for suffix in ("jpg", "bmp"):
        PIL.Image.fromarray((pixels >> 4).astype(np.uint8)).save(folder / f"8_{suffix}.{suffix}")
    colour = np.dstack([pixels] * 3)
    (folder / "colour_png.png").write_bytes(imagecodecs.png_encode(colour))
    (folder / "colour_tif.tif").write_bytes(imagecodecs.tiff_encode(colour, photometric="rgb"))


def _dicom(path: Path, pixels: np.ndarray, syntax: uid.UID) -> None:
    data = Dataset()
    data.file_meta = FileMetaDataset()
    data.SOPClassUID, data.SOPInstanceUID = uid.SecondaryCaptureImageStorage, uid.generate_uid()
    data.set_pixel_data(pixels, "MONOCHROME2", 12)
    if syntax == uid.RLELossless:
        data.compress(syntax)
    elif encode := _DICOM[syntax]:
        data.PixelData = encapsulate([bytes(encode(pixels))])
        data["PixelData"].VR = "OB"
        data.file_meta.TransferSyntaxUID = syntax
    data.save_as(path, enforce_file_format=True)


def _points(path: Path, points: np.ndarray, encoding: str = "utf-8") -> None:
    np.savetxt(path, points, "%.3f", ",", header="x,y", comments="", encoding=encoding)


def _arrays(folder: Path, points: np.ndarray) -> None:
    _points(folder / "unicode.txt", points, "utf-16")
    np.save(folder / "numpy.npy", points)
    with h5py.File(folder / "matlab_7_3.mat", "w", userblock_size=512) as file:
        file["outline"] = points.T
        file["outline"].attrs["MATLAB_class"] = np.bytes_("double")
    with (folder / "matlab_7_3.mat").open("r+b") as stream:
        stream.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
