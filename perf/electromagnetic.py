"""What a point costs in a magnetic field and among Boltzmann electrons, over plain 2D2V's."""

import math

from bench import DEVICES, Bench, label
from programs import HEADLINE, Settings, named_grid

PLANE = ("x", "y", "vx", "vy")
MAXWELL: dict[str, object] = {
    "model": "vlasov-maxwell",
    "field.light_speed": 10,
    "field.initial.bz": "0.1*cos(x/2)",
}
FIELD: dict[str, object] = {"field.external_b": [0, 0, 1]}
IONS: dict[str, object] = {"species.electrons.charge": 1, "field.boltzmann.temperature": 1}
THIRD: dict[str, object] = {
    "grid.vz": "{points = 40, min = -9, max = 9}",
    "species.electrons.velocity": "exp(-(vx^2 + vy^2 + vz^2)/2)/(2*pi)^1.5",
}
CUBIC: dict[str, object] = {"scheme.interpolation": "spline3"}
LINE: dict[str, object] = {
    "grid": '{x = {min = 0, max = "4*pi"}}',
    **{f"grid.v{axis}": "{min = -9, max = 9}" for axis in "xy"},
    "species.electrons.density": "1 + 0.05*cos(x/2)",
}
# A name, its settings, its axes and their points, and its target.
CASES: list[tuple[str, Settings, tuple[str, ...], tuple[int, ...], float]] = [
    ("an external B", FIELD, PLANE, (128, 128, 128, 128), 1.4),
    ("Maxwell", MAXWELL, PLANE, (128, 128, 128, 128), 1.6),
    ("Boltzmann electrons", IONS, PLANE, (128, 128, 128, 128), 1.1),
    ("Maxwell", MAXWELL | THIRD, (*PLANE, "vz"), (64, 64, 40, 40, 40), 3.5),
    ("Maxwell, spline3", MAXWELL | THIRD | CUBIC, (*PLANE, "vz"), (64, 64, 40, 40, 40), 3.5),
    ("Maxwell", MAXWELL, PLANE, (75, 93, 111, 121), 0),
    ("Maxwell", LINE | MAXWELL, ("x", "vx", "vy"), (1000, 200, 230), 0),
    ("Maxwell", LINE | MAXWELL | THIRD, ("x", "vx", "vy", "vz"), (250, 61, 54, 47), 0),
]


def fields(bench: Bench, device: str) -> None:
    def cost(settings: Settings) -> float:
        case = {**settings, **DEVICES[device], "time.steps": 40 if device == "gpu" else 8}
        (seconds,) = bench.best(bench.timer(case, config=HEADLINE))
        return seconds

    plain = cost({}) / 128**4
    for name, settings, axes, points, target in CASES:
        own = cost({**settings, **named_grid(axes, points)}) / math.prod(points)
        note = f"{1e12 * own:.3g} ps a point against {1e12 * plain:.3g}"
        bench.row(f"{device}, {name}, {label(points)}", own / plain, "x", target, note)
