"""What float32, walls, uneven nodes, the limiter and collisions cost in Vlasov-Poisson."""

from bench import DEVICES, SCHEMES, Bench, label
from programs import LANDAU, Settings, grid

STEPS = {"cpu": 16, "gpu": 100}
SIZES = [(4096, 4096), (128, 128, 128, 128)]
FLOAT32: dict[str, object] = {"scheme.precision": "float32"}
# The background keeps the field, and so the kicks, near those of the periodic box.
WALLS: dict[str, object] = {"grid.x.boundary": "wall", "walls.background_charge": 1}
UNEVEN_X: dict[str, object] = {"grid.x.mapping": "s + 0.08*sin(2*pi*s)"}
GENERAL_AXES: dict[str, Settings] = {
    "absorbing walls": WALLS,
    "absorbing walls, no limiter": WALLS | {"scheme.limiter": "none"},
    "reflecting walls": WALLS | {f"walls.{it}.particles": "reflecting" for it in ("left", "right")},
    "uneven vx": {"grid.vx.mapping": "sinh(4*s - 2)"},
    "uneven x": UNEVEN_X,
}
COLLISIONS: dict[str, Settings] = {
    name: {"species.electrons.collisions": f'{{operator = "{name}", frequency = 0.1}}'}
    for name in ("bgk", "dougherty")
}
SOURCE_AND_SINK: dict[str, object] = {
    "species.electrons.source": '{rate = "0.01", velocity = "exp(-vx^2 - vy^2)"}',
    "species.electrons.sink": '{rate = "0.01*(1 + cos(x/2))"}',
}


def on(device: str) -> dict[str, object]:
    return DEVICES[device] | {"time.steps": STEPS[device]}


def float32(bench: Bench, device: str) -> None:
    for name, scheme in SCHEMES.items():
        case = on(device) | scheme
        single, double = bench.best(bench.timer(case | FLOAT32), bench.timer(case))
        bench.ratio(f"{device}, 128^4, {name}, float32 against 64", single, double, 0.6)
    if device == "cpu":
        short = on(device) | {"time.steps": 2}
        single, double = (bench.run(case).peak_bytes for case in (short | FLOAT32, short))
        note = f"{single / 2**20:.0f} MiB against {double / 2**20:.0f}"
        bench.row("  peak memory", single / double, "x", note=note)


def against_plain(
    bench: Bench,
    device: str,
    variants: dict[str, Settings],
    target: float,
    scheme: Settings | None = None,
) -> None:
    for points in SIZES:
        plain = on(device) | grid(*points) | dict(scheme or {})
        cases = [{**plain, **it} for it in [{}, *variants.values()]]
        base, *times = bench.best(*(bench.timer(it, config=LANDAU[len(points)]) for it in cases))
        for name, seconds in zip(variants, times, strict=True):
            bench.ratio(f"{device}, {label(points)}, {name}", seconds, base, target)


def walls(bench: Bench, device: str) -> None:
    against_plain(bench, device, GENERAL_AXES, 1.5)


def limiter(bench: Bench, device: str) -> None:
    for name, scheme in SCHEMES.items():
        against_plain(
            bench, device, {f"limiter, {name}": {"scheme.limiter": "positive"}}, 2, scheme
        )


def collisions(bench: Bench, device: str) -> None:
    against_plain(bench, device, COLLISIONS, 2)


def sources(bench: Bench, device: str) -> None:
    plain = on(device)
    fed, base = bench.best(bench.timer(plain | SOURCE_AND_SINK), bench.timer(plain))
    bench.ratio(f"{device}, 128^4, a source and a sink", fed, base, 1.3)


def advection(bench: Bench, device: str) -> None:
    """Whole steps: each also kicks every line of 10,000 points, and solves the field."""
    plain = DEVICES[device] | grid(1000, 10_000) | {"time.steps": 100}
    for name, nodes in (("uniform", {}), ("uneven", UNEVEN_X)):
        (seconds,) = bench.best(bench.timer(plain | nodes, config=LANDAU[2]))
        target = 0.1 if device == "gpu" else 0
        bench.row(f"{device}, 1000 x 10,000, 100 steps, {name}", 100 * seconds, "s", target)
