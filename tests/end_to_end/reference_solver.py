"""A plain Vlasov-Poisson solver that shares no code or method of solution with the program.

Every shift is periodic. An open axis is first padded with so many zeros that nothing wraps round,
and splines are solved by Fourier transform. f is held as (..., vy, vx, ..., y, x).
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
from agreement import Arrays
from cases import SPACE_NAMES, VELOCITY_NAMES, Axis, Case, Species

# A quintic spline's tail falls by 0.43 a node, so by 1e-18 over this many.
SPLINE_TAIL = 50

Weights = dict[int, np.ndarray]


def lagrange_weights(first: int, last: int, t: np.ndarray) -> Weights:
    nodes = range(first, last + 1)
    return {j: math.prod((t - m) / (j - m) for m in nodes if m != j) for j in nodes}


def b_spline(degree: int, x: np.ndarray) -> np.ndarray:
    """Centred on 0, by the recurrence of Cox and de Boor."""
    if degree == 1:
        return np.maximum(0, 1 - np.abs(x))
    half = (degree + 1) / 2
    left, right = b_spline(degree - 1, x + 0.5), b_spline(degree - 1, x - 0.5)
    return ((half + x) * left + (half - x) * right) / degree


def weights(interpolation: str, t: np.ndarray) -> Weights:
    """For a foot at i + t, by the offset from i."""
    if interpolation == "hermite5":
        left, right = lagrange_weights(-2, 2, t), lagrange_weights(-1, 3, t)
        return {j: (1 - t) * left.get(j, 0) + t * right.get(j, 0) for j in range(-2, 4)}
    degree = int(interpolation[-1])
    first, last = -(degree // 2), degree // 2 + 1
    if interpolation.startswith("lagrange"):
        return lagrange_weights(first, last, t)
    return {j: b_spline(degree, t - j) for j in range(first, last + 1)}


def shift_periodic(lines: np.ndarray, cells: np.ndarray, interpolation: str) -> np.ndarray:
    """Moves each line of the last axis forward by its number of cells."""
    points = lines.shape[-1]
    if interpolation.startswith("spline"):
        angles = 2 * np.pi * np.fft.rfftfreq(points)
        at_nodes = weights(interpolation, np.zeros(1))
        symbol = sum(weight * np.cos(j * angles) for j, weight in at_nodes.items())
        lines = np.fft.irfft(np.fft.rfft(lines) / symbol, points)
    whole = np.floor(-cells)
    lines = np.take_along_axis(lines, (np.arange(points) + whole.astype(int)) % points, -1)
    stencil = weights(interpolation, -cells - whole)
    return sum(weight * np.roll(lines, -j, -1) for j, weight in stencil.items())


def shift(
    f: np.ndarray, position: int, axis: Axis, distance: np.ndarray, interpolation: str
) -> tuple[np.ndarray, float]:
    """The shifted f, and the sum of what lands outside the axis."""
    lines, cells = (np.moveaxis(array, position, -1) for array in (f, distance / axis.spacing))
    if axis.boundary == "open":
        zeros = int(np.abs(cells).max()) + SPLINE_TAIL
        lines = np.pad(lines, [(0, 0)] * (f.ndim - 1) + [(0, zeros)])
    lines = shift_periodic(lines, cells, interpolation)
    return np.moveaxis(lines[..., : axis.points], -1, position), lines[..., axis.points :].sum()


def along(values: np.ndarray, position: int, rank: int) -> np.ndarray:
    shape = [1] * rank
    shape[position] = -1
    return values.reshape(shape)


def cell_volume(axes: Sequence[Axis]) -> float:
    return math.prod(axis.spacing for axis in axes)


class Field:
    def __init__(self, space: Sequence[Axis], charge_density: np.ndarray) -> None:
        waves = [
            along(2 * np.pi * np.fft.fftfreq(axis.points, axis.spacing), -1 - d, len(space))
            for d, axis in enumerate(space)
        ]
        squares = sum(k**2 for k in waves)
        squares.flat[0] = np.inf
        self.spectrum = np.fft.fftn(charge_density) / squares
        self.phi = np.fft.ifftn(self.spectrum).real
        for k in waves:
            if k.size % 2 == 0:
                k.flat[k.size // 2] = 0
        self.components = [np.fft.ifftn(-1j * k * self.spectrum).real for k in waves]
        self.energy = sum((e**2).sum() for e in self.components) * cell_volume(space) / 2

    def amplitude(self, mode: Sequence[int]) -> complex:
        return self.spectrum[tuple(reversed(mode))] / self.spectrum.size


class Population:
    """One species and its f."""

    def __init__(self, case: Case, species: Species) -> None:
        self.case, self.species = case, species
        self.dimensions = count = len(case.space)
        axes = [*case.space, *species.axes]
        nodes = [along(axis.nodes, -1 - d, 2 * count) for d, axis in enumerate(axes)]
        self.velocities = nodes[count:]
        self.volume = cell_volume(axes)
        names = dict(zip(SPACE_NAMES[:count] + VELOCITY_NAMES[:count], nodes, strict=True))
        formulas = (formula.replace("^", "**") for formula in species.factors.values())
        self.f = math.prod(eval(formula, {**vars(np), **names}) for formula in formulas)
        self.outflow = 0.0

    def integrate_velocities(self, values: np.ndarray) -> np.ndarray:
        return values.sum(axis=tuple(range(self.dimensions))) * cell_volume(self.species.axes)

    def drift(self, dt: float) -> None:
        for d, axis in enumerate(self.case.space):
            self.f, _ = shift(
                self.f, -1 - d, axis, self.velocities[d] * dt, self.case.interpolation
            )

    def gains(self, field: Field, dt: float) -> list[np.ndarray]:
        factor = self.species.charge / self.species.mass * dt
        return [factor * e.reshape((1,) * self.dimensions + e.shape) for e in field.components]

    def kicked(self, field: Field, dt: float) -> tuple[np.ndarray, float]:
        """f and the outflow so far, as they would be after the kick."""
        f, outflow = self.f, self.outflow
        for d, gain in enumerate(self.gains(field, dt)):
            position = self.dimensions - 1 - d
            f, lost = shift(f, position, self.species.axes[d], gain, self.case.interpolation)
            outflow += self.species.mass * lost * self.volume
        return f, outflow

    def kick(self, field: Field, dt: float) -> None:
        self.f, self.outflow = self.kicked(field, dt)

    def moments(self) -> Arrays:
        masses = self.species.mass * self.volume * self.f
        values = {
            "mass": masses.sum(),
            "outflow": self.outflow,
            "kinetic_energy": (masses * sum(v**2 for v in self.velocities)).sum() / 2,
        }
        for name, v in zip(SPACE_NAMES, self.velocities, strict=False):
            values[f"momentum_{name}"] = (masses * v).sum()
        return values

    def measure(self) -> Arrays:
        l2_norm = np.sqrt((self.f**2).sum() * self.volume)
        return self.moments() | {"l2_norm": l2_norm, "min_f": self.f.min()}

    def kick_and_measure(self, field: Field, dt: float) -> Arrays:
        """The diagnostics of the moment halfway through the kick."""
        values = self.measure()
        # Kinetic energy is a parabola in time, and lies this far under its chord.
        squares = sum(gain**2 for gain in self.gains(field, dt / 2))
        sag = self.species.mass * self.volume * (squares * self.f).sum() / 2
        self.kick(field, dt)
        values |= {name: (values[name] + after) / 2 for name, after in self.moments().items()}
        values["kinetic_energy"] -= sag
        return values


class Reference:
    """Runs a case. Its results have the names that the program's files use."""

    def __init__(self, case: Case, modes: Sequence[Sequence[int]]) -> None:
        self.case, self.modes = case, modes
        self.populations = [Population(case, species) for species in case.species]
        self.rows: list[Arrays] = []
        field = self.field()
        self.record(field, [one.measure() for one in self.populations])
        {"strang": self.strang, "strang-xvx": self.strang_xvx}[case.splitting]()

    def diagnostics(self) -> Arrays:
        columns = {name: np.array([row[name] for row in self.rows]) for name in self.rows[0]}
        return columns | {"time": self.case.dt * np.arange(len(self.rows))}

    def field(self) -> Field:
        charges = (one.species.charge * one.integrate_velocities(one.f) for one in self.populations)
        return Field(self.case.space, sum(charges))

    def each(self, action: Callable[..., None], *arguments: object) -> None:
        for one in self.populations:
            action(one, *arguments)

    def strang(self) -> None:
        dt = self.case.dt
        self.each(Population.kick, self.field(), dt / 2)
        for step in range(1, self.case.steps + 1):
            self.each(Population.drift, dt)
            field = self.field()
            if step == self.case.steps:
                self.keep(field, [one.kicked(field, dt / 2)[0] for one in self.populations])
            self.record(field, [one.kick_and_measure(field, dt) for one in self.populations])

    def strang_xvx(self) -> None:
        dt = self.case.dt
        for _ in range(self.case.steps):
            self.each(Population.drift, dt / 2)
            field = self.field()
            self.each(Population.kick, field, dt)
            self.each(Population.drift, dt / 2)
            self.record(field, [one.measure() for one in self.populations])
        self.keep(self.field(), [one.f for one in self.populations])

    def keep(self, field: Field, distributions: Sequence[np.ndarray]) -> None:
        names = (f"{species.name}/f" for species in self.case.species)
        self.last_snapshot = {"phi": field.phi, **dict(zip(names, distributions, strict=True))}

    def record(self, field: Field, measures: Sequence[Arrays]) -> None:
        summed = ("mass", "outflow", "l2_norm", "kinetic_energy")
        row = {name: sum(values[name] for values in measures) for name in summed}
        row |= {"field_energy": field.energy, "total_energy": field.energy + row["kinetic_energy"]}
        if len(self.modes) > 0:
            amplitudes = np.array([field.amplitude(mode) for mode in self.modes])
            row |= {"mode_real": amplitudes.real, "mode_imag": amplitudes.imag}
        for species, values in zip(self.case.species, measures, strict=True):
            own = values.keys() - {"outflow", "l2_norm"}
            row |= {f"{species.name}/{name}": values[name] for name in own}
        self.rows.append(row)
