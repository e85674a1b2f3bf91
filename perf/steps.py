"""Times whole runs of `vlasta` against their targets. Use an idle machine.

Every time is `seconds_per_step`, with default settings unless a row says otherwise. The exit status
is 1 if a target is missed.
"""

import argparse
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from programs import HEADLINE, ROOT, Programs, Run, Settings, grid

POINTS = 128**4
LAGRANGE: dict[str, object] = {"scheme.interpolation": "lagrange5"}
SPLINE: dict[str, object] = {"scheme.interpolation": "spline3"}
SCHEMES = {"lagrange5": LAGRANGE, "spline3": SPLINE}
CPU: dict[str, object] = {"runtime.gpus": 0, "time.steps": 40}
FLOAT32: dict[str, object] = {"scheme.precision": "float32"}
SMALL = grid(32, 32, 32, 32)
SHAPES = [
    (HEADLINE, (100, 90, 110, 120)),
    (HEADLINE, (97, 83, 61, 71)),
    (HEADLINE, (200, 200, 48, 48)),
    (ROOT / "configs/landau_k05.toml", (8192, 8192)),
    (ROOT / "configs/landau_3d3v.toml", (16, 16, 16, 32, 32, 32)),
]


class Report:
    def __init__(self, programs: Programs, repeats: int) -> None:
        self.programs = programs
        self.repeats = repeats
        self.all_met = True

    def best(self, *rivals: Callable[[], float]) -> list[float]:
        """The least time of each, taken in turns."""
        rounds = [[rival() for rival in rivals] for _ in range(self.repeats)]
        return [min(times) for times in zip(*rounds, strict=True)]

    def timer(
        self, settings: Settings, *options: str, config: Path = HEADLINE, ranks: int = 1
    ) -> Callable[[], float]:
        return lambda: self.programs.run(settings, *options, config=config, ranks=ranks).seconds

    def row(self, name: str, value: float, unit: str, target: float = 0, note: str = "") -> None:
        verdict = f"{'meets' if value <= target else 'MISSES'} {target:g}" if target else ""
        self.all_met &= not target or value <= target
        print(f"{name:<44} {value:9.4g} {unit:<9} {verdict:<12} {note}".rstrip(), flush=True)

    def ratio(self, name: str, seconds: float, base: float, target: float = 0) -> None:
        note = f"{1e3 * seconds:.4g} ms against {1e3 * base:.4g}"
        self.row(name, seconds / base, "x", target, note)

    def gpu(self) -> None:
        self.row("GPU limit, 128^4", 1e3 * self.programs.limit(POINTS)["gpu"], "ms")
        deck = {**grid(128, 128, 128, 128), "time.steps": 128}
        for name, timer, target in [
            ("128^4, lagrange5", self.timer(LAGRANGE), 3.6),
            ("128^4, spline3", self.timer(SPLINE), 6.0),
            ("128^4, vlp4d deck", self.timer(deck, config=ROOT / "configs/landau_deck.dat"), 5.5),
            ("32^4, lagrange5", self.timer(LAGRANGE | SMALL), 0.12),
        ]:
            self.row(f"GPU, {name}", 1e3 * self.best(timer)[0], "ms", target)

    def cpu(self) -> None:
        targets = (3, 4) if len(os.sched_getaffinity(0)) < 16 else (2, 2.7)
        for (name, scheme), target in zip(SCHEMES.items(), targets, strict=True):
            runs = [self.programs.run(scheme | CPU) for _ in range(self.repeats)]
            seconds = min(run.seconds for run in runs)
            limit = self.best(lambda: self.programs.limit(POINTS)["cpu"])[0]
            self.ratio(f"CPU, 128^4, {name}, against the limit", seconds, limit, target)
            startup = min(run.summary["startup_seconds"] for run in runs)
            self.row("  start-up", startup / seconds, "steps", 10, f"{startup:.2f} s")
            self.row("  peak memory", runs[0].peak_bytes / (8 * POINTS), "x f", 1.5)

    def shapes(self, device: str, settings: Settings) -> None:
        for config, points in SHAPES:
            for name, scheme in SCHEMES.items():
                run = self.programs.run({**grid(*points), **scheme, **settings}, config=config)
                cost = 1e12 * run.seconds / run.summary["points"]
                self.row(f"{device}, {'x'.join(map(str, points))}, {name}", cost, "ps/point")

    def cpu_shapes(self) -> None:
        self.shapes("CPU", CPU | {"time.steps": 20})

    def gpu_shapes(self) -> None:
        self.shapes("GPU", {"time.steps": 128})

    def single_against_double(self, device: str, settings: Settings) -> None:
        for name, scheme in SCHEMES.items():
            case = {**scheme, **settings}
            single, double = self.best(self.timer(case | FLOAT32), self.timer(case))
            self.ratio(f"{device}, 128^4, {name}, float32 against 64", single, double, 0.6)

    def cpu_float32(self) -> None:
        self.single_against_double("CPU", CPU)
        short = CPU | {"time.steps": 2}
        single, double = (self.programs.run(case).peak_bytes for case in (short | FLOAT32, short))
        note = f"{single / 2**20:.0f} MiB against {double / 2**20:.0f}"
        self.row("  peak memory", single / double, "x", note=note)

    def gpu_float32(self) -> None:
        self.single_against_double("GPU", {})

    def ranks(self) -> None:
        for (name, scheme), target in zip(SCHEMES.items(), (1.25, 1.5), strict=True):
            case = scheme | CPU | {"time.steps": 20}
            halo = self.timer(case | {"runtime.exchange": "halo"}, ranks=4)
            four, one = self.best(halo, self.timer(case))
            self.ratio(f"4 ranks against 1, halo, {name}", four, one, target)
        for exchange in ("halo", "transpose"):
            case = LAGRANGE | CPU | {"time.steps": 10, "runtime.exchange": exchange}
            run = self.programs.run(case, "--trace", ranks=4)
            sent = run.summary["sent_bytes_per_step"] / 2**20
            note = f"{sent:.0f} MiB a step, {self.programs.hidden_share()} hidden"
            self.row(f"4 ranks, {exchange}, traced", 1e3 * run.seconds, "ms", note=note)

    def cold(self, settings: Settings) -> Run:
        """With nothing remembered of earlier runs."""
        home = os.environ["HOME"]
        with tempfile.TemporaryDirectory() as empty:
            os.environ["HOME"] = empty
            run = self.programs.run(settings)
        os.environ["HOME"] = home
        return run

    def devices(self) -> None:
        alone = self.programs.run(LAGRANGE | {"runtime.cpus": 0}).seconds
        both = LAGRANGE | {"runtime.cpus": len(os.sched_getaffinity(0)) - 1, "runtime.gpus": 1}
        self.ratio("auto, cold, CPU and GPU workers", self.cold(both).seconds, alone, 1.05)
        dmdas = self.cold(both | {"runtime.scheduler": "dmdas"})
        self.ratio("dmdas, cold, CPU and GPU workers", dmdas.seconds, alone, 1.3)
        large = self.programs.run(LAGRANGE | grid(256, 256, 256, 256) | {"time.steps": 32})
        self.ratio("256^4 on the GPU, for each 128^4 points", large.seconds / 16, alone, 1.2)

        capped = LAGRANGE | {"runtime.gpu_memory_mib": 1024, "time.steps": 20}
        gpu = self.programs.run(capped | {"runtime.cpus": 0}).seconds
        cpu = self.programs.run(capped | {"runtime.gpus": 0}).seconds
        mixed = self.programs.run(capped | both)
        self.ratio("half of f on the GPU: with CPUs, against none", mixed.seconds, gpu, 1)
        self.ratio("  against the CPUs alone", mixed.seconds, cpu)
        on_cpus = mixed.sweeps("cpu") / (mixed.sweeps("cpu") + mixed.sweeps("cuda"))
        self.row("  sweeps on the CPUs", 100 * on_cpus, "%")
        auto = self.programs.run(capped).seconds
        self.ratio("  auto against the best", auto, min(gpu, cpu, mixed.seconds), 1.05)

    def against_static_loop(self, name: str, case: Settings, steps: int, target: float) -> None:
        graph, loop = self.best(
            self.timer({**case, "time.steps": steps}),
            lambda: self.programs.static_loop({**case, "time.steps": steps // 6})["step"],
        )
        self.ratio(f"CPU, {name}, tasks against a static loop", graph, loop, target)

    def cpu_overheads(self) -> None:
        self.against_static_loop("128^4", LAGRANGE | CPU, 60, 1.05)
        self.against_static_loop("32^4", LAGRANGE | CPU | SMALL, 3000, 1.25)
        traced, plain = self.best(self.timer(LAGRANGE | CPU, "--trace"), self.timer(LAGRANGE | CPU))
        self.ratio("CPU, 128^4, traced against not", traced, plain, 1.03)

    def gpu_overheads(self) -> None:
        plain, traced = self.best(self.timer(LAGRANGE), self.timer(LAGRANGE, "--trace"))
        self.ratio("GPU, 128^4, traced against not", traced, plain, 1.03)
        loop = self.programs.static_loop(LAGRANGE)
        for sweep in ("drift", "kick"):
            in_trace = self.programs.traced_seconds(f"sweep_{sweep}")
            self.ratio(f"GPU, {sweep} in the trace against a bare loop", in_trace, loop[sweep])

    def policies(self, settings: Settings) -> None:
        for policy in self.programs.policies():
            case = {**LAGRANGE, **grid(64, 64, 64, 64), **settings, "runtime.scheduler": policy}
            try:
                self.row(policy, 1e3 * self.programs.run(case).seconds, "ms")
            except RuntimeError as failure:
                print(failure, flush=True)
                self.all_met = False

    def cpu_policies(self) -> None:
        self.policies(CPU | {"time.steps": 20})

    def mixed_policies(self) -> None:
        blocks: dict[str, object] = {
            f"granularity.{kind}_blocks": 8 for kind in ("space", "velocity")
        }
        workers = {"runtime.cpus": len(os.sched_getaffinity(0)) - 1, "runtime.gpus": 1}
        self.policies(blocks | workers | {"time.steps": 10})


GROUPS = [
    *("cpu", "cpu_shapes", "cpu_overheads", "cpu_policies", "cpu_float32", "ranks"),
    *("gpu", "gpu_shapes", "gpu_overheads", "gpu_float32", "mixed_policies", "devices"),
]


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="+", choices=GROUPS)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="the programs")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the best of")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        report = Report(Programs(arguments.bin, Path(folder) / "run"), arguments.repeats)
        for group in arguments.groups:
            getattr(report, group)()
    return report.all_met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
