import huggingface_hub
import numpy as np
import pytest

from aias_app.errors import InputError
from aias_app.formats import weights
from aias_app.study.tracing.learning import new_learner


def test_a_named_folder_is_the_only_place_and_its_files_are_checked(tmp_path, monkeypatch):
    monkeypatch.setenv(weights.VARIABLE, str(tmp_path))
    said = []
    new_learner(said.append)
    assert "holds no dinov2-small.safetensors" in said[0] and "edges alone" in said[0]
    for source in weights.SOURCES:
        (tmp_path / source.file).write_bytes(b"something else")
    with pytest.raises(InputError, match="is not the weights of facebook/dinov2-small"):
        weights.load_networks(said.append)


def test_a_download_is_announced_first_and_may_fail(monkeypatch):
    def offline(*_):
        assert "Downloading" in said[0]
        raise OSError

    said = []
    monkeypatch.delenv(weights.VARIABLE)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    new_learner(said.append)
    assert len(said) == 2 and "could not be downloaded" in said[1]


def test_the_networks_give_what_pytorch_does(monkeypatch):
    """The expected values are of PyTorch's own layers, with the same weights."""
    monkeypatch.delenv(weights.VARIABLE)
    networks = weights.load_networks(lambda _: pytest.skip("the weights are not on this computer"))
    grey = np.random.default_rng(0).random((518, 518), np.float32)
    assert networks.transformer(grey, (2,))[5, 7, :4] == pytest.approx(
        [-0.2418, -0.2849, -0.3784, -0.4855], abs=0.005
    )
    assert networks.resnet(grey[:64, :96], 3)[2][1, 2].sum() == pytest.approx(307.679, rel=1e-3)
