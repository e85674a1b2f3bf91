#include "codelets/general/ends.hpp"
#include "codelets/general/losses.hpp"
#include "codelets/general/pass.hpp"
#include "codelets/sweep/cuda/slab.cuh"

namespace vlasta {
namespace {

/// A line of a slab, in double precision however it is stored.
template <class Real>
struct WideLine {
  static constexpr int burst = 8;
  SharedLineOf<Real> stored;

  __device__ double get(int node) const { return stored.get(node); }
  __device__ void set(int node, double value) const { stored.set(node, static_cast<Real>(value)); }
  __device__ void after_burst() const {}
  static __device__ double filled_with(double value) { return value; }
};

template <int Taps, bool Uneven, class Real>
struct GeneralLane {
  Shift<Taps, Uneven> shift;
  const Real* opposite;  ///< Its edges.
  double on_mirrors[2];
};

/// The stages that a general axis adds to a slab, whose lines lie between their mirror images.
template <int Taps, bool Uneven, class Real>
struct GeneralSlab {
  using Plain = Slab<Taps, 0, Real>;
  const Plain& slab;
  const GeneralPass& pass;
  GeneralLane<Taps, Uneven, Real>* lanes;
  const GeneralAxis& axis = pass.axis;
  const LineGrid& grid = slab.grid;

  __device__ WideLine<Real> line(int lane) const {
    const SharedLineOf<Real> kept = slab.line(lane);
    return {{kept.first - axis.kept.begin * kept.pitch, kept.pitch}};
  }

  /// Calls `visit(lane, index)` for `count` indices of each line, on the last threads first.
  template <class Visit>
  __device__ void for_each_lane(int count, const Visit& visit) const {
    for (int at = grid.threads - 1 - slab.thread; at < count * grid.lanes; at += grid.threads) {
      const int lane = at & (grid.lanes - 1);
      if (slab.lanes[lane].item >= 0) visit(lane, at / grid.lanes);
    }
  }

  /// Calls `visit(lane, side, node, image)` for the nodes behind the mirrors.
  template <class Visit>
  __device__ void for_each_image(const Visit& visit) const {
    for (int side = 0; side < 2; ++side) {
      for (int distance = 1 + static_cast<int>(threadIdx.x); distance <= nodes_behind(axis, side);
           distance += static_cast<int>(blockDim.x)) {
        const Image image = Image::at(axis, side, distance);
        for (int lane = static_cast<int>(threadIdx.y);
             lane < grid.lanes && slab.lanes[lane].item >= 0;
             lane += static_cast<int>(blockDim.y)) {
          visit(lane, side, axis.from_wall(side, -distance), image);
        }
      }
    }
  }

  __device__ void find_opposites() const {
    if (slab.thread >= grid.lanes || slab.lanes[slab.thread].item < 0) return;
    const auto& place = slab.lanes[slab.thread];
    lanes[slab.thread].opposite = pass.opposite_of<Real>(place.item, place.line);
  }

  template <bool InShared>
  __device__ void start_loading_images() const {
    for_each_image([&](int lane, int side, int node, Image image) {
      if (image.is_own) return;
      const Real* value = lanes[lane].opposite + pass.mirrors.layout.slot(side, image.depth);
      const SharedLineOf<Real> own = line(lane).stored;
      InShared ? __pipeline_memcpy_async(own.first + node * own.pitch, value, sizeof(Real))
               : own.set(node, *value);
    });
    for_each_lane(2, [&](int lane, int side) {
      lanes[lane].on_mirrors[side] = lanes[lane].opposite[pass.mirrors.layout.slot(side, 0)];
    });
  }

  __device__ void weigh_lanes() const {
    if (slab.thread >= grid.lanes || slab.lanes[slab.thread].item < 0) return;
    const int item = slab.lanes[slab.thread].item;
    lanes[slab.thread].shift =
        Shift<Taps, Uneven>::of(axis, pass.cells(item), pass.inflow_of(item));
  }

  __device__ void join_images() const {
    for_each_lane(2, [&](int lane, int side) {
      WideLine<Real> own = line(lane);
      join_at_mirror(axis, own, side, lanes[lane].on_mirrors[side]);
    });
    __syncthreads();
    if (max(nodes_behind(axis, 0), nodes_behind(axis, 1)) < axis.kept.size() - 1) return;
    for_each_image([&](int lane, int side, int node, Image image) {
      if (image.is_own) line(lane).set(node, line(lane).get(axis.from_wall(side, image.depth)));
    });
    __syncthreads();
  }

  __device__ void solve() const {
    constexpr int bands = Taps / 2 - 1;
    if (axis.has_walls()) {
      for_each_lane(2, [&](int lane, int side) {
        WideLine<Real> own = line(lane);
        impose_end<bands>(axis, own, side);
      });
      __syncthreads();
    }
    solve_in_segments<bands>(axis.spline, line(slab.thread & (grid.lanes - 1)),
                             slab.thread / grid.lanes * grid.segment, grid.segment);
  }

  __device__ void fill_ghosts() const {
    for_each_lane(Taps, [&](int lane, int ghost) {
      WideLine<Real> own = line(lane);
      fill_ghost(axis, own, ghost % 2, 1 + ghost / 2);
    });
    __syncthreads();
  }

