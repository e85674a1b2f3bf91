#include <algorithm>

#include "codelets/polar/cpu/gather.hpp"

namespace vlasta::inline codelets {
namespace {

/// Further than most feet lie from their nodes.
constexpr int rows_ahead = 12;

/// Calls `prepare(first_rows)` before each run of nodes is written. That returns the start of the
/// rows to fetch meanwhile.
template <class Prepare>
void interpolate_row(const PlaneSweep& sweep, Gather& gather, const PlaneFeet& feet,
                     std::ptrdiff_t first_foot, const LaneRows& planes, int row,
                     const Prepare& prepare) {
  const int radii = sweep.grid.radii;
  for (int first = 0; first < radii; first += Gather::most_nodes) {
    const std::ptrdiff_t item = std::ptrdiff_t{row} * radii + first;
    const int nodes = std::min(Gather::most_nodes, radii - first);
    const NextRun next = prepare(
        gather.weigh(feet.rings + first_foot + item, feet.angles + first_foot + item, nodes));
    gather.interpolate(
        planes, item, {next.coefficients + std::ptrdiff_t{first} * sweep.lanes, next.item + first});
  }
}

/// Makes a group's rows of coefficients only when a stencil needs them, so that they are still in
/// the cache then, however large the plane.
class RowsOnDemand {
 public:
  RowsOnDemand(const PlaneSweep& sweep, const LaneRows& planes, double* rows, Scratch scratch)
      : sweep_(sweep),
        planes_(planes),
        rows_(rows),
        solver_(sweep, sweep.grid.angles, scratch),
        is_made_(scratch.take<bool>(sweep.grid.angles + sweep.taps)),
        starts_stencil_(scratch.take<bool>(sweep.grid.angles)) {
    std::fill_n(is_made_, sweep.grid.angles + sweep.taps, false);
    std::fill_n(starts_stencil_, sweep.grid.angles, false);
  }

  void make(int row) {
    if (is_made_[row]) return;
    const int angles = sweep_.grid.angles;
    const int source = row % angles;
    if (!is_made_[source]) {
      const int first = source - source % solver_.rows_at_once();
      solver_.solve(planes_, planes_, first, rows_);
      std::fill_n(is_made_ + first, std::min(solver_.rows_at_once(), angles - first), true);
    }
    const PlaneSweep::Layout layout = sweep_.row_layout();
    if (row != source)
      std::copy_n(rows_ + layout.at(0, source), layout.pitch, rows_ + layout.at(0, row));
    is_made_[row] = true;
  }

  void make_under(std::span<const int> first_rows) {
    for (const int first : first_rows) {
      if (starts_stencil_[first]) continue;
      starts_stencil_[first] = true;
      for (int tap = 0; tap < sweep_.taps; ++tap) make(first + tap);
    }
  }

 private:
  const PlaneSweep& sweep_;
  const LaneRows& planes_;
  double* rows_;
  RowSolver solver_;
  bool* is_made_;
  bool* starts_stencil_;
};

}  // namespace

void prepare_rows(Cpu& device, const PlaneSweep& sweep, int block, const Strip& f,
                  const Strip& opposite, double* rows) {
  const FlushDenormals flushing;
  Scratch scratch(device.scratch);
  const RowSolver solver(sweep, sweep.rows(block).size(), scratch);
  for (int group = 0; group < sweep.groups(); ++group) {
    const LaneRows planes = planes_of(sweep, block, group, f);
    const LaneRows across = planes_of(sweep, block, sweep.group_of_ghosts(group), opposite);
    for (int row = 0; row < sweep.rows(block).size(); row += solver.rows_at_once())
      solver.solve(planes, across, row, rows + sweep.row_layout().at(group, 0));
  }
}

void prepare_columns(Cpu& /*device*/, const PlaneSweep& sweep, int block, const LineBlocks& rows,
                     double* columns) {
  const FlushDenormals flushing;
  const PlaneSweep::Layout layout = sweep.column_layout();
  const int count = sweep.columns(block).size() * sweep.lanes;
  const int skipped = sweep.columns(block).begin * sweep.lanes;
  for (int group = 0; group < sweep.groups(); ++group) {
    double* first = columns + layout.at(group, 0);
    for (int row = 0; rows.of[0] != columns && row < sweep.grid.angles; ++row) {
      const int source = sweep.block_of_row(row);
      std::copy_n(
          rows.of[source] + sweep.row_layout().at(group, row - sweep.rows(source).begin) + skipped,
          count, first + layout.at(0, row));
    }
    solve_columns(sweep.poloidal, first, count, layout.pitch);
    std::copy_n(first, layout.at(0, sweep.taps - 1), first + layout.at(0, sweep.grid.angles));
  }
}

void interpolate_planes(Cpu& /*device*/, const PlaneSweep& sweep, int block,
                        const LineBlocks& columns, const PlaneFeet& feet, const Strip& f) {
  const FlushDenormals flushing;
  for (int group = 0; group < sweep.groups(); ++group) {
    Gather gather(sweep, group, columns, sweep.column_layout().at(group, 0), feet.outside);
    const LaneRows planes = planes_of(sweep, block, group, f);
    for (int row = 0; row < sweep.rows(block).size(); ++row) {
      const NextRun next{columns.of[0] + sweep.column_layout().at(
                                             group, sweep.rows(block).begin + row + rows_ahead),
                         (row + 1L) * sweep.grid.radii};
      interpolate_row(sweep, gather, feet, sweep.first_item(group, block, 0), planes, row,
                      [&](std::span<const int>) { return next; });
    }
  }
}

void sweep_planes(Cpu& device, const PlaneSweep& sweep, const PlaneFeet& feet, const Strip& f) {
  const FlushDenormals flushing;
  Scratch scratch(device.scratch);
  double* coefficients = scratch.take(sweep.row_layout().group_step);
  const LineBlocks whole{{coefficients}};
  for (int group = 0; group < sweep.groups(); ++group) {
    const LaneRows planes = planes_of(sweep, 0, group, f);
    for (int lane = 0; lane < sweep.lanes && (lane == 0 || planes[lane] != planes[lane - 1]);
         ++lane)
      solve_columns(sweep.poloidal, planes[lane], sweep.grid.radii, sweep.grid.radii);
    RowsOnDemand rows(sweep, planes, coefficients, scratch);
    Gather gather(sweep, group, whole, 0, feet.outside);
    for (int row = 0; row < sweep.grid.angles; ++row) {
      const NextRun next{coefficients + sweep.row_layout().at(0, row + rows_ahead),
                         std::ptrdiff_t{row + rows_ahead} * sweep.grid.radii};
      // All that reads a row comes before it is overwritten.
      rows.make(row);
      if (sweep.ghosts > 0) rows.make(sweep.opposite_row(row));
      interpolate_row(sweep, gather, feet, sweep.first_item(group, 0, 0), planes, row,
                      [&](std::span<const int> first_rows) {
                        rows.make_under(first_rows);
                        return next;
                      });
    }
  }
}

std::size_t cpu_plane_scratch(const PlaneSweep& sweep) {
  return sweep.row_layout().group_step + RowSolver::scratch_size(sweep) + sweep.grid.angles +
         4 * Scratch::slack;
}

}  // namespace vlasta::inline codelets
