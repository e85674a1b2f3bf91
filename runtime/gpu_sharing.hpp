#pragma once

#include <string>
#include <vector>

namespace vlasta::inline runtime {

struct GpuClaim {
  int index = 0;    ///< Among those that the rank sees.
  int sharers = 1;  ///< The ranks that use it, this one too.
};

/// Deals out a host's GPUs, given the identities of those that each of its ranks sees. Ranks share
/// one only where there are too few, and are then neighbours if the numbers divide.
std::vector<GpuClaim> claim_gpus(const std::vector<std::vector<std::string>>& seen, int rank);

}  // namespace vlasta::inline runtime
