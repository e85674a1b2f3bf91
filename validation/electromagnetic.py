"""Waves in magnetic fields and among Boltzmann electrons against theory, and Chodura's presheath.

It takes about two minutes on two cores. The exit status is 1 if a figure misses its bound.
"""

from collections.abc import Iterator

import numpy as np
from checks import Finding, run_checks
from electromagnetic_cases import LINEAR, OBLIQUE_WEIBEL, last_moments, measured_roots, root_errors
from program import Program, Settings


def linear_waves(vlasta: Program) -> Iterator[Finding]:
    variants: list[tuple[str, str, Settings]] = [(name, "", {}) for name in LINEAR]
    variants += [("Weibel", ", oblique", OBLIQUE_WEIBEL)]
    variants += [("Bernstein", ", 2 radians a step", {"time.dt": 4, "time.end": 800})]
    for name, variant, settings in variants:
        found = measured_roots(vlasta, name, settings)
        error = max(root_errors(found, LINEAR[name][-1]))
        yield (
            f"{name}{variant}: {', '.join(f'{it:.6f}' for it in found)}, off by {error:.2%}",
            error < 0.01,
        )


def saturation(vlasta: Program) -> Iterator[Finding]:
    rows = vlasta.run("weibel.toml", {}, "--overwrite").diagnostics()
    error = np.ptp(rows["total_energy"])
    of_all, of_field = error / rows["total_energy"][0], error / rows["magnetic_energy"].max()
    yield (
        f"Weibel's energy: {of_all:.1e} of all, {of_field:.2%} of the magnetic",
        of_all < 1e-4 and of_field < 0.02,
    )


def presheath(vlasta: Program) -> Iterator[Finding]:
    """The ions turn from the field's direction while the plasma is still nearly neutral."""
    arrays = last_moments(vlasta.run("magnetic_presheath.toml", {}, "--overwrite"))
    flow = arrays["ions/flow_x"]
    sonic = np.argmax(flow > 1)
    excess = 1 - np.exp(arrays["phi"][sonic]) / arrays["ions/density"][sonic]
    start = np.argmax(flow > flow[5] + 0.1 * (1 - flow[5]))
    width = (arrays["x"][sonic] - arrays["x"][start]) / 8
    text = (
        f"presheath: the flow to the wall rises from {flow[5]:.2f} to 1 in {width:.1f} gyroradii, "
        f"with a charge of {excess:.1%} and a drift of {arrays['ions/flow_z'][sonic]:.2f} there"
    )
    yield text, excess < 0.05 and 1 < width < 5 and arrays["ions/flow_z"][sonic] > 0.1


if __name__ == "__main__":
    run_checks(linear_waves, saturation, presheath)
