"""Shares the cores among processes that each take a scan's points in turn."""

import contextlib
import json
import os
import selectors
import subprocess
import sys
from collections.abc import Generator
from pathlib import Path
from typing import Any

START = "import sys; sys.path.insert(0, sys.argv[1]); from vlasta.scan_worker import main; main()"
STOPPED = 3


class Worker:
    def __init__(self, cores: list[int], may_use_gpus: bool) -> None:
        self.cores = cores
        variables = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        if not may_use_gpus:
            variables["CUDA_VISIBLE_DEVICES"] = ""
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", START, Path(__file__).parents[1], json.dumps(cores)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | variables,
        )
        assert self.process.stdin and self.process.stdout
        self.requests, self.answers = self.process.stdin, self.process.stdout

    def ask(self, request: object) -> None:
        with contextlib.suppress(BrokenPipeError):  # The missing answer tells.
            self.requests.write(json.dumps(request).encode() + b"\n")
            self.requests.flush()

    def close(self) -> int:
        self.process.communicate()
        return self.process.returncode


def answers_to(
    requests: dict[int, object], jobs: int, may_use_gpus: bool
) -> Generator[tuple[int, dict[str, Any]], None, None]:
    """In the order in which they come. Closing it stops the runs under way, with checkpoints."""
    cores = sorted(os.sched_getaffinity(0))
    waiting = list(reversed(requests))
    with selectors.DefaultSelector() as busy:

        def give_next(worker: Worker) -> None:
            index = waiting.pop()
            busy.register(worker.answers, selectors.EVENT_READ, (worker, index))
            worker.ask(requests[index])

        try:
            for job in range(jobs):
                first, end = (it * len(cores) // jobs for it in (job, job + 1))
                give_next(Worker(cores[first : max(end, first + 1)], may_use_gpus))
            while busy.get_map():
                worker, index = busy.select()[0][0].data
                answer = worker.answers.readline()
                busy.unregister(worker.answers)
                if not answer and worker.close() == STOPPED:
                    raise KeyboardInterrupt
                if waiting:
                    give_next(worker if answer else Worker(worker.cores, may_use_gpus))
                elif answer:
                    worker.close()
                died = f"its process ended with status {worker.process.returncode}"
                yield index, json.loads(answer) if answer else {"status": "failed", "reason": died}
        finally:
            workers = [key.data[0] for key in busy.get_map().values()]
            for worker in workers:
                worker.process.terminate()
            for worker in workers:
                worker.close()
