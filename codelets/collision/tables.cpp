#include "codelets/collision/tables.hpp"

#include <algorithm>
#include <array>

#include "runtime/range.hpp"

namespace vlasta::inline codelets {
namespace {

using Fields = std::array<double, NodeTable::fields>;

Fields describe_node(std::span<const double> nodes, std::span<const double> weights, int node) {
  const int last = static_cast<int>(nodes.size()) - 1;
  if (node > last) return {1, 0, 0, 1e30, 1, 0, 0, 0};
  const double here = nodes[node];
  // However cold the plasma, a bell spans enough nodes to carry three moments.
  const double reach =
      std::max(nodes[std::min(node + 2, last)] - here, here - nodes[std::max(node - 2, 0)]);
  const double gap = node < last ? nodes[node + 1] - here : 0;
  const double weight = weights[node];
  return {weight,         weight * here, weight * here * here, here, 16 / (reach * reach),
          here + gap / 2, gap,           gap > 0 ? 1 / gap : 0};
}

}  // namespace

CollisionAxis tabulate_axis(std::span<const double> nodes, std::span<const double> weights,
                            int stride, std::vector<double>& tables) {
  const int points = static_cast<int>(nodes.size());
  const CollisionAxis axis{
      points,       stride, nodes.front(), nodes.back(), divide_up(points, segment_nodes) + 1,
      tables.size()};
  for (int node = 0; node < axis.segments * segment_nodes; ++node) {
    const Fields fields = describe_node(nodes, weights, node);
    tables.insert(tables.end(), fields.begin(), fields.end());
  }
  return axis;
}

}  // namespace vlasta::inline codelets
