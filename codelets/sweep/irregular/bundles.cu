#include "codelets/irregular/ends.hpp"
#include "codelets/irregular/losses.hpp"
#include "codelets/sweep/cuda/bundle.cuh"
#include "codelets/sweep/irregular/correction.cuh"

namespace vlasta::inline codelets {
namespace {

/// A WideLine with factors that differ in every row.
template <class Real>
struct UnevenLine : WideLine<Real> {
  const IrregularAxis& axis;

  /// Only what a recurrence uses is read.
  __device__ SplineRow row(int index) const {
    const auto pair = [&](int at) {
      return read_pair(axis.tables + axis.rows_at, axis.row_slot(index, at));
    };
    const TwoValues pairs[] = {pair(0), pair(1), pair(2), pair(3)};
    return {{pairs[0].first, pairs[2].first},
            {pairs[1].first, pairs[3].first},
            {pairs[1].second, pairs[3].second},
            {},
            pairs[0].second};
  }
};

template <int Taps, bool Uneven, class Real>
struct IrregularLane {
  Shift<Taps, Uneven> shift;
  Real* row;             ///< Its first node.
  const Real* opposite;  ///< Its edges.
  double on_mirrors[2];
  LineCorrection correction;
};

/// The stages that an irregular axis adds to a bundle, whose lines lie between their mirror images.
template <int Taps, bool Uneven, class Real>
struct IrregularBundle {
  using Plain = Bundle<Stencil<Taps, Real>, 0, Real>;
  const Plain& bundle;
  const IrregularPass& pass;
  IrregularLane<Taps, Uneven, Real>* lanes;
  const IrregularAxis& axis = pass.axis;
  const LineGrid& grid = bundle.grid;

  __device__ WideLine<Real> line(int lane) const {
    const SharedLineOf<Real> kept = bundle.line(lane);
    return {{kept.first - axis.kept.begin * kept.pitch, kept.pitch}};
  }

  /// Calls `visit(lane, index)` for `count` indices of each line, on the last threads first.
  template <class Visit>
  __device__ void for_each_lane(int count, const Visit& visit) const {
    for (int at = grid.threads - 1 - bundle.thread; at < count * grid.lanes; at += grid.threads) {
      const int lane = at & (grid.lanes - 1);
      if (bundle.lanes[lane].item >= 0) visit(lane, at / grid.lanes);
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
             lane < grid.lanes && bundle.lanes[lane].item >= 0;
             lane += static_cast<int>(blockDim.y)) {
          visit(lane, side, axis.from_wall(side, -distance), image);
        }
      }
    }
  }

  /// The second half of the lanes takes the opposites of the first, so both are read before either
  /// is stored. Lanes that have no line of their own repeat one.
  __device__ void locate_pairs(std::int64_t index) const {
    if (bundle.thread >= grid.lanes) return;
    const Reflection& reflection = pass.mirrors.reflection;
    const int half = grid.lanes / 2;
    const int lines = bundle.sweep.lines(0);
    const std::int64_t at = std::min(index * half + (bundle.thread & (half - 1)),
                                     std::int64_t{reflection.pairs_in(bundle.f.batch)} * lines - 1);
    const int first = reflection.first_of_pair(static_cast<int>(at / lines));
    const int item = bundle.thread < half ? first : reflection.opposite(first);
    const auto line = static_cast<int>(at % lines);
    bundle.take_line(item, line);
    lanes[bundle.thread].opposite =
        bundle.f.at(line) + reflection.opposite(item) * bundle.f.item_step;
  }

