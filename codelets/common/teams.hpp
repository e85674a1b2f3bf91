#pragma once

#include "codelets/common/portable.hpp"
#include "runtime/devices.hpp"

namespace vlasta::inline codelets {

/// Takes x to `decay` x + `gain`.
struct Link {
  double decay = 1;
  double gain = 0;

  VLASTA_FORMULA double operator()(double before) const { return decay * before + gain; }
  VLASTA_FORMULA Link after(const Link& earlier) const {
    return {decay * earlier.decay, (*this)(earlier.gain)};
  }
};

/// A team is the threads that share one line: a block on a GPU, and this on a CPU.
struct LoneThread {
  static int size() { return 1; }
  static int member() { return 0; }
  static void sync() {}
  /// Of one value from each member.
  static double sum(double value) { return value; }
  /// Applies the links of all members in turn to `carry`, and returns what came out of this one's.
  static double chain(const Link& link, double& carry) { return carry = link(carry); }
};

/// Calls `body(team, index)` for `count` lines of `points` each. Each Body is listed in
/// its folder's instances.cpp.
template <class Body>
void for_each_team(Cuda& device, int count, int points, const Body& body);
template <class Body>
void for_each_team(Cpu& /*device*/, int count, int /*points*/, const Body& body) {
  LoneThread team;
  for (int index = 0; index < count; ++index) body(team, index);
}

}  // namespace vlasta::inline codelets
