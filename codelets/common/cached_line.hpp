#pragma once

#include "codelets/common/lanes.hpp"
#include "runtime/devices.hpp"

namespace vlasta::inline codelets {

/// A line of values that one cell has to itself: in a CPU's first cache, or a GPU's shared memory.
template <class Value>
struct CachedLine {
  static constexpr int burst = sizeof(Value) == sizeof(double) ? 8 : 2;
  double* first;
  int pitch;

  VLASTA_FORMULA Value get(int node) const {
    return fetch<Value>(first + node * std::ptrdiff_t{pitch});
  }
  VLASTA_FORMULA void set(int node, const Value& value) const {
    put(first + node * std::ptrdiff_t{pitch}, value);
  }
  VLASTA_FORMULA void after_burst() const {}
  /// The same, with its nodes counted from that one.
  VLASTA_FORMULA CachedLine from(int node) const {
    return {first + node * std::ptrdiff_t{pitch}, pitch};
  }
};

/// As `for_each`, but calls `body(row, column, line)` with a CachedLine of `length` values. A CPU
/// needs eight times that in scratch.
template <class Body>
void for_each_cached(Cpu& device, int rows, int columns, int length, const Body& body);
template <class Body>
void for_each_cached(Cuda& device, int rows, int columns, int length, const Body& body);

}  // namespace vlasta::inline codelets
