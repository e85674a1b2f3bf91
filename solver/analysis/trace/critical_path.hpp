#pragma once

#include <cstdint>
#include <vector>

#include "runtime/trace_events.hpp"

namespace vlasta::inline analysis {

/// The chain of dependent tasks, from `first_step` on, whose durations have the largest sum.
/// Throws InputError if the dependencies form a cycle.
std::vector<int> critical_path(const std::vector<TaskEvent>& tasks, std::int64_t first_step);

}  // namespace vlasta::inline analysis
