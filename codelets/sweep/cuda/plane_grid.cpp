#include "codelets/sweep/cuda/plane_grid.hpp"

#include <algorithm>

namespace vlasta::inline codelets {

std::optional<PlaneGrid> PlaneGrid::cut(const Sweep& sweep, Range axes, int length,
                                        int most_pieces) {
  PlaneGrid grid;
  grid.shifts_x = axes.begin == 0;
  grid.shifts_y = axes.end > 1;
  grid.y_axis = std::max(axes.end - 1, 1);
  grid.columns = length;
  grid.rows = sweep.axes[grid.y_axis].points;
  grid.row_step = sweep.stride(grid.y_axis) / length;
  grid.planes = sweep.points() / length / grid.rows;

  // A block holds whole squares, of a piece along each side.
  const int most_squares = most_pieces / piece_nodes;
  const int across = divide_up(length, piece_nodes);
  const int down = divide_up(grid.rows, piece_nodes);
  grid.stripes = grid.shifts_x ? 1 : divide_up(across, std::max(most_squares / down, 1));
  grid.width = Divisor(std::min(divide_up(across, grid.stripes) * piece_nodes, length));
  if (grid.row_pieces() > most_squares) return std::nullopt;
  grid.bands = Divisor(divide_up(down, most_squares / grid.row_pieces()));
  grid.band_pieces = Divisor(divide_up(down, grid.bands.value));
  grid.height = Divisor(std::min(grid.band_pieces.value * piece_nodes, grid.rows));
  return grid;
}

}  // namespace vlasta::inline codelets
