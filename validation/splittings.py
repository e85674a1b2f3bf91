"""The orders of strang, order4 and order6, and the time that each takes to a given accuracy.

The case is strong Landau damping to t = 8. The error is the largest in f, over the largest f,
against order6 with a short step on the same grid. The exit status is 1 if an order is missed.
"""

from collections.abc import Iterator

import numpy as np
from checks import Finding, run_checks
from numpy.typing import NDArray
from program import Program

END = 8
STEPS = {"strang": [64, 256, 1024, 4096], "order4": [8, 16, 32, 64, 128], "order6": [6, 12, 24]}
ORDERS = {"strang": 2, "order4": 4, "order6": 6}
ACCURACIES = [1e-3, 1e-5, 1e-7]


def run(vlasta: Program, splitting: str, steps: int) -> tuple[NDArray[np.float64], float]:
    settings = {
        "constants.amplitude": 0.3,
        "grid.x.points": 256,
        "grid.vx": "{points = 1024, min = -9, max = 9}",
        "time.dt": END / steps,
        "time.end": END,
        "scheme.splitting": splitting,
        "scheme.interpolation": "lagrange9",
        "runtime.gpus": 0,
        "runtime.cpus": 1,
        "output.snapshot_every": steps,
    }
    result = vlasta.run("landau_k05.toml", settings, "--overwrite")
    summary = result.summary()
    seconds = summary["seconds_per_step"] * steps - summary["writing_seconds"]
    return result.snapshot(steps)["electrons/f"], seconds


def orders(vlasta: Program) -> Iterator[Finding]:
    exact = run(vlasta, "order6", 128)[0]
    for splitting, counts in STEPS.items():
        results = [run(vlasta, splitting, steps) for steps in counts]
        errors = np.array([np.abs(f - exact).max() / exact.max() for f, _ in results])
        order = np.log(errors[-2] / errors[-1]) / np.log(counts[-1] / counts[-2])
        text = f"{splitting}: order {order:.2f}"
        for accuracy in ACCURACIES:
            nearest = np.abs(np.log(errors / accuracy)).argmin()
            steps = counts[nearest] * (errors[nearest] / accuracy) ** (1 / ORDERS[splitting])
            seconds = steps * results[-1][1] / counts[-1]
            text += f"; to {accuracy:.0e}, {steps:.0f} steps in {seconds:.3f} s"
        yield text, order > ORDERS[splitting] - 0.3


if __name__ == "__main__":
    run_checks(orders)
