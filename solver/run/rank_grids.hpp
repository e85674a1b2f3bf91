#pragma once

#include "solver/models/case.hpp"

namespace vlasta::inline run {

using RankCounts = decltype(RunPlan::rank_grid);

/// The grids of ranks that are worth a dry run, for a case that exchanges halos: the one that it
/// asks for, or for each count of groups and of passes the one with the least surface. Throws
/// InputError if the case asks for halos, and none will do.
std::vector<RankCounts> rank_grids(const Case& config, int ranks, bool has_plugins);

/// The first and the last rank, and in some groups one with the most neighbours.
std::set<int> busiest_ranks(const Case& config, const RunPlan& plan);

/// Such as "2 along species x 4 along vy".
std::string describe_grid(const Case& config, const RankCounts& grid);

}  // namespace vlasta::inline run
