#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include "codelets/common/lanes.hpp"
#include "codelets/common/prefetch.hpp"
#ifndef __CUDACC__
#include "codelets/common/instructions.hpp"
#endif

namespace vlasta::inline codelets {

// Reaching the nodes of a plane, in formulas that take either one double or a SIMD vector of them.

template <class Value>
inline constexpr int doubles_in = sizeof(Value) / sizeof(double);
template <int Width>
struct Instructions;
/// For one double, on either device.
template <>
struct Instructions<1> {
  static VLASTA_FORMULA double least(double a, double b) { return smaller(a, b); }
  static VLASTA_FORMULA double greatest(double a, double b) { return larger(b, a); }
  static VLASTA_FORMULA double rounded_down(double a) { return std::floor(a); }
};
template <class Value>
using InstructionsFor = Instructions<doubles_in<Value>>;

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
  return InstructionsFor<Value>::rounded_down(place);
}

template <class Value>
VLASTA_FORMULA int whole_in(const Value& index, [[maybe_unused]] int lane) {
  if constexpr (doubles_in<Value> == 1) {
    return static_cast<int>(index);
  } else {
    return static_cast<int>(index[lane]);
  }
}

/// What is not a number goes to `low`.
template <class Value>
VLASTA_FORMULA Value within(const Value& place, const Value& low, const Value& high) {
  return InstructionsFor<Value>::least(InstructionsFor<Value>::greatest(place, low), high);
}
template <class Value>
VLASTA_FORMULA Value within_ends(const Value& place, double low, double high) {
  return within<Value>(place, low - Value{}, high - Value{});
}

/// Whether each lane is one more than the last.
template <class Value>
VLASTA_FORMULA bool counts_up([[maybe_unused]] const Value& index) {
  if constexpr (doubles_in<Value> == 1) {
    return true;
  } else {
    return InstructionsFor<Value>::differing(index - counting_from<Value>(0), index[0] - Value{}) ==
           0;
  }
}

/// Gathers with whole loads. `gather(lane, values)` must give the right values in all lanes that
/// have that lane's `offset`, and is called once for each offset. In a smooth flow there are one or
/// two.
template <class Value, int Count, class Gather>
VLASTA_FORMULA void by_offsets([[maybe_unused]] const Value& offset, Value (&results)[Count],
                               const Gather& gather) {
  if constexpr (doubles_in<Value> == 1) {
    gather(0, results);
  } else {
    for (Value& result : results) result = Value{};
    // One call of `gather`, so that it is inlined once and rounds alike in all lanes.
    for (unsigned pending = (1U << doubles_in<Value>)-1; pending != 0;) {
      const int lane = std::countr_zero(pending);
      Value values[Count];
      gather(lane, values);
      const Value own = offset[lane] - Value{};
      for (int index = 0; index < Count; ++index)
        results[index] = offset == own ? values[index] : results[index];
      pending &= (pending - 1) & InstructionsFor<Value>::differing(offset, own);
    }
  }
}

/// For a vector that a walk across rows will soon reach, which no CPU foresees by itself.
template <class Value>
VLASTA_FORMULA void foresee([[maybe_unused]] const double* values) {
  if constexpr (doubles_in < Value >> 1) prefetch<Cache::second>(values);
}

}  // namespace vlasta::inline codelets
