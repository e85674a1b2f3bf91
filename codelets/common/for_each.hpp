#pragma once

#include <cstdint>

#include "codelets/common/portable.hpp"
#include "runtime/devices.hpp"

namespace vlasta::inline codelets {

/// Calls `body(row, column)` for each cell of a rectangle, in any order: one formula for both kinds
/// of device. Each Body is listed in its folder's instances.cpp. One that loops within a cell,
/// which compilers do not vectorise, may be a template over `Value = double`: a CPU then also calls
/// it with vectors, for that many columns (see lanes.hpp). If it has a member `may_repeat`, the
/// last vector of a row overlaps the one before.
template <class Body>
void for_each(Cpu& device, std::int64_t rows, std::int64_t columns, const Body& body);
template <class Body>
void for_each(Cuda& device, std::int64_t rows, std::int64_t columns, const Body& body);

}  // namespace vlasta::inline codelets
