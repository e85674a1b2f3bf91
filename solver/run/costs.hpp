#pragma once

#include <new>
#include <set>

#include "solver/models/case.hpp"
#include "solver/models/plugin.hpp"

namespace vlasta::inline run {

/// What a plan asks of the busiest rank. Traffic and tasks are for one call of `Model::advance`.
struct Costs : Usage {
  double snapshot_bytes = 0;  ///< The tiles that outputs take, beside `tile_bytes`.
  double outbox_bytes = 0;    ///< What a GPU may keep of the messages to other GPUs of its host.

  /// What a GPU holds besides the tiles of f.
  double gpu_overhead_bytes() const {
    return spare_bytes + small_bytes + gpu_scratch_bytes + outbox_bytes;
  }
};

/// From a dry run of a step and of the outputs, as each of `ranks`. Throws std::bad_alloc once one
/// would hold more than `most_bytes`.
Costs costs_of(const Case& config, const PluginMakers& plugins, const RunPlan& plan,
               const std::set<int>& ranks, double most_bytes);

}  // namespace vlasta::inline run
