#pragma once

#include <bit>
#include <cstdint>

#include "codelets/common/portable.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// Divides any int that is not negative by a product and a shift. A GPU has no integer division.
struct Divisor {
  int value;
  int shift;
  unsigned inverse;

  Divisor() : Divisor(1) {}
  explicit Divisor(int by)
      : value(by),
        shift(31 + static_cast<int>(std::bit_width(by - 1U))),
        inverse(static_cast<unsigned>(divide_up<std::uint64_t>(std::uint64_t{1} << shift, by))) {}

  VLASTA_FORMULA int quotient(int of) const {
    return static_cast<int>(std::uint64_t{inverse} * static_cast<unsigned>(of) >> shift);
  }
  VLASTA_FORMULA int remainder(int of) const { return of - quotient(of) * value; }
};

}  // namespace vlasta::inline codelets
