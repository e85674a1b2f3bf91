#pragma once

#include "codelets/spline/shared_lines.cuh"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta::inline codelets {

/// A block takes `lanes` whole lines at a time into a bundle, with half a stencil of ghost nodes at
/// each end. Its x threads are neighbours in memory.
struct LineGrid {
  int axis = 0;
  bool rows = false;        ///< Each line is contiguous; otherwise neighbouring lines are.
  bool in_packets = false;  ///< Neighbouring lines are loaded 16 bytes at a time.
  int lanes = 0;
  int threads = 0;
  int node_pitch = 0;
  int lane_pitch = 0;
  int bundle_size = 0;  ///< In doubles.
  int segment = 0;      ///< The nodes of a spline that one thread solves.
  int row_step = 0;
  std::int64_t value_step = 0;
  std::int64_t bundles = 0;
  double* bundle_scratch = nullptr;
  int stage = axis;
};

struct BundleLaunch {
  LineGrid grid;
  bool in_shared;
  dim3 blocks;
  dim3 threads;
  std::size_t bytes;
};

/// For lines of `nodes`, beside `tables` doubles of shared memory and `lane_bytes` for each lane.
template <class Real>
BundleLaunch plan_bundles(Cuda& device, const Sweep& sweep, int axis, const Rows<Real>& f,
                          int nodes, std::size_t tables, std::size_t lane_bytes);

/// `Kind` is a Stencil or a PositiveStencil.
template <class Kind>
struct Lane {
  Kind stencil;
  std::int64_t offset;
  int first_row;
  int line;
  int item;  ///< -1 past the last line.
};

/// The stages of one bundle, for all the threads of a block.
template <class Kind, int Bands, class Real>
struct Bundle {
  static constexpr int margin = Kind::taps / 2;
  const Sweep& sweep;
  const SweptAxis& axis;
  const Rows<Real>& f;
  const LineGrid& grid;
  Real* values;
  Lane<Kind>* lanes;
  int thread = static_cast<int>(threadIdx.y * blockDim.x + threadIdx.x);

  __device__ SharedLineOf<Real> line(int lane) const {
    return {values + lane * grid.lane_pitch + margin * grid.node_pitch, grid.node_pitch};
  }

  __device__ void locate_lanes(std::int64_t bundle) const {
    if (thread >= grid.lanes) return;
    if (f.point_step == 1) {
      const std::int64_t index = bundle * grid.lanes + thread;
      take_line(static_cast<int>(index / sweep.lines(grid.axis)),
                static_cast<int>(index % sweep.lines(grid.axis)));
    } else {
      const int bundles_a_line = divide_up(f.batch, grid.lanes);
      take_line(static_cast<int>(bundle % bundles_a_line) * grid.lanes + thread,
                static_cast<int>(bundle / bundles_a_line));
    }
  }

  /// Into the lane of this thread.
  __device__ void take_line(int item, int line) const {
    Lane<Kind>& lane = lanes[thread];
    lane.item = item;
    lane.line = line;
    const int first_point = sweep.first_point_of_line(grid.axis, lane.line);
    lane.first_row = first_point / f.length;
    lane.offset = first_point % f.length * f.point_step + lane.item * f.item_step;
    if (lane.item >= f.batch) lane.item = -1;
  }

  __device__ void weigh_lanes() const {
    if (thread >= grid.lanes || lanes[thread].item < 0 || !sweep.interpolates) return;
    lanes[thread].stencil = Kind::at(
        sweep.scheme, axis.foot(sweep.cells(grid.stage, lanes[thread].item, lanes[thread].line)));
  }

  /// Calls `visit(node, address)` for every `step`th of a lane's nodes.
  template <class Visit>
  __device__ void walk(const Lane<Kind>& lane, Range nodes, int step, const Visit& visit) const {
    if (f.is_one_tile() || grid.row_step == 0) {
      const std::int64_t apart =
          std::int64_t{grid.row_step} * f.length * f.point_step + grid.value_step;
      Real* address = f.at(lane.first_row) + lane.offset + nodes.begin * apart;
#pragma unroll 4
      for (int node = nodes.begin; node < nodes.end; node += step, address += step * apart)
        visit(node, address);
      return;
    }
    Real* const* row = f.table + lane.first_row + std::int64_t{nodes.begin} * grid.row_step;
    const std::int64_t offset = lane.offset;
#pragma unroll 4
    for (int node = nodes.begin; node < nodes.end;
         node += step, row += std::int64_t{step} * grid.row_step) {
      visit(node, *row + offset);
    }
  }

