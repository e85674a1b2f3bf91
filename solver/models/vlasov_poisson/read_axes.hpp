#pragma once

#include <optional>

#include "codelets/irregular/line_shape.hpp"
#include "solver/config/setting.hpp"
#include "solver/models/vlasov_poisson/config.hpp"

// The axes of a Vlasov-Poisson case that have walls or uneven nodes.
namespace vlasta::inline models::vlasov_poisson {

/// As `read_axis`, and its nodes may also come from a `mapping` or a list.
Axis read_shaped_axis(const Setting& table, int fewest_points, const Names& boundaries);

/// Nothing for a plain axis. `walls` are those of the case.
std::optional<LineShape> line_shape_of(const Axis& axis, const std::optional<WallsConfig>& walls);

/// Refuses an irregular axis that `config`'s scheme cannot take, and otherwise gives it its
/// weights.
void weigh_axis(const Setting& table, const VlasovConfig& config, Axis& axis);

/// The sum of the indices of opposite nodes, if the nodes are symmetric about 0 but for the first.
std::optional<int> opposite_index_sum(const Axis& axis);

std::vector<Axis> read_space_axes(const Setting& grid);
/// As many as those of space, or up to the last that the grid or any species has.
int count_velocity_axes(const Setting& grid, const Setting& species, std::size_t space_axes);
/// A species' own axes, and the grid's where it has none. `config` has its space axes and scheme.
std::vector<Axis> read_velocity_axes(const Setting& grid, const Setting& species,
                                     const VlasovConfig& config);

/// All but the inflows, which need the species. `table` is [walls].
WallsConfig read_walls(const Setting& table, const VlasovConfig& config);
/// Reads those, and refuses species and schemes that the walls cannot serve.
void fit_walls_to_species(const Setting& root, VlasovConfig& config);

}  // namespace vlasta::inline models::vlasov_poisson
