"""The clock, and a slow phone."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

_TURN_SECONDS = 0.002


def milliseconds(work: Callable[..., object], *arguments: object) -> float:
    """Of CPU time."""
    start = time.process_time()
    work(*arguments)
    return 1000 * (time.process_time() - start)


def renderers() -> Iterator[psutil.Process]:
    """The browser's processes that run pages, with their workers."""
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if "--type=renderer" in " ".join(process.cmdline()):
                yield process


@contextmanager
def slowed(times: float) -> Iterator[None]:
    """Lets the open pages run for one turn in so many. DevTools' own throttling leaves workers at full speed."""
    processes, done = list(renderers()), threading.Event()

    def take_turns() -> None:
        while times > 1 and not done.is_set():
            for act, turns in ((psutil.Process.suspend, times - 1), (psutil.Process.resume, 1)):
                for process in processes:
                    with suppress(psutil.NoSuchProcess):
                        act(process)
                time.sleep(turns * _TURN_SECONDS)

    thread = threading.Thread(target=take_turns)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
