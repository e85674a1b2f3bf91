"""Small cases with walls and uneven nodes."""

import json
from pathlib import Path

from cases import CHECKS
from program import Program, Result, Settings

STRETCH = "sinh(3*s - 1.5)"
WAVY = "s + 0.08*sin(2*pi*s)"
MIRROR = {"particles": "reflecting"}


def toml_of(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {toml_of(item)}" for key, item in value.items()) + " }"
    return json.dumps(value, indent=0)


def write_case(path: Path, tables: dict) -> Path:
    lines = ['model = "vlasov-poisson"']
    for name, table in tables.items():
        lines += [f"[{name}]", *(f"{key} = {toml_of(value)}" for key, value in table.items())]
    path.write_text("\n".join(lines) + "\n")
    return path


def run_case(
    vlasta: Program,
    tables: dict,
    settings: Settings | None = None,
    *options: str,
    output: str = "out",
    **keywords: object,
) -> Result:
    config = write_case(vlasta.cwd / f"{output}.toml", tables)
    return vlasta.run(config, settings, *options, output=output, **keywords)


def axis(points: int, low: float, high: float, **more: object) -> dict:
    return {"points": points, "min": low, "max": high} | more


def wall_axis(points: int, low: float = 0, high: float = 4, **more: object) -> dict:
    return axis(points, low, high, boundary="wall", **more)


def streaming(x: dict, vx: dict, distribution: str, dt: float, scheme: str, steps: int = 1) -> dict:
    """Neutral particles, which feel no field."""
    return {
        "grid": {"x": x, "vx": vx},
        "species.gas": {"charge": 0, "mass": 1, "distribution": distribution},
        "time": {"dt": dt, "steps": steps},
        "scheme": {"interpolation": scheme},
        "checks": {"allow": CHECKS},
        "output": {"snapshot_every": steps},
    }


def plasma(
    grid: dict, scheme: str, walls: dict | None = None, dt: float = 0.21, **more: dict
) -> dict:
    """Lopsided, and far from zero at every edge, so that a wrong weight or end shows at once."""
    names = list(grid)
    space = " + ".join(f"{1 + at}*{name}" for at, name in enumerate(names) if name[0] != "v")
    speed = " + ".join(
        f"({name} - 0.{3 + at})^2" for at, name in enumerate(names) if name[0] == "v"
    )
    f = f"(1 + 0.4*sin({space} + vx)) * exp(-({speed})/4) / {4 ** (len(names) // 2)}"
    return {
        "grid": grid,
        "species.electrons": {"charge": -1, "mass": 1, "distribution": f},
        "species.ions": {
            "charge": 1,
            "mass": 3,
            "density": 0.9,
            "velocity": f"exp(-({speed})/3)/{3.1 ** (len(names) // 2)}",
        },
        "time": {"dt": dt, "steps": 6, "substeps": 1},
        "scheme": {"interpolation": scheme},
        "checks": {"allow": CHECKS},
        "output": {"snapshot_every": 3, "moments_every": 6},
        **({"walls": walls} if walls else {}),
    } | more


def velocities(points: int, **more: object) -> dict:
    return axis(points, -4, 4, **more)


FED = {
    "left": {"potential": "floating", "inflow": {"electrons": "0.2*exp(-vx^2/2)"}},
    "right": {"potential": 0.4, "inflow": {"ions": "0.1 + 0.01*vx"}},
}
HALF = {"left": MIRROR | {"potential": "floating"}, "right": {"inflow": {"ions": 0.05}}}
CLOSED = {"left": MIRROR, "right": MIRROR | {"potential": "floating"}}
Y = axis(5, 0, 3)

