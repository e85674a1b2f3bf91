#pragma once

#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>

#include "runtime/world.hpp"

namespace vlasta::inline analysis {

struct RebuildRequest {
  std::string folder;
  /// With neither, the last stored time.
  std::optional<double> time;
  std::optional<std::int64_t> step;
  std::optional<int> components;  ///< By default all.
  bool moments = false;
  std::string file;  ///< By default one in the folder.
};

/// Collective. Writes a snapshot or a moments file from a run's pca.h5, and states the error on
/// rank 0's `out`. Throws InputError.
void rebuild(const World& world, const RebuildRequest& request, std::ostream& out);

}  // namespace vlasta::inline analysis
