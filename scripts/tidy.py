"""tidy.py BUILD SOURCE...: runs clang-tidy on C++ and CUDA sources, and the headers they include.

clang-tidy cannot read nvcc's command lines, so the flags that matter are taken out of each.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

CHECKS = Path(__file__).resolve().parents[1] / ".clang-tidy"


def clang_flags(command: str) -> list[str]:
    # Without NDEBUG the assertions are checked too.
    words = [word for word in shlex.split(command) if word != "-DNDEBUG"]
    flags = []
    for previous, word in pairwise(words):
        if previous == "-isystem":
            flags += [previous, word]
        elif word.startswith("-isystem="):
            flags += word.split("=", 1)
        elif re.match(r"-(D|I|std=|march=|mavx|mfma)", word):
            flags.append(word)
    if nvcc := next((word for word in words if Path(word).name == "nvcc"), None):
        toolkit = Path(nvcc).resolve().parents[1]
        # The host pass parses device functions and kernels too.
        flags += ["-xcuda", "--cuda-host-only", f"--cuda-path={toolkit}"]
        flags += ["-isystem", str(toolkit / "include/cccl")]
        flags += ["-include", str(Path(__file__).resolve().with_name("tidy_intrinsics.cuh"))]
    return flags


def sources_in(unit: Path) -> list[Path]:
    """CMake joins some sources into one unit, which includes them."""
    joined = re.findall(r'^#include "(.*\.cpp)"', unit.read_text(), re.MULTILINE)
    return [Path(name).resolve() for name in joined] or [unit]


def main(build: Path, sources: list[Path]) -> bool:
    database = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]).resolve(): entry["command"] for entry in database}
    units = {source: unit for unit in commands for source in sources_in(unit)}
    # A build with CUDA compiles every source, so there a missing one is a fault.
    has_cuda = any(source.suffix == ".cu" for source in commands)

    missing = [source for source in sources if source.resolve() not in units]
    for source in missing:
        print(f"{source}: not checked, since this build does not compile it", flush=True)

    def passes(unit: Path) -> bool:
        tidy = ["clang-tidy-22", "--quiet", f"--config-file={CHECKS}", str(unit)]
        tidy += ["--", *clang_flags(commands[unit])]
        result = subprocess.run(tidy, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout or result.stderr, flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        wanted = {units[it.resolve()] for it in sources if it not in missing}
        longest_first = sorted(wanted, key=lambda unit: -len(sources_in(unit)))
        return all(list(pool.map(passes, longest_first))) and not (missing and has_cuda)


if __name__ == "__main__":
    sys.exit(0 if main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]]) else 1)
