#pragma once

#include "codelets/common/for_each.hpp"
#include "codelets/common/strip.hpp"
#include "runtime/access.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

template <class Real>
struct MultiplyFactors {
  const double* of_rows;
  const double* of_columns;
  Real* tile;
  std::int64_t stride;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    tile[row * stride + column] = static_cast<Real>(of_rows[row] * of_columns[column]);
  }
};

/// Fills a row of tiles with a function of velocity times a function of space.
struct FillProduct {
  static constexpr const char* name = "initial_product";
  StripShape shape;
  int first_velocity = 0;
  int first_space = 0;

  double bytes() const { return shape.bytes(); }

  template <class Device>
  void run(Device& device, In velocity, In density, Many<Out> tiles) const {
    for (int tile = 0; tile < tiles.size(); ++tile) {
      const int first = shape.first_point[tile];
      with_precision(shape.precision, [&]<class Real>() {
        for_each(device, shape.first_point[tile + 1] - first, shape.batch,
                 MultiplyFactors<Real>{velocity.data() + first_velocity + first,
                                       density.data() + first_space,
                                       values_in<Real>(tiles[tile].data()), shape.point_step});
      });
    }
  }
};

struct CopyValues {
  const double* from;
  double* to;

  VLASTA_FORMULA void operator()(std::int64_t /*row*/, std::int64_t index) const {
    to[index] = from[index];
  }
};

struct CopyTiles {
  static constexpr const char* name = "copy_tiles";
  double values = 0;

  double bytes() const { return 16 * values; }

  template <class Device>
  void run(Device& device, Many<In> from, Many<Out> to) const {
    for (int tile = 0; tile < from.size(); ++tile) {
      for_each(device, 1, std::ssize(from[tile]), CopyValues{from[tile].data(), to[tile].data()});
    }
  }
};

}  // namespace vlasta::inline codelets
