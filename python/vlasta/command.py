"""Joins the `vlasta` program and this package, in both directions."""

import json
import os
import signal
import sys
from pathlib import Path
from typing import Any, NoReturn

from .errors import InputError


def launch() -> NoReturn:
    """The `vlasta` command that pip installs."""
    # Python ignores these, and the program would inherit that.
    for ignored in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored, signal.SIG_DFL)
    program = Path(__file__).parent / "bin/vlasta"
    os.execve(program, sys.argv, {"VLASTA_PYTHON": sys.executable, **os.environ})


def split_values(text: str) -> list[str]:
    """At the commas that are outside all brackets and quotes."""
    values, depth, quote = [""], 0, ""
    for letter in text:
        if letter in "\"'" and quote in ("", letter):
            quote = "" if quote else letter
        elif not quote:
            depth += (letter in "([{") - (letter in ")]}")
        if letter == "," and depth == 0 and not quote:
            values.append("")
        else:
            values[-1] += letter
    return [value.strip() for value in values]


def scan(request: dict[str, Any], output: str, config: str) -> int:
    from .cases import Case
    from .scans import Scan

    varied: dict[str, list[str]] = {}
    for option in request["vary"]:
        key, _, values = (part.strip() for part in option.partition("="))
        if key in varied or not all([key, *split_values(values)]):
            raise InputError(f"--vary {option}: give each key once, as KEY=A,B,C")
        varied[key] = split_values(values)
    work = Scan(Case(config, request["set"]), varied)
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1):
        signal.signal(stop, signal.default_int_handler)
    try:
        work.run(
            output, request["jobs"] or None, request["overwrite"], lambda it: print(it, flush=True)
        )
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        return 3
    print(work.folder / "scan.h5")
    if failed := work.with_status("failed"):
        print(f"error: {len(failed)} of {len(work.points)} runs failed", file=sys.stderr)
        return 1
    return 3 if work.with_status("stopped") else 0


def plot(request: dict[str, Any], output: str, *folders: str) -> int:
    # Pictures are drawn in forked processes, where a BLAS would wait for ever for its lost threads.
    os.environ["OMP_NUM_THREADS"] = "1"
    # Like any other command, end quietly in a closed pipe.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    from .plot.command import Options, plot_runs

    runs = list(zip(map(Path, folders), request["outlines"], strict=True))
    return plot_runs(runs, Path(output or Path(folders[0], "plots")), Options(**request["options"]))


def main() -> NoReturn:
    """What solver/cli/python_commands.cpp calls."""
    with open(int(sys.argv[2]), encoding="utf-8") as file:
        request = json.load(file)
    try:
        sys.exit((scan if request["command"] == "scan" else plot)(request, *sys.argv[3:]))
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except ImportError as error:
        sys.exit(f"error: {sys.executable}: {error}. docs/install.md lists what Python needs.")
