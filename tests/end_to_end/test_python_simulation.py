"""`vlasta.Simulation`, in every model."""

import os
import signal
import subprocess
import sys
import threading

import flux_tube_case
import numpy as np
import polar_cases
import pytest
import xarray as xr
from polar_cases import points
from program import CONFIGS, MPIRUN, PACKAGE, read_arrays, set_options
from small_case import SMALL, assert_same_bits

import vlasta as package
from vlasta import cases

LANDAU = CONFIGS / "landau_k05.toml"
CASES = {
    "two species": (SMALL, {}),
    "half drifts": (SMALL, {"scheme.splitting": "strang-xvx"}),
    "float32": (SMALL, {"scheme.precision": "float32"}),
    "sheath": ("sheath.toml", {}),
    "voltage": ("ion_sheath.toml", {"walls.right.potential": "-4 + sin(t/5)"}),
    "maxwell": ("weibel.toml", points(x=8) | {"field.initial.bz": "0.01*cos(k*x)"}),
    "slab": ("slab_turbulence.toml", points(x=12, y=12, z=8, v=16)),
    "flux tube": (flux_tube_case.TURBULENCE, flux_tube_case.ROUGH),
    **{it: polar_cases.ROUGH[it] for it in ("disc", "gyrokinetic", "mapped", "torus")},
}


def simulation(name, **keywords):
    """The shared cases give their values as `--set` takes them."""
    config, settings = CASES[name]
    with pytest.MonkeyPatch.context() as patch:
        case = cases.Case(str(CONFIGS / config), set_options(settings | {"time.steps": 5})[1::2])
        patch.setattr(cases.Case, "of", lambda *_: case)
        return package.Simulation("", **keywords)


def arrays_of(dataset):
    return {name: it.values for name, it in dataset.variables.items()}


@pytest.mark.parametrize("name", CASES)
def test_looking_leaves_the_programs_bits(vlasta, name):
    config, settings = CASES[name]
    views = {"time.steps": 5, "output.snapshot_every": 5, "output.moments_every": 5}
    run = package.open(vlasta.run(config, settings | views).folder)
    with simulation(name) as sim:
        for count in (0, 2, 3):
            sim.step(count)
            assert len(sim.diagnostics.time) == sim.steps + 1
            assert sim.f(sim.species[0]).time == sim.fields.time == sim.time
        assert_same_bits(arrays_of(sim.diagnostics), arrays_of(run.diagnostics))
        for species in sim.species:
            path = "density" if name in ("disc", "mapped") else f"{species}/f"
            assert sim.f(species).values.tobytes() == run.snapshots[path][-1].values.tobytes()
        for path, values in sim.moments.items():
            assert (values == run.moments[path].isel(time=-1, missing_dims="ignore")).all()


@pytest.mark.parametrize("name", CASES)
def test_the_same_f_goes_on_as_before(name):
    plain, handed = simulation(name), simulation(name)
    for sim in (plain, handed):
        sim.step(3)
    species = plain.species[0]
    before = plain.f(species)
    handed.set_f(species, handed.f(species))
    assert abs(handed.f(species) - before).max() < 1e-12 * abs(before).max()
    assert handed.diagnostics.time.size == 4
    for sim in (plain, handed):
        sim.step(3)
    # Two half kicks interpolate once more than a whole one, and a torus extrapolates its field.
    change = abs(plain.f(species) - before).max()
    assert abs(handed.f(species) - plain.f(species)).max() < 0.03 * change
    assert (handed.diagnostics.time == plain.diagnostics.time).all()
    np.testing.assert_allclose(
        handed.diagnostics.field_energy[4:], plain.diagnostics.field_energy[4:], rtol=0.02
    )


def test_a_new_f_gets_its_field_and_its_own_balances():
    sim = package.Simulation(LANDAU, {"constants.amplitude": 0})
    sim.step(10)
    f = sim.f("electrons")
    sim.set_f("electrons", (2 * f * (1 + 1e-3 * np.cos(0.5 * f.x))).transpose())
    np.testing.assert_allclose(sim.fields.phi, -2e-3 * np.cos(0.5 * f.x) / 0.25, atol=1e-12)
    sim.step(400)
    rows = sim.diagnostics
    np.testing.assert_allclose(rows.mass[10:], 2 * rows.mass[9].item(), rtol=1e-12)
    denser = package.Simulation(LANDAU, {"species.electrons.density": "2 + 2e-3*cos(k*x)"})
    denser.step(400)
    np.testing.assert_allclose(rows.field_energy[10:], denser.diagnostics.field_energy, atol=1e-15)


