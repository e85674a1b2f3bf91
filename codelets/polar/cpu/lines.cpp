#include <algorithm>

#include "codelets/common/prefetch.hpp"
#include "codelets/polar/cpu/lines.hpp"
#include "codelets/spline/solve.hpp"

namespace vlasta::inline codelets {
namespace {

/// Adjacent lines. It fetches the node `Ahead` further on as it reads.
template <class Values, int Ahead = 0>
struct AdjacentLines {
  static constexpr int burst = sizeof(Values) > 256 ? 1 : 2;
  double* first;
  std::ptrdiff_t pitch;

  Values get(int node) const {
    VLASTA_UNROLL
    for (std::size_t line = 0; Ahead != 0 && line < sizeof(Values) / sizeof(double); line += 8)
      prefetch<Cache::second>(first + (node + Ahead) * pitch + line);
    return Values::load_from(first + node * pitch);
  }
  void set(int node, const Values& values) const { values.store_to(first + node * pitch); }
  void after_burst() const {}
};

template <int Bands>
void solve_radial(const PlaneSweep& sweep, double* lines) {
  with_simd([&sweep, lines]<class Vector>() {
    const SplineFactors factors = sweep.radial;
    AdjacentLines<PlaneLanes<Vector>> line{lines, plane_lanes};
    sweep.ends.apply<Bands>(line);
    SplineSolver<Bands, decltype(line)>(factors, line).solve();
  });
}

template <int Bands>
void solve_poloidal(const SplineFactors& shared, double* first, int count, std::ptrdiff_t pitch) {
  with_simd([=, &shared]<class Vector>() {
    const SplineFactors factors = shared;
    int done = 0;
    const auto solve_while_they_fit = [&]<class Values>(Values /*tag*/) {
      constexpr int width = sizeof(Values) / sizeof(double);
      for (; done + width <= count; done += width) {
        AdjacentLines<Values, 8> fetching{first + done, pitch};
        SplineSolver<Bands, decltype(fetching)>(factors, fetching)
            .eliminate({0, factors.band_rows});
        AdjacentLines<Values> fetched{first + done, pitch};
        SplineSolver<Bands, decltype(fetched)>(factors, fetched).finish();
      }
    };
    // Wide panels read memory in long runs, and fill more of the cache's sets.
    solve_while_they_fit(Pack<Vector, 16>{});
    solve_while_they_fit(Pack<Vector, 4>{});
    solve_while_they_fit(Pack<Vector, 1>{});
    solve_while_they_fit(Pack<double, 1>{});
  });
}

}  // namespace

LaneRows planes_of(const PlaneSweep& sweep, int block, int group, const Strip& f) {
  LaneRows planes{};
  for (int lane = 0; lane < sweep.lanes; ++lane)
    planes[lane] = f.at(sweep.plane_of(group, lane)) + sweep.first_item(group, block, 0);
  return planes;
}

std::size_t RowSolver::scratch_size(const PlaneSweep& sweep) {
  return std::size_t{plane_lanes} * sweep.row_length() + Scratch::slack;
}

RowSolver::RowSolver(const PlaneSweep& sweep, int rows, Scratch& scratch)
    : sweep_(sweep),
      rows_(rows),
      lines_(scratch.take(std::size_t{plane_lanes} * sweep.row_length())) {}

void RowSolver::solve(const LaneRows& planes, const LaneRows& opposite, int first_row,
                      double* target) const {
  const int radii = sweep_.grid.radii;
  const PlaneSweep::Layout layout = sweep_.row_layout();
  const int ghosts = sweep_.ghosts;
  const int length = sweep_.row_length();
  const bool is_lone = sweep_.lanes == 1;
  LaneRows from{};
  LaneRows to{};
  double* lines = is_lone ? lines_ : target + layout.at(0, first_row);
  const auto node = [lines](int index) { return lines + std::ptrdiff_t{index} * plane_lanes; };
  for (int lane = 0; lane < plane_lanes; ++lane) {
    const int row = is_lone ? std::min(first_row + lane, rows_ - 1) : first_row;
    from[lane] = planes[is_lone ? 0 : lane] + std::ptrdiff_t{row} * radii;
    to[lane] = target + layout.at(0, row);
    for (int ghost = 0; ghost < length - radii; ++ghost)
      node(sweep_.node_of_ghost(ghost))[lane] =
          opposite[is_lone ? 0 : lane][sweep_.source_of_ghost(row, ghost)];
  }
  with_simd([=]<class Vector>() {
    transpose_rectangle<Vector>(
        plane_lanes, radii, [&](int lane) { return from[lane]; },
        [&](int ring) { return node(ghosts + ring); }, [] {});
  });
  if (sweep_.radial.bands > 0)
    (sweep_.radial.bands == 1 ? solve_radial<1> : solve_radial<2>)(sweep_, lines);
  if (!is_lone) return;
  with_simd([=]<class Vector>() {
    transpose_rectangle<Vector>(
        length, plane_lanes, node, [&](int lane) { return to[lane]; }, [] {});
  });
}

void solve_columns(const SplineFactors& factors, double* first, int count, std::ptrdiff_t pitch) {
  if (factors.bands == 0) return;
  (factors.bands == 1 ? solve_poloidal<1> : solve_poloidal<2>)(factors, first, count, pitch);
}

}  // namespace vlasta::inline codelets
