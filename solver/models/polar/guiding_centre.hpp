#pragma once

#include "solver/models/polar/polar_model.hpp"

namespace vlasta::inline models::polar {

/// Every rank holds the whole plane, moves its own blocks of rows, and sends them to the others.
class GuidingCentre : public PolarModel {
 public:
  GuidingCentre(const ModelContext& context, const PolarConfig& config);

 protected:
  /// These two are for a circle.
  virtual void solve_midpoint(const DistributedArray& plane) { field().solve(plane, {}); }
  virtual void restore_mass(const Buffers& earlier) {
    advection_.restore_mass(density_.rows(), *flow().tile(), earlier, Weighing::only);
  }

  DistributedArray density_;
  PolarAdvection advection_;

 private:
  void move_by(double dt) final;
  /// Both moves of a step start from the same plane, and share its spline.
  void advect(const DistributedArray& plane, double dt);

  DistributedArray predicted_;
  Buffer outside_;
};

}  // namespace vlasta::inline models::polar
