"""Seeded cases that the program and the reference solver can both run.

They are hostile on purpose: f is rough, lopsided and far from zero at the velocity edges, so that
a wrong weight, sign or edge shows in the first digits.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from program import Program, Result, Settings

INTERPOLATIONS = [
    "spline3",
    "spline5",
    "lagrange3",
    "lagrange5",
    "lagrange7",
    "lagrange9",
    "hermite5",
]
SPLITTINGS = ["strang", "strang-xvx"]
SPACE_NAMES = ["x", "y", "z"]
VELOCITY_NAMES = ["vx", "vy", "vz"]
CHECKS = [
    *("time_step", "velocity_resolution", "velocity_edge", "negative_start", "float32_noise"),
    *("negative_density", "negative_temperature", "mass_balance", "energy_balance", "outflow"),
    "space_resolution",
]
# Space points and velocity points, x first.
SHAPES = {
    "1d1v": ([37], [45]),
    "2d2v": ([13, 10], [11, 17]),
    "3d3v": ([5, 4, 7], [6, 5, 11]),
}


@dataclass(frozen=True)
class Axis:
    points: int
    min: float
    max: float
    boundary: str = "periodic"

    @property
    def spacing(self) -> float:
        return (self.max - self.min) / self.points

    @property
    def nodes(self) -> np.ndarray:
        return self.min + self.spacing * np.arange(self.points)

    def toml(self) -> str:
        return "{ " + ", ".join(f"{k} = {json.dumps(v)}" for k, v in vars(self).items()) + " }"


@dataclass(frozen=True)
class Species:
    name: str
    charge: float
    mass: float
    axes: Sequence[Axis]
    factors: dict[str, str]
    """`density` and `velocity`, or `distribution`."""


@dataclass(frozen=True)
class Case:
    space: Sequence[Axis]
    species: Sequence[Species]
    dt: float
    steps: int
    interpolation: str
    splitting: str

    def write(self, file: Path) -> Path:
        lines = ['model = "vlasov-poisson"', "[grid]"]
        lines += [f"{SPACE_NAMES[d]} = {axis.toml()}" for d, axis in enumerate(self.space)]
        for one in self.species:
            lines += [f"[species.{one.name}]", f"charge = {one.charge}", f"mass = {one.mass}"]
            lines += [f"{VELOCITY_NAMES[d]} = {axis.toml()}" for d, axis in enumerate(one.axes)]
            lines += [f'{key} = "{formula}"' for key, formula in one.factors.items()]
        lines += [
            f"[time]\ndt = {self.dt}\nsteps = {self.steps}\nsubsteps = 1",
            f"[checks]\nallow = {json.dumps(CHECKS)}",
            f'[scheme]\ninterpolation = "{self.interpolation}"\nsplitting = "{self.splitting}"',
            'limiter = "none"',
            "[runtime]\ngpus = 0",
            f"[output]\nsnapshot_every = {self.steps}",
        ]
        file.write_text("\n".join(lines) + "\n")
        return file

    def run(
        self, vlasta: Program, output: str, settings: Settings | None = None, *options, **keywords
    ) -> Result:
        config = self.write(vlasta.cwd / f"{output}.toml")
        return vlasta.run(config, settings, *options, output=output, **keywords)


def tiles(space_blocks: int, velocity_blocks: int, fuse: bool = True) -> Settings:
    return {
        "granularity.space_blocks": space_blocks,
        "granularity.velocity_blocks": velocity_blocks,
        "granularity.fuse": fuse,
    }


def rough_case(
    space_points: Sequence[int],
    velocity_points: Sequence[int],
    interpolation: str = "spline3",
    *,
    splitting: str = "strang",
    edges: str | Sequence[str] = "open",
    species: int = 1,
    kick: float = 0.1,
    drift: float = 0.1,
    steps: int = 4,
    seed: int = 0,
) -> Case:
    """`kick` and `drift` are about the largest shifts of one step, as fractions of their axes."""
    rng = np.random.default_rng(seed)
    dimensions = len(space_points)
    edges = [edges] * len(velocity_points) if isinstance(edges, str) else edges
    length, speed = 6.0, 3.0
    dt = drift * length / speed

    def near(value: float) -> float:
        return float(value * rng.uniform(0.8, 1.2))

    def ripple(names: Sequence[str]) -> str:
        return f"(1 + 0.2*sin({' + '.join(f'{near(7)}*{name}' for name in names)}))"

    def axis(points: int, start: float, extent: float, boundary: str) -> Axis:
        start = near(start)
        return Axis(points, start, start + near(extent), boundary)

    space = [axis(points, -1, length, "periodic") for points in space_points]
    xs, vs = SPACE_NAMES[:dimensions], VELOCITY_NAMES[: len(velocity_points)]
    # With f of order 1, E is about charge / dimensions.
    charge = float(np.sqrt(kick * 2 * speed * dimensions / dt))

    def one_species(index: int) -> Species:
        axes = [
            axis(points + 3 * index, -speed, 2 * speed, edge)
            for points, edge in zip(velocity_points, edges, strict=True)
        ]
        waves = (
            f"cos(2*pi*{name}/{along.max - along.min} + {near(1 + index)})"
            for name, along in zip(xs, space, strict=True)
        )
        density = f"(1.2 + ({' + '.join(waves)})/{dimensions})*{ripple(xs)}"
        bells = (f"exp(-({name} - {near(0.5)})^2/{near(3)})/3" for name in vs)
        velocity = f"{'*'.join(bells)}*{ripple(vs)}"
        factors = {"density": density, "velocity": velocity}
        if (seed + index) % 2:
            factors = {"distribution": f"{density}*{velocity}*{ripple(xs + vs)}"}
        sign = 1 if index % 2 else -1
        return Species(f"species{index}", sign * near(charge), near(1 + index), axes, factors)

    everyone = [one_species(index) for index in range(species)]
    return Case(space, everyone, dt, steps, interpolation, splitting)


def random_case(seed: int) -> tuple[Case, Settings]:
    """Any sizes, shifts and tiling. Successive seeds go through the schemes and dimensions."""
    rng = np.random.default_rng(seed)
    dimensions = 1 + seed % 3
    most_points = [150, 22, 7][dimensions - 1]

    def sizes(fewest: int) -> list[int]:
        drawn = rng.integers(fewest, most_points + 1, dimensions)
        return np.where(rng.random(dimensions) < 0.15, fewest, drawn).tolist()

    def blocks() -> int:
        return int(rng.integers(1, rng.choice([5, 30])))

    case = rough_case(
        sizes(1),
        sizes(2),
        INTERPOLATIONS[seed % len(INTERPOLATIONS)],
        splitting=SPLITTINGS[seed % 2],
        edges=rng.choice(["open", "periodic"], dimensions).tolist(),
        species=int(rng.integers(1, 4 if dimensions < 3 else 3)),
        kick=rng.choice([0.02, 0.3, 1.5]),
        drift=rng.choice([0.02, 0.3, 3.0]),
        steps=2,
        seed=int(rng.integers(1000)),
    )
    return case, tiles(blocks(), blocks(), fuse=bool(rng.random() < 0.7))
