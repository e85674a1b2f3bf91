"""The gyrokinetic slab against theory, and against a solver that convolves directly."""

import numpy as np
import pytest
from program import read_arrays
from slab_case import ANY_GRID, AXES, CONFIG, rough
from slab_reference import Slab


def assert_near(actual, expected, name, tolerance=1e-12):
    assert np.abs(actual - expected).max() <= tolerance * np.abs(expected).max() + 1e-14, name


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, -0.175441 + 0.150370j),
        ({"constants.ky": 0.3, "plasma.eta": 6}, -0.117121 + 0.121967j),
        # On a grid with a bracket, and far past the amplitude at which that would set the step.
        ({"grid.x.points": 4, "grid.x.max": 10, "time.end": 200}, -0.175441 + 0.150370j),
    ],
)
def test_linear_modes_match_the_dispersion_relation(vlasta, settings, expected):
    rows = vlasta.run("slab_itg.toml", settings).diagnostics()
    mode = rows["mode_real"][:, 0] + 1j * rows["mode_imag"][:, 0]
    measured = 1j * np.log(mode[-1] / mode[-2]) / rows["time"][1]
    assert measured == pytest.approx(expected, abs=1e-4)
    assert rows["substeps"].max() == 1


@pytest.mark.parametrize(
    ("points", "settings"),
    [
        ((8, 6, 4, 4, 2), {}),
        ((7, 9, 5, 3, 3), {"granularity.batch": 2, "granularity.space_blocks": 3}),
        ((3, 3, 1, 2, 1), {}),
        ((13, 4, 11, 5, 2), {"granularity.fuse": False, "granularity.batch": 3}),
        ((4, 11, 2, 2, 2), {"granularity.fuse": False, "granularity.space_blocks": 2}),
        ((6, 5, 3, 4, 2), {"plasma.nonlinear": False}),
        ((7, 6, 3, 4, 2), {"plasma.zonal_response": False}),
        ((1, 5, 6, 4, 2), {}),
        ((5, 1, 6, 4, 2), {}),
    ],
)
def test_steps_and_outputs_match_a_direct_convolution(vlasta, points, settings):
    steps, dt = 3, 0.01
    result = vlasta.run(CONFIG, rough(points, steps, dt) | settings)
    rows, first, last = result.diagnostics(), result.snapshot(0), result.snapshot(steps)
    assert rows["substeps"].max() == 1
    slab = Slab(result.folder / "config.toml")
    mu, v, z, y, x = np.ix_(*(first[f"ions/{axis}"] for axis in ("mu", "v", "z", "y", "x")))
    noise = np.sin(1000 * np.sin(1.1 * x + 2.3 * y + 0.37 * z + 0.7 * v + 0.9 * mu))
    assert_near(first["ions/f"], slab.values(slab.waves(slab.maxwellian * noise)), "start", 1e-10)

    g = slab.waves(first["ions/f"])
    for _ in range(steps):
        g = slab.step(g, dt)
    assert_near(last["ions/f"] / slab.maxwellian, slab.values(g) / slab.maxwellian, "g")
    phi = slab.values(slab.phi(g))
    assert_near(last["phi"], phi, "phi")
    for name, value in slab.diagnostics(g).items():
        assert_near(rows[name][-1], value, name)
    modes = np.fft.fftn(phi, norm="forward")[tuple(rows["mode_numbers"].T[::-1])]
    assert_near(rows["mode_real"][-1] + 1j * rows["mode_imag"][-1], modes, "modes")
    moments = read_arrays(result.folder / f"moments/step_{steps:06}.h5")
    factors = {"density": 1, "velocity_z": slab.v, "temperature": 2 * slab.energy / 3 - 1}
    for name, factor in factors.items():
        assert_near(moments[f"ions/{name}"], slab.values(slab.moment(g, factor)), name)
    slices = read_arrays(result.folder / f"slices/step_{steps:06}.h5")
    assert np.array_equal(slices["ions/f_z_v"], last["ions/f"][0, :, :, 0, 0])


