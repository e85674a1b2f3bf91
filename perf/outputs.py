"""What outputs add to the headline case."""

from bench import DEVICES, SCHEMES, Bench

SPLINE = SCHEMES["spline3"]


def outputs(bench: Bench, device: str) -> None:
    def add(name: str, steps: int, key: str, every: int, target: float) -> None:
        case = SPLINE | DEVICES[device] | {"time.steps": steps}
        written, plain = bench.best(bench.timer(case | {key: every}), bench.timer(case))
        bench.ratio(f"{device}, {name}, against none", written, plain, target)

    steps = 400 if device == "gpu" else 30
    add("slices at every step", steps, "output.slices_every", 1, 1.15)
    add("moments at every step", steps, "output.moments_every", 1, 1.4)
    if device == "gpu":
        add("a snapshot every 250 of 1000 steps", 1000, "output.snapshot_every", 250, 1.3)
