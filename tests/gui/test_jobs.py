import threading
from itertools import count

from aias_app.errors import InputError


def endless(job):
    for number in count():
        yield number
        threading.Event().wait(0.001)


def test_items_and_the_result_arrive_in_order_on_the_windows_thread(document):
    def work(job):
        yield from range(3)
        return "done"

    got = []

    def note(*what):
        got.append((*what, threading.current_thread() is threading.main_thread()))

    document.jobs.start(work, on_items=note, on_done=note, on_end=note)
    document.jobs.wait()
    assert got == [([0, 1, 2], True), ("done", True), (True,)]


def test_pause_resume_and_stop(qtbot, document):
    got = []
    job = document.jobs.start(endless, on_items=got.extend, on_done=got.append)
    qtbot.waitUntil(lambda: len(got) > 1)
    job.pause()
    qtbot.wait(100)
    paused_at = len(got)
    qtbot.wait(70)
    assert len(got) <= paused_at + 1
    job.resume()
    qtbot.waitUntil(lambda: len(got) > paused_at + 1)
    job.pause()
    job.stop()
    job.wait()
    assert got == list(range(len(got)))


def test_bad_input_becomes_a_notice_and_a_cancelled_job_says_nothing(document):
    def fail(job):
        raise InputError("a.csv is empty")

    notices = []
    document.notified.connect(notices.append)
    document.jobs.start(fail).cancel()
    document.jobs.start(fail)
    document.jobs.wait()
    assert [(notice.text, notice.level) for notice in notices] == [("a.csv is empty", "error")]


def test_closing_leaves_no_job_though_one_would_start_another(document):
    document.jobs.start(endless, on_end=lambda: document.jobs.start(endless))
    document.jobs.close()
    assert document.jobs.running == []
