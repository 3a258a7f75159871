"""A warm process, which imports the libraries once and forks the processes that run jobs.

It computes nothing, starts no thread and imports none of a user's code, so a fork begins as a new
Python would. multiprocessing's forkserver would not do: it imports only at its start, when no
kernel may be compiled yet, and its children skip what users' code leaves for Python's exit.
"""

import atexit
import gc
import os
import runpy
import signal
import socket
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pkgutil import resolve_name
from typing import NamedTuple

# What a job imports of these, the next finds imported. sklearn.experimental changes its package.
SHARED = ("biasvar", "fontTools", "matplotlib", "numba", "numpy", "pandas", "scipy", "sklearn")
Step = tuple[str, ...]  # a module to import, or `module:function` and its arguments


class Order(NamedTuple):
    """A script to run."""

    steps: list[Step]  # to take first; without a script, while there is nothing to do
    script: str = ""
    folder: str = ""
    environment: dict[str, str] | None = None
    has_users_code: bool = False
    stays: bool = False  # whether its process then waits for another order


def collect_seldom() -> None:
    """At Python's own rate, and at its exit, looking for garbage takes a tenth of a run's time."""
    gc.set_threshold(50_000)
    gc.enable()
    atexit.register(gc.freeze)


class Server:
    def __init__(self, control: socket.socket) -> None:
        self._control = control
        self._jobs: dict[int, Connection] = {}
        self._ahead: list[Step] = []
        self._taken: set[Step] = set()

    def serve(self) -> tuple[Order, Connection]:
        """Returns only in a job's process. The server ends with the run that holds `control`."""
        gc.disable()  # imports make little garbage, and a search for it takes a fifth of their time
        signal.signal(signal.SIGCHLD, self._report_ends)
        while True:
            while self._ahead and not wait([self._control], 0):
                self._take([self._ahead.pop(0)])
            _, descriptors, _, _ = socket.recv_fds(self._control, 1, 3)
            if not descriptors:
                os._exit(0)
            line, streams = Connection(descriptors[0]), descriptors[1:]
            order = line.recv()
            if order.script:
                self._take(order.steps)
                gc.freeze()  # or else each job would copy the pages that it searches
                if not (job := os.fork()):
                    self._leave(line, streams)
                    return order, line
                self._jobs[job] = line
                self._report_ends()
            else:
                self._ahead = order.steps
                line.close()
            for stream in streams:
                os.close(stream)

    def _take(self, steps: Iterable[Step]) -> None:
        for step in steps:
            if step not in self._taken:
                self._taken.add(step)
                with suppress(Exception):  # the job will meet the same error, and has a log
                    found = resolve_name(step[0])
                    if ":" in step[0]:
                        found(*step[1:])

    def _report_ends(self, *_: object) -> None:
        for job in list(self._jobs):
            with suppress(OSError):  # a signal's handler has come first, or the run is gone
                ended, status = os.waitpid(job, os.WNOHANG)
                if ended:
                    with self._jobs.pop(job) as line:
                        line.send(os.waitstatus_to_exitcode(status))

    def _leave(self, line: Connection, streams: list[int]) -> None:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        self._control.close()
        for held in self._jobs.values():
            held.close()
        os.set_inheritable(line.fileno(), False)
        for number, stream in enumerate(streams, 1):
            os.dup2(stream, number)
            os.close(stream)
        collect_seldom()


def _run(order: Order, line: Connection) -> None:
    import numpy as np

    os.chdir(order.folder)
    os.environ.clear()
    os.environ.update(order.environment or {})
    tempfile.tempdir = None
    np.random.seed()  # or else an estimator that draws from it would repeat itself in every shard
    sys.argv[:], before = [order.script], set(sys.modules)
    runpy.run_path(order.script, run_name="__main__")
    new = (name for name in list(sys.modules) if name not in before and "experimental" not in name)
    with suppress(OSError):  # the run was killed
        line.send([name for name in new if name.partition(".")[0] in SHARED])


def _next(line: Connection) -> Order:
    gc.collect()  # a figure is few objects, and much memory
    with suppress(EOFError, OSError):  # the run was killed
        order: Order = line.recv()
        return order
    return Order([])


def main(control: str) -> None:
    hurried = False

    @atexit.register  # the first, and so the last to be called
    def skip_the_teardown() -> None:
        """Taking the modules apart takes longer than a small job. It closes users' files."""
        if hurried:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0)

    order, line = Server(socket.socket(fileno=int(control))).serve()
    while order.script:
        _run(order, line)
        order = _next(line) if order.stays else order._replace(script="")
    hurried = not order.has_users_code