  __device__ void find_opposites() const {
    if (bundle.thread >= grid.lanes || bundle.lanes[bundle.thread].item < 0) return;
    const auto& place = bundle.lanes[bundle.thread];
    lanes[bundle.thread].opposite = pass.opposite_of<Real>(place.item, place.line);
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
    if (bundle.thread >= grid.lanes || bundle.lanes[bundle.thread].item < 0) return;
    const int item = bundle.lanes[bundle.thread].item;
    lanes[bundle.thread].row =
        bundle.f.at(bundle.lanes[bundle.thread].first_row) + bundle.lanes[bundle.thread].offset;
    lanes[bundle.thread].shift =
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
    const WideLine<Real> own = line(bundle.thread & (grid.lanes - 1));
    const int first = bundle.thread / grid.lanes * grid.segment;
    if constexpr (Uneven) {
      solve_in_segments<bands>(axis.spline, UnevenLine<Real>{own, axis}, first, grid.segment);
    } else {
      solve_in_segments<bands>(axis.spline, own, first, grid.segment);
    }
  }

  __device__ void fill_ghosts() const {
    for_each_lane(Taps, [&](int lane, int ghost) {
      WideLine<Real> own = line(lane);
      fill_ghost(axis, own, ghost % 2, 1 + ghost / 2);
    });
    __syncthreads();
  }

  __device__ void count_outflow(double* lost) const {
    for_each_lane(1, [&](int lane, int /*index*/) {
      const auto& place = bundle.lanes[lane];
      const bool counts = bundle.sweep.counts_outflow(
          grid.axis, bundle.sweep.first_point_of_line(grid.axis, place.line));
      lost[std::int64_t{place.line} * bundle.f.batch + place.item] =
          counts ? lost_beyond<Taps>(axis, line(lane), lanes[lane].shift.cells) : 0;
    });
  }

  /// Long lines are few, and their shifts long, so threads share each sum.
  __device__ void find_crossings() const {
    const auto still = Shift<Taps, Uneven>::of(axis, 0, 0);
    const int sums = 2 * grid.lanes;
    const int at = grid.threads - 1 - bundle.thread;
    const int sharers = grid.threads >= 4 * sums ? min(grid.threads / sums, warp) : 1;
    for (int sum = at / sharers; sum < sums; sum += grid.threads / sharers) {
      const int lane = sum & (grid.lanes - 1);
      const int side = sum / grid.lanes;
      const auto& place = bundle.lanes[lane];
      double value = 0;
      if (place.item >= 0) {
        value = lost_to_wall(axis, lanes[lane].shift, still, line(lane), side,
                             lanes[lane].on_mirrors[side], {at % sharers, sharers});
      }
      for (int distance = 1; distance < sharers; distance *= 2)
        value += __shfl_xor_sync(~0U, value, distance);
      if (place.item < 0 || at % sharers != 0) continue;
      lanes[lane].correction.crossings[side] =
          find_crossing(axis, lanes[lane].shift, still, line(lane), side,
                        lanes[lane].on_mirrors[side], value, pass.positive);
    }
    __syncthreads();
  }

  /// A pair for each line.
  __device__ void count_wall_losses(double* lost) const {
    for_each_lane(2, [&](int lane, int side) {
      const auto& place = bundle.lanes[lane];
      lost[(std::int64_t{place.line} * bundle.f.batch + place.item) * 2 + side] =
          lanes[lane].correction.crossings[side].counted;
    });
  }

  /// Takes the stored values back into the bundle, in place of the coefficients.
  __device__ void correct() const {
    __syncthreads();
    bundle.template start_loading<false>();
    __syncthreads();
    const int lane = bundle.thread & (grid.lanes - 1);
    const SegmentCorrector<Real> corrector(pass, bundle.line(lane), lanes[lane].correction,
                                           bundle.lanes[lane].item >= 0, bundle.thread / grid.lanes,
                                           grid.threads / grid.lanes);
    corrector.return_excesses();
    if constexpr (Taps <= 6) corrector.template damp<Taps>(std::fabs(lanes[lane].shift.cells));
    if (pass.positive) corrector.keep_positive(1 - lanes[lane].shift.upstream());
    store_bundle();
  }

  __device__ void store_bundle() const {
    bundle.share_out([&](int lane, int first, int step) {
      bundle.walk(bundle.lanes[lane], {first, axis.kept.size()}, step,
                  [&](int node, Real* value) { store_to_global(value, bundle.line(lane)(node)); });
    });
  }

