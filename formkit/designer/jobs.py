"""Runs long work in a process of its own, so that the page stays quick and outlives a crash."""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.synchronize import Event

from formkit.designer.messages import without_options
from formkit.designer.reader_port import Progress
from formkit.errors import InputError, print_without_values
from formkit.files import Json

CRASHED, STOPPED = "The work broke off.", "Stopped."
DROP_AGAIN = "What was read so far is kept: drop the same scans in again to carry on."


class Job:
    """`work` must be picklable. `state` is what the page is told."""

    def __init__(
        self,
        work: Callable[[Progress], Json],
        tidy_up: Callable[[], object] = lambda: None,
        carry_on: str = DROP_AGAIN,
    ) -> None:
        context = multiprocessing.get_context("spawn")
        self.state: Json = {"running": True, "stage": "Starting", "done": 0, "total": 0}
        self._stop, self._tidy_up, self._carry_on = context.Event(), tidy_up, carry_on
        news, sender = context.Pipe(duplex=False)
        self._process = context.Process(target=_run, args=(work, sender, self._stop))
        self._process.start()
        sender.close()
        self._listener = threading.Thread(target=self._listen, args=[news], daemon=True)
        self._listener.start()

    def _listen(self, news: Connection) -> None:
        with news:
            try:
                while "stage" in (message := news.recv()):
                    self.state = {"running": True, **message}
            except (EOFError, OSError):
                message = {"error": CRASHED}
        self._process.join()
        self._tidy_up()
        if error := message.get("error"):
            message["error"] = (
                f"{error} {self._carry_on}" if error in (CRASHED, STOPPED) else without_options(error)
            )
        self.state = {"running": False, **message}

    def stop(self) -> None:
        self._stop.set()

    def close(self) -> None:
        self.stop()
        self._listener.join()


def _run(work: Callable[[Progress], Json], news: Connection, stop: Event) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the designer hears Ctrl+C too, and asks us to stop

    def progress(stage: str, done: int, total: int) -> None:
        if stop.is_set():
            raise InputError(STOPPED)
        news.send({"stage": stage, "done": done, "total": total})

    try:
        news.send({"outcome": work(progress)})
    except (InputError, OSError) as error:
        news.send({"error": str(error)})
    except Exception as error:
        print_without_values(error)
        news.send({"error": CRASHED})
