"""An initial f from a snapshot, or from an array that a user wrote with h5py."""

import h5py
import numpy as np
import pytest
from agreement import assert_close, assert_runs_agree
from program import set_options
from small_case import SMALL, assert_same_run

SHAPE = (18, 20, 10, 16)
KEY = "species.electrons.file"
START = {KEY: "f.h5", "time.steps": 0, "output.snapshot_every": 1}
F = np.random.default_rng(0).integers(1, 100, SHAPE).astype(float)


def write(vlasta, values=F, name="f", labels=(), **options):
    with h5py.File(vlasta.cwd / "f.h5", "w", libver=options.pop("libver", None)) as file:
        dataset = file.create_dataset(name, data=values, **options)
        file["nodes"] = np.arange(4)
        for axis, label in zip(dataset.dims if labels else (), labels, strict=True):
            axis.label = label


def test_a_run_goes_on_from_a_snapshot(vlasta):
    settings = {"scheme.splitting": "strang-xvx", "output.snapshot_every": 3, "time.steps": 6}
    whole = vlasta.run(SMALL, settings, output="whole")
    files = {f"species.{s}.file": "whole/snapshots/step_000003.h5" for s in ("electrons", "ions")}
    assert_close(vlasta.run(SMALL, settings | files).snapshot(3), whole.snapshot(6))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"name": "electrons/f", "labels": ["vy", "vx", "y", "x"], "libver": "latest"},
        {"name": "runs/7/my data", "dtype": "float32"},
        {"dtype": ">f8"},
        {"dtype": "float16", "chunks": (5, 7, 3, 4), "maxshape": (None, *SHAPE[1:])},
        {"dtype": "int32", "compression": "gzip", "shuffle": True, "fletcher32": True},
        {"values": np.asfortranarray(F)},
        {"values": F > 50},
    ],
    ids=lambda options: "-".join(options),
)
def test_arrays_as_users_write_them(vlasta, options):
    write(vlasta, **options)
    assert (vlasta.run(SMALL, START).snapshot(0)["electrons/f"] == options.get("values", F)).all()


def test_ranks_read_their_own_parts(vlasta):
    write(vlasta, F / 1e4)
    settings = START | {"time.steps": 1}
    assert_runs_agree(vlasta.run(SMALL, settings, ranks=3), vlasta.run(SMALL, settings, output="1"))


def test_a_path_starts_at_the_config_and_a_resume_needs_no_file(vlasta):
    write(vlasta, F / 1e4)
    config = vlasta.cwd / "cases/case.toml"
    config.parent.mkdir()
    config.write_text(SMALL.read_text().replace('density = "1"\nvelocity', 'file = "../f.h5"\n#'))
    settings = {"species.ions.vx.points": 20, "time.steps": 4, "output.snapshot_every": 4}
    whole = vlasta.run(config, settings, output="whole")
    assert_same_run(vlasta.run(whole.folder / "config.toml", output="again"), whole)
    vlasta.run(config, settings | {"time.steps": 2, "output.checkpoint_every": 2})
    (vlasta.cwd / "f.h5").unlink()
    assert_same_run(vlasta.run(config, settings, "--resume"), whole)


def with_value(value):
    values = F.copy()
    values[17, 3, 9, 5] = value
    return values


def assert_refused(vlasta, settings, words, ranks=1):
    checked = vlasta("check", SMALL, *set_options(START | settings), status=2)
    refused = vlasta.run(SMALL, START | settings, status=2, ranks=ranks)
    for result in (checked, refused):
        assert [word for word in [KEY, *words] if word not in result.error()] == []
    assert not refused.folder.exists()


@pytest.mark.parametrize(
    ("options", "settings", "words"),
    [
        ({"values": F.T}, {}, ["(16, 10, 20, 18)", "(vy, vx, y, x) = (18, 20, 10, 16)", "transp"]),
        ({"values": F[0]}, {}, ["the shape (20, 10, 16)"]),
        ({"values": 1.0}, {}, ["the shape ()"]),
        ({"labels": ["vx", "vy", "y", "x"]}, {}, ["axis 0 of f is vx", "transpose"]),
        ({"values": with_value(np.nan)}, {}, ["f[17, 3, 9, 5] is nan"]),
        ({"values": with_value(1e300)}, {"scheme.precision": "float32"}, ["finite in float32"]),
        ({"values": F + 0j}, {}, ["real numbers"]),
        ({"compression": "lzf"}, {}, ["lzf", "gzip"]),
        ({}, {"species.electrons.dataset": "g"}, ["no dataset g", "one of f"]),
        ({}, {KEY: "none.h5"}, ["none.h5", "no such file"]),
        ({}, {KEY: str(SMALL)}, ["cannot read it"]),
    ],
)
def test_bad_arrays_are_refused(vlasta, options, settings, words):
    write(vlasta, **options)
    assert_refused(vlasta, settings, words)


def test_a_value_that_one_rank_finds_is_refused_by_all(vlasta):
    write(vlasta, with_value(-np.inf))
    assert_refused(vlasta, {}, ["f[17, 3, 9, 5] is -inf"], ranks=2)


def test_overwrite_spares_the_snapshot_that_the_run_starts_from(vlasta):
    vlasta.run(SMALL, {"time.steps": 1, "output.snapshot_every": 1})
    snapshot = "out/snapshots/step_000001.h5"
    assert "--overwrite" in vlasta.run(SMALL, {KEY: snapshot}, "--overwrite", status=2).error()
    assert (vlasta.cwd / snapshot).exists()


def test_results_that_do_not_fit_are_refused(vlasta):
    settings = {"time.steps": 1, "output.snapshot_every": 1, "output.checkpoint_every": 1}
    vlasta.run(SMALL, settings, output="first")
    snapshot = {KEY: "first/snapshots/step_000001.h5"}
    assert_refused(vlasta, snapshot | {"grid.vx.min": -7}, ["node 0 of vx is at -6 in the file"])
    assert_refused(vlasta, {KEY: "first/checkpoint.h5"}, ["checkpoint", "--resume"])
    whole = (vlasta.cwd / snapshot[KEY]).read_bytes()
    (vlasta.cwd / "f.h5").write_bytes(whole[: len(whole) // 2])
    assert_refused(vlasta, {}, ["truncated"])
