"""`vlasta scan` and `vlasta.scan`."""

import os
import signal

import h5py
import numpy as np
import pytest
import xarray as xr
from program import CONFIGS, Job, read_arrays

import vlasta as package

LANDAU = CONFIGS / "landau_k05.toml"
RATES = {0.3: -0.012620, 0.4: -0.066128, 0.5: -0.153359}


def test_both_interfaces_give_theorys_rates(vlasta, tmp_path):
    varied = [
        "--vary",
        "constants.k=0.3, 0.4,0.5",
        "--vary",
        "scheme.interpolation=spline3,lagrange5",
    ]
    printed = vlasta("scan", LANDAU, *varied, "--output", "typed").stdout
    assert "constants.k=0.5 scheme.interpolation=spline3: rate -0.153" in printed
    stored = xr.open_dataset(tmp_path / "typed/scan.h5", engine="netcdf4")
    for name in ("spline3", "lagrange5"):
        rates = stored.rate.sel({"scheme.interpolation": name, "constants.k": list(RATES)})
        np.testing.assert_allclose(rates, list(RATES.values()), rtol=3e-3)
    vary = {"constants.k": np.array(list(RATES)), "scheme.interpolation": ["spline3", "lagrange5"]}
    called = package.scan(LANDAU, vary, output=tmp_path / "called", jobs=1)
    assert called.rate.dims == tuple(vary)
    np.testing.assert_allclose(called.rate, stored.rate, rtol=1e-6)
    assert (called.folder.values == stored.folder.values).all()
    assert package.open(tmp_path / "called" / called.folder[0, 0].item()).fit().rate < 0


def test_a_failed_point_leaves_the_others(vlasta, tmp_path):
    densities = "species.electrons.density=1 + min(1e-4, 1)*cos(k*x),log(-1),../$(x)"
    ended = vlasta("scan", LANDAU, "--vary", densities, "--output", "out", status=1)
    assert "2 of 3 runs failed" in ended.error()
    arrays = read_arrays(tmp_path / "out/scan.h5")
    assert list(arrays["status"]) == [b"finished", b"failed", b"failed"]
    assert list(np.isnan(arrays["rate"])) == [False, True, True]
    assert b"not finite" in arrays["reason"][1]
    with pytest.warns(UserWarning, match="time.dt=-1"):
        assert package.scan(LANDAU, {"time.dt": [0.1, -1]}, output=tmp_path / "b").rate[0] < 0


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("time.dtt=1,2", "dtt"),
        ("time.dt", "KEY=A,B"),
        ("time.dt=1,,2", "KEY=A,B"),
        ("time.dt=0.1,0.10", "twice"),
    ],
)
def test_bad_input_writes_nothing(vlasta, tmp_path, option, message):
    assert message in vlasta("scan", LANDAU, "--vary", option, "--output", "out", status=2).error()
    assert not (tmp_path / "out").exists()


def long_scan(vlasta, *options):
    words = ["scan", LANDAU, "--vary", "time.steps=5,30000,6", "--jobs", 1, "--output", "out"]
    job = Job([str(it) for it in (vlasta.executable, *words, *options)], vlasta.cwd, cwd=vlasta.cwd)
    job.wait_for_file("out/time.steps=30000/config.toml")
    return job


def statuses(vlasta):
    with h5py.File(vlasta.cwd / "out/scan.h5") as file:
        return list(file["status"].asstr())


def test_a_stopped_scan_goes_on(vlasta):
    job = long_scan(vlasta)
    job.process.send_signal(signal.SIGTERM)
    job.wait(3)
    assert statuses(vlasta) == ["finished", "", ""]
    first = vlasta.cwd / "out/time.steps=5/diagnostics.h5"
    written = first.stat().st_mtime_ns
    long_scan(vlasta).wait()
    assert statuses(vlasta) == 3 * ["finished"]
    assert first.stat().st_mtime_ns == written
    assert package.open(vlasta.cwd / "out/time.steps=30000").summary["first_step"] > 0


def test_a_killed_run_is_one_failed_point(vlasta):
    job = long_scan(vlasta)
    os.kill(*job.children(), signal.SIGKILL)
    assert "status -9" in job.wait(1).stdout
    assert statuses(vlasta) == ["finished", "failed", "finished"]
