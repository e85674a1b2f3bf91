#include "codelets/collision/collide.hpp"

#include <functional>

#include "codelets/collision/whole_lines.hpp"
#include "codelets/common/scratch.hpp"
#include "codelets/common/simd.hpp"

namespace vlasta {
namespace {

/// A Pack with all the arithmetic of a double.
template <class Vector, int Count>
struct Lanes : Pack<Vector, Count> {
  using Base = Pack<Vector, Count>;

  Lanes() = default;
  Lanes(const Base& pack) : Base(pack) {}
  Lanes(double value) : Base(Base::each([&](int) { return broadcast<Vector>(value); })) {}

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
  friend Lanes operator/(const Lanes& left, const Lanes& right) {
    return apply(std::divides{}, left, right);
  }
  friend Lanes if_less(const Lanes& left, const Lanes& right, const Lanes& then,
                       const Lanes& otherwise) {
    return apply([](Vector a, Vector b, Vector c, Vector d) { return a < b ? c : d; }, left, right,
                 then, otherwise);
  }
};

/// Neighbouring space points, as the lanes of a few vectors.
template <class Real, class Vector>
struct Panel {
  static constexpr int vectors = 2;
  static constexpr int width = vectors * lanes_of<Vector>;
  using Value = Lanes<Vector, vectors>;
  using Array = Value*;

  struct Line {
    Real* const* rows;
    std::ptrdiff_t stride;
    std::ptrdiff_t ahead;
    int item;

    Value read(int node) const {
      const Real* next = rows[node * stride + ahead] + item;
      __builtin_prefetch(next, 0, 2);
      if (width * sizeof(Real) > 64) __builtin_prefetch(next + width / 2, 0, 2);
      return Value::load_from(rows[node * stride] + item);
    }
    void write(int node, const Value& value) const { value.store_to(rows[node * stride] + item); }
  };

  Real* const* rows;
  Value* arrays;
  int array_size;
  int item;

  Array array(int slot) const { return arrays + slot * array_size; }
  Line line(const CollisionAxis& axis, int index) const {
    return {rows + axis.first_point_of(index), axis.stride, rows_ahead * axis.stride, item};
  }
  static constexpr int rows_ahead = 16;
};

/// Odd, so that the arrays start in different sets of the cache.
int array_size(const Collision& collision) { return (collision.longest_axis() + 4) | 1; }

std::size_t row_count(const Collision& collision) {
  return collision.points() + 16UL * collision.axes[collision.dimensions - 1].stride;
}

}  // namespace

template <class Real>
void collide(Cpu& device, const Collision& collision, const StripOf<Real>& strip) {
  const FlushDenormals flushing;
  Scratch scratch(device.scratch);
  Real** rows = scratch.take<Real*>(row_count(collision));
  for (int tile = 0; tile < strip.tiles; ++tile) {
    for (int point = strip.first_point[tile]; point < strip.first_point[tile + 1]; ++point)
      rows[point] = strip.values[tile] + (point - strip.first_point[tile]) * strip.point_step;
  }
  std::fill(rows + strip.points(), rows + row_count(collision), rows[0]);
  with_simd([&]<class Vector>() {
    using Value = typename Panel<Real, Vector>::Value;
    const Collision own = collision;
    Value* arrays = Scratch(scratch).take<Value>(std::size_t{whole_line_arrays} * array_size(own));
    for (int item = 0; item < strip.batch; item += Panel<Real, Vector>::width) {
      collide_panel(Panel<Real, Vector>{rows, arrays, array_size(own), item}, own,
                    Value(Value::load_from(own.frequency + item)));
    }
  });
}

template void collide(Cpu&, const Collision&, const StripOf<double>&);
template void collide(Cpu&, const Collision&, const StripOf<float>&);

std::size_t cpu_collision_scratch(const Collision& collision) {
  return row_count(collision) +
         std::size_t{whole_line_arrays} * lane_block * array_size(collision) + 2 * Scratch::slack;
}

}  // namespace vlasta
