#pragma once

#include <functional>

#include "codelets/common/instructions.hpp"

namespace vlasta::inline codelets {

/// A Pack with all the arithmetic that collisions do with a double.
template <class Vector, int Count>
struct Lanes : Pack<Vector, Count> {
  using Base = Pack<Vector, Count>;
  using Native = Instructions<lanes_of<Vector>>;

  Lanes() = default;
  Lanes(const Base& pack) : Base(pack) {}
  Lanes(double value) : Base(Base::each([&](int) { return Native::fill(value); })) {}

  template <class Function, class... Operands>
  static Lanes apply(const Function& function, const Operands&... operands) {
    return Base::each([&](int index) { return function(operands.part[index]...); });
  }

  friend Lanes operator+(const Lanes& left, const Lanes& right) {
    return apply(std::plus{}, left, right);
  }
  friend Lanes operator-(const Lanes& left, const Lanes& right) {
    return apply(std::minus{}, left, right);
  }
  friend Lanes operator*(const Lanes& left, const Lanes& right) {
    return apply(std::multiplies{}, left, right);
  }
  friend Lanes operator*(double left, const Lanes& right) { return Lanes(left) * right; }
  friend Lanes reciprocal(const Lanes& value) { return apply(std::divides{}, Lanes(1), value); }
  friend Lanes least(const Lanes& left, const Lanes& right) {
    return apply([](Vector a, Vector b) { return Native::least(a, b); }, left, right);
  }
  friend Lanes greatest(const Lanes& left, const Lanes& right) {
    return apply([](Vector a, Vector b) { return Native::greatest(a, b); }, left, right);
  }
  friend Lanes magnitude(const Lanes& value) { return greatest(value, 0 - value); }
  friend Lanes multiply_add(const Lanes& left, const Lanes& right, const Lanes& term) {
    return apply([](Vector a, Vector b, Vector c) { return Native::multiply_add(a, b, c); }, left,
                 right, term);
  }
  friend Lanes if_less(const Lanes& left, const Lanes& right, const Lanes& then,
                       const Lanes& otherwise) {
    return apply([](Vector a, Vector b, Vector c, Vector d) { return a < b ? c : d; }, left, right,
                 then, otherwise);
  }
};

}  // namespace vlasta::inline codelets
