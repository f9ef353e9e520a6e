from itertools import count

from aias_app.cli import messages


def test_a_log_gets_rare_plain_lines(capsys, monkeypatch):
    monkeypatch.setattr(messages.time, "monotonic", count().__next__)
    with messages.progress_bar("Reading", "files") as progress:
        for done in range(1, 70):
            progress(done, 1000)
    assert capsys.readouterr().err == "Reading: 30 of 1,000 files\nReading: 60 of 1,000 files\n"