  __device__ void store() const {
    if constexpr (Uneven) {
      if (grid.rows && grid.row_step == 0 && bundle.sweep.lines(0) >= 4) return store_rows();
      bundle.share_out([&](int lane, int first, int step) { store_in_bursts(lane, first, step); });
    } else {
      bundle.share_out([&](int lane, int first, int step) {
        const WideLine<Real> own = line(lane);
        const Shift<Taps, Uneven> shift = lanes[lane].shift;
        bundle.walk(
            bundle.lanes[lane], {first, axis.kept.size()}, step, [&](int node, Real* value) {
              store_to_global(value, static_cast<Real>(
                                         shift.value_at(axis, own, axis.kept.begin + node, node)));
            });
      });
    }
  }

 private:
  __device__ double foot_of(int node, double cells) const {
    const double foot = __ldg(axis.tables + axis.nodes_at + 1 + node) + cells;
    return foot + axis.turn_for(foot);
  }

  /// Each value takes three look-ups in turn, so a thread keeps those of several nodes in flight.
  __device__ void store_in_bursts(int lane, int first, int step) const {
    constexpr int burst = Taps == 4 ? 4 : 2;
    const WideLine<Real> own = line(lane);
    const auto [cells, reached, inflow, unused] = lanes[lane].shift;
    const int first_row = bundle.lanes[lane].first_row;
    const std::int64_t offset = bundle.lanes[lane].offset;
    for (int start = axis.kept.begin + first; start < axis.kept.end; start += burst * step) {
      double feet[burst];
      TwoValues bins[burst];
      int in[burst];
      double values[burst];
      VLASTA_UNROLL
      for (int next = 0; next < burst; ++next) {
        feet[next] = foot_of(min(start + next * step, axis.kept.end - 1), cells);
        bins[next] = axis.bin_of(feet[next]);
      }
      VLASTA_UNROLL
      for (int next = 0; next < burst; ++next) in[next] = axis.cell_in(bins[next], feet[next]);
      VLASTA_UNROLL
      for (int next = 0; next < burst; ++next) {
        const Stencil<Taps> stencil = axis.stencil_in<Taps>(in[next], feet[next]);
        values[next] = stencil.apply([&](int tap) { return own.get(stencil.offset + tap); });
      }
      VLASTA_UNROLL
      for (int next = 0; next < burst; ++next) {
        const int node = start + next * step;
        const int index = node - axis.kept.begin;
        if (node >= axis.kept.end) break;
        store_to_global(
            bundle.f.at(first_row + index * grid.row_step) + offset + index * grid.value_step,
            static_cast<Real>(reached.contains(node) ? values[next] : inflow));
      }
    }
  }

  /// A thread takes its node through several lines, since those of one item share their weights.
  __device__ void store_rows() const {
    const int count = divide_up(grid.lanes, static_cast<int>(blockDim.y));
    const int last = min(grid.lanes, count * static_cast<int>(threadIdx.y + 1));
    for (int first = count * static_cast<int>(threadIdx.y);
         first < last && bundle.lanes[first].item >= 0;) {
      int end = first + 1;
      while (end < last && bundle.lanes[end].item == bundle.lanes[first].item) ++end;
      const auto [cells, reached, inflow, unused] = lanes[first].shift;
      for (int node = axis.kept.begin + static_cast<int>(threadIdx.x); node < axis.kept.end;
           node += static_cast<int>(blockDim.x)) {
        const double foot = foot_of(node, cells);
        const Stencil<Taps> stencil =
            axis.stencil_in<Taps>(axis.cell_in(axis.bin_of(foot), foot), foot);
#pragma unroll 4
        for (int lane = first; lane < end; ++lane) {
          const WideLine<Real> own = line(lane);
          const double value =
              stencil.apply([&](int tap) { return own.get(stencil.offset + tap); });
          store_to_global(lanes[lane].row + (node - axis.kept.begin),
                          static_cast<Real>(reached.contains(node) ? value : inflow));
        }
      }
      first = end;
    }
  }
};

