"""A case that takes a moment, and ways to compare what it leaves."""

from pathlib import Path

import numpy as np
from program import Result

SMALL = Path(__file__).with_name("small_case.toml")
ENDLESS = {"time.steps": 10**9}


def contents(folder: Path) -> dict[str, bytes]:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def assert_same_bits(actual: dict[str, np.ndarray], expected: dict[str, np.ndarray]) -> None:
    assert actual.keys() == expected.keys()
    assert [name for name in expected if actual[name].tobytes() != expected[name].tobytes()] == []


def assert_same_run(actual: Result, expected: Result) -> None:
    """In every diagnostics row, and in the snapshot of the last step."""
    last = expected.summary()["steps"]
    assert_same_bits(actual.diagnostics(), expected.diagnostics())
    assert_same_bits(actual.snapshot(last), expected.snapshot(last))