def test_a_flux_tubes_mean_begins_with_its_new_state():
    sim = simulation("flux tube")
    sim.step(4)
    sim.set_f("ions", 2 * sim.f("ions"))
    sim.step(2)
    assert sim.diagnostics.mean_from[-1] >= 0.4
    sim.step(2)
    rows = sim.diagnostics
    assert rows.mean_from[-1] >= 0.4
    assert rows.heat_flux[4:].min() <= rows.mean_heat_flux[-1] <= rows.heat_flux[4:].max()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda f: f.values[:-1], "shape"),
        (lambda f: f.values.T, "shape"),
        (lambda f: 1j * f, "real"),
        (lambda f: f.where(f.x > 0), "not finite"),
        (lambda f: f.isel(x=slice(None, None, -1)), "nodes of f along x"),
        (lambda f: f.rename(x="y"), "along y"),
    ],
)
def test_a_bad_f_is_refused_and_changes_nothing(change, message):
    sim = package.Simulation(LANDAU)
    f = sim.f()
    with pytest.raises(package.InputError, match=message):
        sim.set_f("electrons", change(f))
    xr.testing.assert_identical(sim.f(), f)


def test_other_bad_calls_are_refused():
    with pytest.raises(package.InputError, match="time.dt"):
        package.Simulation(LANDAU, {"time.dt": -1})
    with pytest.raises(package.InputError, match="fill no box"):
        package.Simulation(CONFIGS / flux_tube_case.LINEAR).f()
    with package.Simulation(LANDAU) as sim, pytest.raises(package.InputError, match="electrons"):
        sim.f("ions")
    with pytest.raises(package.InputError, match="closed"):
        sim.step()


def test_a_failed_check_stops_the_steps_until_f_is_replaced():
    sim = package.Simulation(LANDAU)
    f = sim.f()
    sim.set_f(None, f * (1 + 60 * np.exp(-4 * (f.x - 6) ** 2)))
    for _ in range(2):
        with pytest.raises(package.RunFailed, match="checks.allow"):
            sim.step(100_000)
    assert sim.diagnostics.time[-1] == sim.time < 100
    sim.set_f(None, f)
    sim.step(10)


def test_its_files_hold_the_programs_bits(vlasta, tmp_path):
    settings = {"time.steps": 6, "output.snapshot_every": 3, "output.checkpoint_every": 3}
    expected = vlasta.run(SMALL, settings)
    with package.Simulation(SMALL, settings, tmp_path / "stepped") as sim:
        for _ in range(6):
            sim.step()
            assert sim.diagnostics.mass[-1] > 0
        package.run(LANDAU, {"time.steps": 1}, tmp_path / "other")
    for name in ("diagnostics.h5", "snapshots/step_000003.h5", "snapshots/step_000006.h5"):
        assert_same_bits(
            *(read_arrays(it / name) for it in (tmp_path / "stepped", expected.folder))
        )
    vlasta.run(SMALL, settings | {"time.steps": 8}, "--resume", output="stepped")


def test_ctrl_c_leaves_a_whole_step_after_showing_progress(capsys):
    sim = package.Simulation(LANDAU)
    threading.Timer(2.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        sim.step(10**9)
    assert f"/{10**9}, t = " in capsys.readouterr().err
    sim.step()
    assert sim.diagnostics.time.size == sim.steps + 1


ON_RANKS = """
import sys
import numpy as np
from mpi4py import MPI
import vlasta

def stepped(config, comm):
    sim = vlasta.Simulation(config, comm=comm)
    name = sim.species[0]
    sim.step(2)
    sim.set_f(name, 1.01 * sim.f(name))
    sim.step(2)
    energy = sim.diagnostics.field_energy.values
    vlasta.Simulation(sys.argv[1], comm=comm).step()
    sim.step()
    return energy, sim.f(name).values, sim.fields.phi.values

for config in sys.argv[1:]:
    for shared, alone in zip(stepped(config, MPI.COMM_WORLD), stepped(config, None)):
        np.testing.assert_allclose(shared, alone, atol=1e-10 * abs(alone).max(), err_msg=config)
pair = MPI.COMM_WORLD.Split(MPI.COMM_WORLD.rank // 2)
run = vlasta.run(sys.argv[1], output=f"of_{pair.size}", comm=pair)
assert run.summary["ranks"] == pair.size
try:
    vlasta.run(sys.argv[1], {"time.dt": 0}, comm=MPI.COMM_WORLD)
except vlasta.InputError:
    print("refused")
"""


def test_ranks_of_mpi4py_agree_with_one(vlasta, tmp_path):
    configs = []
    for name in ("two species", "disc", "gyrokinetic", "flux tube"):
        config, settings = CASES[name]
        configs.append(tmp_path / f"{name}.toml")
        configs[-1].write_text(vlasta("check", CONFIGS / config, *set_options(settings)).stdout)
    ended = subprocess.run(
        [*MPIRUN, "-n", "3", sys.executable, "-m", "mpi4py", "-c", ON_RANKS, *configs],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(PACKAGE)},
        capture_output=True,
        text=True,
        timeout=200,
    )
    assert (ended.returncode, ended.stdout.count("refused")) == (0, 3), ended.stderr
