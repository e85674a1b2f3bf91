#include "codelets/fft/multigrid.hpp"

#include <algorithm>
#include <cmath>

namespace vlasta::inline codelets {

namespace {

/// From a node to the one after it, round the end of a periodic line. It is 0 beyond a wall.
double gap_after(const Multigrid::Line& line, int node) {
  if (node >= 0 && node + 1 < std::ssize(line.nodes))
    return line.nodes[node + 1] - line.nodes[node];
  return line.is_periodic ? line.length + line.nodes.front() - line.nodes.back() : 0;
}

void tabulate_line(const Multigrid::Line& line, const std::vector<double>& widths,
                   std::vector<double>& table) {
  const auto cells = static_cast<int>(widths.size());
  for (int cell = 0; cell < cells; ++cell) {
    const auto link = [&](double gap) {
      return gap > 0 && cells > 1 ? 1 / (gap * widths[cell]) : 0;
    };
    const auto to_wall = [&](double distance) {
      return 1 / (std::max(distance, 1e-6 * widths[cell]) * widths[cell]);
    };
    const double lower = link(gap_after(line, cell - 1));
    const double upper = link(gap_after(line, cell));
    double diagonal = lower + upper;
    if (cell == 0 && line.is_held[0]) diagonal += to_wall(line.nodes[cell]);
    if (cell + 1 == cells && line.is_held[1]) diagonal += to_wall(line.length - line.nodes[cell]);
    table.insert(table.end(), {lower, upper, diagonal, widths[cell]});
  }
}

void join_pairs(std::vector<double>& nodes, std::vector<double>& widths) {
  const std::size_t cells = (widths.size() + 1) / 2;
  for (std::size_t cell = 0; cell < cells; ++cell) {
    const std::size_t second = std::min(2 * cell + 1, widths.size() - 1);
    const double added = second > 2 * cell ? widths[second] : 0;
    const double width = widths[2 * cell] + added;
    nodes[cell] = std::lerp(nodes[2 * cell], nodes[second], added / width);
    widths[cell] = width;
  }
  nodes.resize(cells);
  widths.resize(cells);
}

}  // namespace

Multigrid::Multigrid(std::array<Line, max_group_axes> lines, std::vector<double>& table) {
  std::array<std::vector<double>, max_group_axes> widths;
  for (int axis = 0; axis < max_group_axes; ++axis) {
    for (int node = 0; node < std::ssize(lines[axis].nodes); ++node)
      widths[axis].push_back((gap_after(lines[axis], node - 1) + gap_after(lines[axis], node)) / 2);
  }
  const auto spacing = [&](int axis) {
    return widths[axis].size() > 1 ? lines[axis].length / static_cast<double>(widths[axis].size())
                                   : INFINITY;
  };
  for (std::int64_t first = 0; count == 0 || levels[count - 1].points > 1; ++count) {
    Level& level = levels[count] = {{}, {}, {}, 1, first};
    const double shortest = std::min({spacing(0), spacing(1), spacing(2)});
    for (int axis = 0; axis < max_group_axes; ++axis) {
      level.points *= level.extents[axis] = static_cast<int>(widths[axis].size());
      level.tables[axis] = static_cast<int>(table.size());
      tabulate_line(lines[axis], widths[axis], table);
      level.shifts[axis] = spacing(axis) < 1.5 * shortest ? 1 : 0;
      if (level.shifts[axis] == 1) join_pairs(lines[axis].nodes, widths[axis]);
    }
    first += std::int64_t{arrays} * level.points;
  }
}

}  // namespace vlasta::inline codelets
