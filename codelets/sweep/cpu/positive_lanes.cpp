#include "codelets/sweep/cpu/positive_lanes.hpp"

namespace vlasta::inline codelets {
namespace {

/// Calls `kernel(stencil, lane)` for each vector of a group's lanes.
template <class Real, class Kernel>
void for_each_vector(Interpolation scheme, const LaneGroup<Real>& group, const Kernel& kernel) {
  const auto run = [&]<int Taps, int LinearTaps>() {
    with_simd<Real>([&]<class Vector>() {
      const Kernel own = kernel;
      using Positive = PositiveStencil<Taps, LinearTaps, Vector>;
      for (int lane = 0; lane < lane_block_of<Real>; lane += lanes_of<Vector>)
        own.template operator()<Vector>(group.template positive_at<Positive>(lane), lane);
    });
  };
  with_taps_and_bands(scheme, [&]<int Taps, int Bands>() {
    constexpr int linear_taps = 2 * Bands + 2;
    if (group.taps == PositiveStencil<Taps, linear_taps>::taps)
      return run.template operator()<Taps, linear_taps>();
    run.template operator()<Taps + 1, linear_taps + 1>();
  });
}

}  // namespace

template <class Real>
void apply_positive(Interpolation scheme, const LaneGroup<Real>& group, const Real* source,
                    Real* const* target, int nodes, bool accumulate, Lookahead<Real>& ahead) {
  for_each_vector<Real>(scheme, group, [=, &ahead]<class Vector>(const auto& stencil, int lane) {
    Lookahead<Real> fetching = ahead;
    const auto coefficient = [=](int node) { return load<Vector>(node_of(source, node) + lane); };
    Vector here = stencil.half_at(coefficient, 0);
    Vector given = stencil.flux_at(coefficient, 0, stencil.half_at(coefficient, -1), here);
    in_batches<4>(nodes, [&]<int Count>(int first) {
      Vector results[Count];
      VLASTA_UNROLL
      for (int node = 0; node < Count; ++node) {
        const Vector next = stencil.half_at(coefficient, first + node + 1);
        const Vector taken = stencil.flux_at(coefficient, first + node + 1, here, next);
        results[node] = stencil.result(here, given, taken);
        here = next;
        given = taken;
      }
      VLASTA_UNROLL
      for (int node = 0; node < Count; ++node) {
        Real* to = target[first + node] + lane;
        store(to, accumulate ? results[node] + load<Vector>(to) : results[node]);
      }
      fetching.cover(Count * lanes_of<Vector>);
    });
    ahead = fetching;
  });
}

template <class Real>
void add_positive_outflow(Interpolation scheme, const SweptAxis& axis, const LaneGroup<Real>& group,
                          const Real* block, double* outflow) {
  Real lost[lane_block_of<Real>];
  for_each_vector<Real>(scheme, group, [&]<class Vector>(const auto& stencil, int lane) {
    const auto inside = [=](int node) { return load<Vector>(node_of(block, node) + lane); };
    store(lost + lane, stencil.outflow(extend(axis, inside)));
  });
  add_scaled(1, lost, outflow, lane_block_of<Real>);
}

template void apply_positive(Interpolation, const LaneGroup<double>&, const double*, double* const*,
                             int, bool, Lookahead<double>&);
template void apply_positive(Interpolation, const LaneGroup<float>&, const float*, float* const*,
                             int, bool, Lookahead<float>&);
template void add_positive_outflow(Interpolation, const SweptAxis&, const LaneGroup<double>&,
                                   const double*, double*);
template void add_positive_outflow(Interpolation, const SweptAxis&, const LaneGroup<float>&,
                                   const float*, double*);

}  // namespace vlasta::inline codelets
