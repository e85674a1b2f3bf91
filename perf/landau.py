"""The headline case: its speed, and what ranks, mixed devices, tasks and policies do to it."""

import math

from bench import CORES, SCHEMES, Bench, label
from programs import LANDAU, ROOT, Settings, grid

POINTS = 128**4
LAGRANGE, SPLINE = SCHEMES.values()
CPU: dict[str, object] = {"runtime.gpus": 0, "time.steps": 40}
SMALL = grid(32, 32, 32, 32)


def gpu(bench: Bench) -> None:
    bench.row("GPU limit, 128^4", 1e3 * bench.limit(POINTS)["gpu"], "ms")
    deck = {**grid(128, 128, 128, 128), "time.steps": 128}
    for name, timer, target in [
        ("128^4, lagrange5", bench.timer(LAGRANGE), 3.4),
        ("128^4, spline3", bench.timer(SPLINE), 4.4),
        ("128^4, vlp4d deck", bench.timer(deck, config=ROOT / "configs/landau_deck.dat"), 5.5),
        ("32^4, lagrange5", bench.timer(LAGRANGE | SMALL), 0.12),
    ]:
        bench.row(f"GPU, {name}", 1e3 * bench.best(timer)[0], "ms", target)


def gpu_splines(bench: Bench) -> None:
    def seconds(*points: int) -> float:
        case = SPLINE | grid(*points) | {"time.steps": 20 if math.prod(points) > 1e9 else 128}
        return bench.best(bench.timer(case, config=LANDAU[len(points)]))[0]

    for points in ((256, 256, 64, 64), (512, 512, 32, 32)):
        bench.row(f"GPU, {label(points)}, spline3", 1e3 * seconds(*points), "ms", 5.2)
    large = seconds(228, 228, 228, 228) * POINTS / 228**4
    bench.ratio("GPU, 228^4, for each 128^4 points", large, seconds(128, 128, 128, 128), 1.15)
    six = (32, 32, 32, 24, 24, 24)
    bench.row(f"GPU, {label(six)}, spline3", 1e12 * seconds(*six) / math.prod(six), "ps", 30)


def cpu(bench: Bench) -> None:
    targets = (3, 4) if CORES < 16 else (2, 2.7)
    for (name, scheme), target in zip(SCHEMES.items(), targets, strict=True):
        runs = [bench.run(scheme | CPU) for _ in range(bench.repeats)]
        seconds = min(run.seconds for run in runs)
        limit = bench.best(lambda: bench.limit(POINTS)["cpu"])[0]
        bench.ratio(f"CPU, 128^4, {name}, against the limit", seconds, limit, target)
        startup = min(run.summary["startup_seconds"] for run in runs)
        bench.row("  start-up", startup / seconds, "steps", 10, f"{startup:.2f} s")
        bench.row("  peak memory", runs[0].peak_bytes / (8 * POINTS), "x f", 1.5)


def devices(bench: Bench) -> None:
    alone = bench.run(LAGRANGE | {"runtime.cpus": 0}).seconds
    both = LAGRANGE | {"runtime.cpus": CORES - 1, "runtime.gpus": 1}
    bench.ratio("auto, CPU and GPU workers", bench.run(both).seconds, alone, 1.05)
    dmdas = bench.run(both | {"runtime.scheduler": "dmdas"})
    bench.ratio("dmdas, CPU and GPU workers", dmdas.seconds, alone, 1.3)
    large = bench.run(LAGRANGE | grid(256, 256, 256, 256) | {"time.steps": 32})
    bench.ratio("256^4 on the GPU, for each 128^4 points", large.seconds / 16, alone, 1.2)

    capped = LAGRANGE | {"runtime.gpu_memory_mib": 1024, "time.steps": 20}
    gpu = bench.run(capped | {"runtime.cpus": 0}).seconds
    cpu = bench.run(capped | {"runtime.gpus": 0}).seconds
    mixed = bench.run(capped | both)
    bench.ratio("half of f on the GPU: with CPUs, against none", mixed.seconds, gpu, 1)
    bench.ratio("  against the CPUs alone", mixed.seconds, cpu)
    on_cpus = mixed.sweeps("cpu") / (mixed.sweeps("cpu") + mixed.sweeps("cuda"))
    bench.row("  sweeps on the CPUs", 100 * on_cpus, "%")
    auto = bench.run(capped).seconds
    bench.ratio("  auto against the best", auto, min(gpu, cpu, mixed.seconds), 1.05)


def against_static_loop(bench: Bench, name: str, case: Settings, steps: int, target: float) -> None:
    graph, loop = bench.best(
        bench.timer({**case, "time.steps": steps}),
        lambda: bench.static_loop({**case, "time.steps": steps // 6})["step"],
    )
    bench.ratio(f"CPU, {name}, tasks against a static loop", graph, loop, target)


def cpu_overheads(bench: Bench) -> None:
    against_static_loop(bench, "128^4", LAGRANGE | CPU, 60, 1.05)
    against_static_loop(bench, "32^4", LAGRANGE | CPU | SMALL, 3000, 1.25)
    against_static_loop(bench, "32^4, spline3", SPLINE | CPU | SMALL, 3000, 1.3)
    traced, plain = bench.best(bench.timer(LAGRANGE | CPU, "--trace"), bench.timer(LAGRANGE | CPU))
    bench.ratio("CPU, 128^4, traced against not", traced, plain, 1.03)


def gpu_overheads(bench: Bench) -> None:
    plain, traced = bench.best(bench.timer(LAGRANGE), bench.timer(LAGRANGE, "--trace"))
    bench.ratio("GPU, 128^4, traced against not", traced, plain, 1.03)
    loop = bench.static_loop(LAGRANGE)
    for sweep in ("drift", "kick"):
        in_trace = bench.traced_seconds(f"sweep_{sweep}")
        bench.ratio(f"GPU, {sweep} in the trace against a bare loop", in_trace, loop[sweep])


def policies(bench: Bench, settings: Settings) -> None:
    for policy in bench.policies():
        case = {**LAGRANGE, **grid(64, 64, 64, 64), **settings, "runtime.scheduler": policy}
        try:
            bench.row(policy, 1e3 * bench.run(case).seconds, "ms")
        except RuntimeError as failure:
            print(failure, flush=True)
            bench.all_met = False


def cpu_policies(bench: Bench) -> None:
    policies(bench, CPU | {"time.steps": 20})


def mixed_policies(bench: Bench) -> None:
    blocks: dict[str, object] = {f"granularity.{kind}_blocks": 8 for kind in ("space", "velocity")}
    workers = {"runtime.cpus": CORES - 1, "runtime.gpus": 1}
    policies(bench, blocks | workers | {"time.steps": 10})
