#!/usr/bin/env bash
# build-starpu.sh [NAME OPTION...]: builds StarPU once into a cache outside the checkout, and prints
# its prefix. With a name, it is a build apart, for which these options of StarPU's configure
# choose CUDA and MPI.
# VLASTA_STARPU_TARBALL names a source archive to use instead of a download.
set -euo pipefail

cache=${VLASTA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/vlasta}
upstream=https://files.inria.fr/starpu/starpu-1.4.10/starpu-1.4.10.tar.gz
upstream_sha256=8f35f59c337ba109e5ef5fb4f6331b4845d524921e184fcc89f2ecac60faaf03

flags=(--enable-mpi --enable-maxcpus=256 --disable-opencl --disable-hip
  --disable-build-doc --disable-build-examples --disable-build-tests --disable-fortran
  --disable-starpufft --disable-socl --disable-starpupy --disable-mlr --disable-openmp
  --disable-static)
# Only StarPU's own trace needs FxT.
if pkg-config --exists fxt; then flags+=(--enable-fxt); fi
if [ $# -gt 0 ]; then
  flavour=$1
  flags+=("${@:2}")
elif nvcc=$(command -v nvcc); then
  flavour=cuda-$(nvcc --version | sed -n 's/.*release \([0-9.]*\),.*/\1/p')
  flags+=(--enable-cuda --enable-maxcudadev=8
    "--with-cuda-dir=$(dirname "$(dirname "$(readlink -f "$nvcc")")")")
else
  flavour=cpu
  flags+=(--disable-cuda)
fi
tarball=${VLASTA_STARPU_TARBALL:+$(readlink -e "$VLASTA_STARPU_TARBALL")} ||
  { echo "VLASTA_STARPU_TARBALL: no such file: $VLASTA_STARPU_TARBALL" >&2; exit 1; }

# All that a build depends on. Machines of several kinds may share one home.
circumstances() {
  cat "${BASH_SOURCE[0]}" ${tarball:+"$tarball"}
  echo "${flags[*]}"
  uname -m
  getconf GNU_LIBC_VERSION
  pkg-config --modversion hwloc
  readlink -f "$(command -v mpicc)"
  mpicc -show
}
name=starpu-$flavour-$({ circumstances 2>/dev/null || true; } | sha256sum | cut -c1-10)
prefix=$cache/$name

# A private source list keeps the system's apt set-up untouched; signatures are still checked.
fetch_from_debian() {
  local keyring=/usr/share/keyrings/debian-archive-keyring.gpg mirror
  [ -f "$keyring" ] || return 1
  mkdir -p apt/{lists,cache}/partial apt/none
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' |
    grep -E '/debian/?$' | sed -n 1p) || return 1
  echo "deb-src [signed-by=$keyring] $mirror forky main" >apt/sources.list
  local apt=(apt-get -q -o "Dir::Etc::SourceList=$PWD/apt/sources.list"
    -o "Dir::Etc::SourceParts=$PWD/apt/none" -o "Dir::State::Lists=$PWD/apt/lists"
    -o "Dir::Cache=$PWD/apt/cache" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update && "${apt[@]}" source --download-only starpu &&
    mv starpu_1.4.*.orig.tar.?z source.tar
}

fetch_source() {
  if [ -n "$tarball" ]; then
    cp "$tarball" source.tar
  elif ! fetch_from_debian; then
    curl -fL -o source.tar "$upstream"
    sha256sum --check <<<"$upstream_sha256  source.tar"
  fi
  mkdir source
  tar -xf source.tar -C source --strip-components=1
}

# CUDA 13 removed cudaDeviceProp::computeMode; the attribute query works in every version.
patch_compute_mode() {
  local query='({ int mode = 0; cudaDeviceGetAttribute(\&mode, cudaDevAttrComputeMode, devid); mode; })'
  sed -i "s/props\[devid\]\.computeMode/$query/" src/drivers/cuda/driver_cuda*.c
}

# StarPU warns at each start if its own prefix is gone, as it is once Vlasta has been packaged.
patch_sampling_folder() {
  sed -i '/_perf_model_add_dir(STARPU_SAMPLING_DIR/d' src/core/perfmodel/perfmodel.c
}

# A run with no GPU worker should not wait for the CUDA driver to start.
patch_device_count() {
  sed -i '/^unsigned _starpu_get_cuda_device_count/,/^{/s/^{/{ if (!_starpu_get_machine_config()->conf.ncuda) return 0;/' \
    src/drivers/cuda/driver_cuda.c
}

# Libtool lists g++'s start-up files itself, and gets them wrong for the newest ones.
patch_libtool() { sed -i -E 's/ -nostdlib//; s/^((pre|post)dep(s|_objects))=.*/\1=""/' libtool; }

build() {
  fetch_source
  cd source
  patch_compute_mode
  patch_sampling_folder
  patch_device_count
  [ -x configure ] || autoreconf -fi
  ./configure --prefix="$prefix" --libdir="$prefix/lib" "${flags[@]}" CFLAGS=-O2
  patch_libtool
  make -j"$(nproc)"
  make install
}

mkdir -p "$cache"
exec 9>"$cache/starpu.lock"
flock 9
if [ ! -f "$prefix/.complete" ]; then
  log=$cache/$name.log
  work=$(mktemp -d "$cache/starpu-build.XXXXXX")
  trap '[ -f "$prefix/.complete" ] || { tail -n 20 "$log"; echo "StarPU did not build; see $log"; } >&2
    rm -rf "$work"' EXIT
  echo "Building StarPU into $prefix (once, a few minutes)" >&2
  (cd "$work" && build) >"$log" 2>&1
  touch "$prefix/.complete"
fi
echo "$prefix"
