#include "codelets/irregular/knots.hpp"

#include <algorithm>
#include <cstdlib>

#include "codelets/spline/factors.hpp"

namespace vlasta::inline codelets {
namespace {

/// How far the node `depth` behind the mirror at `side` lies from it.
double distance_behind(const LineShape& shape, int side, int depth) {
  const int cells = shape.points - 1;
  const double length = shape.node(cells);
  const auto inwards = [&](int nodes) {
    return side == 0 ? shape.node(nodes) : length - shape.node(cells - nodes);
  };
  const int boxes = depth / cells;
  const int rest = depth % cells;
  return boxes * length + (boxes % 2 == 0 ? inwards(rest) : length - inwards(cells - rest));
}

}  // namespace

Knots::Knots(Interpolation scheme, const LineShape& shape)
    : bands_(bands_of(scheme)), ends_(shape.ends) {
  std::array<int, 2> behind{};
  for (const int side : {0, 1}) {
    if (shape.ends[side] != LineEnd::mirror) continue;
    while (distance_behind(shape, side, behind[side]) < shape.longest_shift) ++behind[side];
    behind[side] += taps_of(scheme) / 2 + spline_reach(bands_);
    ends_[side] = LineEnd::open;
    if (shape.ends[1 - side] == LineEnd::mirror || behind[side] < shape.points - 1) continue;
    behind[side] = shape.points - 1;
    ends_[side] = LineEnd::absorbing;
  }
  kept_ = {behind[0], behind[0] + shape.points};
  for (int depth = behind[0]; depth > 0; --depth)
    nodes_.push_back(-distance_behind(shape, 0, depth));
  for (int index = 0; index < shape.points; ++index) nodes_.push_back(shape.node(index));
  for (int depth = 1; depth <= behind[1]; ++depth)
    nodes_.push_back(shape.node(shape.points - 1) + distance_behind(shape, 1, depth));
}

double Knots::operator[](int index) const {
  if (ends_[0] == LineEnd::periodic) {
    const int inside = wrap(index, points());
    return nodes_[inside] + (index - inside);
  }
  const int last = points() - 1;
  if (index < 0) return nodes_[0] + index * (nodes_[1] - nodes_[0]);
  if (index > last) return nodes_[last] + (index - last) * (nodes_[last] - nodes_[last - 1]);
  return nodes_[index];
}

Knots Knots::reversed() const {
  Knots result = *this;
  result.kept_ = {points() - kept_.end, points() - kept_.begin};
  result.ends_ = {ends_[1], ends_[0]};
  std::ranges::transform(nodes_, result.nodes_.rbegin(), [](double node) { return -node; });
  return result;
}

/// De Boor's recurrence, on polynomials.
Knots::Polynomials Knots::b_splines(int cell) const {
  const Knots& knot = *this;
  Polynomials splines{};
  splines[0][0] = 1;
  for (int degree = 1; degree <= 2 * bands_ + 1; ++degree) {
    Polynomials raised{};
    for (int tap = 0; tap < degree; ++tap) {
      const int first = cell - degree + 1 + tap;
      const double support = knot[first + degree] - knot[first];
      const double share = (knot[cell] - knot[first]) / support;
      const double slope = (knot[cell + 1] - knot[cell]) / support;
      for (int power = 0; power <= degree; ++power) {
        const double rising =
            share * splines[tap][power] + (power > 0 ? slope * splines[tap][power - 1] : 0);
        raised[tap + 1][power] += rising;
        raised[tap][power] += splines[tap][power] - rising;
      }
    }
    splines = raised;
  }
  return splines;
}

double Knots::collocation(int node, int column) const {
  if (std::abs(column - node) > bands_) return 0;
  return bands_ == 0 ? 1 : b_splines(node)[column - node + bands_][0];
}

}  // namespace vlasta::inline codelets
