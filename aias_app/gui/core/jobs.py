"""Work off the window's thread. This is the only module that starts threads."""

import logging
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from aias_app.errors import explain

FRAME_MS = 33
PATIENCE_SECONDS = 10.0  # for work that does not look up when the window closes


class Stopped(BaseException):
    """Unwinds work that was told to stop, past any handler meant for one bad file."""


@dataclass(frozen=True)
class Handlers:
    """All are called on the window's thread, whatever kind of callable they are."""

    on_items: Callable[[list[Any]], object] | None = None
    on_done: Callable[[Any], object] | None = None
    on_error: Callable[[str], object] | None = None
    on_end: Callable[[], object] | None = None


class Job(QObject):
    """A running function or generator. Start one with `Jobs.start`."""

    progressed = Signal(int, int)  # done and total
    failed = Signal(str)  # only where there is no `on_error`
    ended = Signal()
    _returned = Signal()

    def __init__(self, work: Callable[["Job"], Any], title: str, handlers: Handlers) -> None:
        super().__init__()
        self.title = title
        self.running = True
        self.stopping = False
        self.exports = False  # the user waits for a file from it
        self._handlers = handlers
        self._items: deque[Any] = deque()
        self._count = self._count_shown = (0, 0)
        self._result: list[Any] = []
        self._error: Exception | None = None
        self._go = threading.Event()
        self._go.set()
        self._thread = threading.Thread(target=self._run, args=[work], name="job", daemon=True)
        self._frames = QTimer(self, interval=FRAME_MS)
        self._frames.timeout.connect(self._deliver)
        self._returned.connect(self._finish, Qt.ConnectionType.QueuedConnection)
        self._frames.start()
        self._thread.start()

    @property
    def paused(self) -> bool:
        return not self._go.is_set()

    def pause(self) -> None:
        if not self.stopping:
            self._go.clear()

    def resume(self) -> None:
        self._go.set()

    def stop(self) -> None:
        """End at the next yield or report of progress. What was yielded is still delivered."""
        self.stopping = True
        self._go.set()

    def cancel(self) -> None:
        """Stop, and deliver nothing more but `on_end`."""
        self._handlers = Handlers(on_error=lambda _: None, on_end=self._handlers.on_end)
        self.stop()

    def abandon(self) -> None:
        """Cancel, without even `on_end`, which might start other work."""
        self._handlers = Handlers()
        self.cancel()

    def progress(self, done: int, total: int) -> None:
        """For the work to call. It waits here while paused, and ends here once stopped."""
        self._count = (done, total)
        self._look_up()

    def wait(self, seconds: float | None = None) -> None:
        """Block until the work has ended, and deliver what is due."""
        self._thread.join(seconds)
        if not self._thread.is_alive():
            self._finish()

    def _look_up(self) -> None:
        self._go.wait()
        if self.stopping:
            raise Stopped

    def _run(self, work: Callable[["Job"], Any]) -> None:
        try:
            result = work(self)
            self._result.append(self._drain(result) if isinstance(result, Generator) else result)
        except Stopped:
            pass
        except Exception as error:
            self._error = error
        self._returned.emit()

    def _drain(self, steps: Generator[Any, None, Any]) -> Any:
        try:
            while True:
                self._items.append(next(steps))
                self._look_up()
        except StopIteration as end:
            return end.value
        finally:
            steps.close()

    def _deliver(self) -> None:
        items = [self._items.popleft() for _ in range(len(self._items))]
        if items and self._handlers.on_items:
            self._handlers.on_items(items)
        if self._count != self._count_shown:
            self._count_shown = self._count
            self.progressed.emit(*self._count_shown)

    def _finish(self) -> None:
        if not self.running:
            return
        self._thread.join()
        self._frames.stop()
        self.running = False
        try:
            self._deliver()
            if self._error:
                self._report(self._error)
            elif self._result and self._handlers.on_done:
                self._handlers.on_done(self._result[0])
        finally:
            on_end = self._handlers.on_end
            self._handlers, self._result, self._error = Handlers(), [], None
            self.ended.emit()
            if on_end:
                on_end()

    def _report(self, error: Exception) -> None:
        message = explain(error)
        if message is None:
            sys.excepthook(type(error), error, error.__traceback__)
            message = f"{self.title or 'The task'} failed unexpectedly."
        (self._handlers.on_error or self.failed.emit)(message)


class Jobs(QObject):
    """The jobs of one window."""

    started = Signal(Job)
    failed = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs: list[Job] = []
        # Each call from Qt into Python waits this long for a busy job; the default is 5 ms.
        sys.setswitchinterval(0.001)

    @property
    def running(self) -> list[Job]:
        return [job for job in self._jobs if job.running]

    def start(self, work: Callable[[Job], Any], title: str = "", **handlers: Any) -> Job:
        """Call `work(job)` on a thread, and run it to its end if that gives a generator.

        `on_items(list)` gets what was yielded, a frame's worth at a time; `on_done(result)` the
        return value, unless the work was cut short; `on_error(message)` a failure, which is
        otherwise shown as a notice; `on_end()` comes last, unless the window is closing. A job with
        a title shows in the status bar, with its progress and a button that stops it.
        """
        job = Job(work, title, Handlers(**handlers))
        job.failed.connect(self.failed)
        self._jobs = [*self.running, job]
        self.started.emit(job)
        return job

    def cancel(self) -> None:
        for job in self.running:
            job.cancel()

    def wait(self) -> None:
        """Block until all have ended, with those that their handlers start."""
        while running := self.running:
            running[0].wait()

    def close(self) -> None:
        for job in self.running:
            job.abandon()
        for job in self.running:
            job.wait(PATIENCE_SECONDS)
            if job.running:
                logging.getLogger(__name__).warning("A job did not stop in time.")
