#!/usr/bin/env bash
# lint.sh [FILE...]: checks these files, or all. It needs build/, configured with the tests.
set -euo pipefail

root=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
if [ $# -gt 0 ]; then
  mapfile -t files < <(realpath --relative-to="$root" -- "$@")
  cd "$root"
else
  cd "$root"
  mapfile -t files < <(find quickstart.sh .ci scripts runtime codelets solver python tests perf validation examples -type f | sort)
fi

# Debian has no ruff, and an old mypy. The system's packages give mypy NumPy's types.
venv=$(scripts/venv.sh linters "ruff==0.17.8 mypy==2.5.0" /usr/bin/python3 --system-site-packages)

failed=()
# check NAME PATTERN COMMAND...: runs the command on the files that match, and goes on if it fails.
check() {
  local matching
  mapfile -t matching < <(printf '%s\n' "${files[@]}" | grep -E "$2")
  [ ${#matching[@]} -gt 0 ] || return 0
  echo "$1: ${#matching[@]} files"
  "${@:3}" "${matching[@]}" || failed+=("$1")
}

check shellcheck '\.sh$|^\.ci/run$' shellcheck --external-sources
check ruff-format '\.(pyi?|ipynb)$' "$venv/bin/ruff" format --quiet --diff
check ruff '\.(pyi?|ipynb)$' "$venv/bin/ruff" check --quiet
export MYPYPATH=python:tests/end_to_end
check mypy '^(python|scripts|perf)/.*\.pyi?$' "$venv/bin/mypy" --no-error-summary
# These import the tests' helpers, which need no annotations.
check mypy-validation '^validation/.*\.py$' "$venv/bin/mypy" \
  --no-error-summary --follow-imports=silent --allow-untyped-calls --cache-dir=.mypy_cache/validation
check clang-format '\.(cpp|hpp|cu|cuh)$' clang-format --dry-run --Werror
check clang-tidy '\.(cpp|cu)$' "$venv/bin/python" scripts/tidy.py build

if [ ${#failed[@]} -gt 0 ]; then
  echo "Lint failed: ${failed[*]}" >&2
  exit 1
fi
