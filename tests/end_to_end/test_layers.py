"""The check of the includes passes on this tree, and finds each kind of fault in another."""

import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def check(root):
    command = [sys.executable, ROOT / "scripts/layers.py", root]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_no_include_points_up_or_forms_a_cycle():
    result = check(ROOT)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("includes", "fault"),
    [
        ({"solver/array/a.hpp": "solver/run/b.hpp"}, "points up"),
        ({"solver/operators/a.cpp": "solver/config/b.hpp"}, "never sees a config"),
        ({"codelets/a/a.cu": "runtime/runtime.hpp"}, "operators submit"),
        ({"solver/run/a.cpp": "solver/models/polar/b.hpp"}, "own folder"),
        ({"runtime/a.hpp": "runtime/b.hpp", "runtime/b.hpp": "runtime/a.hpp"}, "a cycle"),
    ],
)
def test_a_fault_is_found(tmp_path, includes, fault):
    for path, included in includes.items():
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(f'#include "{included}"\n')
    result = check(tmp_path)
    assert result.returncode == 1
    assert fault in result.stderr
