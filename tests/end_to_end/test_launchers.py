"""Copies that a launcher starts, and MPI does not join, must not each run the whole case."""

import pytest
from program import Program
from small_case import SMALL

SHORT = {"time.steps": 1}


@pytest.mark.parametrize(
    ("variables", "mend"),
    [
        ("SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=8 SLURM_PROCID=3", "--mpi=pmix"),
        ("PMI_SIZE=8", "the mpirun of the MPI"),
    ],
)
def test_tasks_apart_are_refused(vlasta: Program, variables: str, mend: str) -> None:
    result = vlasta.run(SMALL, SHORT, wrapper=["env", *variables.split()], status=2)
    assert "8 " in result.error()
    assert mend in result.error()
    assert list(vlasta.cwd.iterdir()) == []


def test_the_tuner_refuses_them_too(vlasta: Program, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "2")
    assert "srun started 2" in vlasta("tune", SMALL, "--write", "tuned.toml", status=2).error()
    assert "The case is valid" in vlasta("check", SMALL).stdout


@pytest.mark.parametrize(
    ("variables", "ranks"),
    [
        pytest.param("SLURM_NTASKS=8 SLURM_PROCID=0", 1, id="in a batch script"),
        pytest.param("SLURM_NTASKS=8 SLURM_STEP_NUM_TASKS=1", 1, id="a step of one task"),
        pytest.param("SLURM_STEP_NUM_TASKS=8 SLURM_PTY_PORT=4000", 1, id="in a shell of srun"),
        pytest.param("SLURM_STEP_NUM_TASKS=8 PMI_SIZE=1", 1, id="one rank of an mpirun"),
        pytest.param("SLURM_STEP_NUM_TASKS=2", 2, id="joined"),
    ],
)
def test_other_runs_under_slurm_go_ahead(vlasta: Program, variables: str, ranks: int) -> None:
    result = vlasta.run(SMALL, SHORT, wrapper=["env", *variables.split()], ranks=ranks)
    assert result.summary()["ranks"] == ranks
