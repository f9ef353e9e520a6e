"""Two frozen, pretrained networks that describe each place of an image, run on NumPy alone.

DINOv2-small (Oquab et al. 2023) knows what a place is part of, but only to 14 pixels. The first
layers of a ResNet-18 (He et al. 2016) know less, and more exactly where.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.interpolate import make_interp_spline

from aias_app.imaging.autotrace.pyramid import Floats

Tensors = Mapping[str, Floats]

PATCH = 14  # pixels across a cell of the transformer
_HEADS = 6
_MEAN, _DEVIATION = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32)


class Transformer:
    def __init__(self, tensors: Tensors) -> None:
        self._tensors = tensors
        self._positions = lru_cache(8)(self._interpolated_positions)

    def __call__(self, grey: Floats, layers: tuple[int, ...]) -> Floats:
        """(rows, columns, 384 a layer) of grey levels from 0 to 1, in whole patches."""
        rows, columns = len(grey) // PATCH, grey.shape[1] // PATCH
        name = "embeddings.patch_embeddings.projection"
        kernel = self._tensors[f"{name}.weight"].reshape(-1, 3, PATCH**2)
        patches = grey.reshape(rows, PATCH, columns, PATCH).swapaxes(1, 2).reshape(-1, PATCH**2)
        tokens = patches @ (1 / _DEVIATION @ kernel).T
        tokens += self._tensors[f"{name}.bias"] - kernel.sum(2) @ (_MEAN / _DEVIATION)
        tokens = np.vstack([self._tensors["embeddings.cls_token"][0], tokens])
        tokens += self._positions(rows, columns)
        kept = []
        for layer in range(max(layers)):
            block = f"encoder.layer.{layer}"
            tokens += self._attend(tokens, block) * self._tensors[f"{block}.layer_scale1.lambda1"]
            tokens += self._mix(tokens, block) * self._tensors[f"{block}.layer_scale2.lambda1"]
            if layer + 1 in layers:
                kept.append(_standard(tokens[1:]))
        return np.hstack(kept).reshape(rows, columns, -1)

    def _attend(self, tokens: Floats, block: str) -> Floats:
        tokens = self._normalised(tokens, f"{block}.norm1")
        queries, keys, values = (
            np.split(self._linear(tokens, f"{block}.attention.attention.{name}"), _HEADS, 1)
            for name in ("query", "key", "value")
        )
        heads = []
        for query, key, value in zip(queries, keys, values, strict=True):
            weights = (query * query.shape[1] ** -0.5) @ key.T
            weights -= weights.max(1, keepdims=True)
            np.exp(np.maximum(weights, -50, out=weights), out=weights)  # denormals are slow
            heads.append(weights @ value / weights.sum(1, keepdims=True))
        return self._linear(np.hstack(heads), f"{block}.attention.output.dense")

    def _mix(self, tokens: Floats, block: str) -> Floats:
        hidden = self._linear(self._normalised(tokens, f"{block}.norm2"), f"{block}.mlp.fc1")
        for rows in np.array_split(hidden, 1 + len(hidden) // 48):  # that fit the cache
            rows *= 0.5 + 0.5 * np.tanh(rows * (0.7978846 + 0.0356774 * rows * rows))  # GELU
        return self._linear(hidden, f"{block}.mlp.fc2")

    def _linear(self, tokens: Floats, name: str) -> Floats:
        result = tokens @ self._tensors[f"{name}.weight"].T
        result += self._tensors[f"{name}.bias"]
        return result

    def _normalised(self, tokens: Floats, name: str) -> Floats:
        return _standard(tokens) * self._tensors[f"{name}.weight"] + self._tensors[f"{name}.bias"]

    def _interpolated_positions(self, rows: int, columns: int) -> Floats:
        first, grid = np.split(self._tensors["embeddings.position_embeddings"][0], [1])
        side = round(len(grid) ** 0.5)
        grid = grid.reshape(side, side, -1)
        for axis, count in enumerate((rows, columns)):
            spline = make_interp_spline((np.arange(side) + 0.5) / side, grid, axis=axis)
            grid = spline(np.clip((np.arange(count) + 0.5) / count, 0.5 / side, 1 - 0.5 / side))
        return np.vstack([first, grid.reshape(rows * columns, -1)], dtype=np.float32)


class ResNet:
    def __init__(self, tensors: Tensors) -> None:
        self._kernels = {}
        for name in (key.removesuffix(".weight") for key, t in tensors.items() if t.ndim == 4):
            norm = name.replace("conv", "bn").replace("downsample.0", "downsample.1")
            gain = tensors[f"{norm}.weight"] / np.sqrt(tensors[f"{norm}.running_var"] + 1e-5)
            bias = tensors[f"{norm}.bias"] - gain * tensors[f"{norm}.running_mean"]
            kernel = tensors[f"{name}.weight"].transpose(2, 3, 1, 0) * gain
            self._kernels[name] = np.ascontiguousarray(kernel), bias

    def __call__(self, grey: Floats, stages: int) -> list[Floats]:
        """(rows, columns, channels) at every 4th pixel, then every 8th, and so on, from pixel 0."""
        maps = self._convolve((grey[..., None] - _MEAN) / _DEVIATION, "conv1", 2)
        maps = np.pad(np.maximum(maps, 0, out=maps), ((1, 1), (1, 1), (0, 0)))
        maps = np.maximum(np.maximum(maps[:-2:2], maps[1:-1:2]), maps[2::2])
        maps = np.maximum(np.maximum(maps[:, :-2:2], maps[:, 1:-1:2]), maps[:, 2::2])
        kept = []
        for stage in range(1, stages + 1):
            maps = self._block(maps, f"layer{stage}.0", 1 if stage == 1 else 2)
            maps = self._block(maps, f"layer{stage}.1", 1)
            kept.append(maps)
        return kept

    def _block(self, maps: Floats, name: str, stride: int) -> Floats:
        inner = self._convolve(maps, f"{name}.conv1", stride)
        inner = self._convolve(np.maximum(inner, 0, out=inner), f"{name}.conv2", 1)
        inner += maps if stride == 1 else self._convolve(maps, f"{name}.downsample.0", stride)
        return np.maximum(inner, 0, out=inner)

    def _convolve(self, maps: Floats, name: str, stride: int) -> Floats:
        kernel, bias = self._kernels[name]
        size, channels = len(kernel), len(bias)
        padded = np.pad(maps, ((size // 2,) * 2, (size // 2,) * 2, (0, 0)))
        windows = sliding_window_view(padded, kernel.shape[:3])[::stride, ::stride, 0]
        result = np.empty((*windows.shape[:2], channels), np.float32)
        flat, band = kernel.reshape(-1, channels), 1 + 400 // windows.shape[1]
        for top in range(0, len(windows), band):  # bands that fit the cache
            rows = slice(top, top + band)
            np.matmul(
                windows[rows].reshape(-1, len(flat)), flat, result[rows].reshape(-1, channels)
            )
        result += bias
        return result


@dataclass(frozen=True, eq=False)
class Networks:
    transformer: Transformer
    resnet: ResNet
    digests: tuple[str, ...]  # the SHA-256 of their weights' files, by which a model names them


def _standard(tokens: Floats) -> Floats:
    centred = tokens - tokens.mean(1, keepdims=True)
    variance = np.einsum("ij,ij->i", centred, centred) / centred.shape[1]
    centred *= (1 / np.sqrt(variance + 1e-6))[:, None]
    return centred
