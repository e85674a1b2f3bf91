"""What `--trace` records, and what `vlasta trace` makes of it."""

import json
import os
import re
import shutil
import subprocess
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from small_case import SMALL, contents

ODD_NAME = '<b>&"\\n'
RUNS = {
    "fused": (1, {"runtime.cpus": 2}),
    "unfused": (1, {"runtime.cpus": 2, "granularity.fuse": False}),
    "halo": (2, {"runtime.exchange": "halo", "scheme.interpolation": "lagrange3"}),
    "transpose": (2, {"runtime.exchange": "transpose"}),
    "unfused on ranks": (2, {"granularity.fuse": False}),
}
STEPS = 6
NANOSECOND = 1e-3


def events(run, phase):
    everything = json.loads((run.folder / "trace.json").read_text())["traceEvents"]
    return [event for event in everything if event["ph"] == phase]


def end(task):
    return task["ts"] + task["dur"]


@pytest.fixture(scope="module")
def runs(module_vlasta):
    return {
        name: module_vlasta.run(
            SMALL, {"time.steps": STEPS, **settings}, "--trace", output=name, ranks=ranks
        )
        for name, (ranks, settings) in RUNS.items()
    }


@pytest.fixture(params=RUNS)
def run(runs, request):
    return runs[request.param]


def test_the_trace_has_exactly_the_tasks_that_the_summary_counts(run):
    counted = {name: sum(on.values()) for name, on in run.summary()["tasks"].items()}
    assert Counter(task["name"] for task in events(run, "X")) == counted


def test_no_two_tasks_overlap_on_a_worker(run):
    lanes = defaultdict(list)
    for task in sorted(events(run, "X"), key=lambda task: task["ts"]):
        assert task["dur"] > 0
        lanes[task["pid"], task["tid"]].append(task)
    assert {rank for rank, _ in lanes} == set(range(run.summary()["ranks"]))
    for tasks in lanes.values():
        for earlier, later in pairwise(tasks):
            assert end(earlier) < later["ts"] + NANOSECOND


def test_every_dependency_is_respected(run):
    tasks = events(run, "X")
    edges = [(tasks[i], task) for task in tasks for i in task["args"]["predecessors"]]
    for before, after in edges:
        assert end(before) < after["ts"] + NANOSECOND
    crosses_ranks = any(before["pid"] != after["pid"] for before, after in edges)
    assert crosses_ranks == (run.summary()["ranks"] > 1)


def test_each_kick_depends_on_every_drift_of_the_step_before(runs):
    """Through the field. A trace with dependencies missing would pass the test above."""
    for run in (runs["fused"], runs["transpose"], runs["halo"]):
        tasks = events(run, "X")
        ids = defaultdict(set)
        for task in tasks:
            ids[task["name"], task["args"]["step"]].add(task["args"]["id"])
        drifts, kicks = ids["sweep_drift", 3], ids["sweep_kick", 4]
        assert drifts and kicks
        for kick in kicks:
            ancestors, latest = set(), {kick}
            while latest:
                latest = {i for j in latest for i in tasks[j]["args"]["predecessors"]} - ancestors
                ancestors |= latest
            assert drifts <= ancestors


def test_messages_are_traced_only_between_ranks(run):
    begins, ends = events(run, "b"), events(run, "e")
    assert bool(begins) == (run.summary()["ranks"] > 1)
    for begin, finish in zip(begins, ends, strict=True):
        assert begin["id"] == finish["id"] and begin["ts"] <= finish["ts"]
        assert begin["args"]["from"] == f"rank {1 - begin['pid']}"


def test_a_window_of_steps(vlasta, runs):
    window = {"time.steps": STEPS, "trace.first_step": 3, "trace.last_step": 4}
    run = vlasta.run(SMALL, {**RUNS["fused"][1], **window}, "--trace")

    def kinds(run):
        return Counter((task["name"], task["args"]["step"]) for task in events(run, "X"))

    assert kinds(run) == {kind: n for kind, n in kinds(runs["fused"]).items() if kind[1] in (3, 4)}
    assert "Steps 3 to 4" in vlasta("trace", run.folder).stdout


