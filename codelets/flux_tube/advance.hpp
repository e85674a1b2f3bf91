#pragma once

#include "codelets/flux_tube/terms.hpp"

namespace vlasta::inline codelets {

/// Turns waves back by an angle. It is a Padé approximant of sixth order, whose modulus is 1 at any
/// angle, and it needs no sine.
template <class Real, class Lanes>
class Rotation {
 public:
  VLASTA_FORMULA explicit Rotation(const typename Lanes::Factor& angle) {
    const auto squared = angle * angle;
    const auto even = Real{1} - Real(1.0 / 10) * squared;
    const auto odd = angle * (Real(0.5) - Real(1.0 / 120) * squared);
    const auto scaled = (odd + odd) / (even * even + odd * odd);
    versine_ = scaled * odd;
    sine_ = scaled * even;
  }
  VLASTA_FORMULA typename Lanes::Value operator()(const typename Lanes::Value& wave) const {
    return wave - (versine_ * wave + sine_ * Lanes::times_i(wave));
  }

 private:
  typename Lanes::Factor versine_;
  typename Lanes::Factor sine_;
};

/// The rate of g, and the next stage's g. The slab, which `IsUniform`, has no drifts.
template <class Real, bool IsUniform>
struct AdvanceG : StagePiece<Real> {
  RungeKuttaStage stage;
  StageParts parts;
  bool reads_target;
  Real damping_factor;
  const Real* own;
  const Real* earlier[RungeKuttaStage::count - 1];
  Real* target;

  template <class Lanes>
  VLASTA_FORMULA void cell(int row, int column, Range v_blocks) const {
    using Value = typename Lanes::Value;
    const int z = this->z_of(row);
    const int ring = this->ring_of(row);
    const Finish<Lanes> finish(*this, row, z, ring, column);
    const Range nodes = this->nodes_of(v_blocks);
    if (!parts.rate) {
      for (int v = nodes.begin; v < nodes.end; ++v) finish.store(v, finish.result(v, Value{}));
      return;
    }
    // All of a block is loaded before any is stored, which a compiler must assume to touch it.
    const auto finish_block = [&](int first, const auto& rate_of_h) {
      Value results[v_at_once];
      VLASTA_UNROLL
      for (int at = 0; at < v_at_once; ++at) {
        const int v = smaller(first + at, nodes.end - 1);
        results[at] = finish.result(v, rate_of_h(at, v));
      }
      VLASTA_UNROLL
      for (int at = 0; at < v_at_once; ++at) {
        if (first + at < nodes.end) finish.store(first + at, results[at]);
      }
    };
    if constexpr (IsUniform) {
      const Real* slopes = this->shared + this->h_at(z, ring) + column;
      for (int first = nodes.begin; first < nodes.end; first += v_at_once)
        finish_block(first, [&](int, int v) {
          return -this->node(v).v * Lanes::get(slopes + v * this->pitch);
        });
    } else {
      const LineTerms<Real, Lanes> line(*this, z, ring, column);
      for (int index = v_blocks.begin; index < v_blocks.end; ++index) {
        const auto terms = line.block(index);
        finish_block(index * v_at_once,
                     [&](int at, int) { return terms.kept[at] + terms.loss[at]; });
      }
    }
  }

 private:
  /// Adds the terms that are local to a point, and takes the step.
  template <class Lanes>
  class Finish {
    using Value = typename Lanes::Value;
    using Factor = typename Lanes::Factor;

   public:
    VLASTA_FORMULA Finish(const AdvanceG& body, int row, int z, int ring, int column)
        : body_(body),
          point_(body.point(z, ring)),
          group_(body.grid.v_points * body.stride),
          first_(row * group_ + column) {
      const TubeGrid& tube = body.grid;
      const auto factor = [&](const PlaneTable& table, int at) {
        return body.template factor<Lanes>(table, at, column);
      };
      if constexpr (!IsUniform) {
        curvature_ = factor(tube.curvature_drift, z);
        gradient_ = point_.mu_b * factor(tube.gradient_drift, z);
      }
      if (!body.parts.rate) return;
      field_ = body.template ring_field<Lanes>(z, ring, column);
      ky_ = factor(tube.ky, 0);
      damping_ = body.damping_factor * factor(tube.damping, 0);
    }

    VLASTA_FORMULA Value result(int v, const Value& rate_of_h) const {
      const std::int64_t at = first_ + v * body_.stride;
      const Real speed = body_.node(v).v;
      const Factor drift = (speed * speed) * curvature_ + gradient_;
      const Value g = Lanes::get(body_.own + at);
      Lanes::expect(body_.target + at + group_);
      Value rate = body_.reads_target ? Lanes::get(body_.target + at) : Value{};
      if (body_.parts.rate) {
        const Real heat = speed * speed / 2 + point_.mu_b - Real(1.5);
        const Factor drive =
            (point_.density_gradient + point_.temperature_gradient * heat) * ky_ + drift;
        rate = rate_of_h - (rate + drive * Lanes::times_i(field_.psi(speed)) + damping_ * g);
      }
      if (!body_.parts.advance) return rate;
      const auto before = [&](int index) {
        Lanes::expect(body_.earlier[index] + at + group_);
        return Lanes::get(body_.earlier[index] + at);
      };
      if constexpr (IsUniform) {
        return body_.stage.template next<Real>(g, rate, before,
                                               [](const Value& wave) { return wave; });
      } else {
        const Real half_step =
            static_cast<Real>(body_.stage.dt / 2) * point_.temperature_over_charge;
        return body_.stage.template next<Real>(g, rate, before,
                                               Rotation<Real, Lanes>(half_step * drift));
      }
    }
    VLASTA_FORMULA void store(int v, const Value& value) const {
      Lanes::put(body_.target + first_ + v * body_.stride, value);
    }

   private:
    const AdvanceG& body_;
    const RingPoint<Real>& point_;
    std::int64_t group_;
    std::int64_t first_;
    RingField<Value> field_{};
    Factor curvature_{};
    Factor gradient_{};
    Factor ky_{};
    Factor damping_{};
  };
};

}  // namespace vlasta::inline codelets
