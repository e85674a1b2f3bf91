#pragma once

#include "codelets/collision/maxwellian.hpp"

namespace vlasta::inline codelets {

/// x ↦ gain x + offset: what a stretch of nodes does to the value that a sweep carries.
struct AffineMap {
  double gain;
  double offset;

  VLASTA_FORMULA AffineMap then(const AffineMap& later) const {
    return {later.gain * gain, multiply_add(later.gain, offset, later.offset)};
  }
};

/// x ↦ (a x + b) / (c x + d): the same for the pivots. `rising` is the rate out of its last node.
struct PivotMap {
  double a;
  double b;
  double c;
  double d;
  double rising;

  /// One more node, which takes x to falling (x + weight) / (x + weight + rising).
  VLASTA_FORMULA PivotMap through(double weight, double next_rising, double falling) const {
    const double held_a = a + weight * c;
    const double held_b = b + weight * d;
    return {falling * held_a, falling * held_b, held_a + next_rising * c, held_b + next_rising * d,
            next_rising};
  }
  /// The same map, far from overflow.
  VLASTA_FORMULA PivotMap scaled() const {
    const double scale = rough_reciprocal(d);
    return {scale * a, scale * b, scale * c, scale * d, rising};
  }
  VLASTA_FORMULA PivotMap then(const PivotMap& later) const {
    return PivotMap{later.a * a + later.b * c, later.a * b + later.b * d, later.c * a + later.d * c,
                    later.c * b + later.d * d, later.rising}
        .scaled();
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
        bell_(team.slow_array(5)),
        // The fit is a small correction, for which nearly a Maxwellian serves.
        fit_(team, fluid, bell_, [](const Value& x) { return decay_by<1, 5>(x); }),
        flow_(fluid.flow),
        temperature_(fluid.temperature),
        decay_(fluid.decay),
        alpha_(1 + 1.4142135623730951 * decay_),
        own_(team.array(1)),
        lower_(team.array(2)),
        upper_(team.array(3)) {
    factorise((1 - decay_ * decay_) * reciprocal(2 * decay_ * (1 + alpha_)));
  }

  /// If the line `is_loaded`, `f` holds it.
  VLASTA_FORMULA void relax(int index, Array& f, bool is_loaded) {
    const NodeTable nodes = team_.nodes;
    const auto line = team_.line(index);
    const auto each = [&](const auto& action) { team_.each(action); };
    const auto read_each = [&](const auto& action) {
      is_loaded ? each(action) : line.read(f, action);
    };
    Array partial = team_.array(4);
    LineIntegrals<Value> before;
    solve(read_each, f, partial, [&](int node, const Value& solved) {
      before.add(nodes, node, f[node]);
      f[node] = f[node] + alpha_ * (solved - f[node]);
    });
    LineIntegrals<Value> after;
    solve(each, f, f, [&](int node, const Value& solved) {
      after.add(nodes, node, solved);
      f[node] = solved;
    });
    before = before.about(flow_);
    after = after.about(flow_);
    const Value thermal = temperature_ * before.of[0];
    Value missing[3] = {before.of[0] - after.of[0], decay_ * before.of[1] - after.of[1],
                        thermal + (before.of[2] - thermal) * (decay_ * decay_) - after.of[2]};
    team_.sum(missing);
    const auto parabola = fit_.with(missing);
    line.write(
        f, [&](int node) { return f[node] + bell_[node] * parabola(fit_.offset(nodes, node)); });
  }

 private:
  /// Of the flux through the face above a node: rising f[node] − falling f[node + 1].
  struct Rates {
    Value rising;
    Value falling;
  };

  VLASTA_FORMULA Rates rates_at(int node, const Value& half_coldness,
                                const Value& diffusion) const {
    const NodeTable nodes = team_.nodes;
    const Value half_z =
        (nodes(NodeTable::face, node) - flow_) * (half_coldness * nodes(NodeTable::gap, node));
    // The mean of z / (exp z − 1) and its mirror image. Past where the series holds, the rate
    // against the drift stays as it is.
    const Value size = least(magnitude(half_z), 1.9);
    const Value square = size * size;
    const Value mean = ((square * (2.0 / 945) - 1.0 / 45) * square + 1.0 / 3) * square +
                       (1 + (magnitude(half_z) - size));
    const Value scale = diffusion * nodes(NodeTable::inverse_gap, node);
    const Value spreading = scale * mean;
    return {spreading - scale * half_z, spreading + scale * half_z};
  }

  /// Gauss's elimination with no subtraction, so that it stays accurate however large θ is.
  VLASTA_FORMULA void factorise(const Value& theta) {
    const NodeTable nodes = team_.nodes;
    const Value half_coldness = 0.5 * reciprocal(temperature_);
    const Value diffusion = theta * temperature_;
    const auto take_rates = [&](int node) {
      const Rates rates = rates_at(node, half_coldness, diffusion);
      lower_[node] = rates.rising;
      upper_[node] = rates.falling;
    };
    Value carried = 0;
    Value rising = 0;
    const auto eliminate = [&](int node) {
      const Value held = carried + nodes(NodeTable::weight, node);
      const Value leaving = lower_[node];
      const Value inverse = reciprocal(held + leaving);
      carried = upper_[node] * held * inverse;
      own_[node] = inverse * nodes(NodeTable::weight, node);
      lower_[node] = rising * inverse;
      upper_[node] = upper_[node] * inverse;
      rising = leaving;
    };
    if constexpr (Team::is_split) {
      PivotMap map{1, 0, 0, 1, 0};
      team_.each(take_rates, [&](int node) {
        map = map.through(nodes(NodeTable::weight, node), lower_[node], upper_[node]);
        if (node % 8 == 7) map = map.scaled();
      });
      const PivotMap below = team_.from_below(map, {1, 0, 0, 1, 0});
      carried = below.b * reciprocal(below.d);
      rising = below.rising;
      team_.each(eliminate);
    } else {
      team_.each(take_rates, eliminate);
    }
  }

  /// Gives G f to `use`, node by node, which may change `f` there. `each` visits the nodes upwards.
  template <class Each, class Use>
  VLASTA_FORMULA void solve(const Each& each, Array& f, Array& partial, const Use& use) {
    Value carried = 0;
    const auto eliminate = [&](int node) {
      partial[node] = carried = multiply_add(lower_[node], carried, own_[node] * f[node]);
    };
    if constexpr (Team::is_split) {
      AffineMap map{1, 0};
      each([&](int node) { map = map.then({lower_[node], own_[node] * f[node]}); });
      carried = team_.from_below(map, {1, 0}).offset;
      team_.each(eliminate);
    } else {
      each(eliminate);
    }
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
  typename Team::SlowArray bell_;
  MomentFit<Value> fit_;
  Value flow_;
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

}  // namespace vlasta::inline codelets
