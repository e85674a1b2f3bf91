#include "solver/analysis/trace/intervals.hpp"

#include <algorithm>

namespace vlasta::inline analysis {
namespace {

Interval intersection(Interval a, Interval b) {
  return {std::max(a.start, b.start), std::min(a.end, b.end)};
}

}  // namespace

TimeSet::TimeSet(std::vector<Interval> intervals, Interval window) {
  std::ranges::sort(intervals, {}, &Interval::start);
  for (const Interval& interval : intervals) {
    const Interval piece = intersection(interval, window);
    if (piece.length() <= 0) continue;
    if (!pieces_.empty() && piece.start <= pieces_.back().end) {
      pieces_.back().end = std::max(pieces_.back().end, piece.end);
    } else {
      pieces_.push_back(piece);
    }
  }
}

double TimeSet::length() const {
  double sum = 0;
  for (const Interval& piece : pieces_) sum += piece.length();
  return sum;
}

double TimeSet::overlap(const TimeSet& other) const {
  double sum = 0;
  auto mine = pieces_.begin();
  auto theirs = other.pieces_.begin();
  while (mine != pieces_.end() && theirs != other.pieces_.end()) {
    sum += std::max(0.0, intersection(*mine, *theirs).length());
    ++(mine->end < theirs->end ? mine : theirs);
  }
  return sum;
}

}  // namespace vlasta::inline analysis
