#pragma once

#include <cmath>
#include <type_traits>

#include "codelets/flux_tube/piece.hpp"

namespace vlasta::inline codelets {

/// Writes h / F = g / F + ψ Z / T into the scratch, and its copies past the ends of z.
template <class Real>
struct FillH : StagePiece<Real> {
  using StagePiece<Real>::grid;
  const Real* g;

  template <class Lanes>
  VLASTA_FORMULA void cell(int row, int column, Range v_blocks) const {
    const int z = this->z_of(row);
    const Range nodes = this->nodes_of(v_blocks);
    copy<Lanes>(row, column, z, column, nodes);
    if (grid.is_uniform) return;
    if (z < line_reach) fill_ghosts<Lanes>(row, column, 1, nodes);
    if (z >= grid.z_points - line_reach) fill_ghosts<Lanes>(row, column, -1, nodes);
  }

 private:
  template <class Lanes>
  VLASTA_FORMULA void copy(int row, int from, int to_z, int to, Range nodes) const {
    const int z = this->z_of(row);
    const int ring = this->ring_of(row);
    const Real response = this->point(z, ring).charge_over_temperature;
    const auto potentials = this->template ring_field<Lanes>(z, ring, from);
    const std::int64_t group = grid.v_points * this->stride;
    const Real* __restrict source = g + row * group + from;
    Real* __restrict target = this->h + this->h_at(to_z, ring) + to;
    for (int v = nodes.begin; v < nodes.end; ++v) {
      Lanes::expect(source + group + v * this->stride);
      Lanes::put(target + v * this->pitch, Lanes::get(source + v * this->stride) +
                                               response * potentials.psi(this->node(v).v));
    }
  }

  template <class Lanes>
  VLASTA_FORMULA void fill_ghosts(int row, int column, int direction, Range nodes) const {
    const int ghost = this->z_of(row) + direction * grid.z_points;
    const int first = (this->first_column + column) / 2;
    const int last = first + Lanes::columns / 2 - 1;
    const int from = grid.linked(first, direction);
    const bool is_in_one_row = grid.plane.mode_y(first) == grid.plane.mode_y(last);
    const int last_from = grid.linked(last, direction);
    if (is_in_one_row && from >= 0 && last_from >= 0)
      return copy<Lanes>(row, 2 * from - this->first_column, ghost, column, nodes);
    if constexpr (!std::is_same_v<Lanes, OneWave<Real>>) {
      for (int at = column; at < smaller(column + Lanes::columns, this->columns); at += 2)
        fill_ghosts<OneWave<Real>>(row, at, direction, nodes);
    } else {
      Real* target = this->h + this->h_at(ghost, this->ring_of(row)) + column;
      for (int v = nodes.begin; v < nodes.end; ++v) Lanes::put(target + v * this->pitch, {});
    }
  }
};

/// The spectral derivative of h along the slab's z. Rows are (ring, v, block of z).
template <class Real>
struct DifferentiateSlab : StagePiece<Real> {
  using StagePiece<Real>::grid;
  VLASTA_FORMULA int z_blocks() const { return divide_up(grid.z_points, z_at_once); }

  template <class Lanes>
  VLASTA_FORMULA void cell(int row, int column, Range /*parts*/) const {
    const int first = row % z_blocks() * z_at_once;
    const int line = row / z_blocks();
    const std::int64_t at = this->h_at(0, this->rings.begin + line / grid.v_points) +
                            line % grid.v_points * this->pitch + column;
    const std::int64_t step = grid.v_points * this->pitch;
    const Real* weights = this->template list<Real>(grid.derivative_at) + grid.z_points + first;
    typename Lanes::Value slopes[z_at_once] = {};
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
    for (int node = 0; node < grid.z_points; ++node) {
      const auto own = Lanes::get(this->h + at + node * step);
      VLASTA_UNROLL
      for (int z = 0; z < z_at_once; ++z) slopes[z] += weights[z - node] * own;
    }
    VLASTA_UNROLL
    for (int z = 0; z < z_at_once; ++z) {
      if (first + z < grid.z_points) Lanes::put(this->shared + at + (first + z) * step, slopes[z]);
    }
  }
};

/// The parallel flow, the perpendicular flow and the heat of h, which collisions give back. Rows
/// are (species, z).
template <class Real>
struct SumRestored : StagePiece<Real> {
  using StagePiece<Real>::grid;
  template <class Lanes>
  VLASTA_FORMULA void cell(int row, int column, Range /*parts*/) const {
    using Value = typename Lanes::Value;
    const int z = row % grid.z_points;
    const int first = this->rings.begin + row / grid.z_points * grid.mu_points;
    Value totals[3] = {};
    for (int ring = first; ring < first + grid.mu_points; ++ring) {
      Value density{};
      Value flow{};
      Value heat{};
      for (int v = 0; v < grid.v_points; ++v) {
        const VelocityNode<Real>& node = this->node(v);
        const Value share =
            node.share * Lanes::get(this->h + this->h_at(z, ring) + v * this->pitch + column);
        density += share;
        flow += node.flow_shape * share;
        heat += node.heat_shape * share;
      }
      const RingPoint<Real>& point = this->point(z, ring);
      const int table_row = grid.table_row(z, ring);
      const auto j0 = point.share * this->template factor<Lanes>(grid.j0, table_row, column);
      totals[0] += (point.flow_scale * j0) * flow;
      totals[1] +=
          (point.share * this->template factor<Lanes>(grid.j1, table_row, column)) * density;
      totals[2] += (point.heat_scale * j0) * (heat + point.heat_shape * density);
    }
    for (int part = 0; part < 3; ++part)
      Lanes::put(this->restored(z, first) + part * this->pitch + column, totals[part]);
  }
};

/// The terms in h of a flux tube, at one z and ring: streaming and the mirror force, which keep the
/// free energy, and the dissipation and collisions, which drain it.
template <class Real, class Lanes>
class LineTerms {
  using Value = typename Lanes::Value;
  using Factor = typename Lanes::Factor;

