#pragma once

#include "codelets/common/for_each.hpp"
#include "codelets/common/strip.hpp"
#include "codelets/source/change.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// The tables of a SourceChange. A buffer holds an array over space for each `Array`, and then the
/// part of each SourceSum that does not depend on f or the field.
struct SourceLayout {
  /// `counted_loss` is the mass that leaves for each unit of a moments array's density, and
  /// `counted_gain` the mass that comes and stays. `far_wall_share` is how much of the right wall's
  /// potential, rather than the left's, a charge at that point is counted from.
  enum Array { loss, gain, counted_loss, counted_gain, far_wall_share, arrays };

  std::size_t points = 0;

  VLASTA_FORMULA std::size_t of(Array array) const { return array * points; }
  SourceChange change(const double* tables, const double* shape) const {
    return {tables + of(loss), tables + of(gain), shape};
  }
};

template <class Real>
struct SourceTile {
  SourceChange change;
  Real* tile;
  std::int64_t stride;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    Real& f = tile[row * stride + column];
    f = change.of(f, row, column);
  }
};

/// Applies it to a row of tiles.
struct ApplySource {
  static constexpr const char* name = "source";
  SourceLayout layout;
  StripShape shape;
  int first_velocity = 0;
  int first_space = 0;

  double bytes() const { return 2 * shape.bytes(); }

  template <class Device>
  void run(Device& device, In source, In velocity, Many<InOut> tiles) const {
    const double* of_items = source.data() + first_space;
    with_precision(shape.precision, [&]<class Real>() {
      for (int tile = 0; tile < tiles.size(); ++tile) {
        const int first = shape.first_point[tile];
        for_each(device, shape.first_point[tile + 1] - first, shape.batch,
                 SourceTile<Real>{layout.change(of_items, velocity.data() + first_velocity + first),
                                  values_in<Real>(tiles[tile].data()), shape.point_step});
      }
    });
  }
};

}  // namespace vlasta::inline codelets
