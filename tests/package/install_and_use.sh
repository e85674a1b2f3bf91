#!/usr/bin/env bash
# install_and_use.sh CMAKE BUILD OPTION...: installs BUILD, moves the result, and uses it from
# there. The options configure the example.
set -euxo pipefail

cmake=$1
scratch=$(realpath "$(mktemp -d)")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$cmake" --install "$2" --prefix "$scratch/staged" >/dev/null
prefix="$scratch/moved prefix"
mv staged "$prefix"

examples=$prefix/share/vlasta/examples
for example in own_codelet own_model own_plugin; do
  "$cmake" -S "$examples/$example" -B $example -DCMAKE_PREFIX_PATH="$prefix" "${@:3}"
  "$cmake" --build $example
done
[ "$(own_codelet/own_codelet)" = "11 42 73 24 55 86 37 68 99 " ]
own_model/mean_field run "$examples/own_model/mean_field.toml" --set time.end=1 --output rotors
own_plugin/krook "$prefix/share/vlasta/configs/landau_k05.toml" krook 0.1 time.steps=5
# The solver is fit for a shared library, and takes none of MPI's symbols.
c++ -shared -o solver.so -Wl,--whole-archive "$prefix"/lib/libvlasta_{solver,codelets,runtime}.a \
  -Wl,--no-whole-archive
[ "$(nm --defined-only solver.so | grep -c ' P\?MPI_')" = 0 ]

if compgen -G "$prefix/lib/vlasta/libstarpu*"; then
  [ -s "$prefix/share/doc/vlasta/StarPU-notice.txt" ]
  for program in "$prefix/bin/vlasta" own_codelet/own_codelet; do
    [ "$(LD_LIBRARY_PATH='' ldd "$program" | grep -c "libstarpu.* => $prefix/")" = 2 ]
  done
fi

"$prefix/bin/vlasta" run "$prefix/share/vlasta/configs/landau_k05.toml" --set time.steps=50 \
  --trace --output out
"$prefix/bin/vlasta" trace out
"$prefix/bin/vlasta" plot out
"$prefix/bin/vlasta" scan "$prefix/share/vlasta/configs/landau_k05.toml" --vary time.steps=5,6
ls out/trace.html out/plots/*.png "$prefix/share/doc/vlasta/docs/install.md"
