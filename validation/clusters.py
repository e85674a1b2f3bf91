"""Runs Vlasta under a cluster's software, from Debian. Name a check to run only that."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from checks import Finding, run_checks
from private_slurm import Slurm, private_slurm, wait_until
from program import CONFIGS, ROOT, Program, Result

STOPS = 2
CASE = CONFIGS / "landau_2d2v.toml"
RANK_TESTS = "_on_._ranks|_from_rank_|mpi_error|romio|end_to_end_(launchers|trace)$"


def documented_script() -> str:
    page = (ROOT / "docs/clusters.md").read_text()
    (script,) = re.findall(r"```sh\n(#!/bin/bash\n#SBATCH.*?)```", page, re.DOTALL)
    return str(script).replace(" --gpus-per-task=1", "")


def write_case(folder: Path, steps: int) -> None:
    """It keeps f at the last step."""
    text = CASE.read_text().replace("end = 16", f"steps = {steps}")
    (folder / "case.toml").write_text(f"{text}[output]\nsnapshot_every = {10**9}\n")


def submit(slurm: Slurm, folder: Path, steps: int) -> str:
    folder.mkdir()
    write_case(folder, steps)
    (folder / "job.sh").write_text(documented_script())
    return slurm("sbatch", "--parsable", "job.sh", cwd=folder)


def wait_for_start(slurm: Slurm, job: str, log: Path, count: int) -> None:
    def has_started() -> bool:
        assert slurm.state(job) in ("PENDING", "RUNNING"), log.read_text()
        return log.exists() and log.read_text().count("writing to") == count

    wait_until(has_started, "the run to start")


def through_requeues(slurm: Slurm, parent: Path) -> Iterator[Finding]:
    folder = parent / "requeued"
    job = submit(slurm, folder, 10**9)
    log = folder / f"slurm-{job}.out"
    requeued = Result(0, "", "", folder / "case")
    for stop in range(1, STOPS + 1):
        wait_for_start(slurm, job, log, stop)
        # With five minutes left, Slurm sends the script's signal. The job then waits its turn.
        slurm("scontrol", "update", "PartitionName=main", "State=DOWN")
        slurm("scontrol", "update", f"JobId={job}", "TimeLimit=5")
        state = slurm.wait_for_end(job)
        assert (requeued.folder / "summary.json").exists(), (state, log.read_text())
        step = requeued.summary()["steps"]
        yield f"signalled at step {step}, the job is {state}", state == "PENDING"
        steps = step + 20
        write_case(folder, steps if stop == STOPS else 10**9)
        slurm("scontrol", "update", f"JobId={job}", "TimeLimit=4:00:00")
        slurm("scontrol", "update", "PartitionName=main", "State=UP")
    state, summary = slurm.wait_for_end(job), requeued.summary()
    text = f"resumed at step {summary['first_step']} on {summary['ranks']} ranks, it is {state}"
    yield text, (state, summary["first_step"], summary["ranks"]) == ("COMPLETED", step, 8)
    stops = log.read_text().count("Stopped by a signal")
    yield f"its log has kept {stops} stops", stops == STOPS

    slurm.wait_for_end(submit(slurm, parent / "whole", steps))
    whole = Result(0, "", "", parent / "whole/case")
    actual, expected = (run.diagnostics() | run.snapshot(steps) for run in (requeued, whole))
    same = sum(actual[name].tobytes() == values.tobytes() for name, values in expected.items())
    yield f"{same} of {len(expected)} arrays have an unbroken run's bits", same == len(expected)


def other_launches(slurm: Slurm, parent: Path) -> Iterator[Finding]:
    launches = {
        "srun --mpi=none -n 2 {}": 2,
        "srun --mpi=none -n 1 {}": 0,
        "sbatch --wait -n 2 --wrap '{}'": 0,
        "salloc -n 2 {}": 0,
    }
    for number, (launch, expected) in enumerate(launches.items()):
        folder = parent / f"launch{number}"
        run = f"vlasta run {CASE} --set time.steps=1 --output {folder}"
        status = slurm.attempt("sh", "-c", launch.format(run), cwd=parent).returncode
        text = f"{launch.format('vlasta run')}: status {status}"
        yield text, status == expected and folder.exists() == (status == 0)


def slurm(vlasta: Program) -> Iterator[Finding]:
    subprocess.run([ROOT / "scripts/install-packages.sh", "slurm"], check=True)
    with private_slurm(vlasta.executable.parent) as cluster:
        yield from other_launches(cluster, vlasta.cwd)
        yield from through_requeues(cluster, vlasta.cwd)


def mpich(vlasta: Program) -> Iterator[Finding]:
    """Debian keeps Open MPI as the default, and gives MPICH's programs a suffix."""
    subprocess.run([ROOT / "scripts/install-packages.sh", "starpu", "mpich"], check=True)
    tools = [f"--with-{tool}=/usr/bin/{tool}.mpich" for tool in ("mpicc", "mpicxx", "mpiexec")]
    starpu = subprocess.check_output(
        [ROOT / "scripts/build-starpu.sh", "mpich", "--disable-cuda", *tools], text=True
    ).strip()
    build = ROOT / "build-mpich"
    options = [
        "-DMPI_EXECUTABLE_SUFFIX=.mpich",
        "-DHDF5_C_COMPILER_EXECUTABLE=/usr/bin/h5pcc.mpich",
    ]
    subprocess.run(
        ["cmake", "-S", ROOT, "-B", build, "--preset=cpu-only", "--log-level=WARNING", *options],
        env=os.environ | {"PKG_CONFIG_PATH": f"{starpu}/lib/pkgconfig"},
        check=True,
    )
    targets = ["vlasta", "test_array", "test_operators", "test_output"]
    targets += ["lone_failure_probe", "mpi_error_probe"]
    subprocess.run(["cmake", "--build", build, "--target", *targets], check=True)
    tests = ["ctest", "--test-dir", str(build), "--output-on-failure", "--no-tests=error"]
    yield "the unit tests on MPICH", subprocess.run([*tests, "-R", RANK_TESTS]).returncode == 0
    runs = subprocess.run(
        [sys.executable, "-B", "-m", "pytest", "-q", "-k", "rank and not examples and not gpu"],
        env=os.environ | {"VLASTA": str(build / "bin/vlasta"), "VLASTA_MPIRUN": "mpiexec.mpich"},
        cwd=ROOT / "tests/end_to_end",
    )
    yield "whole runs on MPICH", runs.returncode == 0

    for launcher, program in (("mpich", vlasta.executable), ("openmpi", build / "bin/vlasta")):
        result = subprocess.run(
            [f"mpirun.{launcher}", "-n", "2", program, "run", CASE],
            env=os.environ
            | dict.fromkeys(["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"], "1"),
            cwd=vlasta.cwd,
            capture_output=True,
        )
        text = f"the other build under mpirun.{launcher}: status {result.returncode}"
        yield text, result.returncode == 2 and not (vlasta.cwd / "runs").exists()


if __name__ == "__main__":
    run_checks(slurm, mpich)