template <int Taps, bool Uneven, bool InShared, class Real>
__global__ void __launch_bounds__(Uneven ? 512 : 768, 1)
    shift_irregular_bundles(const __grid_constant__ Sweep sweep,
                            const __grid_constant__ Rows<Real> f,
                            const __grid_constant__ LineGrid grid,
                            const __grid_constant__ IrregularPass pass, double* lost) {
  extern __shared__ __align__(16) double shared[];
  auto* values = reinterpret_cast<Real*>(
      InShared ? shared : grid.bundle_scratch + std::int64_t{blockIdx.x} * grid.bundle_size);
  auto* lanes =
      reinterpret_cast<Lane<Stencil<Taps, Real>>*>(shared + (InShared ? grid.bundle_size : 0));
  const Bundle<Stencil<Taps, Real>, 0, Real> bundle{
      sweep, sweep.axes[grid.axis], f, grid, values + pass.axis.kept.begin * grid.node_pitch,
      lanes};
  const IrregularBundle<Taps, Uneven, Real> irregular{
      bundle, pass, reinterpret_cast<IrregularLane<Taps, Uneven, Real>*>(lanes + grid.lanes)};
  const bool has_mirrors = pass.axis.has_mirrors();

  for (std::int64_t index = blockIdx.x; index < grid.bundles; index += gridDim.x) {
    if (has_mirrors && pass.mirrors.in_pairs) {
      irregular.locate_pairs(index);
    } else {
      bundle.locate_lanes(index);
      if (has_mirrors) irregular.find_opposites();
    }
    __syncthreads();
    bundle.template start_loading<InShared>();
    if (has_mirrors) irregular.template start_loading_images<InShared>();
    if (pass.interpolates) irregular.weigh_lanes();
    finish_loading();
    if (has_mirrors) irregular.join_images();
    if constexpr (Taps <= 6) {
      if (pass.solves) irregular.solve();
    }
    if (pass.interpolates) {
      irregular.fill_ghosts();
      irregular.store();
      if (pass.axis.has_walls()) irregular.find_crossings();
      if constexpr (Uneven) {
        if (lost != nullptr && !pass.axis.has_walls()) irregular.count_outflow(lost);
      }
      if (pass.corrects()) irregular.correct();
      if (lost != nullptr && pass.axis.has_walls()) irregular.count_wall_losses(lost);
    } else {
      irregular.store_bundle();
    }
    if (InShared) return;
    __syncthreads();
  }
}

}  // namespace

template <class Real>
void shift_irregular_lines(Cuda& device, const Sweep& sweep, int axis, const Rows<Real>& f,
                           double* lost) {
  const IrregularPass pass = IrregularPass::of(sweep, axis);
  with_shift_kind(pass.axis, [&]<int Taps, bool Uneven>() {
    constexpr std::size_t lane_bytes =
        sizeof(Lane<Stencil<Taps, Real>>) + sizeof(IrregularLane<Taps, Uneven, Real>);
    const BundleLaunch launch =
        plan_bundles(device, sweep, axis, f, pass.axis.points, 0, lane_bytes);
    const auto kernel = launch.in_shared ? shift_irregular_bundles<Taps, Uneven, true, Real>
                                         : shift_irregular_bundles<Taps, Uneven, false, Real>;
    allow_shared_memory(kernel, launch.bytes);
    kernel<<<launch.blocks, launch.threads, launch.bytes, device.stream>>>(sweep, f, launch.grid,
                                                                           pass, lost);
  });
}

template void shift_irregular_lines(Cuda&, const Sweep&, int, const Rows<double>&, double*);
template void shift_irregular_lines(Cuda&, const Sweep&, int, const Rows<float>&, double*);

}  // namespace vlasta::inline codelets
