"""A Slurm of two nodes, inside network namespaces that nothing else can reach. It needs root."""

import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from hosts import Hosts

# The nodes claim the cores of a cluster's, and Slurm binds nothing.
CONFIGURATION = """\
ClusterName=vlasta
SlurmctldHost=host0({addresses[0]})
AuthType=auth/none
CredType=cred/none
AuthInfo=cred_expire=10
StateSaveLocation={folder}
SlurmdSpoolDir={folder}/%n
SlurmctldPidFile={folder}/controller.pid
SlurmdPidFile={folder}/%n.pid
TmpFS={folder}/%n
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=host0 NodeAddr={addresses[0]} CPUs=32
NodeName=host1 NodeAddr={addresses[1]} CPUs=32
PartitionName=main Nodes=ALL Default=YES
"""


def wait_until(condition: Callable[[], object], what: str, seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} s for {what}")
        time.sleep(0.5)


@dataclass
class Slurm:
    entry: list[str]
    environment: dict[str, str]

    def attempt(self, *words: object, cwd: Path | None = None) -> subprocess.CompletedProcess[str]:
        """Runs a command on the first node."""
        return subprocess.run(
            [*self.entry, *map(str, words)],
            cwd=cwd,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=300,
        )

    def __call__(self, *words: object, cwd: Path | None = None) -> str:
        result = self.attempt(*words, cwd=cwd)
        if result.returncode != 0:
            raise RuntimeError(f"{words}: {result.stderr}")
        return result.stdout.strip()

    def state(self, job: str) -> str:
        return self("squeue", "--noheader", "--states=all", "--format=%T", f"--jobs={job}")

    def wait_for_end(self, job: str) -> str:
        """The job's next state other than running, once it has started."""
        wait_until(lambda: self.state(job) != "PENDING", f"job {job} to start")
        going = ("RUNNING", "SIGNALING", "COMPLETING")
        wait_until(lambda: self.state(job) not in going, f"job {job} to end")
        return self.state(job)


@contextlib.contextmanager
def private_slurm(programs: Path) -> Iterator[Slurm]:
    """Its jobs have `programs` on their PATH."""
    with contextlib.ExitStack() as stack:
        hosts = stack.enter_context(Hosts(2))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        configuration = folder / "slurm.conf"
        configuration.write_text(CONFIGURATION.format(folder=folder, addresses=hosts.addresses))
        path = f"{programs}:{os.environ['PATH']}"
        environment = os.environ | {"SLURM_CONF": str(configuration), "PATH": path}
        for host, daemon in ((0, "slurmctld"), (0, "slurmd"), (1, "slurmd")):
            (folder / f"host{host}").mkdir(exist_ok=True)
            # All that a daemon starts ends with it.
            own_processes = ["unshare", "--pid", "--mount-proc", "--kill-child"]
            command = [*hosts.entries[host], *own_processes, daemon, "-D"]
            log = stack.enter_context((folder / f"{daemon}{host}.log").open("w"))
            process = subprocess.Popen(command, env=environment, stdout=log, stderr=log)
            stack.enter_context(process)
            stack.callback(process.kill)
        slurm = Slurm(hosts.entries[0], environment)
        try:
            idle = ("sinfo", "--noheader", "--format=%D %T")
            wait_until(lambda: slurm.attempt(*idle).stdout == "2 idle\n", "the nodes", 60)
            yield slurm
        except Exception:
            for file in folder.glob("*.log"):
                print(*file.read_text().splitlines()[-10:], sep="\n")
            raise
