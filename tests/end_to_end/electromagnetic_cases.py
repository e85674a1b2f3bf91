"""Cases in magnetic fields, and with Boltzmann electrons, whose answers theory gives."""

import numpy as np
from cases import CHECKS, rough_case
from program import read_arrays
from prony import waves

# The config, the mode's datasets, the window, how many waves it holds, and the dispersion
# relation's roots.
LINEAR: dict[str, tuple] = {
    "Weibel": ("weibel.toml", "bz_", (60, 160), 5, [0.027837j]),
    "light": ("light_wave.toml", "ey_", (0, 60), 3, [1.118932]),
    "damped whistler": ("whistler_damped.toml", "by_", (40, 120), 8, [0.200131 - 0.028147j]),
    "unstable whistler": ("whistler_unstable.toml", "by_", (40, 100), 5, [0.254612 + 0.059904j]),
    "Bernstein": ("bernstein.toml", "", (0, 200), 12, [0.688780, 1.210470, 1.583037]),
    "ion sound": ("ion_sound.toml", "", (60, 300), 2, [0.361223 - 0.007565j]),
}
# The same wave, at an angle whose cosine is 0.8.
OBLIQUE_WEIBEL = {
    "grid.x": '{points = 8, min = 0, max = "2*pi/(0.8*k)"}',
    "grid.y": '{points = 8, min = 0, max = "2*pi/(0.6*k)"}',
    "grid.vx": "{points = 72, min = -0.2, max = 0.2}",
    "grid.vy": "{points = 72, min = -0.24, max = 0.24}",
    "species.electrons.velocity": "exp(-(0.8*vx + 0.6*vy)^2/(2*sx^2)"
    " - (0.8*vy - 0.6*vx)^2/(2*sy^2))/(2*pi*sx*sy)",
    "field.initial.bz": "1e-6*cos(k*(0.8*x + 0.6*y))",
    "output.modes": [[1, 1]],
    "time.dt": 0.2,
}


def measured_roots(vlasta, name, settings=None):
    """Of the waves in the first recorded mode, those nearest to the expected ones."""
    config, prefix, (start, end), count, roots = LINEAR[name]
    quiet = {"time.end": end, "output.moments_every": 0, "output.slices_every": 0}
    if name == "Weibel":
        quiet["field.initial.bz"] = "1e-6*cos(k*x)"
    rows = vlasta.run(config, quiet | (settings or {}), "--overwrite").diagnostics()
    mode = rows[f"{prefix}mode_real"][:, 0] + 1j * rows[f"{prefix}mode_imag"][:, 0]
    every = max(1, round(0.4 / rows["time"][1]))
    found = waves(mode[rows["time"] >= start][::every], every * rows["time"][1], count)
    # A step that is longer than half a period shows a wave at another frequency.
    turn = 2 * np.pi / (every * rows["time"][1])
    found = np.concatenate([found, found + turn, found + 2 * turn])
    found = np.abs(found.real) + 1j * found.imag
    return np.array([found[np.abs(found - root).argmin()] for root in roots])


def root_errors(found, roots):
    """The largest relative errors of the frequencies and of the rates, where those are not 0."""
    roots = np.array(roots, complex)
    return tuple(
        np.abs(part(found)[part(roots) != 0] / part(roots)[part(roots) != 0] - 1).max(initial=0)
        for part in (np.real, np.imag)
    )


def last_moments(result):
    return read_arrays(max(result.folder.glob("moments/step_*.h5")))


def _maxwell(**initial):
    fields = {f"field.initial.{name}": value for name, value in initial.items()}
    allowed = [*CHECKS, "faster_than_light", "magnetic_divergence"]
    return {"model": "vlasov-maxwell", "field.light_speed": 7, "checks.allow": allowed} | fields


_PLANE = _maxwell(bz="1 + sin(x)", ey="cos(2*x)", ex="0.2")
_SPACE = _maxwell(bx="0.5", by="sin(x)", bz="noise(x)", ez="cos(x)")
_TILTED = {"field.external_b": [0.3, -0.5, 0.4]}
_IONS = {"species.species0.charge": 0.4, "field.boltzmann.temperature": 0.3}
_WALLS = {"grid.x.boundary": "wall", "walls.right.potential": "-1 - sin(3*t)"}
_EXTRAS = {
    "species.species0.collisions": '{operator = "bgk", frequency = 0.5}',
    "species.species0.source": '{rate = "1 + cos(x + t)/2", velocity = "exp(-(vx - 1)^2 - vy^2)"}',
    "drive.ey": "sin(x - t)",
    "scheme.limiter": "positive",
}
# Cases in which any wrong weight or sign shows, and their settings.
ROUGH = {
    "1D3V with no field": (rough_case([19], [12, 9, 10]), {}),
    "2D3V with no field": (
        rough_case([9, 7], [12, 9, 10], "lagrange5"),
        {"scheme.limiter": "positive"},
    ),
    "1D2V in a field": (rough_case([37], [21, 34], species=2), {"field.external_b": [0, 0, 1]}),
    "1D3V between walls": (rough_case([21], [17, 12, 9], "spline5"), _TILTED | _WALLS),
    "2D3V of order 4": (
        rough_case([6, 5], [9, 18, 8], "hermite5", splitting="order4", steps=2),
        _TILTED,
    ),
    "1D2V Maxwell": (rough_case([36], [35, 18], "spline5", species=2), _PLANE),
    "2D2V Maxwell with all": (rough_case([13, 10], [11, 17], seed=1), _PLANE | _EXTRAS),
    "2D3V Maxwell": (
        rough_case([7, 6], [10, 9, 19], edges=["open", "periodic", "open"]),
        _SPACE | _TILTED,
    ),
    "3D3V Maxwell": (rough_case([5, 4, 7], [6, 5, 11], "lagrange7"), _SPACE),
    "2D2V Boltzmann": (rough_case([13, 10], [11, 17]), _IONS),
    "2D3V Boltzmann between walls": (
        rough_case([15, 6], [9, 10, 8], splitting="strang-xvx"),
        _IONS | _WALLS | _TILTED,
    ),
}
VIEWS = {"output.moments_every": 2, "output.slices_every": 2, "output.higher_moments": True}


def run_rough(vlasta, name, output, settings=None, *options, **keywords):
    case, own = ROUGH[name]
    return case.run(vlasta, output, own | VIEWS | (settings or {}), *options, **keywords)
