#pragma once

#include "codelets/flux_tube/terms.hpp"

namespace vlasta::inline codelets {

/// The first `Count` TubeMoments of each ring, over v alone and with v²/2 for the heat.
template <class Real, int Count>
struct SumAlongV : StagePiece<Real> {
  using StagePiece<Real>::grid;
  const Real* g;

  template <class Lanes>
  VLASTA_FORMULA void cell(int row, int column, Range /*parts*/) const {
    using Value = typename Lanes::Value;
    const std::int64_t group = grid.v_points * this->stride;
    const Real* first = g + row * group + column;
    Value totals[tube_moments] = {};
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
    for (int v = 0; v < grid.v_points; ++v) {
      const VelocityNode<Real>& node = this->node(v);
      if (Count == tube_moments) Lanes::expect(first + group + v * this->stride);
      const Value own = Lanes::get(first + v * this->stride);
      const Value share = node.share * own;
      const Value heat = (node.v * node.v / 2) * share;
      totals[tube_density] += share;
      totals[tube_flow] += node.v * share;
      totals[tube_heat] += heat;
      totals[tube_heat_flow] += node.v * heat;
      totals[tube_square] += Lanes::product(share, own);
    }
    Real* to = this->sums_of(this->z_of(row), this->ring_of(row)) + column;
    VLASTA_UNROLL
    for (int moment = 0; moment < Count; ++moment)
      Lanes::put(to + moment * this->pitch, totals[moment]);
  }
};

/// After that, the loss.
template <class Real>
struct SumLoss : StagePiece<Real> {
  using StagePiece<Real>::grid;
  template <class Lanes>
  VLASTA_FORMULA void cell(int row, int column, Range /*parts*/) const {
    const int z = this->z_of(row);
    const int ring = this->ring_of(row);
    const LineTerms<Real, Lanes> line(*this, z, ring, column);
    typename Lanes::Value total{};
    for (int index = 0; index < grid.v_blocks(); ++index) {
      const auto terms = line.block(index);
      VLASTA_UNROLL
      for (int at = 0; at < v_at_once; ++at) {
        const int v = index * v_at_once + at;
        if (v < grid.v_points)
          total += -this->node(v).share * Lanes::product(line.h(v), terms.loss[at]);
      }
    }
    Lanes::put(this->sums_of(z, ring) + tube_loss * this->pitch + column, total);
  }
};

/// Adds the panel's rings to the sums of the stage, in their order. Rows are z for the `Sources`,
/// and otherwise (species, z).
template <class Real, bool Sources>
struct SumRings : StagePiece<Real> {
  using StagePiece<Real>::grid;
  bool is_first;
  double* totals;

  template <class Lanes>
  VLASTA_FORMULA void cell(int row, int column, Range /*parts*/) const {
    using Value = typename Lanes::Value;
    constexpr int most = Sources ? 2 : int{tube_moments};
    const int count = Sources ? grid.potentials : most;
    const int z = row % grid.z_points;
    const int species = row / grid.z_points;
    const Range own =
        Sources ? this->rings
                : this->rings.overlap({species * grid.mu_points, (species + 1) * grid.mu_points});
    if (own.empty() && !is_first) return;
    const std::int64_t part = grid.z_points * this->field_stride;
    double* to = totals + species * count * part + z * this->field_stride + column;
    Value total[most] = {};
    VLASTA_UNROLL
    for (int at = 0; at < most; ++at) {
      if (!is_first && at < count) total[at] = Lanes::get(to + at * part);
    }
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
    for (int ring = own.begin; ring < own.end; ++ring) {
      const RingPoint<Real>& point = this->point(z, ring);
      const auto j0 =
          point.share * this->template factor<Lanes>(grid.j0, grid.table_row(z, ring), column);
      const auto sum = [&](int moment) {
        return Lanes::get(this->sums_of(z, ring) + moment * this->pitch + column);
      };
      if constexpr (Sources) {
        total[0] += (point.charge_density * j0) * sum(tube_density);
        total[1] += (point.charge_density * point.speed * j0) * sum(tube_flow);
      } else {
        const Real heat = point.mu_b - Real(1.5);
        total[tube_density] += j0 * sum(tube_density);
        total[tube_flow] += j0 * sum(tube_flow);
        total[tube_heat] += j0 * (sum(tube_heat) + heat * sum(tube_density));
        total[tube_heat_flow] += j0 * (sum(tube_heat_flow) + heat * sum(tube_flow));
        total[tube_square] += point.share * sum(tube_square);
        total[tube_loss] += point.share * sum(tube_loss);
      }
    }
    VLASTA_UNROLL
    for (int at = 0; at < most; ++at) {
      if (at < count) Lanes::put(to + at * part, total[at]);
    }
  }
};

}  // namespace vlasta::inline codelets
