#!/usr/bin/env bash
# venv.sh NAME "PACKAGE..." PYTHON [OPTION...]: installs the packages once, into an environment in
# the cache, and prints its folder. The options are those of Python's venv.
set -euo pipefail

venv=${VLASTA_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/vlasta}/$1
if ! grep -qsxF "$*" "$venv/installed"; then
  read -ra packages <<<"$2"
  "$3" -m venv --clear "${@:4}" "$venv"
  "$venv/bin/pip" install --quiet "${packages[@]}" >&2
  echo "$*" >"$venv/installed"
fi
echo "$venv"
