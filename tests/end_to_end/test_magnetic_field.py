"""Vlasov-Poisson with more velocities than positions, and in an external magnetic field."""

import numpy as np
import pytest
from electromagnetic_cases import LINEAR, measured_roots, root_errors
from program import CONFIGS, read_arrays, set_options

CONFIG = "bernstein.toml"
UNIFORM = {"grid.x.points": 1, "species.electrons.density": "1"}
BEAM = {"species.electrons.velocity": "exp(-((vx - 1.5)^2 + vy^2)/2)/(2*pi)"}
VZ = {"grid.vz": "{points = 40, min = -7, max = 6}"}


@pytest.mark.parametrize("settings", [{}, {"time.dt": 4, "time.end": 800}])
def test_bernsteins_waves_at_any_step(vlasta, settings):
    found = measured_roots(vlasta, "Bernstein", settings)
    assert root_errors(found, LINEAR["Bernstein"][-1])[0] < 0.005


def test_a_drifting_maxwellian_gyrates_for_a_hundred_turns(vlasta):
    wide = {f"grid.v{axis}": "{points = 48, min = -8, max = 8}" for axis in "xy"}
    turns = {"time.dt": "4*pi/7", "time.steps": 700, "output.moments_every": 100}
    result = vlasta.run(CONFIG, UNIFORM | BEAM | wide | turns)
    rows = result.diagnostics()
    flow = (rows["electrons/momentum_x"] + 1j * rows["electrons/momentum_y"]) / rows["mass"]
    assert flow == pytest.approx(1.5 * np.exp(0.5j * rows["time"]), abs=1e-4)
    for file in result.folder.glob("moments/*.h5"):
        assert read_arrays(file)["electrons/temperature"] == pytest.approx(1, abs=1e-4)


def test_crossed_fields_give_the_drift(vlasta):
    crossed = {"drive.ex": 0.1, "drive.ey": 0.15, "time.dt": "4*pi/20", "time.steps": 20}
    rows = vlasta.run(CONFIG, UNIFORM | crossed).diagnostics()
    flow = [(rows[f"electrons/momentum_{axis}"] / rows["mass"])[1:].mean() for axis in "xy"]
    assert flow == pytest.approx([0.15 / 0.5, -0.1 / 0.5], rel=1e-5)
    gain = rows["kinetic_energy"] - rows["kinetic_energy"][0]
    assert rows["drive_work"] == pytest.approx(gain, abs=1e-4 * gain.max())


@pytest.mark.parametrize("seed", range(6))
def test_any_fields_move_f_as_they_move_a_particle(vlasta, seed):
    rng = np.random.default_rng(seed)
    magnetic = rng.uniform(-1, 1, 3) * (np.eye(3)[seed] if seed < 3 else 1)
    electric = rng.uniform(-0.3, 0.3, 3)
    settings = {f"drive.e{axis}": value for axis, value in zip("xyz", electric, strict=True)} | {
        "field.external_b": magnetic.tolist(),
        "species.electrons.velocity": "exp(-(vx - 0.5)^2 - vy^2/1.5 - (vz + vx/3)^2)",
        "time.dt": 0.7,
        "time.steps": 2,
        "output.snapshot_every": 2,
    }
    arrays = vlasta.run(CONFIG, UNIFORM | VZ | settings).snapshot(2)
    # Backwards in time, for a charge of -1.
    motion = np.zeros((4, 4))
    motion[:3] = np.column_stack([np.cross(np.eye(3), magnetic).T, electric])
    back = np.linalg.matrix_power(np.eye(4) + 1.4 * motion / 2**26, 2**26)
    vz, vy, vx = np.meshgrid(*(arrays[f"electrons/v{axis}"] for axis in "zyx"), indexing="ij")
    x, y, z, _ = np.tensordot(back, [vx, vy, vz, np.ones_like(vx)], 1)
    expected = np.exp(-((x - 0.5) ** 2) - y**2 / 1.5 - (z + x / 3) ** 2)
    assert np.abs(arrays["electrons/f"][..., 0] - expected).max() < 2e-4


def test_the_diagnostics_are_those_of_the_snapshot(vlasta):
    strong = {"species.electrons.density": "1 + 0.5*cos(k*x)", "drive.ey": "0.2*sin(k*x)"}
    wide = {f"grid.v{axis}": "{points = 64, min = -10, max = 10}" for axis in "xy"}
    steps = {"time.dt": 0.7, "time.steps": 5, "output.snapshot_every": 3}
    result = vlasta.run(CONFIG, BEAM | strong | wide | steps)
    for step in 3, 5:
        arrays, rows = result.snapshot(step), result.diagnostics()
        vx, vy = arrays["electrons/vx"][:, None], arrays["electrons/vy"][:, None, None]
        weights = {"momentum_x": vx, "momentum_y": vy, "kinetic_energy": (vx**2 + vy**2) / 2}
        for name, weight in weights.items():
            mean = (weight * arrays["electrons/f"]).sum() / arrays["electrons/f"].sum()
            assert rows[f"electrons/{name}"][step] == pytest.approx(
                mean * rows["mass"][step], rel=1e-9
            )


