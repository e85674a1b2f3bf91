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

/// A plane through a strip: its node (row, column) is at `origin + row * down + column * across`.
struct PlaneInStrip {
  struct Index {
    int point = 0;
    int item = 0;
  };
  Index origin;
  Index down;
  Index across;
  int rows = 0;
  int columns = 0;
};

template <class Real>
struct GatherPlane {
  StripOf<Real> strip;
  PlaneInStrip plane;
  double* values;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    const std::int64_t point =
        plane.origin.point + row * plane.down.point + column * plane.across.point;
    const std::int64_t item =
        plane.origin.item + row * plane.down.item + column * plane.across.item;
    if (point >= 0 && point < strip.points() && item >= 0 && item < strip.batch) {
      values[row * plane.columns + column] =
          strip.at(static_cast<int>(point))[item * strip.item_step];
    }
  }
};

/// Copies the nodes of a plane that lie in a strip, and leaves the others alone.
struct CopyPlane {
  static constexpr const char* name = "copy_plane";
  StripShape shape;
  PlaneInStrip plane;

  double bytes() const { return 16.0 * plane.rows * plane.columns; }

  template <class Device>
  void run(Device& device, Many<In> tiles, InOut values) const {
    with_precision(shape.precision, [&]<class Real>() {
      for_each(device, plane.rows, plane.columns,
               GatherPlane<Real>{shape.of<Real>(tiles), plane, values.data()});
    });
  }
};

}  // namespace vlasta::inline codelets
