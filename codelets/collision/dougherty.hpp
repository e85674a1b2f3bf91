#pragma once

#include "codelets/collision/maxwellian.hpp"

namespace vlasta {

/// x ↦ gain x + offset: what a stretch of nodes does to the value that a sweep carries.
struct AffineMap {
  double gain;
  double offset;

  VLASTA_FORMULA AffineMap then(const AffineMap& later) const {
    return {later.gain * gain, later.gain * offset + later.offset};
  }
};

/// x ↦ (a x + b) / (c x + d): the same for the pivots. `rising` is the rate out of its last node.
struct PivotMap {
  double a;
  double b;
  double c;
  double d;
  double rising;

  VLASTA_FORMULA PivotMap unscaled_then(const PivotMap& later) const {
    return {later.a * a + later.b * c, later.a * b + later.b * d, later.c * a + later.d * c,
            later.c * b + later.d * d, later.rising};
  }
  /// The same map, far from overflow.
  VLASTA_FORMULA PivotMap scaled() const {
    double scale = 0;
#ifdef __CUDA_ARCH__
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(scale) : "d"(d));
#else
    scale = 1 / d;
#endif
    return {scale * a, scale * b, scale * c, scale * d, rising};
  }
  VLASTA_FORMULA PivotMap then(const PivotMap& later) const {
    return unscaled_then(later).scaled();
  }
};

/// Advances ∂f/∂t = ν L f, L f = ∂/∂v [(v − u) f + T ∂f/∂v], along one axis.
///
/// L has Scharfetter and Gummel's fluxes, which vanish on the sampled Maxwellian. With
/// G = (1 − θ L)⁻¹, a step is G [(1 − α) + α G]. For small s = ν dt that is the L-stable
/// second-order SDIRK method, and for large s a projection on the Maxwellian. A MomentFit then
/// gives each line the mass, momentum and energy of the exact solution.
template <class Team>
class Dougherty {
  using Value = typename Team::Value;
  using Array = typename Team::Array;

 public:
  VLASTA_FORMULA Dougherty(Team& team, const Fluid<Value>& fluid)
      : team_(team),
        fit_(team, fluid, [](int, const Value&) {}),
        temperature_(fluid.temperature),
        decay_(fluid.decay),
        alpha_(1 + 1.4142135623730951 * decay_),
        own_(team.array(1)),
        lower_(team.array(2)),
        upper_(team.array(3)) {
    factorise(fluid.flow, (1 - decay_ * decay_) / (2 * decay_ * (1 + alpha_)));
  }

  /// If the line `is_loaded`, `f` holds it.
  VLASTA_FORMULA void relax(int index, Array& f, bool is_loaded) {
    const NodeTable nodes = team_.nodes;
    const auto line = team_.line(index);
    if (!is_loaded) team_.each([&](int node) { f[node] = line.read(node); });
    const auto weigh = [&](Value(&sums)[3], int node) {
      add_powers(sums, f[node] * nodes(NodeTable::weight, node), fit_.offset(nodes, node));
    };
    Value missing[3] = {};
    solve(f, [&](int node, const Value& solved) {
      weigh(missing, node);
      f[node] = f[node] + alpha_ * (solved - f[node]);
    });
    const Value thermal = temperature_ * missing[0];
    Value excess[3] = {0 - missing[0], 0 - decay_ * missing[1],
                       (thermal - missing[2]) * (decay_ * decay_) - thermal};
    solve(f, [&](int node, const Value& solved) {
      f[node] = solved;
      weigh(excess, node);
    });
    team_.sum(excess);
    const auto parabola = fit_.with(excess);
    team_.each([&](int node) {
      line.write(node, f[node] - fit_.bell(nodes, node) * parabola(fit_.offset(nodes, node)));
    });
  }

 private:
  /// Of the flux through the face above a node: rising f[node] − falling f[node + 1].
  struct Rates {
    Value rising;
    Value falling;
  };

