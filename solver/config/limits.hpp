#pragma once

#include <cstddef>
#include <cstdint>

/// Input past these is refused before any work is spent on it. docs/config.md lists them.
namespace vlasta::inline config::limits {

inline constexpr std::size_t file_bytes = 1 << 20;
inline constexpr std::size_t line_bytes = 1 << 14;
inline constexpr int nesting = 16;
inline constexpr std::size_t expression_bytes = 4096;
inline constexpr std::size_t name_bytes = 64;
inline constexpr std::size_t constants = 256;
inline constexpr std::size_t species = 64;
inline constexpr std::size_t modes = 256;
inline constexpr std::size_t slices = 32;
inline constexpr int axis_points = 1 << 24;
inline constexpr int least_collision_points = 4;
/// Of r, and of theta: a GPU solves their splines in shared memory.
inline constexpr int plane_axis_points = 8192;
/// Of z and of v in a torus, for the same reason, and of all its space.
inline constexpr int torus_line_points = 2048;
inline constexpr int torus_space_points = 1 << 28;
/// Of a mapped disc, and how many times harder than a circle's its field may be to solve.
inline constexpr int mapped_points = 1 << 24;
inline constexpr double mapped_condition = 1e5;
/// Of an axis with walls or a mapping.
inline constexpr int irregular_points = 1 << 20;
inline constexpr std::size_t listed_nodes = 1 << 14;
/// Between uneven nodes: the least cell over the axis' length, and the ratio of neighbouring cells.
inline constexpr double least_cell = 1e-9;
inline constexpr int cell_ratio = 16;
inline constexpr std::size_t inflow_points = 1 << 26;
inline constexpr int mu_points = 64;
inline constexpr int substeps = 100'000;
/// Of the space axes together, and of one species' velocity axes together.
inline constexpr int group_points = 1 << 30;
inline constexpr std::int64_t steps = 1'000'000'000;
inline constexpr int pca_components = 1024;
inline constexpr std::size_t pca_moments = 8;
/// Values in a matrix of the features or of one time's samples, and in the history of all times.
inline constexpr std::int64_t pca_matrix = (1 << 28) - 1;
inline constexpr std::int64_t pca_history = std::int64_t{1} << 35;
inline constexpr int workers = 4096;
inline constexpr int memory_mib = 1 << 30;

}  // namespace vlasta::inline config::limits