 public:
  struct Block {
    Value kept[v_at_once];
    Value loss[v_at_once];
  };

  VLASTA_FORMULA LineTerms(const StagePiece<Real>& piece, int z, int ring, int column)
      : piece_(piece),
        point_(piece.point(z, ring)),
        z_(z),
        ring_(ring),
        column_(column),
        h_(piece.h + piece.h_at(z, ring) + column) {
    const TubeGrid& grid = piece.grid;
    absorption_ = point_.speed * factor(grid.absorption, 0);
    const Real difference[] = {-1, 3, -3, 1};
    const int first = ring / grid.mu_points * (grid.z_points + line_reach) + z;
    VLASTA_UNROLL
    for (int at = 0; at <= line_reach; ++at) {
      const Factor weight =
          (difference[line_reach - at] * point_.damper[at]) * factor(grid.damper, first + at);
      VLASTA_UNROLL
      for (int tap = 0; tap <= line_reach; ++tap) damper_[at + tap] -= difference[tap] * weight;
    }
  }

  VLASTA_FORMULA Value h(int v) const { return Lanes::get(h_ + v * piece_.pitch); }

  /// Nodes past the last repeat it.
  VLASTA_FORMULA Block block(int index) const {
    const TubeGrid& grid = piece_.grid;
    const auto* couplings =
        piece_.template list<VelocityCoupling<Real>>(grid.couplings_at) + index * grid.v_points;
    Block terms{};
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
    for (int v = 0; v < grid.v_points; ++v) {
      const Value other = h(v);
      VLASTA_UNROLL
      for (int at = 0; at < v_at_once; ++at) {
        terms.kept[at] += couplings[v].mirror[at] * other;
        terms.loss[at] += couplings[v].absorber[at] * other;
      }
    }
    const std::int64_t step = grid.v_points * piece_.pitch;
    VLASTA_UNROLL
    for (int at = 0; at < v_at_once; ++at) {
      const int v = smaller(index * v_at_once + at, grid.v_points - 1);
      Value streamed{};
      Value damped{};
      VLASTA_UNROLL
      for (int tap = 0; tap < line_taps; ++tap) {
        const Value other = Lanes::get(h_ + v * piece_.pitch + (tap - line_reach) * step);
        if (tap != line_reach) streamed += point_.streaming[tap] * other;
        damped += damper_[tap] * other;
      }
      const Real speed = piece_.node(v).v;
      terms.kept[at] = point_.mirror * terms.kept[at] + speed * streamed;
      terms.loss[at] = absorption_ * terms.loss[at] + std::abs(speed) * damped;
      if (grid.has_collisions) terms.loss[at] += point_.collisions * collide(v);
    }
    return terms;
  }

 private:
  VLASTA_FORMULA Factor factor(const PlaneTable& table, int row) const {
    return piece_.template factor<Lanes>(table, row, column_);
  }

  VLASTA_FORMULA Value collide(int v) const {
    const TubeGrid& grid = piece_.grid;
    const int mu = ring_ % grid.mu_points;
    const Real* diffusion = piece_.template list<Real>(grid.mu_diffusion_at) +
                            (z_ * grid.mu_points + mu) * grid.mu_points;
    const Real* first = piece_.h + piece_.h_at(z_, ring_ - mu) + v * piece_.pitch + column_;
    const std::int64_t step = StagePanel::h_points(grid) * grid.v_points * piece_.pitch;
    Value sum = (-point_.larmor_squared * factor(grid.k_squared, z_)) * h(v);
    for (int other = 0; other < grid.mu_points; ++other)
      sum += diffusion[other] * Lanes::get(first + other * step);
    const Real* along_v = piece_.template list<Real>(grid.v_diffusion_at) + v * grid.v_points;
    for (int other = 0; other < grid.v_points; ++other) sum += along_v[other] * h(other);

    const auto restored = [&](int part) {
      return Lanes::get(piece_.restored(z_, ring_) + part * piece_.pitch + column_);
    };
    const VelocityNode<Real>& node = piece_.node(v);
    const int row = grid.table_row(z_, ring_);
    return sum + factor(grid.j1, row) * restored(1) +
           factor(grid.j0, row) * (node.flow_shape * restored(0) +
                                   (node.heat_shape + point_.heat_shape) * restored(2));
  }

  const StagePiece<Real>& piece_;
  const RingPoint<Real>& point_;
  int z_;
  int ring_;
  int column_;
  const Real* h_;
  Factor absorption_;
  Factor damper_[line_taps]{};
};

}  // namespace vlasta::inline codelets
