#pragma once

#include "codelets/common/for_each.hpp"
#include "codelets/common/teams.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// The threads that walk one line, a segment each. On a CPU, and on a GPU with lines enough, it is
/// this.
struct WholeLine {
  static constexpr bool has_segments = false;

  static VLASTA_FORMULA Range segment(int length) { return {0, length}; }
  /// Whether this thread gets what the team joins.
  static VLASTA_FORMULA bool leads() { return true; }
  template <class Value>
  static VLASTA_FORMULA Value sum(const Value& value) {
    return value;
  }
  template <class Value>
  static VLASTA_FORMULA Value largest(const Value& value) {
    return value;
  }
};

/// As `for_each`, for a body that walks a line of `length` nodes in each cell. Its third argument
/// is its team, and a WholeLine by default.
template <class Body>
void for_each_line(Cuda& device, int rows, int columns, int length, const Body& body);
template <class Body>
void for_each_line(Cpu& device, int rows, int columns, int /*length*/, const Body& body) {
  for_each(device, rows, columns, body);
}

}  // namespace vlasta::inline codelets
