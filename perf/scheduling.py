"""What each way round StarPU gains, and what its policy makes of the sweeps that we pin."""

import os

from bench import CORES, DEVICES, SCHEMES, Bench, Timer
from programs import Settings, grid

LAGRANGE = SCHEMES["lagrange5"]
SMALL = LAGRANGE | grid(32, 32, 32, 32) | {"time.steps": 2000}
MEDIUM = LAGRANGE | grid(64, 64, 64, 64) | {"time.steps": 100}
# Only large messages take the ways between the ranks of a host.
LARGE = DEVICES["cpu"] | {"time.steps": 20}
LEAST_GAIN = 1.03


def without(shortcut: str, timer: Timer) -> Timer:
    def timed() -> float:
        os.environ["VLASTA_WITHOUT"] = shortcut
        seconds = timer()
        del os.environ["VLASTA_WITHOUT"]
        return seconds

    return timed


def shortcuts(bench: Bench) -> None:
    """A shortcut that gains under 3% on its own case is not worth its code."""
    ranks = min(4, CORES)
    cases: list[tuple[str, Settings, int]] = [
        ("phases", SMALL | DEVICES["cpu"], 1),
        ("host_transport", LARGE | LAGRANGE, ranks),
        ("shared_pages", LARGE | SCHEMES["spline3"], ranks),
        ("mpi_sleep", MEDIUM | DEVICES["cpu"], ranks),
        ("idle_sleep", MEDIUM | DEVICES["cpu"], ranks),
    ]
    if bench.has_gpu():
        cases.append(("run_ahead", SMALL | DEVICES["gpu"], 1))
        cases.append(("idle_sleep", MEDIUM | {"runtime.gpus": 1, "runtime.cpus": CORES - 1}, 1))
        cases.append(("gpu_transport", LAGRANGE | DEVICES["gpu"], 2))
    for name, settings, count in cases:
        timer = bench.timer(settings, ranks=count)
        taken, left_out = bench.best(timer, without(name, timer))
        bench.ratio(f"with {name} against without, {count} ranks", taken, left_out, 1 / LEAST_GAIN)


def placement(bench: Bench) -> None:
    """Pinning stays wherever the policy is more than 3% slower."""
    both = LAGRANGE | {"runtime.gpus": 1, "runtime.cpus": CORES - 1}
    for name, case in [
        ("f on the GPU", both),
        ("64^4 on the GPU", both | MEDIUM),
        ("half of f on the GPU", both | {"runtime.gpu_memory_mib": 1024, "time.steps": 10}),
    ]:
        placed = case | {"runtime.scheduler": "dmdas"}
        ours, policy = bench.best(bench.timer(case), bench.timer(placed))
        bench.ratio(f"{name}, auto against dmdas", ours, policy, LEAST_GAIN)
