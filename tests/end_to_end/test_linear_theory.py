"""The cases in configs/ against the roots of their dispersion relations, and against vlp4d."""

import numpy as np
import pytest
from program import ROOT
from prony import pole

VLP4D_FILES = ROOT.parent / "shared" / "reference"

# The mode, the time at which the fit starts, frequency, rate and tolerance.
WAVES = {
    "landau_k03.toml": ([1], 20, 1.159846, -0.012620, 0.01),
    "landau_k05.toml": ([1], 8, 1.415662, -0.153359, 0.01),
    "landau_2d2v.toml": ([1, 1], 5, 1.682893, -0.402081, 0.01),
    "landau_deck.dat": ([1, 1], 5, 1.682893, -0.402081, 0.01),
    "landau_3d3v.toml": ([1, 1, 1], 4, 1.881972, -0.634779, 0.03),
    "two_stream.toml": ([1], 35, 0, 0.225844, 0.01),
    "bump_on_tail.toml": ([1], 35, 1.001218, 0.198098, 0.01),
    "ion_acoustic.toml": ([1], 150, 0.055080, -0.003534, 0.01),
}


def assert_wave(result, start, frequency, rate, tolerance):
    diagnostics = result.diagnostics()
    time = diagnostics["field_time"]
    amplitude = (diagnostics["mode_real"] + 1j * diagnostics["mode_imag"])[time >= start, 0]
    found = pole(amplitude) / (time[-1] - time[-2])
    print(f"frequency {abs(found.imag):.6f}, rate {found.real:.6f}")
    assert found.real == pytest.approx(rate, rel=tolerance)
    assert abs(abs(found.imag) - frequency) <= tolerance * (frequency or rate)


@pytest.mark.parametrize("config", WAVES)
def test_frequency_and_rate(vlasta, config):
    mode, *expected = WAVES[config]
    assert_wave(vlasta.run(config, {"output.modes": [mode]}), *expected)


@pytest.mark.skipif(not VLP4D_FILES.is_dir(), reason=f"vlp4d's files are not in {VLP4D_FILES}")
def test_vlp4d_deck_gives_the_energies_of_vlp4d(vlasta):
    result = vlasta.run(VLP4D_FILES / "SLD10.dat")
    ours = np.loadtxt(result.folder / "nrj.out")[:, :2]
    theirs = np.loadtxt(VLP4D_FILES / "SLD10.nrj.out")[:, :2]
    assert ours.shape == theirs.shape
    print(f"largest difference {np.abs(ours - theirs).max():.1e}")
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-9)
