"""Drives, sources, sinks and collisions for the rough cases, and a plain solver that has them.

Collisions are dense matrices here, and each moment is matched by a general linear solve.
"""

import copy
import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from agreement import Arrays
from cases import SPACE_NAMES, VELOCITY_NAMES, Case, Species
from program import Settings
from reference_solver import Field, Population, Reference, along, cell_volume

# The first halves of the kicks and of the drifts.
HALVES = {
    "strang": ([0.5], []),
    "order4": (
        [0.0829844064174052, 0.396309801498368, -0.0390563049223486],
        [0.245298957184271, 0.604872665711080, -0.350171622895351],
    ),
}


@dataclass(frozen=True)
class Processes:
    """The first species has them all, and any others only the collisions."""

    operator: str | None = None
    frequency: str = "2 + sin(x + t)"
    supply: bool = False
    drive: bool = False
    source: str = "0.3 + 0.2*cos(x - 2*t)"
    sink: str = "(1 + sin(3*x + t))*(x > 1)"
    components: Sequence[str] = field(default=("0.4*sin(x + 3*t)", "0.3*t", "0.2*cos(y)"))

    def shape(self, dimensions: int) -> str:
        return "*".join(f"exp(-({name} + 0.4)^2)" for name in VELOCITY_NAMES[:dimensions])

    def settings(self, case: Case) -> Settings:
        settings: dict[str, object] = {}
        for species in case.species if self.operator else []:
            settings[f"species.{species.name}.collisions.operator"] = self.operator
            settings[f"species.{species.name}.collisions.frequency"] = self.frequency
        if self.supply:
            first = f"species.{case.species[0].name}"
            settings[f"{first}.source.rate"] = self.source
            settings[f"{first}.source.velocity"] = self.shape(len(case.space))
            settings[f"{first}.sink.rate"] = self.sink
        for name, component in zip(SPACE_NAMES[: len(case.space)], self.components, strict=False):
            settings |= {f"drive.e{name}": component} if self.drive else {}
        return settings


def matched(bell: np.ndarray, offsets: np.ndarray, moments: np.ndarray) -> np.ndarray:
    """`bell` times the parabola that has these sums of 1, offset and offset², for each column."""
    powers = offsets ** np.arange(3)[:, None]
    return bell[:, None] * (powers.T @ np.linalg.solve(powers * bell @ powers.T, moments))


def exponent(offsets: np.ndarray, temperature: float) -> np.ndarray:
    return offsets**2 * min(0.5 / temperature, 4 / (offsets[1] - offsets[0]) ** 2)


def dougherty_step(offsets: np.ndarray, temperature: float, s: float) -> np.ndarray:
    size, gap = len(offsets), offsets[1] - offsets[0]
    z = (offsets[:-1] + gap / 2) * gap / temperature
    limited = np.minimum(abs(z), 3.8)
    against = 1 - limited / 2 + limited**2 / 12 - limited**4 / 720 + limited**6 / 30240
    unit = np.eye(size)
    flux = (against + np.maximum(z, 0))[:, None] * unit[1:]
    flux -= (against + np.maximum(-z, 0))[:, None] * unit[:-1]
    operator = temperature / gap**2 * (unit[:-1] - unit[1:]).T @ flux
    alpha = 1 + math.sqrt(2) * math.exp(-s)
    solve = np.linalg.inv(unit - math.sinh(s) / (1 + alpha) * operator)
    step = solve @ ((1 - alpha) * unit + alpha * solve)
    powers = offsets ** np.arange(3)[:, None]
    exact = powers * np.exp(-s * np.arange(3))[:, None]
    exact[2] -= temperature * math.expm1(-2 * s)
    bell = np.maximum(1 - exponent(offsets, temperature) / 32, 0) ** 32
    return step + matched(bell, offsets, exact - powers @ step)


def collide(f: np.ndarray, nodes: Sequence[np.ndarray], operator: str, s: float) -> np.ndarray:
    """For one space point."""
    velocities = [along(values, -1 - d, f.ndim) for d, values in enumerate(nodes)]
    flows = [(f * v).sum() / f.sum() for v in velocities]
    spread = sum((f * (v - u) ** 2).sum() for v, u in zip(velocities, flows, strict=True))
    temperature = spread / f.sum() / f.ndim
    maxwellian = f.sum()
    for d in reversed(range(f.ndim)):
        offsets = nodes[d] - flows[d]
        if operator == "bgk":
            bell = np.exp(-exponent(offsets, temperature))
            factor = matched(bell, offsets, np.array([[1], [0], [temperature]]))
            maxwellian = maxwellian * along(factor, -1 - d, f.ndim)
        else:
            step = dougherty_step(offsets, temperature, s)
            f = np.moveaxis(np.moveaxis(f, -1 - d, -1) @ step.T, -1, -1 - d)
    return maxwellian + math.exp(-s) * (f - maxwellian) if operator == "bgk" else f


