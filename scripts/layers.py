"""Checks that includes point down the layers, and that no folders or files form a cycle."""

import graphlib
import re
import sys
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# The lowest first. Each has a namespace of its name.
SOLVER = "base config io array operators models input run analysis driver cli"
LAYERS = ["runtime", "codelets", *(f"solver/{name}" for name in SOLVER.split())]
WITHOUT_CONFIG = {"solver/array", "solver/operators"}


def layer_of(path: str) -> str:
    return next(layer for layer in LAYERS if path.startswith(layer + "/"))


def model_of(path: str) -> str | None:
    found = re.match(r"solver/models/(\w+)/", path)
    return found[1] if found else None


def fault_of(path: str, included: str) -> str | None:
    own, other = layer_of(path), layer_of(included)
    if LAYERS.index(other) > LAYERS.index(own):
        return "that points up"
    if own in WITHOUT_CONFIG and other == "solver/config":
        return "this layer never sees a config"
    if own == "codelets" and included == "runtime/runtime.hpp":
        return "operators submit tasks, and codelets do not"
    if model_of(included) not in (None, model_of(path)):
        return "only a model's own folder may know it"
    return None


def cycle_in(graph: dict[str, set[str]]) -> list[str]:
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return ["a cycle: " + " <- ".join(error.args[1])]
    return []


def faults_in(root: Path) -> list[str]:
    files: dict[str, set[str]] = defaultdict(set)
    folders: dict[str, set[str]] = defaultdict(set)
    faults = []
    for top in ("runtime", "codelets", "solver"):
        for source in sorted((root / top).rglob("*.[ch][pu]*")):
            path = source.relative_to(root).as_posix()
            for included in re.findall(r'^#include "(\w+/.*)"', source.read_text(), re.MULTILINE):
                files[path].add(included)
                if top == "solver" and Path(path).parent != Path(included).parent:
                    folders[str(Path(path).parent)].add(str(Path(included).parent))
                if fault := fault_of(path, included):
                    faults.append(f"{path} includes {included}: {fault}")
    return faults + cycle_in(files) + cycle_in(folders)


if __name__ == "__main__":
    sys.exit("\n".join(faults_in(Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT)) or None)
