#pragma once

#include "codelets/sweep/cuda/cluster.cuh"
#include "codelets/sweep/cuda/mailbox.cuh"
#include "codelets/sweep/cuda/predicated.cuh"

namespace vlasta::inline codelets {

/// A piece of a line whose neighbours in memory have other shifts. So that loads take whole
/// sectors, it is loaded from its own nodes, and the whole cells of the shift decide where it is
/// stored.
template <int Bands, class Real>
struct KickedPiece {
  LinePiece<Bands, Real> piece;
  int index = 0;  ///< Within its line.

  __device__ int first_node() const { return index * piece_nodes; }

  /// `load_if(wanted, slot)` gives the value at node `first_node() + slot`, or zero.
  template <class LoadIf>
  __device__ void load(const SweptAxis& axis, const LoadIf& load_if) {
    const int nodes = axis.points - first_node();
    if (nodes >= piece_nodes) {
      VLASTA_UNROLL
      for (int slot = 0; slot < piece_nodes; ++slot) piece.values[slot] = load_if(true, slot);
    } else {
      VLASTA_UNROLL
      for (int slot = 0; slot < piece_nodes; ++slot)
        piece.values[slot] = load_if(slot < nodes, slot);
    }
  }

  __device__ DecayingSums<Bands, Real> sums(const CutLine<Bands, Real>& line) {
    return piece.sums(line, line.nodes_in(index));
  }

  /// Calls `store_if(wanted, node, value)`, with nodes up to a piece beyond the line where that is
  /// not wanted. Returns what leaves the grid.
  template <class StoreIf>
  __device__ Real shift(const SweptAxis& axis, const CutLine<Bands, Real>& line,
                        const DecayingSums<Bands, Real>& around,
                        const SplineStencil<Bands, Real> stencil, const StoreIf& store_if) {
    const int nodes = line.nodes_in(index);
    const PieceEnds<Bands, Real> ends = piece.interpolate(line, nodes, around, stencil);
    Real lost = 0;
    const Real rest = ends.go_beyond(axis, line, index, stencil, [&](int node, Real value) {
      if (axis.kept.contains(node)) store_if(true, node, value);
      if (node < 0 ? axis.spills_low : node >= axis.points && axis.spills_high) lost += value;
    });

    int first = first_node() - cells_of(stencil);
    if (axis.periodic && first < 0) first += axis.points;
    if (nodes == piece_nodes && first >= axis.kept.begin && first + piece_nodes <= axis.kept.end) {
      VLASTA_UNROLL
      for (int slot = 0; slot < piece_nodes; ++slot)
        store_if(true, first + slot, piece.values[slot]);
      return lost + rest;
    }
    if (axis.spills()) {
      const Range stays{axis.spills_low ? -first : 0,
                        axis.spills_high ? axis.points - first : piece_nodes};
      VLASTA_UNROLL
      for (int slot = 0; slot < piece_nodes; ++slot) {
        if (!stays.contains(slot)) lost += piece.values[slot];
      }
    }
    // A second round takes what lies past the end of a periodic line.
#pragma unroll 1
    for (; first + nodes > 0; first = axis.periodic ? first - axis.points : -nodes) {
      if (first >= axis.points) continue;
      const Range kept{axis.kept.begin - first, min(axis.kept.end - first, nodes)};
      VLASTA_UNROLL
      for (int slot = 0; slot < piece_nodes; ++slot)
        store_if(kept.contains(slot), first + slot, piece.values[slot]);
    }
    return lost + rest;
  }
};

/// For all threads of a block, whose lanes repeat every `lanes` threads. The first of them get
/// their lanes' sums, always in the same order. `of_warps` has room for the lanes of each warp.
template <class Real>
__device__ double sum_over_lanes(Real value, int lanes, Real* of_warps, int cluster = 1) {
  const auto thread = static_cast<int>(threadIdx.x);
  for (int distance = lanes; distance < warp; distance *= 2)
    value += __shfl_xor_sync(~0U, value, distance);
  if (thread % warp < lanes) of_warps[thread / warp * lanes + thread % warp] = value;
  sync_cluster(cluster);
  double sum = 0;
  const int warps = thread < lanes ? static_cast<int>(blockDim.x) / warp : 0;
#pragma unroll 4
  for (int other = 0; other < warps; ++other) sum += of_warps[other * lanes + thread];
  return sum;
}

}  // namespace vlasta::inline codelets
