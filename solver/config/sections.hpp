#pragma once

#include <vector>

#include "solver/config/config.hpp"
#include "solver/config/setting.hpp"

// The readers of a config's tables. Each is given its own table.
namespace vlasta {

inline const Names space_axis_names{"x", "y", "z"};
inline const Names velocity_axis_names{"vx", "vy", "vz"};

inline Names phase_axis_names() {
  Names names = space_axis_names;
  names.insert(names.end(), velocity_axis_names.begin(), velocity_axis_names.end());
  return names;
}

/// Fills `constants`, which are the ones that `table` and all other settings see.
void read_constants(const Setting& table, const Names& axis_names, Constants& constants);

std::vector<Axis> read_space_axes(const Setting& grid);
/// A species' own axes, and the grid's where it has none.
std::vector<Axis> read_velocity_axes(const Setting& grid, const Setting& species,
                                     std::size_t dimensions);
std::vector<SpeciesConfig> read_species(const Setting& table, const Setting& grid,
                                        const std::vector<Axis>& space_axes);

TimeConfig read_time(const Setting& table);
SchemeConfig read_scheme(const Setting& table);

RuntimeConfig read_runtime(const Setting& table);
GranularityConfig read_granularity(const Setting& table);
KernelsConfig read_kernels(const Setting& table);

/// `config` has its axes and species.
OutputConfig read_output(const Setting& table, const Config& config);
TraceConfig read_trace(const Setting& table);

}  // namespace vlasta
