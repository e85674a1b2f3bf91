"""The orders of strang, order4 and order6, and the time that each takes to a given accuracy.

The case is strong Landau damping to t = 8. The error is the largest in f, over the largest f,
against order6 with a short step on the same grid. The exit status is 1 if an order is missed.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/end_to_end"))
from program import Program

END = 8
STEPS = {"strang": [64, 256, 1024, 4096], "order4": [8, 16, 32, 64, 128], "order6": [6, 12, 24]}
ORDERS = {"strang": 2, "order4": 4, "order6": 6}
ACCURACIES = [1e-3, 1e-5, 1e-7]


def run(vlasta: Program, splitting: str, steps: int, cpus: int) -> tuple[np.ndarray, float]:
    settings = {
        "constants.amplitude": 0.3,
        "grid.x.points": 256,
        "grid.vx": "{points = 1024, min = -9, max = 9}",
        "time.dt": END / steps,
        "time.end": END,
        "scheme.splitting": splitting,
        "scheme.interpolation": "lagrange9",
        "runtime.gpus": 0,
        "runtime.cpus": cpus,
        "output.snapshot_every": steps,
    }
    result = vlasta.run("landau_k05.toml", settings, "--overwrite")
    summary = result.summary()
    seconds = summary["seconds_per_step"] * steps - summary["writing_seconds"]
    return result.snapshot(steps)["electrons/f"], seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpus", type=int, default=1)
    cpus = parser.parse_args().cpus
    missed = False
    with tempfile.TemporaryDirectory() as folder, Program(Path(folder)) as vlasta:
        exact = run(vlasta, "order6", 128, cpus)[0]
        for splitting, counts in STEPS.items():
            results = [run(vlasta, splitting, steps, cpus) for steps in counts]
            errors = np.array([np.abs(f - exact).max() / exact.max() for f, _ in results])
            orders = -np.diff(np.log(errors)) / np.diff(np.log(counts))
            missed |= orders[-1] < ORDERS[splitting] - 0.3
            print(splitting, "errors", *(f"{error:.1e}" for error in errors), end="; ")
            print("orders", *(f"{order:.2f}" for order in orders), flush=True)
            a_step = results[-1][1] / counts[-1]
            for accuracy in ACCURACIES:
                nearest = np.abs(np.log(errors / accuracy)).argmin()
                steps = counts[nearest] * (errors[nearest] / accuracy) ** (1 / ORDERS[splitting])
                print(f"  to {accuracy:.0e}: {steps:.0f} steps, {steps * a_step:.3f} s")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