@pytest.mark.parametrize(
    ("kx", "settings", "expected"),
    [
        (0.2, {}, 25.246),
        (0.2, {"plasma.zonal_response": False}, 0.94356),
        (0.2, {"plasma.tau": 5}, 25.246),
        (1e-7, {}, 1e14),
    ],
)
def test_electrons_do_not_shield_a_zonal_potential(vlasta, kx, settings, expected):
    """The amplitude is exp(-k^2 / 2) / (1 - Gamma0). A uniform density makes no potential."""
    case = {"grid.x": f"{{points = 4, min = 0, max = {2 * np.pi / kx}}}", "time.steps": 4}
    case |= {"initial.perturbation": f"cos({kx}*x)", "output.snapshot_every": 4} | settings
    if case.get("plasma.zonal_response", True):
        case["initial.perturbation"] += " + 1"
    phi = vlasta.run("slab_itg.toml", case).snapshot(4)["phi"]
    assert_near(phi, expected * np.array([1, 0, -1, 0]), "phi", 2e-5)


@pytest.mark.parametrize("points", [(16, 12, 1, 4, 2), (9, 15, 1, 3, 3)])
def test_the_bracket_conserves_the_free_energy(vlasta, points):
    """With one z and eta = 0, the bracket alone moves energy between waves."""
    settings = rough(points, steps=100, dt=2e-4) | {"plasma.eta": 0, "plasma.hyperviscosity": 0}
    rows = vlasta.run(CONFIG, settings).diagnostics()
    energy, spectrum = rows["free_energy"], rows["free_energy_spectrum_ky"]
    assert np.abs(spectrum[-1] - spectrum[0]).max() > 1e-5 * energy[0]
    assert np.ptp(energy) < 5e-15 * energy[0]


def test_time_stepping_is_fourth_order(vlasta):
    def final(steps):
        result = vlasta.run(CONFIG, rough((8, 8, 4, 4, 2), steps, 0.4 / steps), output=f"{steps}")
        assert result.diagnostics()["substeps"].max() == 1
        return result.snapshot(steps)["ions/f"]

    coarse, middle, fine = map(final, (8, 16, 32))
    order = np.log2(np.abs(coarse - middle).max() / np.abs(middle - fine).max())
    assert order == pytest.approx(4, abs=0.15)


@pytest.mark.parametrize(
    ("amplitude", "settings"),
    [
        (0.01, {"grid.z.max": 2}),
        (100, {}),
        (0.01, {"plasma.hyperviscosity": 10}),
        (0.01, {"plasma.tau": 0.01, "grid.z.max": 5}),
    ],
    ids=["streaming", "flow", "hyperviscosity", "field"],
)
def test_a_step_past_the_stability_limit_is_subdivided(vlasta, amplitude, settings):
    case = rough((8, 8, 6, 8, 2), 2, 2, amplitude) | {"plasma.eta": 0} | settings
    rows = vlasta.run(CONFIG, case).diagnostics()
    assert rows["substeps"][1:].min() > 8
    assert (np.diff(rows["free_energy"]) < 0).all()


def test_a_subdivided_step_is_so_many_short_ones(vlasta):
    long = vlasta.run("slab_itg.toml", {"time.dt": 8, "time.steps": 3}, output="long").diagnostics()
    parts = int(long["substeps"][-1])
    short = vlasta.run("slab_itg.toml", {"time.dt": 8 / parts, "time.steps": 3 * parts})
    assert parts > 3
    for name in ("free_energy", "integrated_drive", "mode_real"):
        assert_near(long[name], short.diagnostics()[name][::parts], name)


def test_turbulence_saturates_and_its_free_energy_balances(vlasta):
    small = {f"grid.{axis}.points": n for axis, n in zip(AXES, (12, 12, 4, 12, 2), strict=True)}
    rows = vlasta.run(CONFIG, small | ANY_GRID | {"plasma.hyperviscosity": 0.2}).diagnostics()
    energy, drive, lost = (
        rows[name] for name in ("free_energy", "integrated_drive", "integrated_dissipation")
    )
    assert np.abs(energy - energy[0] - drive + lost).max() < 0.01 * drive[-1]
    half = len(energy) // 2
    assert energy[half:].min() > 1e4 * energy[0]
    assert lost[-1] - lost[half] == pytest.approx(drive[-1] - drive[half], rel=0.2)
    assert rows["heat_flux"][half:].mean() > 0
