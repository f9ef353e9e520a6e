"""The pretrained weights of automatic tracing: where they are found, and their one download."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from safetensors.numpy import load

from aias_app.about import RESOURCES
from aias_app.errors import InputError
from aias_app.imaging.autotrace.context.networks import Networks, ResNet, Transformer

VARIABLE = "AIAS_WEIGHTS"  # names a folder; no other place is then tried
BUNDLED = RESOURCES / "weights"  # in an installed app
_HUB_FILE = "model.safetensors"


@dataclass(frozen=True)
class Source:
    repository: str  # on the Hugging Face hub
    file: str  # its name in a folder
    digest: str  # SHA-256
    megabytes: int


SOURCES = (
    Source(
        "facebook/dinov2-small",
        "dinov2-small.safetensors",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
        88,
    ),
    Source(
        "timm/resnet18.a1_in1k",
        "resnet18.safetensors",
        "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612",
        47,
    ),
)


def load_networks(announce: Callable[[str], object]) -> Networks:
    """A download is announced first. Raises `InputError` if the weights cannot be had."""
    return _networks(tuple(find(source, announce) for source in SOURCES))


def find(source: Source, announce: Callable[[str], object]) -> Path:
    named = os.environ.get(VARIABLE)
    if (path := Path(named or BUNDLED) / source.file).is_file():
        return path
    if named:
        raise InputError(f"{named} holds no {source.file}")

    from huggingface_hub import hf_hub_download, try_to_load_from_cache  # slow to import

    cached = try_to_load_from_cache(source.repository, _HUB_FILE)
    if isinstance(cached, str):
        return Path(cached)
    announce(
        f"Downloading the pretrained weights {source.repository} ({source.megabytes} MB) from "
        "huggingface.co, once. No image leaves this computer."
    )
    try:
        return Path(hf_hub_download(source.repository, _HUB_FILE))
    except Exception as error:  # the hub's client lets those of its own libraries through
        raise InputError(f"{source.repository} could not be downloaded") from error


@cache
def _networks(paths: tuple[Path, ...]) -> Networks:
    transformer, resnet = (load(_checked(*pair)) for pair in zip(paths, SOURCES, strict=True))
    return Networks(Transformer(transformer), ResNet(resnet), tuple(s.digest for s in SOURCES))


def _checked(path: Path, source: Source) -> bytes:
    content = path.read_bytes()
    if hashlib.sha256(content).hexdigest() != source.digest:
        raise InputError(f"{path} is damaged, or is not the weights of {source.repository}")
    return content
