#include "codelets/pca/panel.hpp"

#include <algorithm>
#include <vector>

#include "codelets/common/prefetch.hpp"
#include "codelets/common/simd.hpp"

namespace vlasta::pca {
namespace {

/// Columns of a panel that lie side by side in the state.
struct Run {
  Range columns;
  Cell cell;
  const double* mean;
};

std::vector<Run> runs_of(const Panel& panel) {
  const int longest = panel.across.fast.run();
  std::vector<Run> runs;
  for (int column = 0; column < panel.matrix.columns; column = runs.back().columns.end) {
    const int index = panel.across.fast_index(panel.first_across + column);
    const int length = std::min({longest - index % longest, panel.across.fast_part.end - index,
                                 panel.matrix.columns - column});
    runs.push_back({{column, column + length},
                    panel.cell_of_column(column),
                    panel.features_go_down ? nullptr : panel.mean_of_column(column)});
  }
  return runs;
}

/// Where a run of one row is in the strip: `from` is the value for the first of `inside`.
template <class Real>
struct Source {
  Range inside;
  const Real* from = nullptr;

  Source(const StripOf<Real>& strip, Cell of_row, const Run& run) {
    const int point = of_row.row + run.cell.row;
    const int item = of_row.column + run.cell.column;
    const Range held = Range{0, run.columns.size()}.overlap({-item, strip.batch - item});
    if (held.empty() || !Range{0, strip.points()}.contains(point)) return;
    inside = held;
    from = strip.at(point) + (item + inside.begin);
  }

  void fetch_early() const {
    constexpr int line = 64 / sizeof(Real);
    for (int at = 0; at < inside.size(); at += line) prefetch(from + at);
  }
};

}  // namespace

template <class Real>
void fill_panel(Cpu& /*device*/, const StripOf<Real>& strip, const Panel& panel) {
  // The hardware does not foresee runs that lie far apart.
  const int rows_ahead = divide_up(256, panel.matrix.columns);
  const std::vector<Run> runs = runs_of(panel);
  std::vector<Cell> cells(panel.matrix.rows);
  for (int row = 0; row < panel.matrix.rows; ++row) cells[row] = panel.cell_of_row(row);
  with_simd([&]<class Vector>() {
    for (int row = 0; row < panel.matrix.rows; ++row) {
      const double row_mean = panel.features_go_down ? *panel.mean_of_row(row) : 0;
      for (const Run& run : runs) {
        if (row + rows_ahead < panel.matrix.rows)
          Source(strip, cells[row + rows_ahead], run).fetch_early();
        const auto [inside, from] = Source(strip, cells[row], run);
        double* to = &panel.matrix(row, run.columns.begin);
        if (inside.size() < run.columns.size()) std::fill_n(to, run.columns.size(), 0.0);
        to += inside.begin;
        if (run.mean == nullptr) {
          for (int at = 0; at < inside.size(); ++at) to[at] = from[at] - row_mean;
        } else {
          for (int at = 0; at < inside.size(); ++at)
            to[at] = from[at] - run.mean[inside.begin + at];
        }
      }
    }
  });
}

template void fill_panel(Cpu&, const StripOf<double>&, const Panel&);
template void fill_panel(Cpu&, const StripOf<float>&, const Panel&);

}  // namespace vlasta::pca
