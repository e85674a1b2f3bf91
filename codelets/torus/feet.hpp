#pragma once

#include "codelets/torus/motion.hpp"

namespace vlasta::inline codelets {

/// Calls `use(node, find(node))`. Vectors find a few first, since a CPU overlaps short chains of
/// work better than long ones.
template <class Value, class Find, class Use>
VLASTA_FORMULA void in_two_stages(Range nodes, const Find& find, const Use& use) {
  constexpr int batch = doubles_in<Value> == 1 ? 1 : 8;
  for (int first = nodes.begin; first < nodes.end; first += batch) {
    const int count = batch == 1 || nodes.end - first > batch ? batch : nodes.end - first;
    decltype(find(0)) found[batch];
    VLASTA_NO_UNROLL
    for (int index = 0; index < count; ++index) found[index] = find(first + index);
    VLASTA_NO_UNROLL
    for (int index = 0; index < count; ++index) use(first + index, found[index]);
  }
}

// Each of these follows one part of the motion back over a time `dt`, by the midpoint rule. It
// gives how many cells the foot lies from its node.

/// Along v, at one point of space.
template <class Value>
class KickFeet {
 public:
  VLASTA_FORMULA KickFeet(const TorusGrid& torus, const TorusMotion& motion, int layer, int node,
                          double dt)
      : tilt_(torus.of_node<Value>(node_tilt, node)),
        at_rest_(-dt * fetch<Value>(motion.of(kick_at_rest, layer) + node)),
        slope_(-dt * fetch<Value>(motion.of(kick_slope, layer) + node)),
        torus_(torus) {}

  VLASTA_FORMULA Value operator()(int index) const {
    const double v = torus_.v(index);
    const Value inverse = 1 / (1 + v * tilt_);
    const Value first = (at_rest_ + v * slope_) * inverse;
    return first + first * (0.5 * torus_.v_spacing) * (slope_ - first * tilt_) * inverse;
  }

 private:
  Value tilt_;
  Value at_rest_;
  Value slope_;
  const TorusGrid& torus_;
};

/// Along z, at one node of the plane and one v.
template <class Value>
class DriftFeet {
 public:
  VLASTA_FORMULA DriftFeet(const TorusGrid& torus, const TorusMotion& motion, int velocity,
                           int node, double dt)
      : field_(motion.of(axial_motion, 0) + node), motion_(motion) {
    const double v = torus.v(velocity);
    scale_ = -dt / (1 + v * torus.of_node<Value>(node_tilt, node));
    free_ = scale_ * v *
            (torus.of_node<Value>(axial_speed, node) + v * torus.of_node<Value>(axial_bend, node));
  }

  VLASTA_FORMULA Value operator()(int layer) const {
    // The field's share is a percent of its motion across the plane, so a line serves between
    // nodes.
    const Value middle =
        within_ends<Value>(0.5 * (free_ + scale_ * field_at(layer)), -0x1p29, 0x1p29);
    const Value cell = rounded_down(middle);
    Value field[1];
    by_offsets(cell, field, [&](int lane, Value(&value)[1]) {
      const int below = wrap(layer + whole_in(cell, lane), motion_.layers);
      const Value low = field_at(below);
      value[0] =
          low + (middle - cell) * (field_at(below + 1 < motion_.layers ? below + 1 : 0) - low);
    });
    return free_ + scale_ * field[0];
  }

 private:
  VLASTA_FORMULA Value field_at(int layer) const {
    return fetch<Value>(field_ + layer * motion_.layer_step);
  }

  Value scale_;
  Value free_;
  const double* field_;
  const TorusMotion& motion_;
};

/// Across the plane, at one radius and one v. The midpoint lies so near the node that the first
/// terms of its series give the magnetic field there.
template <class Value>
class PlaneFeetOfRing {
 public:
  VLASTA_FORMULA PlaneFeetOfRing(const TorusGrid& torus, int ring, double v, double dt)
      : torus_(torus), ring_(ring), dt_(dt) {
    for (int order = 0; order < 2; ++order) {
      const auto of = [&](int part) {
        return torus.of_ring<Value>(part + order * to_ring_slope, ring);
      };
      terms_[order] = {v * v * of(radial_bend), v * (of(transit) + v * of(poloidal_bend)),
                       v * v * of(poloidal_bend_cos), (1 - order) + v * of(mean_tilt),
                       v * of(tilt_cos)};
    }
  }

  VLASTA_FORMULA PairOf<Value> operator()(const PlaneFlow& motion, int row) const {
    const double cosine = torus_.cosine(row);
    const double sine = torus_.sine(row);
    const PairOf<Value> half =
        terms_[0].shift(motion.at_node<Value>(ring_, row), cosine, sine, -0.5 * dt_);
    const Value angle = half.poloidal * torus_.grid.angle_step();
    const Value along = 1 - 0.5 * angle * angle;
    const Value across = angle - (1.0 / 6) * angle * (angle * angle);
    const Value middle =
        within_ends<Value>(counting_from<Value>(ring_) + half.radial, 0, torus_.grid.radii - 1);
    return terms_[0]
        .moved(terms_[1], half.radial)
        .shift(motion.at<Value, true>(middle, 1.0 * row + half.poloidal),
               cosine * along - sine * across, sine * along + cosine * across, -dt_);
  }

 private:
  struct Terms {
    Value radial_sin;
    Value poloidal;
    Value poloidal_cos;
    Value volume;
    Value volume_cos;

    VLASTA_FORMULA Terms moved(const Terms& slope, const Value& cells) const {
      return {radial_sin + cells * slope.radial_sin, poloidal + cells * slope.poloidal,
              poloidal_cos + cells * slope.poloidal_cos, volume + cells * slope.volume,
              volume_cos + cells * slope.volume_cos};
    }
    template <class Angular>
    VLASTA_FORMULA PairOf<Value> shift(const PairOf<Value>& motion, const Angular& cosine,
                                       const Angular& sine, double time) const {
      const Value scale = time / (volume + volume_cos * cosine);
      return {scale * (motion.radial + radial_sin * sine),
              scale * (motion.poloidal + poloidal + poloidal_cos * cosine)};
    }
  };

  const TorusGrid& torus_;
  int ring_;
  double dt_;
  Terms terms_[2];  ///< At the node, and their slopes.
};

}  // namespace vlasta::inline codelets