# Between them they take every kind of end and of node through every kernel.
MIXED = {
    "absorbing": plasma({"x": wall_axis(37), "vx": velocities(45)}, "spline3", FED),
    "absorbing-2d2v": plasma(
        {"x": wall_axis(19), "y": axis(18, 0, 3), "vx": velocities(10), "vy": velocities(9)},
        "lagrange5",
        FED,
    ),
    "half-long": plasma({"x": wall_axis(301), "vx": velocities(40)}, "spline5", HALF, dt=0.1),
    "half-flipped": plasma(
        {"x": wall_axis(21), "vx": axis(33, -3.2, 3.4)},
        "lagrange9",
        {"left": HALF["right"], "right": HALF["left"]},
    ),
    "closed-2d2v": plasma(
        {"x": wall_axis(13), "y": Y, "vx": velocities(12), "vy": velocities(7)}, "spline3", CLOSED
    ),
    "closed-planes": plasma(
        {"x": wall_axis(70), "y": axis(21, 0, 3), "vx": velocities(12), "vy": velocities(7)},
        "spline3",
        CLOSED,
    ),
    "stretched-half-planes": plasma(
        {"x": wall_axis(23, mapping=WAVY), "y": axis(17, 0, 3)}
        | {"vx": axis(9, -3.2, 4), "vy": velocities(6)},
        "spline5",
        HALF,
    ),
    "stretched-closed": plasma(
        {"x": wall_axis(70, mapping=STRETCH), "vx": velocities(38, mapping=STRETCH)},
        "spline3",
        CLOSED,
    ),
    "stretched-absorbing-2d2v": plasma(
        {
            "x": wall_axis(18, mapping=WAVY),
            "y": Y,
            "vx": velocities(11),
            "vy": velocities(17, mapping=STRETCH),
        },
        "spline5",
        FED,
    ),
    "stretched-periodic": plasma(
        {
            "x": axis(333, 0, 4, mapping=WAVY),
            "vx": velocities(290, mapping=WAVY, boundary="periodic"),
        },
        "spline5",
        dt=1.3,
    ),
    "stretched-3d3v": plasma(
        {
            "x": axis(9, 0, 4, mapping=WAVY),
            "y": axis(4, 0, 3),
            "z": axis(3, 0, 2),
            "vx": velocities(9, mapping=STRETCH),
            "vy": velocities(8, mapping=WAVY),
            "vz": velocities(6),
        },
        "spline3",
    ),
    "stretched-vx-2d2v": plasma(
        {
            "x": axis(12, 0, 4),
            "y": axis(17, 0, 3),
            "vx": velocities(20, mapping=STRETCH),
            "vy": velocities(16),
        },
        "spline3",
    ),
}


def with_vacuum(tables: dict) -> dict:
    """The limiter, and an f with sharp edges along every axis for it to work on."""
    electrons = tables["species.electrons"]
    cut = " + ".join(f"{3 + at}*{name}" for at, name in enumerate(tables["grid"]))
    holes = {"distribution": f"(sin({cut}) > 0.3) * {electrons['distribution']}"}
    scheme = tables["scheme"] | {"limiter": "positive"}
    return tables | {"species.electrons": electrons | holes, "scheme": scheme}


PLANES = {"x": axis(13, 0, 4), "y": axis(18, 0, 3), "vx": velocities(11), "vy": velocities(23)}
CUBES = {"x": axis(5, 0, 4), "y": axis(4, 0, 3), "z": axis(6, 0, 2)} | {
    "vx": velocities(6),
    "vy": velocities(5, boundary="periodic"),
    "vz": velocities(13),
}
LIMITED = {
    name: with_vacuum(tables)
    for name, tables in (
        MIXED
        | {
            "periodic": plasma({"x": axis(37, 0, 4), "vx": velocities(145)}, "hermite5", dt=0.9),
            "periodic-2d2v": plasma(PLANES, "spline3"),
            "periodic-2d2v-local": plasma(PLANES, "lagrange5"),
            "periodic-3d3v": plasma(CUBES, "spline5"),
            "periodic-3d3v-local": plasma(CUBES, "lagrange3"),
        }
    ).items()
}
TILES = {"granularity.space_blocks": 7, "granularity.velocity_blocks": 19}
