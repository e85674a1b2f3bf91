"""A process that runs and fits the points of a scan, one for each line of JSON on its input."""

import json
import os
import signal
import sys
from pathlib import Path
from typing import Any

from . import _core
from .cases import Case, earlier_results
from .errors import InputError, RunFailed
from .files import open_results
from .fit import fit_folder


def run_point(case: Case, folder: Path, overwrite: bool) -> dict[str, Any]:
    earlier = earlier_results(overwrite=overwrite, resume=not overwrite)
    try:
        _core.run(case.for_solver(), os.fsencode(folder), earlier, False, None, None, None)
        if json.loads((folder / "summary.json").read_text())["ending"] != "finished":
            return {"status": "stopped", "reason": "time.wall_limit was reached"}
        found = {"status": "finished", **fit_folder(folder).record()}
        with open_results(folder / "diagnostics.h5") as file:
            means = [it for it in ("mean_heat_flux", "mean_heat_flux_error") if it in file]
            return found | {name: float(file[name][-1]) for name in means}
    except (InputError, RunFailed) as error:
        return {"status": "failed", "reason": str(error)}


def main() -> None:
    os.sched_setaffinity(0, json.loads(sys.argv[2]))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Libraries may print, and must not be taken for an answer.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    try:
        for line in sys.stdin:
            case, folder, overwrite = json.loads(line)
            found = run_point(Case(**case), Path(folder), overwrite)
            print(json.dumps(found), file=answers, flush=True)
    except (KeyboardInterrupt, BrokenPipeError):
        os._exit(3)