  /// A pair for each line between walls, and otherwise one value.
  __device__ void count_losses(double* lost) const {
    const int sides = axis.has_walls() ? 2 : 1;
    for_each_lane(sides, [&](int lane, int side) {
      const auto& place = slab.lanes[lane];
      double value = 0;
      if (axis.has_walls()) {
        value = lost_to_wall(axis, lanes[lane].shift, Shift<Taps, Uneven>::of(axis, 0, 0),
                             line(lane), side, lanes[lane].on_mirrors[side]);
      } else if constexpr (Uneven) {
        const int first_point = slab.sweep.first_point_of_line(grid.axis, place.line);
        if (slab.sweep.counts_outflow(grid.axis, first_point))
          value = lost_beyond<Taps>(axis, line(lane), lanes[lane].shift.cells);
      }
      lost[(std::int64_t{place.line} * slab.f.batch + place.item) * sides + side] = value;
    });
  }

  __device__ void store_coefficients() const {
    slab.share_out([&](int lane, int first, int step) {
      slab.walk(slab.lanes[lane], {first, axis.points}, step,
                [&](int node, Real* value) { store_to_global(value, slab.line(lane)(node)); });
    });
  }

  __device__ void store() const {
    if (Uneven && grid.rows) return store_rows();
    slab.share_out([&](int lane, int first, int step) {
      const WideLine<Real> own = line(lane);
      const Shift<Taps, Uneven> shift = lanes[lane].shift;
      int cell = first;
      slab.walk(slab.lanes[lane], {first, axis.kept.size()}, step, [&](int node, Real* value) {
        store_to_global(value,
                        static_cast<Real>(shift.value_at(axis, own, axis.kept.begin + node, cell)));
        cell += step;
      });
    });
  }

  /// A thread takes its node through several lines, since those of one item share their weights.
  __device__ void store_rows() const {
    int cell = axis.kept.begin + static_cast<int>(threadIdx.x);
    for (int node = cell; node < axis.kept.end; node += blockDim.x, cell += blockDim.x) {
      int item = -1;
      bool is_reached = false;
      Stencil<Taps> stencil{};
      for (int lane = static_cast<int>(threadIdx.y); lane < grid.lanes; lane += blockDim.y) {
        const auto& place = slab.lanes[lane];
        if (place.item < 0) break;
        if (place.item != item) {
          item = place.item;
          is_reached = lanes[lane].shift.reached.contains(node);
          if (is_reached) stencil = lanes[lane].shift.stencil_of(axis, node, cell);
        }
        const WideLine<Real> own = line(lane);
        const double value =
            is_reached ? stencil.apply([&](int tap) { return own.get(stencil.offset + tap); })
                       : lanes[lane].shift.inflow;
        const int index = node - axis.kept.begin;
        store_to_global(slab.f.at(place.first_row + index * grid.row_step) + place.offset +
                            index * grid.value_step,
                        static_cast<Real>(value));
      }
    }
  }
};

template <int Taps, bool Uneven, bool InShared, class Real>
__global__ void __launch_bounds__(Uneven&& Taps > 4 ? 512 : 768, 1)
    shift_general_slabs(const __grid_constant__ Sweep sweep, const __grid_constant__ Rows<Real> f,
                        const __grid_constant__ LineGrid grid,
                        const __grid_constant__ GeneralPass pass, double* lost) {
  extern __shared__ __align__(16) double shared[];
  auto* values = reinterpret_cast<Real*>(
      InShared ? shared : grid.slab_scratch + std::int64_t{blockIdx.x} * grid.slab_size);
  auto* lanes = reinterpret_cast<Lane<Taps, Real>*>(shared + (InShared ? grid.slab_size : 0));
  const Slab<Taps, 0, Real> slab{
      sweep, sweep.axes[grid.axis], f, grid, values + pass.axis.kept.begin * grid.node_pitch,
      lanes};
  const GeneralSlab<Taps, Uneven, Real> general{
      slab, pass, reinterpret_cast<GeneralLane<Taps, Uneven, Real>*>(lanes + grid.lanes)};
  const bool has_mirrors = pass.axis.has_mirrors();

  for (std::int64_t index = blockIdx.x; index < grid.slabs; index += gridDim.x) {
    slab.locate_lanes(index);
    if (has_mirrors) general.find_opposites();
    __syncthreads();
    slab.template start_loading<InShared>();
    if (has_mirrors) general.template start_loading_images<InShared>();
    if (pass.interpolates) general.weigh_lanes();
    finish_loading();
    if (has_mirrors) general.join_images();
    if constexpr (Taps <= 6) {
      if (pass.solves) general.solve();
    }
    if (pass.interpolates) {
      general.fill_ghosts();
      general.store();
      if (lost != nullptr) general.count_losses(lost);
    } else {
      general.store_coefficients();
    }
    if (InShared) return;
    __syncthreads();
  }
}

}  // namespace

template <class Real>
void shift_general_lines(Cuda& device, const Sweep& sweep, int axis, const Rows<Real>& f,
                         double* lost) {
  const GeneralPass pass = GeneralPass::of(sweep, axis);
  with_shift_kind(pass.axis, [&]<int Taps, bool Uneven>() {
    constexpr std::size_t lane_bytes =
        sizeof(Lane<Taps, Real>) + sizeof(GeneralLane<Taps, Uneven, Real>);
    const SlabLaunch launch = plan_slabs(device, sweep, axis, f, pass.axis.points, 0, lane_bytes);
    const auto kernel = launch.in_shared ? shift_general_slabs<Taps, Uneven, true, Real>
                                         : shift_general_slabs<Taps, Uneven, false, Real>;
    allow_shared_memory(kernel, launch.bytes);
    kernel<<<launch.blocks, launch.threads, launch.bytes, device.stream>>>(sweep, f, launch.grid,
                                                                           pass, lost);
  });
}

template void shift_general_lines(Cuda&, const Sweep&, int, const Rows<double>&, double*);
template void shift_general_lines(Cuda&, const Sweep&, int, const Rows<float>&, double*);

}  // namespace vlasta