def evaluate(formula: str, case: Case, time: float, **more: np.ndarray) -> np.ndarray:
    count = len(case.space)
    names = {SPACE_NAMES[d]: along(axis.nodes, -1 - d, count) for d, axis in enumerate(case.space)}
    values = eval(formula.replace("^", "**"), {**vars(np), **names, **more, "t": time})
    return values + np.zeros([axis.points for axis in reversed(case.space)])


class Collisional(Population):
    """Each kick is followed by collisions for the time `collision_dt`."""

    def __init__(self, case: Case, species: Species, processes: Processes) -> None:
        super().__init__(case, species)
        self.processes = processes
        self.time = self.collision_dt = self.source_mass = self.sink_mass = 0.0

    def kicked(self, field: Field, dt: float) -> tuple[np.ndarray, float]:
        f, outflow = super().kicked(field, dt)
        if self.processes.operator and self.collision_dt:
            nodes = [axis.nodes for axis in self.species.axes]
            s = self.collision_dt * evaluate(self.processes.frequency, self.case, self.time)
            for point in np.ndindex(s.shape):
                f[..., *point] = collide(f[..., *point], nodes, self.processes.operator, s[point])
        return f, outflow

    def supply(self, time: float) -> None:
        dt, names = self.case.dt / 2, dict(zip(VELOCITY_NAMES, self.velocities, strict=False))
        shape = self.processes.shape(self.dimensions)
        source = evaluate(f"({self.processes.source})*{shape}", self.case, time, **names)
        sink = np.maximum(evaluate(self.processes.sink, self.case, time), 1e-100)
        change = -np.expm1(-sink * dt) * (source / sink - self.f)
        self.f = self.f + change
        self.source_mass += self.species.mass * self.volume * dt * source.sum()
        self.sink_mass += self.species.mass * self.volume * (dt * source - change).sum()

    def measure(self) -> Arrays:
        values = super().measure()
        if self.processes.supply:
            values |= {"source_mass": self.source_mass, "sink_mass": self.sink_mass}
        return values

    def kick_and_measure(self, field: Field, dt: float) -> Arrays:
        values = super().kick_and_measure(field, dt)
        if self.processes.operator:
            after = (self.f**2).sum() * cell_volume([*self.case.space, *self.species.axes])
            values["l2_norm"] = np.sqrt((values["l2_norm"] ** 2 + after) / 2)
        return values


class ProcessReference(Reference):
    def __init__(self, case: Case, processes: Processes) -> None:
        self.case, self.processes, self.modes, self.rows = case, processes, [], []
        self.populations = [Collisional(case, species, processes) for species in case.species]
        self.record(self.field(), [one.measure() for one in self.populations])
        self.strang_xvx() if case.splitting == "strang-xvx" else self.compose()

    def prepare_kick(self, time: float, collision_dt: float) -> Field:
        for one in self.populations:
            one.time, one.collision_dt = time, collision_dt
        driven = copy.copy(self.field())
        if self.processes.drive:
            pairs = zip(driven.components, self.processes.components, strict=False)
            driven.components = [own + evaluate(more, self.case, time) for own, more in pairs]
        return driven

    def supply(self, time: float) -> None:
        if self.processes.supply:
            self.populations[0].supply(time)

    def compose(self) -> None:
        dt = self.case.dt
        kicks, drifts = HALVES[self.case.splitting]
        inner = [*kicks[1:], 1 - 2 * sum(kicks), *kicks[:0:-1]] if drifts else []
        drifts = [*drifts, *drifts[::-1]] or [1]
        self.each(Collisional.kick, self.prepare_kick(0, dt / 2), kicks[0] * dt)
        for step in range(self.case.steps):
            self.supply((step + 0.25) * dt)
            for stage, drift in enumerate(drifts):
                self.each(Population.drift, drift * dt)
                if stage < len(inner):
                    time = (step + sum(drifts[: stage + 1])) * dt
                    self.each(Collisional.kick, self.prepare_kick(time, 0), inner[stage] * dt)
            self.supply((step + 0.75) * dt)
            if step + 1 == self.case.steps:
                field = self.prepare_kick((step + 1) * dt, dt / 2)
                self.keep(field, [one.kicked(field, kicks[0] * dt)[0] for one in self.populations])
            field = self.prepare_kick((step + 1) * dt, dt)
            merged = 2 * kicks[0] * dt
            self.record(field, [one.kick_and_measure(field, merged) for one in self.populations])

    def strang_xvx(self) -> None:
        dt = self.case.dt
        for step in range(self.case.steps):
            self.supply((step + 0.25) * dt)
            self.each(Population.drift, dt / 2)
            field = self.prepare_kick((step + 0.5) * dt, dt)
            self.each(Collisional.kick, field, dt)
            self.each(Population.drift, dt / 2)
            self.supply((step + 0.75) * dt)
            self.record(field, [one.measure() for one in self.populations])
        self.keep(self.field(), [one.f for one in self.populations])