def test_the_report_counts_what_the_trace_holds(vlasta, run):
    report = vlasta("trace", run.folder).stdout
    by_codelet = report[report.index("By codelet") : report.index("By worker")]
    rows = re.findall(r"^  (\w+) +cpu +(\d+) ", by_codelet, re.MULTILINE)
    in_loop = Counter(task["name"] for task in events(run, "X") if task["args"]["step"] > 0)
    assert {name: int(count) for name, count in rows} == in_loop
    assert ("--set granularity.fuse=true" in report) == ("sweep_kick" not in in_loop)


def test_one_tile_on_two_workers_gets_the_advice_to_cut_it(vlasta):
    case = {"time.steps": 4, "runtime.cpus": 2}
    coarse = {"granularity.space_blocks": 1, "granularity.velocity_blocks": 1}
    vlasta.run("landau_2d2v.toml", {**case, **coarse, "runtime.gpus": 0}, "--trace")
    # Other tests may have had the cores, which would silence the advice.
    summary = vlasta.cwd / "out/summary.json"
    summary.write_text(json.dumps(json.loads(summary.read_text()) | {"core_wait_share": 0}))
    advice = dict(re.findall(r"--set (granularity\S+)=(\d+):", vlasta("trace", "out").stdout))
    assert advice == dict.fromkeys(coarse, "2")


def test_halos_are_not_advised_where_they_would_be_refused(vlasta, runs):
    run = vlasta.run("relaxation.toml", {"time.steps": STEPS}, "--trace", ranks=2)
    assert run.summary()["needs_transpose"]
    assert "runtime.exchange=halo" not in vlasta("trace", run.folder).stdout
    assert "needs_transpose" not in runs["transpose"].summary()


def test_several_runs_are_compared(vlasta, runs):
    report = vlasta("trace", runs["halo"].folder, runs["transpose"].folder).stdout
    assert re.search(r"exchange +halo +transpose\n", report)
    assert re.search(r"messages hidden +[\d.]+% +[\d.]+%\n", report)


def test_graphviz_draws_one_step_with_names_as_text(vlasta):
    species = {f"species.{json.dumps(ODD_NAME)}": "{charge=1, mass=1, distribution=0}"}
    run = vlasta.run(SMALL, {"time.steps": STEPS, **species}, "--trace")
    svg = subprocess.run(["dot", "-Tsvg", run.folder / "dag.dot"], capture_output=True, check=True)
    drawing = ElementTree.fromstring(svg.stdout)
    step = [task for task in events(run, "X") if task["args"]["step"] == STEPS // 2]
    assert len(drawing.findall(".//*[@class='node']")) == len(step)
    tiles = {task["args"]["tile"] for task in step if ODD_NAME in task["args"]["tile"]}
    assert tiles and tiles <= set(drawing.itertext())


@pytest.mark.parametrize("name", ["trace.json", "summary.json"])
@pytest.mark.parametrize(("fault", "kept"), [("missing", None), ("empty", 0), ("truncated", 100)])
def test_a_bad_file_is_refused(vlasta, runs, name, fault, kept):
    folder = vlasta.cwd / "bad"
    shutil.copytree(runs["fused"].folder, folder, ignore=shutil.ignore_patterns(name, "*.html"))
    if kept is not None:
        (folder / name).write_bytes((runs["fused"].folder / name).read_bytes()[:kept])
    before = contents(folder)
    assert f"bad/{name} is {fault}" in vlasta("trace", "bad", status=2).error()
    assert contents(folder) == before


def test_each_codelet_has_its_own_colour(vlasta):
    unfused = {"time.steps": 2, "granularity.fuse": False}
    result = vlasta.run("magnetic_presheath.toml", unfused, "--trace")
    vlasta("trace", result.folder)
    colours = re.findall(r'"colour":"(#\w{6})"', (result.folder / "trace.html").read_text())
    assert len(set(colours)) == len(colours) == len(result.summary()["tasks"]) > 12


@pytest.mark.skipif(not Path("/proc/self/schedstat").exists(), reason="the kernel does not tell")
def test_a_shared_core_is_noticed(vlasta):
    on_one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    with subprocess.Popen([*on_one_core, "sh", "-c", "while :; do :; done"]) as neighbour:
        try:
            result = vlasta.run(
                "landau_2d2v.toml", {"time.steps": 10}, "--trace", wrapper=on_one_core
            )
        finally:
            neighbour.kill()
    assert result.summary()["core_wait_share"] > 0.3
    report = vlasta("trace", result.folder).stdout
    assert "The cores were shared" in report and "--set" not in report
