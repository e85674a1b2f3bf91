"""Cases of the torus whose answers are known from a solver of its linearised equations."""

import numpy as np
from polar_cases import points


def zonal_response(result, major_radius=5000):
    """R0 (omega + i gamma) of the geodesic acoustic mode, and the residual."""
    rows = result.diagnostics()
    time = rows["time"] / major_radius
    inner, middle, outer = (
        rows["zonal_potential"][:, np.abs(rows["r"] - it).argmin()] for it in (476, 500, 524)
    )
    wave = middle - (inner + outer) / 2
    wave /= wave[0]
    early = (time >= 2) & (time <= 20)

    def misfit(root):
        ringing = np.exp(-1j * root * time[early])
        return np.linalg.lstsq(
            np.transpose([ringing.real, ringing.imag, ringing.real**0]), wave[early], rcond=None
        )[1][0]

    root = 2.7 - 0.1j
    for step in 0.2 / 2 ** np.arange(12):
        root = min(
            (root + step * complex(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1)), key=misfit
        )
    late = wave[time >= 30]
    return root, np.average(late, weights=np.hanning(len(late)))


def cyclone(a, n, span, grid, dt, end):
    """One toroidal mode. `span` is that of r over a, and `end` is in units of R0. The strongest
    wave follows the field on the outboard side, where m is below nq."""
    r, theta, mu = grid
    return points(r=r, theta=theta, mu=mu) | {
        "constants.a": a,
        "constants.n": n,
        "constants.m": round(1.2 * n),
        "grid.r.min": span[0] * a,
        "grid.r.max": span[1] * a,
        "time.dt": dt,
        "time.end": end * a / 0.36,
        "output.modes": [[round(1.2 * n), -1]],
    }


def cyclone_root(result, a):
    """R0 (omega + i gamma) of the first recorded mode, over the last 15 R0."""
    rows = result.diagnostics()
    time = rows["time"] * 0.36 / a
    late = time >= time[-1] - 15
    phase = np.unwrap(np.angle(rows["mode_real"][late, 0] + 1j * rows["mode_imag"][late, 0]))
    rate = np.polyfit(time[late], np.log(rows["phi_fluctuation"][late]), 1)[0]
    return complex(-np.polyfit(time[late], phase, 1)[0], rate)


CYCLONE: dict[str, tuple] = {
    "a = 60, n = 6": (cyclone(60, 6, (0.1, 0.9), (49, 64, 16), 10, 40), -0.600 + 0.171j),
    "a = 180, n = 10": (cyclone(180, 10, (0.2, 0.8), (109, 128, 24), 15, 60), -0.298 + 0.135j),
    "a = 180, n = 20": (cyclone(180, 20, (0.2, 0.8), (109, 256, 24), 8, 50), -0.700 + 0.267j),
}
CYLINDER_LIMIT = {"torus.major_radius": 1e9, "torus.safety_factor": "1"}
