#pragma once

#include "solver/operators/reflection.hpp"
#include "solver/operators/velocity_moments.hpp"

namespace vlasta::inline operators {

/// The drift, ∂f/∂t + v·∇f = 0. The velocity axes drive the last space axes, which are all of them
/// unless a model moves f along the first ones itself. Every rank makes the same calls.
class SpaceAdvection {
 public:
  SpaceAdvection(const Distribution& f, const SweepScheme& scheme);

  /// Where all space axes drift, it sums `moments` on the way. It then also sums those `asked` for.
  void drift(double dt, VelocityMoments* asked = nullptr);
  /// On every rank: the sum of f over the velocities at each space point, and then each Total.
  /// They are summed anew if f has changed.
  Buffer& moments();
  /// Changes f, and has `moments` give those of before or after that.
  void measure_with(const SourcePass& source) { measure(&source); }
  bool has_moments() const { return has_moments_; }
  /// After anything else has changed f.
  void forget_moments() { has_moments_ = false; }

 private:
  bool drifts_all_axes() const { return f_.space_axes().size() <= f_.velocity_axes().size(); }
  Rates rates_of(int column) const;
  Reduction& next_moments();
  void measure(const SourcePass* source);

  const Distribution& f_;
  SweepMethod method_;
  Buffer velocities_;
  std::optional<WallReflection> reflection_;
  std::deque<StripSweep> columns_;
  /// Two, used in turns, so that a step need not wait for the diagnostics of the last.
  std::deque<Reduction> moments_;
  int turn_ = 0;
  bool has_moments_ = false;
};

}  // namespace vlasta::inline operators
