#!/usr/bin/env bash
# Sourced by quickstart.sh. `provide_libraries GROUP...` makes those of each group findable, from
# the first source that serves, or from the one that VLASTA_LIBRARIES names: apt, loaded or conda.

scripts=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
cache=${VLASTA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/vlasta}
# shellcheck disable=SC2034  # For CMake.
library_options=()

from_apt() { "$scripts/install-packages.sh" "$@"; }

from_loaded() {
  local probe status=0
  probe=$(mktemp -d)
  mkdir -p "$cache"
  cmake -S "$scripts/../cmake/probe" -B "$probe" -G Ninja >"$cache/loaded.log" 2>&1 || status=1
  rm -rf "$probe"
  [ $status = 0 ] || echo "The libraries that are loaded will not do; see $cache/loaded.log" >&2
  return $status
}

from_conda() {
  local prefix=$cache/conda compiler=gxx tool packages
  # nvcc refuses a g++ that is newer than itself.
  if command -v nvcc >/dev/null; then compiler=gxx=12; fi
  read -ra packages <<<"$compiler $(grep -v '^#' "$scripts/conda-packages.txt" | tr '\n' ' ')"
  if ! grep -qsxF "${packages[*]}" "$prefix/.complete"; then
    if ! tool=$(command -v micromamba || command -v mamba || command -v conda); then
      echo "For conda-forge's libraries, put micromamba, mamba or conda on the PATH." >&2
      return 1
    fi
    echo "Installing libraries from conda-forge into $prefix (once)" >&2
    rm -rf "$prefix"
    "$tool" create -qy -p "$prefix" --override-channels -c conda-forge "${packages[@]}" >&2 ||
      return 1
    echo "${packages[*]}" >"$prefix/.complete"
  fi
  export PATH=$prefix/bin:$PATH CMAKE_PREFIX_PATH=$prefix HDF5_ROOT=$prefix
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig:$prefix/share/pkgconfig
  export CC=$prefix/bin/gcc CXX=$prefix/bin/g++ CPPFLAGS=-I$prefix/include
  export OMPI_CC=$CC OMPI_CXX=$CXX LDFLAGS="-L$prefix/lib -Wl,-rpath,$prefix/lib"
  # shellcheck disable=SC2034
  library_options=("-DVLASTA_PYTHON=$prefix/bin/python3" "-DCMAKE_INSTALL_RPATH=$prefix/lib")
}

provide_libraries() {
  local source
  for source in ${VLASTA_LIBRARIES:-apt loaded conda}; do
    [[ $source =~ ^(apt|loaded|conda)$ ]] || break
    if "from_$source" "$@"; then
      library_source=$source
      return
    fi
  done
  echo "No source of libraries serves; see docs/install.md" >&2
  return 1
}

has_starpu() { pkg-config --exists 'starpu-1.4 >= 1.4.8' 'starpumpi-1.4 >= 1.4.8'; }

provide_starpu() {
  local prefix
  has_starpu && return
  [ "$library_source" != apt ] || from_apt starpu
  prefix=$("$scripts/build-starpu.sh")
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig${PKG_CONFIG_PATH:+:$PKG_CONFIG_PATH}
}
