#pragma once

#include <cstring>
#include <type_traits>

#include "codelets/common/portable.hpp"

namespace vlasta::inline codelets {

// Memory access for formulas that take either one double or a SIMD vector of adjacent ones.

template <class Value>
VLASTA_FORMULA Value fetch(const double* from) {
  if constexpr (std::is_same_v<Value, double>) {
    return *from;
  } else {
    Value value;
    std::memcpy(&value, from, sizeof(value));
    return value;
  }
}

template <class Value>
VLASTA_FORMULA void put(double* to, const Value& value) {
  using Unaligned [[gnu::aligned(8)]] = Value;
  *reinterpret_cast<Unaligned*>(to) = value;
}

}  // namespace vlasta::inline codelets
