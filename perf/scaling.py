"""Ranks that share a host or a GPU, hosts with a slow link, and what `vlasta check` predicts."""

import re
import sys
from functools import partial

from bench import CORES, DEVICES, SCHEMES, Bench
from programs import HEADLINE, ROOT, Run, Settings, grid, set_options

sys.path.append(str(ROOT / "tests/end_to_end"))
from hosts import Hosts  # noqa: E402

LAGRANGE, SPLINE = SCHEMES.values()
CPU = DEVICES["cpu"] | {"time.steps": 20}


def predict(
    bench: Bench, name: str, case: Settings, run: Run, alone: Run, *options: object
) -> None:
    """`alone` is one rank with the workers of all that `run` had."""
    ranks = run.summary["ranks"]
    rate = alone.summary["predicted"]["memory_traffic_bytes"] / alone.seconds / ranks / 1e9
    words = [HEADLINE, *set_options(case), "--ranks", ranks, "--sweep-rate", rate, *options]
    (predicted,) = re.findall(r"prediction +([\d.]+) ms", bench.ask("vlasta", "check", *words))
    bench.ratio(f"  {name}: predicted against measured", float(predicted) / 1e3, run.seconds)


def fastest(bench: Bench, case: Settings, counts: list[int]) -> list[Run]:
    """For each count of ranks, taken in turns."""
    rounds = [[bench.run(case, ranks=it) for it in counts] for _ in range(bench.repeats)]
    return [min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True)]


def ranks(bench: Bench) -> None:
    for name, targets in (("lagrange5", {4: 1.25}), ("spline3", {4: 1.25, 8: 1.4})):
        case = SCHEMES[name] | CPU
        counts = [count for count in targets if count <= CORES]
        alone, *shared = fastest(bench, case, [1, *counts])
        for count, run in zip(counts, shared, strict=True):
            bench.ratio(
                f"{count} ranks against 1, {name}", run.seconds, alone.seconds, targets[count]
            )
            predict(bench, name, case, run, alone)


def gpu_ranks(bench: Bench) -> None:
    """With the `mpirun` on the path, so run it once for each MPI."""
    case = LAGRANGE | DEVICES["gpu"]
    alone, shared = fastest(bench, case, [1, 2])
    way = shared.summary["gpu_messages"]
    target = 1.5 if way == "direct" else 3
    bench.ratio(f"2 ranks on one GPU against 1, {way}", shared.seconds, alone.seconds, target)
    predict(bench, way, case, shared, alone)


def two_hosts(bench: Bench) -> None:
    """Network namespaces, which need root. The link is set by the time that the halos take."""
    case = LAGRANGE | CPU | grid(96, 96, 96, 96)

    def across(rate: float | None, *options: str) -> Run:
        with Hosts(2, rate) as hosts:
            return bench.run(case, *options, launcher=hosts.mpirun())

    def exposed(rate: float) -> float:
        across(rate, "--trace")
        return 100 - float(bench.hidden_share()[:-1])

    alone, free = bench.run(case), across(None)
    for steps in (0.5, 1, 2):
        rate = free.summary["predicted"]["sent_bytes"] / (steps * free.seconds)
        run = across(rate)
        name = f"halos of {steps} steps, at {rate / 1e6:.0f} MB/s"
        bench.ratio(f"2 hosts, {name}, against no limit", run.seconds, free.seconds)
        predict(bench, name, case, run, alone, "--ranks-per-host", 1, "--network-rate", rate / 1e9)
        if steps == 0.5:
            bench.row("  transfer time not hidden", bench.best(partial(exposed, rate))[0], "%", 15)
