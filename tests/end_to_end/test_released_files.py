"""Results and checkpoints that version 0.1 wrote still open and resume."""

import shutil
from pathlib import Path

import pytest
from agreement import assert_close
from program import Program, read_arrays

RELEASED = Path(__file__).with_name("released")
STEP = 3


@pytest.mark.parametrize("splitting", ["strang", "strang-xvx"])
@pytest.mark.parametrize("config", ["case.toml", "{}/config.toml"])
def test_a_checkpoint_resumes(vlasta: Program, splitting: str, config: str) -> None:
    shutil.copytree(RELEASED / splitting, vlasta.cwd / "out")
    case = RELEASED / config.format(splitting)
    settings = {"scheme.splitting": splitting, "time.steps": 6, "output.snapshot_every": STEP}
    resumed = vlasta.run(case, settings, "--resume")
    whole = vlasta.run(case, settings, output="whole")
    assert resumed.summary()["first_step"] == STEP
    assert resumed.diagnostics().keys() == whole.diagnostics().keys()
    assert_close(resumed.diagnostics(), whole.diagnostics())
    assert_close(resumed.snapshot(6), whole.snapshot(6))


@pytest.mark.parametrize("splitting", ["strang", "strang-xvx"])
def test_a_new_run_gives_the_same_results(vlasta: Program, splitting: str) -> None:
    result = vlasta.run(RELEASED / splitting / "config.toml")
    for file in ("diagnostics.h5", f"snapshots/step_{STEP:06}.h5"):
        released = read_arrays(RELEASED / splitting / file)
        released.pop("mode", None)  # Version 0.1 labelled the modes by their position.
        assert_close(read_arrays(result.folder / file), released)


def test_results_are_plotted(vlasta: Program) -> None:
    pytest.importorskip("matplotlib")
    shutil.copytree(RELEASED / "strang", vlasta.cwd / "out")
    vlasta("plot", "out")
    assert any("electrons" in file.name for file in (vlasta.cwd / "out/plots").glob("*.png"))
