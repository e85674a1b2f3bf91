"""What absorbing walls take, at real mass ratios and short steps, under default settings."""

import h5py
import numpy as np
import pytest
from cases import INTERPOLATIONS
from program import read_arrays
from wall_cases import MIRROR, STRETCH, axis, run_case, wall_axis

THERMAL = 1836**-0.5
MAXWELLIAN = f"exp(-(vx/{THERMAL})^2/2)/(sqrt(2*pi)*{THERMAL})"


def slow_gas(x, scheme, dt, density=1, **walls):
    return {
        "grid": {"x": x, "vx": axis(96, -6 * THERMAL, 6 * THERMAL)},
        "walls": walls,
        "species.gas": {"charge": 0, "mass": 1836, "density": density, "velocity": MAXWELLIAN},
        "time": {"dt": dt, "steps": 300},
        "scheme": {"interpolation": scheme},
        "output": {"snapshot_every": 300},
    }


@pytest.mark.parametrize(
    ("scheme", "nodes", "dt"),
    [(scheme, {}, 0.1) for scheme in INTERPOLATIONS]
    + [("spline3", {}, 1e-7), ("spline3", {}, 0.6), ("spline5", {"mapping": STRETCH}, 0.1)],
)
def test_a_slow_gas_gives_its_thermal_flux_from_the_first_step(vlasta, scheme, nodes, dt):
    result = run_case(vlasta, slow_gas(wall_axis(65, 0, 32, **nodes), scheme, dt, left=MIRROR))
    rows = result.diagnostics()
    flux = np.diff(rows["gas/wall_particles"][:, 1]) / dt
    assert flux == pytest.approx(THERMAL / np.sqrt(2 * np.pi), rel=2e-3)
    assert np.diff(rows["wall_energy"][:, 1]) / dt == pytest.approx(flux, rel=2e-3)
    lost = rows["mass"][0] - rows["mass"][-1]
    assert lost == pytest.approx(rows["wall_mass"][-1, 1], rel=0.02 if nodes else 1e-6)


@pytest.mark.parametrize("dt", [0.01, 4])
def test_what_a_wall_emits_it_does_not_absorb(vlasta, dt):
    case = slow_gas(wall_axis(165, 0, 320), "spline3", dt, 0, left={"inflow": {"gas": MAXWELLIAN}})
    rows = run_case(vlasta, case).diagnostics()
    assert rows["wall_mass"][-1, 0] < 1e-13 * rows["mass"][-1]
    assert rows["mass"] == pytest.approx(rows["inflow_mass"][:, 0], rel=1e-12)
    assert rows["gas/min_f"].min() >= 0


@pytest.mark.parametrize("scheme", ["spline3", "spline5", "hermite5"])
def test_no_sawtooth_stays_behind_slow_particles(vlasta, scheme):
    case = slow_gas(wall_axis(48, 0, 47), scheme, 1, "2 + cos(pi*x)", left={"inflow": {"gas": 2}})
    case["grid"]["vx"] = axis(2, 0.01, 0.03)
    case["species.gas"]["velocity"] = 1
    case["checks"] = {"allow": ["velocity_edge", "velocity_resolution", "space_resolution"]}
    result = run_case(vlasta, case, {"time.steps": 600, "output.snapshot_every": 600})
    assert np.abs(result.snapshot(600)["gas/f"][:, 24:44] - 2).max() < 0.05


HYDROGEN = {
    "constants.ion_mass": 1836,
    "constants.pairs": "0.013/length",
    "species.ions.vx": "{ points = 80, min = -0.1, max = 0.1 }",
    "species.ions.collisions.frequency": 0.0025,
    "time.end": 4000,
    "runtime.cpus": 1,
}


def test_a_hydrogen_sheath_is_smooth(vlasta):
    result = vlasta.run("sheath.toml", HYDROGEN)
    moments = read_arrays(result.folder / "moments/step_016000.h5")
    assert result.diagnostics()["wall_potential"][-1, 1] == pytest.approx(-2.2, abs=0.05)
    assert np.diff(moments["ions/density"]).max() < 1e-3
    assert moments["ions/density"].min() > 0.25
    assert moments["ions/temperature"].min() > 0.07


def decaying_sheath():
    floating = {"potential": "floating"}
    ions = {"charge": 1, "mass": 1836, "vx": axis(64, -0.15, 0.15), "velocity": MAXWELLIAN}
    electrons = {"charge": -1, "mass": 1, "velocity": "exp(-vx^2/2)/sqrt(2*pi)"}
    return {
        "grid": {"x": wall_axis(65, 0, 30), "vx": axis(64, -7, 7)},
        "walls": {"left": floating, "right": floating},
        "species.electrons": electrons | {"density": "1 - x/100"},
        "species.ions": ions | {"density": "1 - x/100"},
        "time": {"dt": 0.2, "steps": 2000},
        "output": {"snapshot_every": 2000},
    }


def test_a_decaying_sheath_never_gives_back(vlasta):
    rows = run_case(vlasta, decaying_sheath()).diagnostics()
    for species in ("electrons", "ions"):
        for quantity in ("wall_mass", "wall_energy", "wall_particles"):
            assert np.diff(rows[f"{species}/{quantity}"], axis=0).min() >= 0


@pytest.mark.parametrize("has_charges", [True, False], ids=["today", "version 0.1"])
@pytest.mark.parametrize("walls", [{}, {"walls.left.potential": 1}, {"walls.right.potential": 1}])
def test_a_start_from_a_snapshot_keeps_the_charge_of_the_walls(vlasta, walls, has_charges):
    first = run_case(vlasta, decaying_sheath(), walls | {"time.steps": 40}, output="first")
    snapshot = first.folder / "snapshots/step_000040.h5"
    if not has_charges:
        with h5py.File(snapshot, "r+") as file:
            del file["wall_charge"]
    start = {f"species.{name}.file": str(snapshot) for name in ("electrons", "ions")}
    second = run_case(vlasta, decaying_sheath(), walls | start | {"time.steps": 1})
    before, after = first.diagnostics(), second.diagnostics()
    assert np.abs(before["wall_charge"][-1]).min() > 0.5
    assert after["wall_potential"][0] == pytest.approx(before["wall_potential"][-1], abs=1e-9)
    assert after["field_energy"][0] == pytest.approx(before["field_energy"][-1], rel=1e-9)
    if has_charges:
        assert after["wall_charge"][0].tolist() == before["wall_charge"][-1].tolist()


def test_a_rebuilt_snapshot_has_the_potential_of_the_charged_walls(vlasta):
    pca = {"pca.every": 20, "pca.features": ["vx"], "pca.components": 64, "time.steps": 40}
    result = run_case(vlasta, decaying_sheath(), pca)
    vlasta("rebuild", "out", "--step", 40, "--write", "rebuilt.h5")
    phi = read_arrays(vlasta.cwd / "rebuilt.h5")["phi"]
    assert phi == pytest.approx(result.snapshot(40)["phi"], abs=1e-3)
