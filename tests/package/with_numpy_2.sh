#!/usr/bin/env bash
# with_numpy_2.sh PYTHON: the package's tests with a newer NumPy than the build had, as pip gives it.
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../..
packages="numpy==2.4.6 pandas==3.1.2 xarray==2026.9.0 h5py==3.16.0 matplotlib==3.11.2 scipy==1.17.1"
venv=$("$root/scripts/venv.sh" numpy-2 "$packages pytest==9.2.0" "$1")
"$venv/bin/python" -B -m pytest -q -p no:cacheprovider \
  "$root/tests/end_to_end/test_python_simulation.py" -k 'not mpi4py'
