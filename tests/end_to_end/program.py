"""Runs `vlasta` as a user would, alone or under mpirun."""

import contextlib
import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
CONFIGS = ROOT / "configs"
IS_SANITIZED = "ASAN_OPTIONS" in os.environ
EXECUTABLE = Path(os.environ.get("VLASTA", ROOT / "build/bin/vlasta")).resolve()
PACKAGE = EXECUTABLE.parents[1] / "lib/vlasta/python"
# Looking for networks would take half of a short run's time.
OPEN_MPI = "mpirun --oversubscribe --allow-run-as-root --mca pml ob1 --mca btl self,vader"
MPIRUN = os.environ.get("VLASTA_MPIRUN", OPEN_MPI).split()
IS_OPEN_MPI = "VLASTA_MPIRUN" not in os.environ

# Dotted keys and their values, for --set. A string goes as it is; the rest become TOML.
Settings = Mapping[str, object]


def set_options(settings: Settings | None) -> list[str]:
    return [
        word
        for key, value in (settings or {}).items()
        for word in ("--set", f"{key}={value if isinstance(value, str) else json.dumps(value)}")
    ]


def read_arrays(file: Path) -> dict[str, np.ndarray]:
    """Every dataset of an HDF5 file, by its path."""
    arrays = {}

    def take(path: str, item: object) -> None:
        if isinstance(item, h5py.Dataset):
            arrays[path] = item[()]

    with h5py.File(file) as opened:
        opened.visititems(take)
    return arrays


@dataclass
class Result:
    status: int
    stdout: str
    stderr: str
    folder: Path

    def summary(self) -> dict:
        return json.loads((self.folder / "summary.json").read_text())

    def diagnostics(self) -> dict[str, np.ndarray]:
        return read_arrays(self.folder / "diagnostics.h5")

    def snapshot(self, step: int) -> dict[str, np.ndarray]:
        return read_arrays(self.folder / f"snapshots/step_{step:06}.h5")

    def error(self) -> str:
        """What the program reported, which it must do once however many ranks it has."""
        assert self.stderr.count("error: ") == 1, self.stderr
        return self.stderr[self.stderr.index("error: ") :]


def leaves_below(process: int) -> list[int]:
    """Some launchers start the ranks through a process of their own."""
    children = []
    for file in Path(f"/proc/{process}/task").glob("*/children"):
        with contextlib.suppress(OSError):  # That thread has just ended.
            children += map(int, file.read_text().split())
    return [leaf for child in children for leaf in leaves_below(child) or [child]]


class Job:
    """A command that has been started."""

    def __init__(self, command: Sequence[str], folder: Path, **popen: object) -> None:
        self.folder = folder
        self.process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **popen,
        )

    def wait(
        self, status: int | None = 0, timeout: float = 3000 if IS_SANITIZED else 300
    ) -> Result:
        """Fails unless the command ends with `status`; None accepts any."""
        stdout, stderr = self.process.communicate(timeout=timeout)
        assert status in (None, self.process.returncode), (self.process.returncode, stdout, stderr)
        return Result(self.process.returncode, stdout, stderr, self.folder)

    def wait_until(self, condition: Callable[[], object], timeout: float = 60) -> None:
        deadline = time.monotonic() + timeout
        while not condition():
            assert self.process.poll() is None, self.wait(None)
            assert time.monotonic() < deadline
            time.sleep(0.0005)

    def wait_for_file(self, name: str) -> None:
        self.wait_until((self.folder / name).exists)

    def children(self) -> list[int]:
        """Under mpirun, the process IDs of the ranks."""
        return sorted(leaves_below(self.process.pid))

    def kill(self) -> None:
        if self.process.poll() is None:
            for child in self.children():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(child, signal.SIGKILL)
            self.process.kill()
        self.process.communicate()


class Program(contextlib.AbstractContextManager):
    """Configs are paths, or names in configs/. Outputs are folders under `cwd`."""

    def __init__(self, cwd: Path, executable: Path = EXECUTABLE) -> None:
        self.cwd = cwd
        self.executable = executable
        self._jobs: list[Job] = []

    def __exit__(self, *_: object) -> None:
        for job in self._jobs:
            if job.process.returncode is None:
                job.kill()

    def __call__(self, *words: object, ranks: int = 1, status: int | None = 0) -> Result:
        """Runs any command to its end."""
        return self._launch(words, self.cwd, ranks).wait(status)

    def start(
        self,
        config: str | Path,
        settings: Settings | None = None,
        *options: str,
        output: str = "out",
        ranks: int = 1,
        wrapper: Sequence[str] = (),
    ) -> Job:
        """Starts `vlasta run`; `wrapper` is a command that each rank is run through."""
        words = ["run", CONFIGS / config, "--output", output, *set_options(settings), *options]
        return self._launch(words, self.cwd / output, ranks, wrapper)

    def run(self, *arguments: object, status: int | None = 0, **keywords: object) -> Result:
        """Like `start`, but waits for the end."""
        return self.start(*arguments, **keywords).wait(status)

    def policies(self) -> list[str]:
        """Vlasov-Poisson is tested with all of them, and each other model with a third."""
        return self("info").stdout.split("Policies:")[1].replace(",", " ").split()

    def _launch(
        self, words: Sequence[object], folder: Path, ranks: int, wrapper: Sequence[str] = ()
    ) -> Job:
        launcher = [*MPIRUN, "-n", ranks] if ranks > 1 else []
        command = [str(word) for word in (*launcher, *wrapper, self.executable, *words)]
        self._jobs.append(Job(command, folder, cwd=self.cwd))
        return self._jobs[-1]
