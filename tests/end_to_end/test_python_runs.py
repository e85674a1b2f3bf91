"""`vlasta.run`, `vlasta.open` and the fit."""

import os
import signal
import threading
import tomllib
from pathlib import Path

import numpy as np
import pytest
from flux_tube_case import COARSE, LINEAR, MILLER
from program import CONFIGS, ROOT, read_arrays
from small_case import ENDLESS, SMALL, assert_same_bits

import vlasta as package

LANDAU = package.configs / "landau_k05.toml"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_dict_gives_the_programs_bits(vlasta, capsys):
    views = {"output.snapshot_every": np.int64(10), "output.modes": np.array([[1, 0]])}
    run = package.run(tomllib.loads(SMALL.read_text()), views)
    expected = vlasta.run(SMALL, {"output.snapshot_every": 10, "output.modes": [[1, 0]]})
    assert run.folder.parent == Path("runs").absolute()
    assert_same_bits(read_arrays(run.folder / "diagnostics.h5"), expected.diagnostics())
    assert_same_bits(read_arrays(run.folder / "snapshots/step_000020.h5"), expected.snapshot(20))
    assert run.summary["ending"] == "finished"
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("settings", [{"time.dtt": 1}, {"grid.vx.max": 1}, {"model": "é\n"}])
def test_refusals_have_the_programs_words(vlasta, settings):
    with pytest.raises(package.InputError) as refusal:
        package.run(LANDAU, settings, "out")
    quoted = {key: package.cases.toml_value(value) for key, value in settings.items()}
    assert vlasta.run(LANDAU, quoted, status=2).error() == f"error: {refusal.value}\n"
    assert not Path("out").exists()


def test_results_are_not_replaced_unasked():
    package.run(LANDAU, {"time.steps": 1}, "out")
    with pytest.raises(package.InputError, match="already holds results"):
        package.run(LANDAU, {"time.steps": 2}, "out")
    assert package.run(LANDAU, {"time.steps": 2}, "out", overwrite=True).summary["steps"] == 2
    with pytest.raises(package.InputError, match="missing"):
        package.open("nowhere")


def test_ctrl_c_leaves_a_checkpoint_to_resume():
    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        package.run(SMALL, ENDLESS, "out")
    reached = package.open("out").summary["steps"]
    summary = package.run(SMALL, {"time.steps": reached + 2}, "out", resume=True).summary
    assert (summary["first_step"], summary["steps"]) == (reached, reached + 2)


def test_series_open_lazily_with_times_units_and_each_species_axes():
    views = {f"output.{kind}_every": 4 for kind in ("snapshot", "moments", "slices")}
    run = package.run(CONFIGS / "ion_acoustic.toml", views | {"time.steps": 10}, "out")
    snapshots = run.snapshots
    assert (snapshots.time == run.diagnostics.time[[0, 4, 8, 10]]).all()
    assert snapshots["ions/f"].dims == ("time", "vx_ions", "x")
    assert (snapshots.time.units, snapshots.phi.units) == ("1/ω_p", "T/e")
    assert run.moments["ions/temperature"].shape == (4, snapshots.x.size)
    assert run.slices["electrons/f_x_vx"].units == "n/v_th"
    stored = read_arrays(run.folder / "snapshots/step_000008.h5")["ions/f"]
    (run.folder / "snapshots/step_000004.h5").unlink()
    np.testing.assert_array_equal(snapshots["ions/f"][2:, ::-3, [5, 1]][0], stored[::-3, [5, 1]])
    with pytest.raises(package.InputError, match="missing"):
        snapshots["ions/f"].load()


@pytest.mark.parametrize("folder", sorted(ROOT.glob("tests/end_to_end/released/stopped/*/run")))
def test_released_runs_open(folder):
    run = package.open(folder)
    stored = read_arrays(folder / "diagnostics.h5")
    opened = run.diagnostics
    for name, values in stored.items():
        path = name if name in opened else name.rpartition("/")[2]  # Species share coordinates.
        np.testing.assert_array_equal(opened[path], values)
    assert run.moments.phi.dims[0] == "time"


def test_the_fit_takes_a_window_and_a_mode():
    two_waves = {"species.electrons.density": "1 + 1e-6*cos(k*x) + 1e-7*cos(2*k*x)"}
    run = package.run(LANDAU, two_waves | {"constants.k": 0.25, "output.modes": [[1], [2]]})
    assert run.fit().mode == (1,)
    for fit in (run.fit(mode=2), run.fit((10, 30), mode=[2])):
        assert (fit.rate, fit.frequency) == pytest.approx((-0.153359, 1.415662), rel=2e-3)
    assert run.fit(window=(10, 30)).window == pytest.approx((10, 30))
    for keywords, message in [
        ({"mode": 3}, r"has \(1\), \(2\)"),
        ({"window": (50, 60)}, "0 to 40"),
    ]:
        with pytest.raises(package.InputError, match=message):
            run.fit(**keywords)


def test_a_flux_tubes_mode_is_a_ky():
    run = package.run(CONFIGS / LINEAR, COARSE | {"grid.ky": [0.3, 0.4], "grid.theta.turns": 1})
    assert run.fit().ky == 0.4
    end = run.diagnostics.time[-1].item()
    for fit in (run.fit(mode=0.3), run.fit((end - 3, end), 0.3)):
        assert complex(fit.frequency, fit.rate) == pytest.approx(MILLER[0.3], rel=0.05)
