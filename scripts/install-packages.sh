#!/usr/bin/env bash
# install-packages.sh GROUP...: installs those Debian packages of each group that are missing.
# It fails quietly where there is no apt, or no right to use it.
set -euo pipefail

declare -A groups=(
  [program]="g++ cmake ninja-build pkg-config libhwloc-dev libopenmpi-dev openmpi-bin libfftw3-dev
    liblapacke-dev libopenblas0-openmp libhdf5-openmpi-dev libtomlplusplus-dev libmuparser-dev
    libcli11-dev libfmt-dev nlohmann-json3-dev python3-matplotlib python3-h5py python3-xarray
    python3-dev pybind11-dev"
  [starpu]="make autoconf automake libtool libfxt-dev curl ca-certificates xz-utils"
  [tests]="libgtest-dev libgmock-dev python3-pytest python3-scipy
    python3-dask python3-h5netcdf python3-netcdf4 python3-selenium chromium
    chromium-driver graphviz git python3-venv clang-format clang-tidy-22 libomp-22-dev shellcheck
    iproute2 python3-mpi4py python3-nbclient python3-ipykernel"
  [mpich]="mpich libmpich-dev libhdf5-mpich-dev"
  [slurm]="slurmctld slurmd slurm-client"
)

command -v apt-get >/dev/null || exit 1

installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
missing=()
for group in "$@"; do
  for package in ${groups[$group]}; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
done
[ ${#missing[@]} -gt 0 ] || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=600)
if [ "$EUID" -ne 0 ]; then
  { sudo -n true || sudo -v; } 2>/dev/null || exit 1
  apt=(sudo "${apt[@]}")
fi
echo "Installing ${missing[*]}" >&2
# One unreachable source fails the update, though the packages may come from another.
"${apt[@]}" update || true
if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; then
  echo "Could not install the packages. Have an administrator run this, then try again:" >&2
  echo "  apt-get install ${missing[*]}" >&2
  exit 1
fi
