"""What a run leaves in its folder, and what it does with what was there."""

import signal
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
import xarray
from program import Program, Result
from small_case import ENDLESS, SMALL, assert_same_bits, assert_same_run, contents

EVERYTHING = {
    "output.snapshot_every": 8,
    "output.moments_every": 10,
    "output.slices_every": 100,
    "output.checkpoint_every": 15,
    "output.modes": [[1, 1], [1, 0], [1, -1]],
    "output.vlp4d_energy": True,
}


@pytest.fixture(scope="module")
def full(module_vlasta: Program) -> Result:
    return module_vlasta.run(SMALL, EVERYTHING)


def test_the_folder_holds_exactly_what_is_due(full: Result) -> None:
    assert set(contents(full.folder)) == {
        *("config.toml", "diagnostics.h5", "checkpoint.h5", "summary.json", "nrj.out"),
        *("snapshots.xdmf", "moments.xdmf", "slices.xdmf"),
        *(f"snapshots/step_{step:06}.h5" for step in (0, 8, 16, 20)),
        *(f"moments/step_{step:06}.h5" for step in (0, 10, 20)),
        *(f"slices/step_{step:06}.h5" for step in (0, 20)),
    }


@pytest.mark.parametrize("engine", ["netcdf4", "h5netcdf"])
def test_xarray_names_every_axis_of_every_file(full: Result, engine: str) -> None:
    for file in full.folder.rglob("*.h5"):
        with h5py.File(file) as opened:
            assert opened.attrs["format_version"] == 1
            groups = [name for name, item in opened.items() if isinstance(item, h5py.Group)]
        for group in (None, *groups):
            with xarray.open_dataset(file, group=group, engine=engine) as data:
                assert set(data.load().dims) == set(data.coords), (file, group)


def test_first_snapshot_is_the_initial_state_on_each_species_own_grid(full: Result) -> None:
    file = full.folder / "snapshots/step_000000.h5"
    ions = xarray.load_dataset(file, group="ions").f
    assert ions.sizes == {"vy": 18, "vx": 14, "y": 10, "x": 16}
    np.testing.assert_allclose(ions.vx, np.linspace(-3, 3, 14, endpoint=False), atol=1e-15)
    f = xarray.load_dataset(file, group="electrons").f
    assert f.dims == ("vy", "vx", "y", "x")
    density = 1 + 0.1 * np.cos(f.x / 2) * np.cos(f.y / 2) + 0.05 * np.sin(f.x / 2)
    assert abs(f - density * np.exp(-(f.vx**2 + f.vy**2) / 2) / (2 * np.pi)).max() < 1e-14


@pytest.mark.parametrize("species", ["electrons", "ions"])
def test_slices_and_moments_are_those_of_the_snapshot(full: Result, species: str) -> None:
    def load(series: str) -> xarray.Dataset:
        return xarray.load_dataset(full.folder / series / "step_000020.h5", group=species)

    f = load("snapshots").f
    np.testing.assert_allclose(
        load("slices").f_x_vx, f.sel(y=0, vy=0, method="nearest"), rtol=0, atol=1e-14
    )
    np.testing.assert_allclose(
        load("slices").f_y_vy, f.sel(x=0, vx=0, method="nearest"), rtol=0, atol=1e-14
    )
    cell = float((f.vx[1] - f.vx[0]) * (f.vy[1] - f.vy[0]))
    np.testing.assert_allclose(load("moments").density, cell * f.sum(["vx", "vy"]), rtol=1e-6)


def test_diagnostics_have_a_row_a_step_and_name_their_modes(full: Result) -> None:
    data = xarray.load_dataset(full.folder / "diagnostics.h5")
    np.testing.assert_allclose(data.time, 0.1 * np.arange(21))
    assert data.mode_real.dims == ("time", "mode")
    assert data.mode_numbers.values.tolist() == EVERYTHING["output.modes"]
    expected = [data.time, np.log(2 * data.field_energy) / 2, data.mass - data.mass[0]]
    np.testing.assert_allclose(np.loadtxt(full.folder / "nrj.out").T, expected, rtol=1e-12)


def test_a_mode_is_selected_by_its_number_or_not_at_all(vlasta: Program, full: Result) -> None:
    folder = vlasta.run("landau_k05.toml", {"time.steps": 0, "output.modes": [3, 1, 2]}).folder
    data = xarray.load_dataset(folder / "diagnostics.h5")
    assert data.mode_numbers.sel(mode=1).item() == 1
    assert abs(data.mode_real.sel(mode=1)) > 1e6 * abs(data.mode_real.sel(mode=2))
    with pytest.raises(KeyError):
        xarray.load_dataset(full.folder / "diagnostics.h5").sel(mode=1)


def test_summary_describes_the_run(full: Result) -> None:
    summary = full.summary()
    assert (summary["ending"], summary["steps"], summary["ranks"]) == ("finished", 20, 1)
    assert summary["points"] == 16 * 10 * 18 * (20 + 14)
    assert 0 < summary["writing_seconds"] < 20 * summary["seconds_per_step"]
    assert summary["startup_seconds"] > 0
    assert (summary["cpu_workers"] > 0, summary["gpu_workers"]) == (True, 0)
    assert summary["scheduler"] != "auto"
    assert sum(count["cpu"] for count in summary["tasks"].values()) >= 20 * 2 * 6


