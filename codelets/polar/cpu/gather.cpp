#include <type_traits>

#include "codelets/common/prefetch.hpp"
#include "codelets/polar/cpu/gather.hpp"

namespace vlasta::inline codelets {

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): `weigh` fills the arrays.
Gather::Gather(const PlaneSweep& sweep, int group, const LineBlocks& columns,
               std::ptrdiff_t group_start, const double* outside)
    : sweep_(sweep), columns_(columns), group_start_(group_start) {
  for (int lane = 0; lane < plane_lanes; ++lane) {
    for (const int wall : {0, 1})
      outside_[wall][lane] = outside[2 * sweep.plane_of(group, lane) + wall];
  }
}

template <int Taps, int Bands>
void Gather::weigh_with(const double* __restrict rings, const double* __restrict angles) {
  with_simd([=, this]<class Vector>() {
    constexpr Interpolation family = Bands > 0 ? Interpolation::spline3 : Interpolation::lagrange3;
    const PolarGrid grid = sweep_.grid;
    const int ghosts = sweep_.ghosts;
    const int nodes = nodes_;
#pragma GCC ivdep
    for (int node = 0; node < nodes; ++node) {
      const auto stencil = PlaneStencil<Taps>::at(family, grid, ghosts, rings[node], angles[node]);
      first_columns_[node] = stencil.radial.offset;
      first_rows_[node] = stencil.poloidal.offset;
      VLASTA_UNROLL
      for (int tap = 0; tap < Taps; ++tap) {
        weights_[0][tap][node] = stencil.radial.weight[tap];
        weights_[1][tap][node] = stencil.poloidal.weight[tap];
      }
    }
  });
}

std::span<const int> Gather::weigh(const double* rings, const double* angles, int nodes) {
  nodes_ = nodes;
  with_taps_and_bands(sweep_.scheme,
                      [&]<int Taps, int Bands>() { weigh_with<Taps, Bands>(rings, angles); });
  return {first_rows_, static_cast<std::size_t>(nodes)};
}

template <int Taps, class Vector>
bool Gather::interpolate_adjacent(int node, const double* first, std::ptrdiff_t pitch,
                                  double* results) const {
  int gaps = 0;
  for (int lane = 0; lane < lanes_of<Vector>; ++lane) {
    gaps |= (first_columns_[node + lane] - lane - first_columns_[node]) |
            (first_rows_[node + lane] - first_rows_[node]);
  }
  if (gaps != 0) return false;
  Vector weights[2][Taps];
  VLASTA_UNROLL
  for (int tap = 0; tap < Taps; ++tap) {
    for (const int axis : {0, 1}) weights[axis][tap] = load<Vector>(&weights_[axis][tap][node]);
  }
  store(results, weighted_sum(weights[1], [&](int row) {
          return weighted_sum(weights[0],
                              [&](int tap) { return load<Vector>(first + row * pitch + tap); });
        }));
  return true;
}

template <int Taps, int Lanes>
void Gather::interpolate_with(const LaneRows& planes, std::ptrdiff_t item, NextRun next) const {
  with_simd([=, this]<class Vector>() {
    using Values = std::conditional_t<Lanes == 1, Pack<double, 1>, PlaneLanes<Vector>>;
    alignas(64) double side_by_side[most_nodes][Lanes];
    double* results = Lanes == 1 ? planes[0] + item : side_by_side[0];
    const std::ptrdiff_t pitch = sweep_.column_layout().pitch;
    const int step = sweep_.column_step();
    const int nodes = nodes_;
    for (int node = 0; node < nodes; ++node, results += Lanes) {
      if constexpr (Lanes > 1) {
        prefetch<Cache::second>(next.coefficients + std::ptrdiff_t{node} * Lanes);
        prefetch<Cache::second>(planes[node % Lanes] + next.item +
                                std::ptrdiff_t{node} / Lanes * Lanes);
      }
      const int column = first_columns_[node];
      if (column < 0) {
        Values::load_from(outside_[-1 - column]).store_to(results);
        continue;
      }
      const int block = column < step ? 0 : column / step;
      const double* first = columns_.of[block] + group_start_ + first_rows_[node] * pitch +
                            std::ptrdiff_t{column - block * step} * Lanes;
      if constexpr (constexpr int run = lanes_of<Vector>; Lanes == 1) {
        if (node % run == 0 && node + run <= nodes && column + run <= (block + 1) * step &&
            interpolate_adjacent<Taps, Vector>(node, first, pitch, results)) {
          node += run - 1;
          results += run - 1;
          continue;
        }
      }
      PlaneStencil<Taps> stencil;
      VLASTA_UNROLL
      for (int tap = 0; tap < Taps; ++tap) {
        stencil.radial.weight[tap] = weights_[0][tap][node];
        stencil.poloidal.weight[tap] = weights_[1][tap][node];
      }
      stencil
          .apply([&](int row, int tap) {
            return Values::load_from(first + row * pitch + std::ptrdiff_t{tap} * Lanes);
          })
          .store_to(results);
    }
    if constexpr (Lanes > 1) {
      transpose_rectangle<Vector>(
          nodes, Lanes, [&](int node) { return side_by_side[node]; },
          [&](int lane) { return planes[lane] + item; }, [] {});
    }
  });
}

void Gather::interpolate(const LaneRows& planes, std::ptrdiff_t item, NextRun next) const {
  with_taps(sweep_.scheme, [&]<int Taps>() {
    sweep_.lanes == 1 ? interpolate_with<Taps, 1>(planes, item, next)
                      : interpolate_with<Taps, plane_lanes>(planes, item, next);
  });
}

}  // namespace vlasta::inline codelets
