"""What `vlasta plot DIR` runs, with DIR and the descriptor of a file that outlines the case."""

import json
import os
import signal
import sys
from pathlib import Path

# Pictures are drawn in forked processes, where a BLAS would wait for ever for its lost threads.
os.environ["OMP_NUM_THREADS"] = "1"

try:
    from vlasta_plot.command import main
except ModuleNotFoundError as error:
    sys.exit(
        f"error: {sys.executable} has no module {error.name}. "
        "Install python3-matplotlib and python3-h5py."
    )

# Like any other command, end quietly in a closed pipe.
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
with open(int(sys.argv[2])) as outline:
    sys.exit(main(Path(sys.argv[1]), json.load(outline)))
