"""The mapped disc at full size: its field, steady states, flow through the pole and instabilities.

It takes about five minutes on two cores. The exit status is 1 if a figure misses its bound.
"""

from collections.abc import Iterator

import numpy as np
from checks import Finding, run_checks
from disc_cases import (
    CONFIG,
    ERRORS,
    MERGER,
    STEADY_STATES,
    blob_error,
    disc,
    merger,
    potential_error,
    shifted_ring_rate,
    steady_state,
)
from polar_cases import fitted, points
from program import Program


def manufactured(vlasta: Program) -> Iterator[Finding]:
    for (name, solution), known in ERRORS.items():
        errors = np.array([potential_error(vlasta, name, solution, 32 << it) for it in range(3)])
        order = np.log2(errors[1] / errors[2])
        text = f"{name}, {solution}: {', '.join(f'{it:.1e}' for it in errors)}, order {order:.2f}"
        yield text, bool((errors < 2 * np.array(known)).all() and order > 3.5)


def steady_states(vlasta: Program) -> Iterator[Finding]:
    for name, known in STEADY_STATES.items():
        found = np.array(steady_state(vlasta, name))
        error = np.abs(found[1:] / known[1:] - 1).max()
        yield f"steady state, {name}: mass and energy within {error:.1e}", error < 1e-5


def blob(vlasta: Program) -> Iterator[Finding]:
    for cells, steps, bound in (48, 150, 0.02), (96, 300, 0.0025):
        error = blob_error(vlasta, cells, steps)
        yield f"a blob on the pole, {cells} cells: back within {error:.3%}", error < bound


def rings(vlasta: Program) -> Iterator[Finding]:
    rate = shifted_ring_rate(vlasta)
    yield f"the ring across the pole: {rate:.5f}", abs(rate / 0.1171 - 1) < 0.01
    sharp = points(r=1025, theta=128) | {
        "initial.density": "exp(-((r - 0.475)/0.025)^50)*(1 + 1e-6*cos(9*theta))",
        "output.modes": [[9]],
        "time.dt": 0.1,
        "time.end": 50,
    }
    root = fitted(vlasta.run(CONFIG, disc("circle", 64) | sharp, "--overwrite"), 30)
    errors = root.real / -0.42323 - 1, root.imag / 0.18009 - 1
    yield (
        f"the sharp ring: {root:.5f}, {errors[0]:+.2%} and {errors[1]:+.2%}",
        np.abs(errors).max() < 0.01,
    )


def vortices(vlasta: Program) -> Iterator[Finding]:
    sizes, mass = merger(vlasta, 128, 10)
    error = np.abs(sizes / MERGER - 1).max()
    yield (
        f"the vortex merger: within {error:.2%}, and its mass {mass:.0e}",
        error < 0.01 and mass < 1e-12,
    )


if __name__ == "__main__":
    run_checks(manufactured, steady_states, blob, rings, vortices)
