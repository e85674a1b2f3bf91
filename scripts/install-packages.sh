#!/usr/bin/env bash
# install-packages.sh GROUP...: installs those Debian packages of each group that are missing.
set -euo pipefail

declare -A groups=(
  [program]="g++ cmake ninja-build pkg-config libhwloc-dev libopenmpi-dev openmpi-bin libfftw3-dev
    liblapacke-dev libopenblas0-openmp libhdf5-openmpi-dev libtomlplusplus-dev libmuparser-dev
    libcli11-dev libfmt-dev nlohmann-json3-dev python3-matplotlib python3-h5py"
  [starpu]="make autoconf automake libtool libfxt-dev curl ca-certificates xz-utils"
  [tests]="libgtest-dev libgmock-dev python3-pytest python3-scipy
    python3-xarray python3-dask python3-h5netcdf python3-netcdf4 python3-selenium chromium
    chromium-driver graphviz git python3-venv clang-format clang-tidy-22 libomp-22-dev shellcheck
    iproute2"
  [mpich]="mpich libmpich-dev libhdf5-mpich-dev"
  [slurm]="slurmctld slurmd slurm-client"
)

# On other systems the user brings the libraries, and CMake names any that it lacks.
command -v apt-get >/dev/null || exit 0

installed=$(dpkg-query --show --showformat '${db:Status-Status} ${Package}\n')
missing=()
for group in "$@"; do
  for package in ${groups[$group]}; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
done
[ ${#missing[@]} -gt 0 ] || exit 0

apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=600)
[ "$EUID" -eq 0 ] || apt=(sudo "${apt[@]}")
echo "Installing ${missing[*]}" >&2
# One unreachable source fails the update, though the packages may come from another.
"${apt[@]}" update || true
if ! "${apt[@]}" install -y --no-install-recommends "${missing[@]}"; then
  echo "Could not install the packages. Have an administrator run this, then try again:" >&2
  echo "  apt-get install ${missing[*]}" >&2
  exit 1
fi
