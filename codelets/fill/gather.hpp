#pragma once

#include "codelets/common/box.hpp"
#include "codelets/common/for_each.hpp"
#include "codelets/common/strip.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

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
  Box box;  ///< The strip's points, unless they are consecutive and this is the default.
  double* values;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    std::int64_t point = plane.origin.point + row * plane.down.point + column * plane.across.point;
    if (box.extents[0] > 1) point = box.in_box(static_cast<int>(point));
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
  Box box = {};

  double bytes() const { return 16.0 * plane.rows * plane.columns; }

  template <class Device>
  void run(Device& device, Many<In> tiles, InOut values) const {
    with_precision(shape.precision, [&]<class Real>() {
      for_each(device, plane.rows, plane.columns,
               GatherPlane<Real>{shape.of<Real>(tiles), plane, box, values.data()});
    });
  }
};

template <class Real>
struct GatherListed {
  StripOf<Real> strip;
  const double* points;
  Real* to;
  std::int64_t stride;

  VLASTA_FORMULA void operator()(std::int64_t item, std::int64_t index) const {
    to[item * stride + index] = strip.at(static_cast<int>(points[index]))[item * strip.item_step];
  }
};

/// Copies the listed points of a column of tiles into a narrower one.
struct CopyPoints {
  static constexpr const char* name = "copy_points";
  StripShape from;
  StripShape to;

  double bytes() const { return 2 * to.bytes(); }

  template <class Device>
  void run(Device& device, Many<In> tiles, In points, Many<Out> copies) const {
    with_precision(from.precision, [&]<class Real>() {
      GatherListed<Real> body{from.of<Real>(tiles), nullptr, nullptr, to.item_step};
      for (int tile = 0; tile < to.tiles(); ++tile) {
        body.points = points.data() + to.first_point[tile];
        body.to = values_in<Real>(copies[tile].data());
        for_each(device, to.batch, to.points_in(tile), body);
      }
    });
  }
};

template <class Real>
struct PackRun {
  const Real* __restrict from;
  std::int64_t stride;
  double* __restrict to;
  std::int64_t width;

  VLASTA_FORMULA void operator()(std::int64_t row, std::int64_t column) const {
    to[row * width + column] = from[row * stride + column];
  }
};

/// Copies a rectangle out of a row of tiles, as doubles and with no padding: all its points of the
/// first `width` items, then of the next, and so on.
struct PackRuns {
  static constexpr const char* name = "pack";
  StripShape shape;
  Range points;
  Range items;
  int width = 0;

  double bytes() const { return (8.0 + bytes_of(shape.precision)) * points.size() * items.size(); }

  template <class Device>
  void run(Device& device, Many<In> tiles, Out packed) const {
    for (int tile = 0; tile < tiles.size(); ++tile) {
      const int first = shape.first_point[tile];
      const Range rows = points.overlap({first, shape.first_point[tile + 1]});
      for (int item = items.begin; !rows.empty() && item < items.end; item += width) {
        const std::int64_t columns = std::min(width, items.end - item);
        double* run = &packed[std::int64_t{item - items.begin} * points.size()];
        with_precision(shape.precision, [&]<class Real>() {
          const Real* from = values_in<Real>(tiles[tile].data()) + item;
          for_each(device, rows.size(), columns,
                   PackRun<Real>{from + (rows.begin - first) * shape.point_step, shape.point_step,
                                 run + (rows.begin - points.begin) * columns, columns});
        });
      }
    }
  }
};

}  // namespace vlasta::inline codelets
