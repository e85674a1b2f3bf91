#pragma once

#include <algorithm>
#include <cstdint>
#include <stdexcept>
#include <vector>

#include "codelets/common/portable.hpp"
#include "runtime/precision.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// The most tiles that one task takes: its blocks and two halos.
inline constexpr int max_blocks = 256;
inline constexpr int max_strip_tiles = max_blocks + 2;
/// The rows of a tile are padded to a multiple of this many values.
template <class Real>
inline constexpr int lane_block_of = 128 / sizeof(Real);
inline constexpr int lane_block = lane_block_of<double>;

/// A row length that starts every row on a pair of cache lines, and spreads a column over all the
/// cache's sets. Unpadded powers of two make strided sweeps several times slower.
constexpr std::int64_t padded_stride(int columns, Precision precision = Precision::float64) {
  const std::int64_t granule = 128 / bytes_of(precision);
  return (divide_up<std::int64_t>(columns, granule) | 1) * granule;
}

/// A row or a column of tiles. Together they hold all the `points` of one group of axes, counted
/// with the first axis fastest, for each of the `batch` items of one block of the other group.
template <class Real>
struct StripOf {
  int tiles = 0;
  int batch = 0;
  std::int64_t point_step = 0;  ///< One of the two steps is 1.
  std::int64_t item_step = 0;
  int first_point[max_strip_tiles + 1] = {};
  Real* values[max_strip_tiles] = {};

  VLASTA_FORMULA int points() const { return first_point[tiles]; }
  VLASTA_FORMULA bool points_are_contiguous() const { return point_step == 1; }

  VLASTA_FORMULA int tile_of(int point) const {
    int low = 0;
    for (int high = tiles; high - low > 1;) {
      const int middle = (low + high) / 2;
      (point < first_point[middle] ? high : low) = middle;
    }
    return low;
  }

  /// The value of item 0 at `point`.
  VLASTA_FORMULA Real* at(int point) const {
    const int tile = tile_of(point);
    return values[tile] + (point - first_point[tile]) * point_step;
  }

  /// The strip of `count` of its points, `apart` from each other from `first` on.
  StripOf every(int apart, int first, int count) const {
    StripOf some{0, batch, apart * point_step, item_step};
    for (int taken = 0; taken < count; some.first_point[++some.tiles] = taken) {
      const int point = first + taken * apart;
      some.values[some.tiles] = at(point);
      taken = std::min(count, divide_up(first_point[tile_of(point) + 1] - first, apart));
    }
    return some;
  }

  bool cuts_only_at_multiples_of(int count) const {
    for (int tile = 0; tile < tiles; ++tile) {
      if (first_point[tile] % count != 0) return false;
    }
    return true;
  }
};

using Strip = StripOf<double>;

/// A strip before its tiles have addresses.
struct StripShape {
  std::vector<int> first_point;  ///< Of each tile, and then the number of points.
  int batch = 0;
  std::int64_t point_step = 0;
  std::int64_t item_step = 0;
  Precision precision = Precision::float64;

  int tiles() const { return static_cast<int>(first_point.size()) - 1; }
  int points() const { return first_point.back(); }
  int points_in(int tile) const { return first_point[tile + 1] - first_point[tile]; }
  double bytes() const { return 1.0 * bytes_of(precision) * points() * batch; }

  /// `address(t)` gives the memory of tile t. Kernels that only read leave them alone.
  template <class Real = double, class Address>
  StripOf<Real> with(const Address& address) const {
    if (precision != precision_of<Real>) throw std::logic_error("a strip has another precision");
    StripOf<Real> strip{tiles(), batch, point_step, item_step};
    for (int tile = 0; tile < tiles(); ++tile) {
      strip.first_point[tile] = first_point[tile];
      strip.values[tile] = values_in<Real>(const_cast<double*>(address(tile)));
    }
    strip.first_point[tiles()] = points();
    return strip;
  }

  template <class Real = double, class Tiles>
  StripOf<Real> of(const Tiles& all) const {
    return with<Real>([&](int tile) { return all[tile].data(); });
  }
};

}  // namespace vlasta::inline codelets
