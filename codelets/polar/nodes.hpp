#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "codelets/common/lanes.hpp"
#include "codelets/common/prefetch.hpp"

namespace vlasta::inline codelets {

// Reaching the nodes of a plane, in formulas that take either one double or a SIMD vector of them.

template <class Value>
inline constexpr int doubles_in = sizeof(Value) / sizeof(double);

/// `lane_value(lane)` in each lane.
template <class Value, class LaneValue>
VLASTA_FORMULA Value from_lanes(const LaneValue& lane_value) {
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
    return Value{lane_value(Lane)...};
  }
  (std::make_integer_sequence<int, doubles_in<Value>>{});
}

template <class Value>
VLASTA_FORMULA Value counting_from(int first) {
  return 1.0 * first + from_lanes<Value>([](int lane) { return 1.0 * lane; });
}

/// For vectors it holds up to 2^51.
template <class Value>
VLASTA_FORMULA Value rounded_down(const Value& place) {
  if constexpr (doubles_in<Value> == 1) {
    return std::floor(place);
  } else {
    const Value nearest = (place + 0x1.8p52) - 0x1.8p52;
    return nearest > place ? nearest - 1 : nearest;
  }
}

template <class Value>
VLASTA_FORMULA int whole_in(const Value& index, [[maybe_unused]] int lane) {
  if constexpr (doubles_in<Value> == 1) {
    return static_cast<int>(index);
  } else {
    return static_cast<int>(index[lane]);
  }
}

/// Whether each lane is one more than the last.
template <class Value>
VLASTA_FORMULA bool counts_up([[maybe_unused]] const Value& index) {
  std::uint64_t bits = 0;
  if constexpr (doubles_in < Value >> 1) {
    const Value gaps = index - counting_from<Value>(0) - index[0];
    for (const auto gap : std::bit_cast<std::array<std::uint64_t, doubles_in<Value>>>(gaps))
      bits |= gap;
  }
  return bits == 0;
}

/// For a vector that a walk across rows will soon reach, which no CPU foresees by itself.
template <class Value>
VLASTA_FORMULA void foresee([[maybe_unused]] const double* values) {
  if constexpr (doubles_in < Value >> 1) prefetch<Cache::second>(values);
}

}  // namespace vlasta::inline codelets