@pytest.mark.parametrize(
    ("splitting", "order", "dt"), [("strang", 2, 0.2), ("strang-xvx", 2, 0.2), ("order4", 4, 1)]
)
def test_the_order_in_time(vlasta, splitting, order, dt):
    strong = {"species.electrons.density": "1 + 0.3*cos(k*x)", "scheme.splitting": splitting}
    fine = {f"grid.v{axis}": "{points = 128, min = -8, max = 8}" for axis in "xy"}
    ends = []
    for parts in 1, 2, 4:
        steps = {
            "time.dt": dt / parts,
            "time.end": 2,
            "time.substeps": 1,
            "output.snapshot_every": 999,
        }
        result = vlasta.run(
            CONFIG,
            BEAM | strong | fine | steps | {"scheme.interpolation": "spline5"},
            "--overwrite",
        )
        ends.append(result.snapshot(result.summary()["steps"])["electrons/f"])
    coarse, finer = np.linalg.norm(np.diff(ends, axis=0).reshape(2, -1), axis=1)
    assert np.log2(coarse / finer) == pytest.approx(order, abs=0.1 * order)


def test_idle_velocities_leave_landau_damping_as_it_is(vlasta):
    short = {"time.steps": 30}
    plain = vlasta.run("landau_k05.toml", short, output="plain").diagnostics()
    more = {f"grid.v{axis}": "{points = 12, min = -6, max = 6}" for axis in "yz"}
    more["species.electrons.velocity"] = "exp(-(vx^2 + vy^2 + vz^2)/2)/(2*pi)^1.5"
    rows = vlasta.run("landau_k05.toml", short | more).diagnostics()
    assert rows["field_energy"] == pytest.approx(plain["field_energy"], rel=1e-5)
    assert rows["kinetic_energy"] - plain["kinetic_energy"] == pytest.approx(rows["mass"], rel=1e-5)


def test_coarse_velocities_take_quintic_splines(vlasta):
    for points, scheme in (48, "spline5"), (96, "spline3"):
        grid = {"grid.vx.points": points, "grid.vy.points": points}
        assert f'"{scheme}"' in vlasta("check", CONFIGS / CONFIG, *set_options(grid)).stdout


def test_higher_moments(vlasta):
    """Of two beams, whose moments are sums over their means and spreads."""
    beams = "exp(-((vx - 1)^2 + (vy - 0.5)^2)/2)/(2*pi) + exp(-((vx + 1)^2 + vy^2))/(2*pi)"
    settings = {"species.electrons.velocity": beams, "species.electrons.mass": 3, "time.steps": 1}
    wide = {f"grid.v{axis}": "{points = 64, min = -9, max = 9}" for axis in "xy"}
    views = {"output.moments_every": 1, "output.higher_moments": True, "output.snapshot_every": 1}
    result = vlasta.run(CONFIG, UNIFORM | settings | wide | views)
    first, turned = (read_arrays(result.folder / f"moments/step_00000{it}.h5") for it in (0, 1))
    densities, means, spreads = (
        np.array([1, 0.5]),
        np.array([[1, 0.5], [-1, 0]]),
        np.array([1, 0.5]),
    )
    apart = means - densities @ means / 1.5
    pressure = 3 * ((apart.T * densities) @ apart + densities @ spreads * np.eye(2))
    heat = 1.5 * (densities * ((apart**2).sum(axis=1) + 4 * spreads)) @ apart
    angle = 0.5 / 3 * 0.2
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    for arrays, by in (first, np.eye(2)), (turned, turn):
        found = [arrays[f"electrons/pressure_{pair}"][0] for pair in ("xx", "xy", "yy")]
        assert found == pytest.approx((by @ pressure @ by.T)[np.triu_indices(2)])
        assert [arrays[f"electrons/heat_flux_{axis}"][0] for axis in "xy"] == pytest.approx(
            by @ heat
        )
        assert [arrays[f"j{axis}"][0] for axis in "xy"] == pytest.approx(-by @ (densities @ means))
    f = result.snapshot(1)["electrons/f"]
    entropy = -(f[f > 0] * np.log(f[f > 0])).sum() * (18 / 64) ** 2
    assert turned["electrons/entropy"] == pytest.approx(entropy, rel=1e-12)


REFUSED = [
    ({"field.external_b": [1, 0, 0]}, "along vz, which the grid lacks"),
    ({"field.external_b": [0, 1]}, "three components"),
    ({"field.light_speed": 1}, 'needs model = "vlasov-maxwell"'),
    ({"drive.ez": 1}, "ez"),
    ({"scheme.splitting": "order6"}, "only of fourth order"),
    ({"grid.vy.mapping": "s + s^2"}, "evenly spaced velocities"),
    (
        {
            "grid.vy": "{points = 48, min = -4, max = 4}",
            "species.electrons.velocity": "exp(-(vx - 3.5)^2 - vy^2)",
        },
        "beyond the ends of vy",
    ),
    ({"field.external_b": [0, 0, 1e4]}, "the gyrofrequency"),
]


@pytest.mark.parametrize(("settings", "message"), REFUSED)
def test_refusals(vlasta, settings, message):
    assert message in vlasta.run(CONFIG, settings, status=2).error()


def test_ranks_keep_the_velocities_whole(vlasta):
    result = vlasta.run(CONFIG, {"runtime.exchange": "halo"}, ranks=2, status=2)
    assert "a magnetic field needs them whole" in result.error()
