from pathlib import Path

from aias_app.study.parallel import on_all_cores


def test_workers_read_relative_paths_from_where_the_caller_is_now(tmp_path, monkeypatch):
    for site in ("north", "south"):
        (tmp_path / site).mkdir()
        monkeypatch.chdir(tmp_path / site)
        Path("film").write_text(site)
        assert list(on_all_cores(Path.read_text, [Path("film")] * 4, 2, 2)) == [site] * 4
