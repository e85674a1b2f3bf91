#!/usr/bin/env bash
# Installs what is missing, builds Vlasta, and runs a case or the tests.
set -euo pipefail

root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

usage() {
  cat <<EOF
Usage: $0 run [CONFIG [OPTIONS]]   run a case; by default a short 2D2V Landau damping
       $0 build                    build the program, build/bin/vlasta
       $0 test                     run the linters and all tests
EOF
}

# shellcheck source=scripts/libraries.sh
source "$root/scripts/libraries.sh"

starpu_has_cuda() {
  grep -q '^#define STARPU_USE_CUDA ' \
    "$(pkg-config --variable=starpu_includedir starpu-1.4)/starpu_config.h"
}

# configure ON|OFF: with or without the tests and benchmarks.
configure() {
  local options=("-DVLASTA_TESTS=$1" "-DVLASTA_BENCHMARKS=$1" "${library_options[@]}")
  starpu_has_cuda || options+=(-DVLASTA_CUDA=OFF)
  [ -f "$root/build/build.ninja" ] || options+=(--fresh)
  cmake -S "$root" --preset release --log-level=WARNING "${options[@]}"
}

# set_up GROUP...: the packages of these groups, and StarPU.
set_up() {
  provide_libraries "$@"
  provide_starpu
}

build() { cmake --build "$root/build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@"; }

build_program() {
  set_up program
  [ -f "$root/build/build.ninja" ] || configure OFF
  build --target vlasta
}

case "${1:-}:$#" in
  run:*)
    shift
    [[ ${1:--} != -* ]] || set -- "$root/configs/landau_2d2v.toml" "$@"
    build_program >&2
    exec "$root/build/bin/vlasta" run "$@"
    ;;
  build:1)
    build_program
    echo "Built $root/build/bin/vlasta, and the Python package in $root/build/lib/vlasta/python"
    [ "$library_source" != conda ] || echo "Its mpirun and python3 are in $cache/conda/bin"
    ;;
  test:1)
    set_up program tests
    configure ON
    build
    "$root/scripts/lint.sh"
    cd "$root"
    ctest --preset release
    ;;
  -h:1 | --help:1 | help:1) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
