"""Local jobs are forked from one warm process: starting Python takes longer than most of them.

Even a fork's first job takes twice as long as its second, so one that has run none of a user's code
stays for the next job of its stage.
"""

import atexit
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection, Pipe
from pathlib import Path

from biasvar.pipeline.forks import Order, Step

# What Snakemake sets for a job.
LIBRARIES = ("OMP_NUM", "GOTO_NUM", "OPENBLAS_NUM", "MKL_NUM", "VECLIB_MAXIMUM", "NUMEXPR_NUM")
TEMPORARY = ("TMPDIR", "TMP", "TEMPDIR", "TEMP")
START = (
    "import sys; from biasvar.pipeline import forks, interpreter; "
    "interpreter.prepare(); forks.main(sys.argv[1])"
)
DRAWING = ("draw", "render")
# Or else glibc returns each block's arrays to the system, and the next block faults them in again.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**27)}
PATIENCE = 3  # seconds for which an idle fork may hold its memory while other stages work


def _least_needs() -> dict[str, list[Step]]:
    """By stage, and "" for all. The steps are short, as a job that comes meanwhile has to wait."""
    modules = {
        "": [
            "snakemake.iocontainers",
            "biasvar.pipeline.job",
            "biasvar.pipeline.publishing",
            "biasvar.pipeline.fingerprint:installation",
        ],
        "generate": ["biasvar.pipeline.generate"],
        "fit": ["biasvar.pipeline.fit"],
        "aggregate": ["pandas", "scipy.special", "biasvar.pipeline.aggregate"],
        "draw": ["matplotlib", "matplotlib.figure", "biasvar.pipeline.draw"],
        "render": ["biasvar.pipeline.render"],
    }
    return {stage: [(name,) for name in names] for stage, names in modules.items()}


def _environment(threads: int) -> dict[str, str]:
    return {
        **os.environ,
        **{f"{name}_THREADS": str(threads) for name in LIBRARIES},
        "PYTHONSAFEPATH": "1",
    }


class Warm:
    """The run's side of `forks.Server`, which is started when it is first needed."""

    def __init__(self) -> None:
        self.has_users_code = False
        self.needs = _least_needs()
        self._server: subprocess.Popen[bytes] | None = None
        self._idle: dict[Connection, tuple[str, float]] = {}  # of which stage, and since when
        self._lock = threading.Lock()
        atexit.register(self.close)

    def start(self, has_users_code: bool) -> None:
        """Have the stages' needs met in their order, while no job is waiting."""
        self.has_users_code = has_users_code
        # A library that is loaded already would be missed in the record of what such code loads.
        stages = [stage for stage in self.needs if not (has_users_code and stage in DRAWING)]
        with suppress(OSError):
            self._living()
            self._send(Order([step for stage in stages for step in self.needs[stage]])).close()

    def begin_early(self, has_users_code: bool) -> None:
        """Before it is known whether there is work, as planning leaves the other cores idle."""
        if self._server is None and (os.cpu_count() or 1) > 1:
            self.start(has_users_code)

    def run(self, stage: str, script: str, threads: int, temporary: str | None) -> None:
        environment = _environment(threads)
        if temporary:
            environment |= dict.fromkeys(TEMPORARY, temporary)
        steps = [*self.needs[""], *self.needs[stage]]
        stays = threads == 1 and not self.has_users_code  # with more, it would keep its workers
        order = Order(steps, script, str(Path.cwd()), environment, self.has_users_code, stays)
        server = self._living()
        try:
            line = self._to_idle(stage, order) or self._send(order)
            while not isinstance(said := line.recv(), int):
                self.needs[stage] += [(name,) for name in said if (name,) not in steps]
                if stays:
                    self._idle[line] = stage, time.monotonic()
                    return
            line.close()
        except (EOFError, ConnectionError):  # the server was interrupted or killed
            server.kill()
            said = server.wait() or 1
        if said:
            raise subprocess.CalledProcessError(said, script)

    def _to_idle(self, stage: str, order: Order) -> Connection | None:
        with self._lock:
            for line, (its_stage, since) in list(self._idle.items()):
                if its_stage == stage and order.stays and not line.poll():  # or else it was killed
                    del self._idle[line]
                    line.send(order)
                    return line
                if time.monotonic() > since + PATIENCE:
                    self._dismiss(line)
        return None

    def _dismiss(self, line: Connection) -> None:
        """Its end is awaited, so that its time and memory count as the run's."""
        del self._idle[line]
        with line, suppress(EOFError, OSError):
            line.send(Order([]))
            line.poll(1)

    def _send(self, order: Order) -> Connection:
        ours, theirs = Pipe()
        with self._lock, theirs:
            socket.send_fds(self._control, [b"."], [theirs.fileno(), 1, 2])
        ours.send(order)
        return ours

    def _living(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._server is None or self._server.poll() is not None:
                self._server = self._new_server()
            return self._server

    def _new_server(self) -> subprocess.Popen[bytes]:
        self._control, theirs = socket.socketpair()
        with theirs:
            return subprocess.Popen(
                [sys.executable, "-c", START, str(theirs.fileno())],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                env=KEEP_MEMORY | _environment(1),
            )

    def close(self) -> None:
        for line in list(self._idle):
            self._dismiss(line)
        if self._server:
            self._control.close()
            self._server.kill()
            self._server.wait()
        self._server = None
        self.needs = _least_needs()


WARM = Warm()
