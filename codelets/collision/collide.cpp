#include "codelets/collision/collide.hpp"

#include "codelets/collision/lanes.hpp"
#include "codelets/collision/whole_lines.hpp"
#include "codelets/common/prefetch.hpp"
#include "codelets/common/scratch.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int rows_ahead = 24;

/// Neighbouring space points, as the lanes of a few vectors.
template <class Real, class Vector>
struct Panel {
  static constexpr int vectors = std::min(4, lane_block / lanes_of<Vector>);
  static constexpr int width = vectors * lanes_of<Vector>;
  using Value = Lanes<Vector, vectors>;
  using Array = Value*;

  struct Line {
    Real* const* rows;
    std::ptrdiff_t stride;
    int item;

    Value read(int node) const {
      const Real* later = rows[(node + rows_ahead) * stride] + item;
      prefetch<Cache::second>(later);
      if (width * sizeof(Real) > 64) prefetch<Cache::second>(later + width / 2);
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
    return {rows + axis.first_point_of(index), axis.stride, item};
  }
};

/// Odd, so that the arrays start in different sets of the cache.
int array_size(const Collision& collision) { return (collision.longest_axis() + 4) | 1; }

std::size_t row_count(const Collision& collision) {
  return collision.points() +
         std::size_t{rows_ahead} * collision.axes[collision.dimensions - 1].stride;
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

}  // namespace vlasta::inline codelets
