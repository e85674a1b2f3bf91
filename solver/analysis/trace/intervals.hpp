#pragma once

#include <vector>

namespace vlasta::inline analysis {

struct Interval {
  double start = 0;
  double end = 0;

  double length() const { return end - start; }
};

/// The moments of `window` that lie in at least one of some intervals.
class TimeSet {
 public:
  TimeSet(std::vector<Interval> intervals, Interval window);

  double length() const;
  double overlap(const TimeSet& other) const;

 private:
  std::vector<Interval> pieces_;  ///< Disjoint and in order.
};

}  // namespace vlasta::inline analysis
