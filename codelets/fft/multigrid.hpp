#pragma once

#include <array>
#include <optional>
#include <vector>

#include "codelets/common/teams.hpp"

namespace vlasta::inline codelets {

/// One V-cycle for (s − Δ)u = b, by finite volumes on a box of nodes. Each coarser level joins
/// pairs of cells, along the axes whose cells are shortest.
struct Multigrid {
  struct Line {
    std::vector<double> nodes;  ///< From 0 on.
    double length = 0;
    bool is_periodic = true;
    std::array<bool, 2> is_held{};  ///< Whether u is 0 at each end. Otherwise its slope is.
  };
  /// What a table holds for each cell of an axis.
  enum Entry { to_lower, to_upper, diagonal, width, entries };
  enum Array { screening, right_side, solution, smoothed, arrays };
  struct Level {
    int extents[max_group_axes];
    int shifts[max_group_axes];  ///< 1 along the axes that the next level coarsens.
    int tables[max_group_axes];
    int points;
    std::int64_t first;
  };

  Multigrid() = default;
  /// Appends to `table`, whose start `tables` must later point to.
  Multigrid(std::array<Line, max_group_axes> lines, std::vector<double>& table);

  std::size_t work_size() const { return levels[count - 1].first + arrays; }
  VLASTA_FORMULA double* of(Array array, int level = 0) const {
    return work + levels[level].first + std::int64_t{array} * levels[level].points;
  }

  /// From `screening` and `right_side` to `solution`.
  template <class Team>
  VLASTA_FORMULA void cycle(Team& team) const {
    const auto everywhere = [&](int level, const auto& visit) {
      for (int at = team.member(); at < levels[level].points; at += team.size()) visit(at);
      team.sync();
    };
    const auto relax = [&](int level, const double* from, Array to) {
      everywhere(level, [&](int at) {
        const Row row = row_at(level, at, from);
        of(to, level)[at] = row.own + (level + 1 < count ? 0.7 : 1) * row.residual / row.diagonal;
      });
    };
    for (int level = 0; level + 1 < count; ++level) {
      relax(level, nullptr, smoothed);
      relax(level, of(smoothed, level), solution);
      everywhere(level + 1, [&](int at) { gather(level, at); });
    }
    relax(count - 1, nullptr, solution);
    for (int level = count - 2; level >= 0; --level) {
      everywhere(level, [&](int at) {
        of(solution, level)[at] += of(solution, level + 1)[parent_of(level, at)];
      });
      relax(level, of(solution, level), smoothed);
      relax(level, of(smoothed, level), solution);
    }
  }

  int count = 0;
  Level levels[40] = {};
  const double* tables = nullptr;
  double* work = nullptr;

 private:
  struct Row {
    double own;
    double diagonal;
    double residual;
  };

  VLASTA_FORMULA const double* cell(int level, int axis, int index) const {
    return tables + levels[level].tables[axis] + std::int64_t{entries} * index;
  }

  /// For a `u` that is 0 where it is null.
  VLASTA_FORMULA Row row_at(int level, int at, const double* u) const {
    Row row{u != nullptr ? u[at] : 0, of(screening, level)[at], of(right_side, level)[at]};
    for (int axis = 0, stride = 1; stride < levels[level].points || axis == 0;
         stride *= levels[level].extents[axis++]) {
      const int last = levels[level].extents[axis] - 1;
      const int index = at / stride % (last + 1);
      const double* links = cell(level, axis, index);
      row.diagonal += links[diagonal];
      if (u == nullptr) continue;
      row.residual += links[to_lower] * u[at + (index == 0 ? last : -1) * stride] +
                      links[to_upper] * u[at + (index == last ? -last : 1) * stride];
    }
    row.residual -= row.diagonal * row.own;
    return row;
  }

  VLASTA_FORMULA int parent_of(int level, int at) const {
    int parent = 0;
    for (int axis = 0, stride = 1; axis < max_group_axes;
         stride *= levels[level + 1].extents[axis++]) {
      parent += (at % levels[level].extents[axis] >> levels[level].shifts[axis]) * stride;
      at /= levels[level].extents[axis];
    }
    return parent;
  }

  /// The means over the cells that make up one of the next level.
  VLASTA_FORMULA void gather(int level, int parent) const {
    const Level& fine = levels[level];
    double sums[2] = {};
    for (int corner = 0; corner < 1 << (fine.shifts[0] + fine.shifts[1] + fine.shifts[2]);
         ++corner) {
      double share = 1;
      int at = 0;
      for (int axis = 0, stride = 1, rest = parent, bits = corner; axis < max_group_axes;
           stride *= fine.extents[axis++]) {
        const int outer = rest % levels[level + 1].extents[axis];
        const int index = (outer << fine.shifts[axis]) + (bits & fine.shifts[axis]);
        const bool exists = index < fine.extents[axis];
        share *= exists ? cell(level, axis, index)[width] / cell(level + 1, axis, outer)[width] : 0;
        at += exists ? index * stride : 0;
        rest /= levels[level + 1].extents[axis];
        bits >>= fine.shifts[axis];
      }
      sums[0] += share * of(screening, level)[at];
      sums[1] += share * row_at(level, at, of(solution, level)).residual;
    }
    of(screening, level + 1)[parent] = sums[0];
    of(right_side, level + 1)[parent] = sums[1];
  }
};

}  // namespace vlasta::inline codelets
