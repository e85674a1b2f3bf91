#pragma once

#include "codelets/sweep/cuda/cluster.cuh"
#include "codelets/sweep/cuda/mailbox.cuh"
#include "codelets/sweep/cuda/passes.cuh"
#include "codelets/sweep/cuda/plane_grid.hpp"

namespace vlasta::inline codelets {

/// A PlaneGrid with the pieces of its rows and columns.
template <int Bands, class Real>
struct CutPlane : PlaneGrid {
  CutLine<Bands, Real> along_x;
  CutLine<Bands, Real> along_y;

  CutPlane(const Sweep& sweep, const PlaneGrid& grid)
      : PlaneGrid(grid),
        along_x(grid.width.value, sweep.axes[0].periodic),
        along_y(grid.rows, sweep.axes[grid.y_axis].periodic) {}

  /// From the mailboxes of the cluster, which have a slot for each of the `lanes` of each piece.
  __device__ DecayingSums<Bands, Real> around_in_column(const Mailbox<Bands, Real>& mailbox,
                                                        int piece, int column, int lanes = 1,
                                                        int lane = 0) const {
    return sums_around(along_y, piece, [&](int other) {
      const Mailbox<Bands, Real> theirs{in_block(mailbox.values, band_pieces.quotient(other)),
                                        mailbox.slots};
      return theirs.read((band_pieces.remainder(other) * width.value + column) * lanes + lane);
    });
  }
};

/// A piece of a row or of a column of a band.
struct PiecePlace {
  int line;   ///< Within the band.
  int piece;  ///< Within the whole line.
  int nodes;  ///< 0 if the band has no such piece.

  __device__ int first_node() const { return piece * piece_nodes; }
};

/// The part of a plane that one block holds.
struct Band {
  const PlaneGrid& grid;
  int rank;
  int first_column = 0;
  int plane_row = 0;  ///< The row of the strip at which the plane starts.

  /// Counting through the bands, then the stripes, then the planes.
  static __device__ Band of_block(const PlaneGrid& grid, int block) {
    const int stripe = grid.bands.quotient(block);
    const int plane = stripe / grid.stripes;
    return {grid, grid.bands.remainder(block), stripe % grid.stripes * grid.width.value,
            plane / grid.row_step * grid.row_step * grid.rows + plane % grid.row_step};
  }

  __device__ int first_row() const { return rank * grid.height.value; }
  __device__ int columns() const { return min(grid.width.value, grid.columns - first_column); }
  __device__ int row_in_strip(int row) const { return plane_row + row * grid.row_step; }

  // Neighbouring indices are in neighbouring lines, so that a warp seldom has pieces of two sizes.
  __device__ PiecePlace piece_of_row(int index) const {
    const int row = grid.height.remainder(index);
    const int piece = grid.height.quotient(index);
    return {row, piece, first_row() + row < grid.rows ? nodes_from(piece, columns()) : 0};
  }
  __device__ PiecePlace piece_of_column(int index) const {
    const int column = grid.width.remainder(index);
    const int in_band = grid.width.quotient(index);
    const int piece = rank * grid.band_pieces.value + in_band;
    const bool exists = column < columns() && in_band < grid.band_pieces.value;
    return {column, piece, exists ? nodes_from(piece, grid.rows) : 0};
  }

  static __host__ __device__ int table_size(const PlaneGrid& grid) {
    return round_up(grid.rows_in_reach(), 2) + 2 * piece_nodes;
  }
  /// Lists where the rows in reach start, and goes on round the plane for a piece at either end.
  /// Returns the table as it is indexed by row.
  template <class Real>
  __device__ Real* const* tabulate_rows(const Rows<Real>& f, Real** table) const {
    const int first = (grid.shifts_y ? 0 : first_row()) - piece_nodes;
#pragma unroll 1
    for (int entry = static_cast<int>(threadIdx.x); entry < table_size(grid);
         entry += static_cast<int>(blockDim.x)) {
      table[entry] =
          f.at(row_in_strip(wrap(first + entry, grid.rows))) + first_column * f.point_step;
    }
    return table - first;
  }

  static __device__ int nodes_from(int piece, int points) {
    return max(0, min(points - piece * piece_nodes, piece_nodes));
  }
};

}  // namespace vlasta::inline codelets
