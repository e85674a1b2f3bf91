"""The flux tube's inputs: GX decks, tables of the geometry, and what is refused."""

import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from flux_tube_case import COARSE, KINETIC, LINEAR, REFERENCE, TURBULENCE, root_error, roots
from program import CONFIGS, set_options

DECK = Path(__file__).with_name("gx_deck.in")
needs_reference = pytest.mark.skipif(not REFERENCE.exists(), reason="no files of other codes")


def edited_deck(vlasta, *edits):
    text = DECK.read_text()
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    (vlasta.cwd / "edited.in").write_bytes(text.encode())
    return vlasta.cwd / "edited.in"


def test_a_deck_is_the_same_plasma_in_its_own_units(vlasta):
    major = 2.5
    deck = vlasta.run(DECK, {"scheme.precision": "float64"}, output="deck").diagnostics()
    shape = "shift = -0.1, elongation = 1.5, elongation_slope = 0.5, triangularity = 0.2"
    shape += ", triangularity_slope = 0.75, beta_slope = -0.05"
    case = COARSE | {
        "geometry": f'{{shape = "miller", q = 1.4, shear = 0.8, minor_radius = 0.2, {shape}}}',
        "grid.ky": [0.2, 0.4],
        "species.ions.density_gradient": 2,
        "species.ions.temperature_gradient": 7.5,
        "species.ions.collisions": 0.05,
        "plasma.tau": 0.9,
        "time": "{dt = 0.4, steps = 100}",
        "scheme.precision": "float64",
        "diagnostics.stop_when_converged": False,
    }
    ours = vlasta.run(LINEAR, case).diagnostics()
    assert deck["ky"] == pytest.approx([0, 0.2, 0.4])
    assert major * deck["growth_rate"][-1, 1:] == pytest.approx(ours["growth_rate"][-1], rel=1e-6)
    assert major * deck["frequency"][-1, 1:] == pytest.approx(-ours["frequency"][-1], rel=1e-6)
    # GX divides by the mean of |grad r|, which elongation lowers.
    assert 1.1 < deck["heat_flux"][-1] / ours["heat_flux"][-1] < 1.3


def test_a_nonlinear_deck_gets_the_box_of_gx(vlasta):
    grid = [("nky = 3", "ny = 64"), ("nkx = 1", "nx = 192"), ("nperiod = 2", "nperiod = 1")]
    edits = [*grid, ("y0 = 5.0", "y0 = 28.2"), ("nonlinear_mode = false", "nonlinear_mode = true")]
    config = tomllib.loads(vlasta("check", edited_deck(vlasta, *edits)).stdout)
    assert config["grid"]["kx"] == {"points": 127, "links": 5}
    assert config["grid"]["ky"] == {"points": 22, "step": 1 / 28.2}


@pytest.mark.parametrize(
    "edit",
    [("\n", "\r\n"), ("# A shaped", "\ufeff# A shaped"), ("= 100.0", "= 100"), (" = ", "\t=\t")],
)
def test_a_deck_as_an_editor_saves_it_is_the_same(vlasta, edit):
    assert tomllib.loads(vlasta("check", edited_deck(vlasta, edit)).stdout) == tomllib.loads(
        vlasta("check", DECK).stdout
    )


KINETIC_DECK = [("nspecies = 1", "nspecies = 2"), ("species = true", "species = false")]


@pytest.mark.parametrize(
    ("edits", "named"),
    [
        ([("beta = 0.0\n", "beta = 0.0\ng_exb = 0.1\n")], "Physics.g_exb: Vlasta lacks"),
        ([*KINETIC_DECK, ("beta = 0.0\n", "beta = 0.01\n")], "Physics.fbpar: Vlasta lacks"),
        ([*KINETIC_DECK, ("[0.02, 0.0]", "[0.02, 0.1]")], "Physics.ei_colls: Vlasta lacks"),
        ([('"miller"', '"vmec"\nnpol = 1')], "Geometry.geo_option: Vlasta lacks"),
        ([("hypercollisions = true", 'closure_model = "beer4+2"')], "Dissipation.closure_model"),
        ([("[Diagnostics]", "[Restart]\nrestart = true\n[Diagnostics]")], "Restart.restart"),
        ([('"linked"', '"fix aspect"')], "Domain.boundary"),
        ([("nhermite", "nhermit")], "Dimensions.nhermit: unknown key"),
        ([("t_max = 100.0", "nstep = 100")], "Time.t_max"),
        ([("nkx = 1", "nkx = 1\nnx = 64")], "Dimensions.nkx"),
        ([("nspecies = 1", "nspecies = 3")], "species.z"),
        ([("nhermite = 16", "nhermite = 2")], "Dimensions.nhermite"),
        ([*KINETIC_DECK, ("dens = [1.0, 1.0]", "dens = [1.0, 0.9]")], "not neutral"),
    ],
)
def test_a_deck_with_physics_that_we_lack_is_refused_by_its_key(vlasta, edits, named):
    assert named in vlasta.run(edited_deck(vlasta, *edits), status=2).error()
    assert not (vlasta.cwd / "out").exists()


@needs_reference
def test_the_decks_of_gx_start(vlasta):
    decks = sorted(REFERENCE.glob("*.in"))
    assert len(decks) == 5
    for deck in decks:
        rows = vlasta.run(deck, {"time": "{dt = 0.002, steps = 1}"}, "--overwrite").diagnostics()
        assert rows["free_energy"][-1] > 0


def s_alpha_table(theta):
    field, twist, drift = 1 / (1 + 0.18 * np.cos(theta)), 0.8 * theta, -np.sin(theta)
    along_y = twist * drift - np.cos(theta)
    ones = np.ones_like(theta)
    return np.transpose(
        [theta, field, ones / 1.4, ones, twist, 1 + twist**2, drift, *2 * [along_y]]
    )


