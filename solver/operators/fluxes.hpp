#pragma once

#include "solver/operators/velocity_moments.hpp"

namespace vlasta::inline operators {

/// The density of one species and its flux along each velocity axis, as whole arrays on every rank.
/// Every rank makes the same calls.
class Fluxes {
 public:
  Fluxes(const Distribution& f, double charge_over_mass);

  /// They are summed anew if f has changed. A result holds until the second change after it.
  Buffer& of_f();
  void forget() { are_known_ = false; }
  /// Ahead of a kick in a magnetic field, takes them to what they will be after it, and leaves each
  /// KickSum in `kick_sums`. `drive` is one buffer, or none.
  void kick(Buffer& field, const Buffers& drive, double first_part, double dt);
  Buffer& kick_sums() { return kick_sums_; }

 private:
  Buffer& next() { return arrays_[turn_ = 1 - turn_]; }

  const Distribution& f_;
  double charge_over_mass_;
  int components_;
  VelocityMoments moments_;
  Buffer volumes_;
  Buffer kick_sums_;
  std::deque<Buffer> arrays_;
  int turn_ = 0;
  bool are_known_ = false;
};

}  // namespace vlasta::inline operators
