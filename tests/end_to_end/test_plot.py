"""`vlasta plot` on real runs."""

import json
import re
import shutil

import h5py
import numpy as np
import pytest
from matplotlib.image import imread
from PIL import Image
from small_case import SMALL, contents

from vlasta.fit import Fit
from vlasta.plot import cartesian
from vlasta.plot.scales import use_log_scales
from vlasta.plot.view import View

EVERYTHING = {"output.snapshot_every": 10, "output.moments_every": 2, "output.slices_every": 10}
HISTORIES = {"energies", "conservation", "modes"}


def plotted(vlasta, run):
    """The names of the pictures, none of which is blank."""
    result = vlasta("plot", run.folder)
    assert result.stderr == ""
    files = list(run.folder.glob("plots/*.png"))
    assert all(imread(file)[..., :3].std() > 0.05 for file in files)
    return {file.name.removesuffix(".png") for file in files}


@pytest.fixture(scope="module")
def small(module_vlasta):
    return module_vlasta.run(SMALL, {"output.snapshot_every": 10})


@pytest.mark.parametrize(
    ("config", "settings", "rate", "frequency", "kind"),
    [
        # Recurs at t = 50.
        (
            "landau_k05.toml",
            {"grid.vx.points": 64, "time.end": 80},
            -0.153359,
            1.415662,
            "standing",
        ),
        ("landau_k05.toml", {"scheme.splitting": "strang-xvx"}, -0.153359, 1.415662, "standing"),
        # These two saturate.
        ("two_stream.toml", {"time.end": 130}, 0.225844, 0, "no oscillation"),
        ("bump_on_tail.toml", {"time.end": 150}, 0.198098, 1.001218, "travelling"),
    ],
)
def test_the_fit_agrees_with_linear_theory(vlasta, config, settings, rate, frequency, kind):
    vlasta.run(config, settings)
    printed = vlasta("plot", "out").stdout
    fit = re.search(rf"Mode \(1\): rate (\S+), frequency (\S+) \({kind}", printed)
    assert fit, printed
    assert (float(fit[1]), float(fit[2])) == pytest.approx((rate, frequency), rel=0.01)


@pytest.mark.parametrize(
    ("config", "axes"),
    [("landau_k05.toml", "x"), ("landau_2d2v.toml", "xy"), ("landau_3d3v.toml", "xyz")],
)
def test_every_picture_is_drawn_in_each_dimension(vlasta, config, axes):
    coarse = {f"grid.{v}{axis}.points": 6 for axis in axes for v in ("", "v")}
    coarse |= {"checks.allow": ["velocity_resolution"]}
    run = vlasta.run(config, {**coarse, **EVERYTHING, "time.steps": 16, "output.slices_every": 16})
    assert plotted(vlasta, run) == {
        *HISTORIES,
        *("potential", "potential_history", "moments-electrons"),
        *(f"{kind}-electrons-{x}_v{x}" for kind in ("phase_space", "slice") for x in axes),
    }


def test_names_are_neither_formulas_nor_paths(vlasta):
    name = '_<b>&"$\\frac{$..'
    species = {f"species.{json.dumps(name)}": "{charge=1, mass=1, distribution=0}"}
    outputs = {"time.steps": 1, "output.moments_every": 1, "output.modes": []}
    run = vlasta.run("landau_k05.toml", {**species, **outputs}, output="$(a) <b>&\"';")
    assert plotted(vlasta, run) == {
        *("energies", "conservation", "potential", "moments-electrons"),
        "moments-_%3Cb%3E%26%22%24%5Cfrac%7B%24%2E%2E",
    }


def test_a_run_without_a_wave_or_a_step_is_drawn(vlasta):
    for steps in (0, 30):
        run = vlasta.run(
            "landau_k05.toml", {"constants.amplitude": 0, "time.steps": steps}, "--overwrite"
        )
        assert plotted(vlasta, run) == HISTORIES
    assert "No rate is fitted" in vlasta("plot", "out").stdout


