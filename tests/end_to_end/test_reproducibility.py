"""How the work is cut up, scheduled or written out must not change the answer."""

import re

import pytest
from agreement import assert_runs_agree
from cases import INTERPOLATIONS, SHAPES, SPLITTINGS, rough_case, tiles
from small_case import assert_same_run

CASE = rough_case(*SHAPES["2d2v"], species=2, steps=5)


def task_kinds(result):
    return {name.split("_")[0] for name in result.summary()["tasks"]}


@pytest.mark.parametrize(("workers", "fuse"), [(2, False), (3, True)])
def test_every_policy_gives_the_same_bits_quietly(vlasta, workers, fuse):
    policies = re.search(r"(?i)policies: +(.*)", vlasta("info").stdout)[1].split(", ")
    assert {"lws", "ws", "eager", "prio", "dmda", "dmdas"} <= set(policies)
    config, tiling = CASE.write(vlasta.cwd / "case.toml"), tiles(3, 4, fuse)
    expected = vlasta.run(config, tiling | {"runtime.cpus": 1})
    failures = {}
    for policy in policies:
        settings = tiling | {"runtime.cpus": workers}
        job = vlasta.start(config, settings, "--scheduler", policy, output=policy)
        try:
            result = job.wait(timeout=20)
            assert result.summary()["scheduler"] == policy
            assert_same_run(result, expected)
            assert result.stderr == ""
        except Exception as failure:
            job.kill()
            failures[policy] = str(failure)
    assert not failures, "\n".join(f"{policy}: {text}" for policy, text in failures.items())


@pytest.mark.parametrize("shape", SHAPES)
def test_any_number_of_workers_gives_the_same_bits(vlasta, shape):
    case = rough_case(*SHAPES[shape], "lagrange5", species=2, steps=20)
    results = [case.run(vlasta, str(n), tiles(5, 7) | {"runtime.cpus": n}) for n in (1, 2, 3)]
    assert [result.summary()["cpu_workers"] for result in results] == [1, 2, 3]
    for result in results[1:]:
        assert_same_run(result, results[0])


@pytest.mark.parametrize(("index", "interpolation"), list(enumerate(INTERPOLATIONS)))
def test_fusion_and_tiling_change_only_the_rounding(vlasta, index, interpolation):
    shape = list(SHAPES.values())[index % 3]
    case = rough_case(*shape, interpolation, splitting=SPLITTINGS[index % 2], steps=20)
    whole = case.run(vlasta, "whole", tiles(1, 1))
    tiled = case.run(vlasta, "tiled", tiles(7, 4))
    unfused = case.run(vlasta, "unfused", tiles(3, 5, fuse=False))
    assert_runs_agree(tiled, whole)
    assert_runs_agree(unfused, whole)

    steps = {"displacement", "interpolation", "transpose"}
    if interpolation.startswith("spline"):
        steps.add("spline")
    of_the_method = steps | {"spline", "sweep", "fft", "reduction"}
    assert task_kinds(tiled) & of_the_method == {"sweep", "fft", "reduction"}
    assert task_kinds(unfused) & of_the_method == steps | {"fft", "reduction"}


@pytest.mark.parametrize("splitting", SPLITTINGS)
@pytest.mark.parametrize("fuse", [True, False])
def test_output_never_changes_the_bits(vlasta, splitting, fuse):
    settings = tiles(3, 4, fuse) | {"scheme.splitting": splitting}
    cadences = {"snapshot": 1, "checkpoint": 2, "moments": 3, "slices": 2}
    output = {f"output.{kind}_every": steps for kind, steps in cadences.items()}
    assert_same_run(CASE.run(vlasta, "busy", settings | output), CASE.run(vlasta, "calm", settings))


@pytest.mark.parametrize("level", ["baseline", "avx2"])
@pytest.mark.parametrize("interpolation", ["spline3", "spline5", "lagrange7"])
def test_simd_levels_agree(vlasta, monkeypatch, level, interpolation):
    case = rough_case([43, 10], [11, 17], interpolation, kick=0.3)
    monkeypatch.delenv("VLASTA_SIMD", raising=False)
    best = case.run(vlasta, "best")
    monkeypatch.setenv("VLASTA_SIMD", level)
    used = re.search(r"SIMD: +(\w+)", vlasta("info").stdout)[1]
    if (level, used) == ("avx2", "baseline"):
        pytest.skip("this CPU has no AVX2")
    assert used == level
    assert_runs_agree(case.run(vlasta, level), best)