def from_table(file):
    return {"geometry": f'{{shape = "table", file = "{file}"}}'}


def test_a_table_gives_its_geometry_and_goes_into_the_saved_config(vlasta):
    even = np.linspace(-np.pi, np.pi, 41)
    file = vlasta.cwd / "line.csv"
    table = s_alpha_table(even + 0.2 * np.sin(even))
    np.savetxt(file, table, "%.9g", ", ", "\r\n", header="theta, B", encoding="utf-8-sig")
    case = COARSE | {"grid.ky": [0.3], "time.steps": 10, "scheme.precision": "float64"}
    expected = roots(vlasta.run(LINEAR, case | {"geometry.shape": "s-alpha"}).diagnostics())
    result = vlasta.run(LINEAR, case | from_table(file), output="table")
    assert roots(result.diagnostics()) == pytest.approx(expected, rel=1e-5)
    file.unlink()
    again = vlasta.run(result.folder / "config.toml", output="again")
    assert roots(again.diagnostics()) == roots(result.diagnostics())


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (lambda table: table[:, :8], "line 1: expected 9 numbers"),
        (lambda table: table[::-1], "line 2: theta must rise"),
        (lambda table: table[:-1], "from -pi to pi"),
        (lambda table: table * [1, 1, 1, 1, 2, 1, 1, 1, 1], "must be positive"),
        (lambda table: table * np.nan, "expected a number"),
    ],
)
def test_a_bad_table_is_refused_by_its_line(vlasta, edit, named):
    np.savetxt(vlasta.cwd / "line.dat", edit(s_alpha_table(np.linspace(-np.pi, np.pi, 17))))
    assert named in vlasta.run(LINEAR, from_table("line.dat"), status=2).error()


@needs_reference
def test_a_shaped_surface_has_the_modes_of_its_published_coefficients(vlasta):
    case = COARSE | {"grid.ky": [0.4], "species.ions.density_gradient": 1, "time.end": 200}
    case |= {"species.ions.temperature_gradient": 6}
    file = REFERENCE / "miller_shaped_geometry_stella.dat"
    expected = roots(vlasta.run(LINEAR, case | from_table(file), output="table").diagnostics())
    surface = """{shape = "miller", minor_radius = 0.97427, major_radius = 3.134, q = 5.0848,
        field_radius = 3.1191, shift = -0.34508, shear = 3.3594, elongation = 1.5504,
        elongation_slope = 0.94963, triangularity = 0.259525, triangularity_slope = 0.711555,
        beta_slope = -0.116}""".replace("\n", "")
    measured = roots(vlasta.run(LINEAR, case | {"geometry": surface}).diagnostics())
    assert root_error(measured[0.4], expected[0.4]) < 0.01


@pytest.mark.parametrize(
    ("config", "settings", "named"),
    [
        (TURBULENCE, {"grid.kx.step": 0.04}, "cannot link"),
        (TURBULENCE, {"grid.kx.points": 5}, "cannot link"),
        (LINEAR, {"grid.kx.points": 5}, "cannot link"),
        (LINEAR, {"geometry.shift": -1.2}, "crosses its neighbours"),
        (LINEAR, {"geometry.triangularity": 0.9}, "folds over"),
        (LINEAR, {"geometry.minor_radius": 1.5}, "crosses itself"),
        (KINETIC, {"species.ions.density": 0.9}, "not neutral"),
        (KINETIC, {"species.ions.density_gradient": 1}, "density_gradient is"),
        (LINEAR, {"plasma.adiabatic": "ions"}, "not neutral"),
        (LINEAR, {"grid.ky": [3], "grid.mu.points": 4}, "too few for the shortest wave, ky = 3"),
        (TURBULENCE, {"geometry.minor_radius": 0.7}, "too few for this range of the field"),
        (LINEAR, {"plasma.beta": 0.01}, "plasma.beta"),
        (KINETIC, {"plasma.tau": 1}, "plasma.tau"),
        (LINEAR, {"plasma.nonlinear": True}, "plasma.nonlinear"),
        (LINEAR, {"grid.ky": [0.3, 0.2]}, "grid.ky[1]"),
        (LINEAR, {"grid.ky": [0]}, "noise leaves ky = 0 empty"),
        (LINEAR, {"grid.theta.turns": 2}, "grid.theta.turns"),
        (LINEAR, {"output.snapshot_every": 5}, "output.snapshot_every"),
        (LINEAR, {"species.heat_flux_spectrum_ky.charge": 1}, "dataset of this name"),
        (KINETIC, {"time.dt": 1e4}, "time.dt"),
        (TURBULENCE, {"grid.kx.points": 4095, "grid.ky.points": 4095}, "not enough memory"),
    ],
)
def test_bad_input_is_status_2_and_writes_nothing(vlasta, config, settings, named):
    for command in ("check", "run"):
        assert named in vlasta(command, CONFIGS / config, *set_options(settings), status=2).error()
    assert list(vlasta.cwd.iterdir()) == []


@pytest.mark.parametrize(
    ("config", "settings", "advice", "key"),
    [
        (TURBULENCE, {"grid.kx.step": 0.04}, r"Set it to ([\d.]+)", "grid.kx.step"),
        (LINEAR, {"grid.ky": [3], "grid.mu.points": 4}, r"Take (\d+)", "grid.mu.points"),
    ],
)
def test_the_advice_mends_the_case(vlasta, config, settings, advice, key):
    value = re.search(advice, vlasta.run(config, settings, status=2).error())[1]
    vlasta("check", CONFIGS / config, *set_options(settings | {key: value}))