@pytest.mark.parametrize(
    ("name", "fault", "kept"),
    [
        ("diagnostics.h5", "missing", None),
        ("diagnostics.h5", "empty", 0),
        ("diagnostics.h5", "truncated", -100),
        ("snapshots/step_000020.h5", "empty", 0),
        ("snapshots/step_000020.h5", "truncated", -100),
    ],
)
def test_a_bad_file_is_refused_and_nothing_written(vlasta, small, name, fault, kept):
    folder = shutil.copytree(small.folder, vlasta.cwd / "bad")
    (folder / name).unlink()
    if kept is not None:
        (folder / name).write_bytes((small.folder / name).read_bytes()[:kept])
    before = contents(folder)
    assert f"bad/{name} is {fault}" in vlasta("plot", "bad", status=2).error()
    assert contents(folder) == before


def test_a_foreign_file_is_refused(vlasta):
    with h5py.File(vlasta.cwd / "diagnostics.h5", "w") as file:
        file["time"] = np.arange(3.0)
    assert "not as Vlasta writes it" in vlasta("plot", ".", status=2).error()


def written(result):
    return {line.rpartition("/")[2] for line in result.stdout.splitlines() if "plots/" in line}


@pytest.fixture(scope="module")
def beams(module_vlasta):
    settings = {"time.end": 100, "output.slices_every": 250, "grid.x.points": 32}
    return module_vlasta.run("two_stream.toml", settings, output="beams")


def test_pictures_times_formats_and_sizes_are_chosen(vlasta, beams):
    plots = vlasta.cwd / "plots"

    def plot(*options):
        return written(vlasta("plot", beams.folder, "--output", plots, *options))

    chosen = plot("--only", "slice,modes", "--times", "24,99", "--format", "svg", "--log")
    assert chosen == {"fit.json", "modes.svg", "slice-electrons-x_vx.svg"}
    times = re.findall(r"<!-- t = (\S+) -->", (plots / "slice-electrons-x_vx.svg").read_text())
    assert times == ["25", "100"]
    plot("--only", "energies", "--format", "pdf")
    assert (plots / "energies.pdf").read_bytes().startswith(b"%PDF")
    plot("--only", "slice", "--dpi", 40, "--movie")
    assert imread(plots / "slice-electrons-x_vx.png").shape[1] == 4 * 3.2 * 40
    assert Image.open(plots / "slice-electrons-x_vx.gif").n_frames == len(
        list(beams.folder.glob("slices/*"))
    )
    assert "are energies, modes" in vlasta("plot", beams.folder, "--only", "x", status=2).error()


def test_runs_are_overlaid(vlasta, beams):
    vlasta.run("two_stream.toml", {"time.end": 60, "constants.k": 0.15})
    result = vlasta("plot", "out", beams.folder, "--format", "svg", "--window", "40,60")
    assert written(result) == {f"overlay-{name}.svg" for name in HISTORIES}
    drawn = (vlasta.cwd / "out/plots/overlay-energies.svg").read_text()
    rates = re.findall(r"rate (\S+),.* t = 40 to 60", result.stdout)
    assert len(set(rates)) == 2
    assert all(f"γ = {float(rate):.4g}" in drawn for rate in rates)
    vlasta.run("two_stream.toml", {"time.steps": 0}, "--overwrite")
    assert not (vlasta.cwd / "out/plots").exists()


@pytest.mark.parametrize("is_log", [False, True])
def test_a_row_shares_its_scale_and_no_axis_hides_a_negative_value(beams, is_log):
    view = View(beams.folder, Fit())
    drawings = {it.name: it for it in cartesian.draw(view) if not isinstance(it, str)}
    view.diagnostics.totals["field_energy"][7] = -1e-3
    film, energies = drawings["slice-electrons-x_vx"].picture([]), drawings["energies"].draw()
    if is_log:
        use_log_scales(film)
    for row in (film.axes[:4], film.axes[4:8]):
        meshes = [axes.collections[0] for axes in row]
        assert len({(it.get_cmap().name, it.get_clim()) for it in meshes}) == 1
    assert meshes[0].get_clim()[0] <= min(it.get_array().min() for it in meshes) < 0
    assert energies.axes[0].get_ylim()[0] <= -1e-3