  /// Calls `visit(lane, first_node, node_step)` for this thread's share.
  template <class Visit>
  __device__ void share_out(const Visit& visit) const {
    const auto [first_lane, first_node] =
        grid.rows ? uint2{threadIdx.y, threadIdx.x} : uint2{threadIdx.x, threadIdx.y};
    const auto [lane_step, node_step] =
        grid.rows ? uint2{blockDim.y, blockDim.x} : uint2{blockDim.x, blockDim.y};
    for (int lane = static_cast<int>(first_lane); lane < grid.lanes && lanes[lane].item >= 0;
         lane += static_cast<int>(lane_step)) {
      visit(lane, static_cast<int>(first_node), static_cast<int>(node_step));
    }
  }

  template <bool InShared>
  __device__ void start_loading() const {
    share_out([&](int lane, int first, int step) {
      // Copies of 16 bytes go past L1, of which the bundles leave little.
      if (InShared && grid.in_packets) return;
      const SharedLineOf<Real> own = line(lane);
      walk(lanes[lane], {first, axis.points}, step, [&](int node, const Real* value) {
        InShared ? __pipeline_memcpy_async(own.first + node * own.pitch, value, sizeof(Real))
                 : own.set(node, *value);
      });
    });
    constexpr int packet = 16 / sizeof(Real);
    const int first_lane = static_cast<int>(threadIdx.x) & -packet;
    if (!InShared || !grid.in_packets || lanes[first_lane].item < 0) return;
    const SharedLineOf<Real> own = line(first_lane);
    walk(lanes[first_lane],
         {static_cast<int>(packet * threadIdx.y + threadIdx.x % packet), axis.points},
         static_cast<int>(packet * blockDim.y), [&](int node, const Real* value) {
           __pipeline_memcpy_async(own.first + node * own.pitch, value, 16);
         });
  }

  __device__ void solve() const {
    solve_in_segments<Bands>(axis.spline, line(thread & (grid.lanes - 1)),
                             thread / grid.lanes * grid.segment, grid.segment);
  }

  __device__ void fill_ghosts() const {
    const SharedLineOf<Real> own = line(thread & (grid.lanes - 1));
    for (int ghost = thread / grid.lanes; ghost < 2 * margin; ghost += grid.threads / grid.lanes) {
      const int node = ghost < margin ? ghost - margin : axis.points + ghost - margin;
      own.set(node, extend(axis, own)(node));
    }
  }

  __device__ void count_outflow(double* lost) const {
    const int index = grid.threads - 1 - thread;
    if (index >= grid.lanes || lanes[index].item < 0) return;
    const Lane<Kind>& lane = lanes[index];
    lost[std::int64_t{lane.line} * f.batch + lane.item] =
        sweep.counts_outflow(grid.axis, sweep.first_point_of_line(grid.axis, lane.line))
            ? lane.stencil.outflow(extend(axis, line(index)))
            : 0;
  }

  __device__ void store() const {
    share_out([&](int lane, int first, int step) {
      const SharedLineOf<Real> own = line(lane);
      const Kind stencil = lanes[lane].stencil;
      const Range nodes{axis.kept.begin + first, axis.kept.end};
      const int offset =
          axis.periodic ? wrap(stencil.offset + margin, axis.points) - margin : stencil.offset;
      if (sweep.interpolates &&
          (axis.periodic || (offset >= -margin && offset + Kind::taps - 1 <= margin))) {
        const int last_start = axis.periodic ? axis.points - margin - 1 : axis.points;
        walk(lanes[lane], nodes, step, [&](int node, Real* value) {
          const int start =
              node + offset > last_start ? node + offset - axis.points : node + offset;
          store_to_global(value, stencil.apply([&](int tap) { return own(start + tap); }));
        });
        return;
      }
      // What remains: coefficients alone, and kicks that reach past the ghost nodes.
      const Lane<Kind>& place = lanes[lane];
#pragma unroll 1
      for (int node = sweep.interpolates ? nodes.begin : first;
           node < (sweep.interpolates ? nodes.end : axis.points); node += step) {
        const int start = node + offset;
        Real value = own(node);
        if (sweep.interpolates && start >= -margin && start + Kind::taps <= axis.points + margin) {
          value = stencil.apply([&](int tap) { return own(start + tap); });
        } else if (sweep.interpolates) {
          value = stencil.apply([&](int tap) { return extend(axis, own)(start + tap); });
        }
        store_to_global(
            f.at(place.first_row + node * grid.row_step) + place.offset + node * grid.value_step,
            value);
      }
    });
  }
};

}  // namespace vlasta::inline codelets
