"""A whole run."""

import os
import sys
import warnings
from typing import Any

from . import _core
from .cases import Case, Config, FilePath, Settings, earlier_results, ranks_of
from .errors import InputError
from .results import Run


def run(
    config: Config,
    set: Settings | None = None,
    output: FilePath | None = None,
    *,
    overwrite: bool = False,
    resume: bool = False,
    trace: bool = False,
    comm: Any = None,
    progress: bool = True,
    report: bool = False,
) -> Run:
    """Runs a case to its end, as `vlasta run` does, and opens its results.

    Args:
        config: A TOML file or a deck, or a dict with the same tables.
        set: Values for dotted keys, such as `{"time.dt": 0.05}`.
        output: The folder for the results. By default a new one in `runs/`.
        overwrite: Replace the results that are in that folder.
        resume: Go on with them.
        trace: Record the tasks, for `vlasta trace`.
        comm: An mpi4py communicator, all of whose ranks make this call.
        progress: Show on stderr how far a long run has come.
        report: Print what the program prints before and after the steps.

    Raises:
        InputError: The case or the folder is refused.
        RunFailed: The run could not go on. What it wrote is kept.
        KeyboardInterrupt: After Ctrl-C, once a checkpoint is written.
    """
    if resume and output is None:
        raise InputError("resume needs the output folder of the run")
    result = Run(
        _core.run(
            Case.of(config, set).for_solver(),
            os.fsencode(output or ""),
            earlier_results(overwrite=overwrite, resume=resume),
            trace,
            ranks_of(comm),
            sys.stderr if progress else None,
            sys.stdout if report else None,
        )
    )
    if result.summary.get("ending") == "wall_limit":
        warnings.warn("time.wall_limit stopped the run; go on with resume=True", stacklevel=2)
    return result