def test_config_toml_repeats_the_run(vlasta: Program, full: Result) -> None:
    again = vlasta.run(full.folder / "config.toml")
    assert_same_run(again, full)
    assert contents(again.folder)["config.toml"] == contents(full.folder)["config.toml"]


def test_what_is_written_does_not_change_the_run(vlasta: Program, full: Result) -> None:
    plain = vlasta.run(SMALL, {"output.modes": EVERYTHING["output.modes"]})
    assert_same_bits(plain.diagnostics(), full.diagnostics())


def test_xdmf_points_at_real_arrays_whatever_a_species_is_called(vlasta: Program) -> None:
    config = vlasta.cwd / "case.toml"
    config.write_text(SMALL.read_text().replace("species.ions", """species.'<b>&"'"""))
    folder = vlasta.run(config, EVERYTHING).folder
    for series, times in {"snapshots": 4, "moments": 3, "slices": 2}.items():
        index = ElementTree.parse(folder / f"{series}.xdmf")
        assert {len(grids) for grids in index.iterfind("Domain/Grid")} == {times}
        for item in index.iterfind(".//DataItem[@Format='HDF']"):
            file, path = item.text.split(":", 1)
            with h5py.File(folder / file) as opened:
                shape = tuple(int(n) for n in item.get("Dimensions").split() if n != "1")
                assert opened[path].shape == shape
    assert any(item.get("Name").startswith('<b>&"/') for item in index.iter("Attribute"))


def test_each_run_without_output_gets_a_new_folder(vlasta: Program) -> None:
    logs = [vlasta("run", SMALL, "--set", "time.steps=0").stdout for _ in range(2)]
    folders = sorted(path.parent for path in vlasta.cwd.glob("runs/small_case-*/diagnostics.h5"))
    assert len(folders) == 2
    assert all(f"runs/{folder.name}\n" in log for folder, log in zip(folders, logs, strict=True))


def test_results_are_replaced_only_when_asked_and_by_a_good_case(vlasta: Program) -> None:
    folder = vlasta.run(SMALL, EVERYTHING).folder
    mine = ["notes.txt", "snapshots/step_000008.h5.keep", "plots/figure_1.png"]
    for name in (*mine, "plots/energies.png", "trace.json", "dag.dot", "trace.html", "paje.trace"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("text")
    before = contents(folder)

    assert "--overwrite" in vlasta.run(SMALL, status=2).error()
    vlasta.run(SMALL, {"species.ions.density": "1/x"}, "--overwrite", status=2)
    assert contents(folder) == before

    vlasta.run(SMALL, {}, "--overwrite")
    assert set(contents(folder)) == {"config.toml", "diagnostics.h5", "summary.json", *mine}
    assert not (folder / "moments").exists()


@pytest.mark.parametrize("output", ["file", "file/below"])
def test_output_that_cannot_be_a_folder_is_bad_input(vlasta: Program, output: str) -> None:
    (vlasta.cwd / "file").write_text("mine")
    assert "Not a directory" in vlasta.run(SMALL, output=output, status=2).error()
    assert contents(vlasta.cwd) == {"file": b"mine"}


def rows_in(file: Path) -> int:
    with h5py.File(file) as opened:
        return len(opened["time"])


def test_a_running_job_keeps_its_folder_and_can_be_read(vlasta: Program) -> None:
    job = vlasta.start(SMALL, ENDLESS)
    job.wait_for_file("diagnostics.h5")
    with h5py.File(job.folder / "diagnostics.h5") as held_open:
        for option in ("--resume", "--overwrite"):
            assert "another run" in vlasta.run(SMALL, ENDLESS, option, status=2).error()
        job.wait_until(lambda: rows_in(job.folder / "diagnostics.h5") > len(held_open["time"]))
        job.process.kill()
        job.wait(-signal.SIGKILL)
        earlier = held_open["mass"][:]
    later = xarray.load_dataset(job.folder / "diagnostics.h5").mass
    assert later[: len(earlier)].values.tolist() == earlier.tolist()


def test_a_run_that_blows_up_names_the_step_and_keeps_its_files(vlasta: Program) -> None:
    # The first kick overflows.
    result = vlasta.run(
        SMALL, EVERYTHING | {"species.ions.mass": 1e-310, "checks.allow": ["time_step"]}, status=1
    )
    assert "at step 1:" in result.error()
    assert result.summary()["ending"] == "failed"
    assert result.diagnostics()["time"].tolist() == [0]
    assert np.isfinite(result.snapshot(0)["ions/f"]).all()
    assert not (result.folder / "checkpoint.h5").exists()


def test_an_initial_energy_that_overflows_replaces_nothing(vlasta: Program) -> None:
    before = contents(vlasta.run(SMALL).folder)
    huge = {"species.ions.density": "1e160*(1 + cos(k*x))", "checks.allow": ["time_step"]}
    result = vlasta.run(SMALL, huge, "--overwrite", status=1)
    assert "at step 0:" in result.error()
    assert contents(result.folder) == before


def test_overwrite_knows_all_that_trace_and_plot_write(vlasta: Program) -> None:
    folder = vlasta.run(SMALL, EVERYTHING | {"time.steps": 2}, "--trace").folder
    vlasta("trace", folder)
    vlasta("plot", folder)
    assert {"trace.json", "dag.dot", "trace.html", "plots/energies.png"} <= set(contents(folder))
    vlasta.run(SMALL, {}, "--overwrite")
    assert set(contents(folder)) == {"config.toml", "diagnostics.h5", "summary.json"}
