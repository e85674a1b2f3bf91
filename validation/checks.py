"""What the validation scripts share. Importing it makes the tests' helpers importable too."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NoReturn

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/end_to_end"))
from program import Program

Finding = tuple[str, bool]
"""What was measured, and whether it is within its bound."""


def run_checks(*checks: Callable[[Program], Iterator[Finding]]) -> NoReturn:
    """Runs those that the command line names, or all. The exit status is 1 after a miss."""
    by_name = {check.__name__: check for check in checks}
    if not by_name.keys() >= set(sys.argv[1:]):
        sys.exit(f"The checks are {', '.join(by_name)}.")
    misses = 0
    with tempfile.TemporaryDirectory() as folder, Program(Path(folder)) as vlasta:
        for name in sys.argv[1:] or by_name:
            for text, is_met in by_name[name](vlasta):
                print(f"{'ok' if is_met else 'MISSED':<8} {text}", flush=True)
                misses += not is_met
    sys.exit(1 if misses else 0)
