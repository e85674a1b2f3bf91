"""Several hosts on one machine, for MPI to cross a network. It needs root and Open MPI."""

import contextlib
import os
import shlex
import subprocess
import tempfile
from pathlib import Path

SUBNET = "10.77.0"


class HostsUnavailable(RuntimeError):
    """This user, or this kernel, may not make them."""


class Hosts(contextlib.AbstractContextManager["Hosts"]):
    """Each has a name, a share of the cores, and a link to one switch. They share all files.

    `bytes_per_second` limits what each host sends. A namespace lasts as long as a process that
    waits on a pipe from this one, so none is left behind, however this one ends.
    """

    def __init__(self, count: int, bytes_per_second: float | None = None) -> None:
        self.addresses = [f"{SUBNET}.{number + 1}" for number in range(count)]
        self.entries: list[list[str]] = []
        """For each host, the words that run a command there."""
        with contextlib.ExitStack() as self._stack:
            self._shell = Path(self._stack.enter_context(tempfile.TemporaryDirectory())) / "shell"
            switch = self._namespace()
            self._run(switch, "ip link add switch up type bridge")
            for number in range(count):
                self._add_host(number, switch, bytes_per_second)
            self._write_remote_shell()
            self._stack = self._stack.pop_all()

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def mpirun(self, ranks_per_host: int = 1) -> list[str]:
        """The words that go before a program. Ranks are dealt to the hosts in turn."""
        settings = {"plm_rsh_agent": str(self._shell), "pml": "ob1", "btl": "self,vader,tcp"}
        return [
            *self.entries[0],
            *("mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"),
            *(word for setting in settings.items() for word in ("--mca", *setting)),
            *("--host", ",".join(f"{address}:{ranks_per_host}" for address in self.addresses)),
            *("--map-by", "node", "-n", str(ranks_per_host * len(self.addresses))),
        ]

    def sent_bytes(self, host: int) -> int:
        """What has left by its link so far."""
        table = subprocess.check_output([*self.entries[host], "cat", "/proc/net/dev"], text=True)
        return int(table.split("uplink:")[1].split()[8])

    def _namespace(self) -> int:
        holder = self._stack.enter_context(
            subprocess.Popen(
                ["unshare", "--net", "--uts", "sh", "-c", "echo ready; exec cat"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        )
        assert holder.stdout is not None
        if (answer := holder.stdout.readline()) != "ready\n":
            raise HostsUnavailable(answer)
        return holder.pid

    @staticmethod
    def _entry(namespace: int) -> list[str]:
        return ["nsenter", f"--target={namespace}", "--net", "--uts"]

    def _run(self, namespace: int, script: str) -> None:
        command = [*self._entry(namespace), "sh", "-ec", script]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            raise HostsUnavailable(f"{script}: {result.stderr}")

    def _add_host(self, number: int, switch: int, bytes_per_second: float | None) -> None:
        host = self._namespace()
        self._run(switch, f"ip link add up master switch type veth peer name uplink netns {host}")
        self._run(
            host,
            f"hostname host{number}; ip address add {self.addresses[number]}/24 dev uplink;"
            "ip link set lo up; ip link set uplink up",
        )
        if bytes_per_second is not None:
            # The bucket holds a millisecond, or at least the kernel's largest packet.
            bucket = (
                f"rate {bytes_per_second:.0f}bps burst {max(bytes_per_second / 1e3, 2**17):.0f}"
            )
            self._run(host, f"tc qdisc add dev uplink root tbf {bucket} latency 1s")
        cores, count = sorted(os.sched_getaffinity(0)), len(self.addresses)
        first, end = (len(cores) * edge // count for edge in (number, number + 1))
        share = ",".join(map(str, cores[first : max(end, first + 1)]))
        self.entries.append([*self._entry(host), "taskset", "--cpu-list", share])

    def _write_remote_shell(self) -> None:
        """mpirun calls it as it would ssh."""
        branches = "".join(
            f'  {address}) shift; exec {shlex.join(entry)} sh -c "$*" ;;\n'
            for address, entry in zip(self.addresses, self.entries, strict=True)
        )
        self._shell.write_text(f"#!/bin/sh\ncase $1 in\n{branches}esac\nexit 1\n")
        self._shell.chmod(0o755)
