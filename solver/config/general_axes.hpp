#pragma once

#include <optional>

#include "codelets/general/line_shape.hpp"
#include "solver/config/config.hpp"
#include "solver/config/setting.hpp"

// The axes of a Vlasov-Poisson case that have walls or uneven nodes.
namespace vlasta {

/// As `read_axis`, and its nodes may also come from a `mapping` or a list.
Axis read_shaped_axis(const Setting& table, int fewest_points, const Names& boundaries);

/// Nothing for a plain axis. `walls` are those of the case.
std::optional<LineShape> line_shape_of(const Axis& axis, const std::optional<WallsConfig>& walls);

/// Refuses a general axis that `config`'s scheme cannot take, and otherwise gives it its weights.
void weigh_axis(const Setting& table, const Config& config, Axis& axis);

/// The sum of the indices of opposite nodes, if the nodes are symmetric about 0 but for the first.
std::optional<int> opposite_index_sum(const Axis& axis);

/// All but the inflows, which need the species. `table` is [walls].
WallsConfig read_walls(const Setting& table, const Config& config);
/// Reads those, and refuses species and schemes that the walls cannot serve.
void fit_walls_to_species(const Setting& root, Config& config);

}  // namespace vlasta