  VLASTA_FORMULA Rates rates_at(int node, const Value& flow, const Value& coldness,
                                const Value& diffusion) const {
    const NodeTable nodes = team_.nodes;
    const Value z =
        (nodes(NodeTable::face, node) - flow) * (coldness * nodes(NodeTable::gap, node));
    const Value inward = greatest<Value>(z, 0);
    const Value outward = inward - z;
    // |z| / (exp|z| − 1), up to where its series still falls.
    const Value size = least<Value>(inward + outward, 3.8);
    const Value square = size * size;
    const Value against =
        ((square * (1.0 / 30240) - 1.0 / 720) * square + 1.0 / 12) * square + (1 - 0.5 * size);
    const Value scale = diffusion * nodes(NodeTable::inverse_gap, node);
    return {scale * (against + outward), scale * (against + inward)};
  }

  /// Gauss's elimination with no subtraction, so that it stays accurate however large θ is.
  VLASTA_FORMULA void factorise(const Value& flow, const Value& theta) {
    const NodeTable nodes = team_.nodes;
    const Value coldness = 1 / temperature_;
    const Value diffusion = theta * temperature_;
    const auto take_rates = [&](int node) {
      const Rates rates = rates_at(node, flow, coldness, diffusion);
      lower_[node] = rates.rising;
      upper_[node] = rates.falling;
    };
    Value carried = 0;
    Value rising = 0;
    const auto eliminate = [&](int node) {
      const Value held = carried + nodes(NodeTable::weight, node);
      const Value leaving = lower_[node];
      const Value inverse = 1 / (held + leaving);
      carried = upper_[node] * held * inverse;
      own_[node] = inverse * nodes(NodeTable::weight, node);
      lower_[node] = rising * inverse;
      upper_[node] = upper_[node] * inverse;
      rising = leaving;
    };
    if constexpr (Team::is_split) {
      PivotMap map{1, 0, 0, 1, 0};
      team_.each(take_rates, [&](int node) {
        const double weight = nodes(NodeTable::weight, node);
        map = map.unscaled_then(
            {upper_[node], upper_[node] * weight, 1, weight + lower_[node], lower_[node]});
        if (node % 4 == 3) map = map.scaled();
      });
      const PivotMap below = team_.from_below(map, {1, 0, 0, 1, 0});
      carried = below.b / below.d;
      rising = below.rising;
      team_.each(eliminate);
    } else {
      team_.each(take_rates, eliminate);
    }
  }

  /// Gives G f to `use`, node by node. It may change `f` at that node.
  template <class Use>
  VLASTA_FORMULA void solve(Array& f, const Use& use) {
    Array partial = team_.array(4);
    Value carried = 0;
    if constexpr (Team::is_split) {
      AffineMap map{1, 0};
      team_.each([&](int node) { map = map.then({lower_[node], own_[node] * f[node]}); });
      carried = team_.from_below(map, {1, 0}).offset;
    }
    team_.each([&](int node) {
      const Value term = own_[node] * f[node];
      partial[node] = carried = lower_[node] * carried + term;
    });
    carried = 0;
    if constexpr (Team::is_split) {
      AffineMap map{1, 0};
      team_.each_downwards([&](int node) { map = map.then({upper_[node], partial[node]}); });
      carried = team_.from_above(map, {1, 0}).offset;
    }
    team_.each_downwards([&](int node) {
      carried = upper_[node] * carried + partial[node];
      use(node, carried);
    });
  }

  Team& team_;
  MomentFit<Value, 1, 5> fit_;
  Value temperature_;
  Value decay_;
  Value alpha_;
  Array own_;
  Array lower_;
  Array upper_;
};

template <class Team, class Value = typename Team::Value>
VLASTA_FORMULA void relax_dougherty(Team& team, const Collision& collision,
                                    const Fluid<Value>& fluid, Range lines,
                                    typename Team::Array& f) {
  Dougherty<Team> along_axis(team, fluid);
  for (int index = lines.begin; index < lines.end; ++index)
    along_axis.relax(index, f, collision.dimensions == 1);
}

}  // namespace vlasta
