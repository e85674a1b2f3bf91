#include "runtime/gpu_sharing.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace vlasta::inline runtime {
namespace {

/// The numbers below `count`, least `key` first.
template <class Key>
std::vector<int> ordered_by(std::size_t count, const Key& key) {
  std::vector<int> order(count);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, key);
  return order;
}

}  // namespace

std::vector<GpuClaim> claim_gpus(const std::vector<std::vector<std::string>>& seen, int rank) {
  if (seen[rank].empty()) return {};
  std::map<std::string, int> viewers;
  for (const std::vector<std::string>& gpus : seen) {
    for (const std::string& gpu : gpus) ++viewers[gpu];
  }
  const std::size_t gpus_a_rank = std::max<std::size_t>(viewers.size() / seen.size(), 1);
  const int ranks_a_gpu = static_cast<int>(seen.size() / viewers.size());

  // Ranks with the least choice go first, and each prefers what few others could take.
  std::map<std::string, int> users;
  std::vector<int> own;
  for (const int taker : ordered_by(seen.size(), [&](int one) { return seen[one].size(); })) {
    const std::vector<std::string>& gpus = seen[taker];
    std::vector<int> taken = ordered_by(gpus.size(), [&](int index) {
      return std::pair(std::max(users[gpus[index]] + 1, ranks_a_gpu), viewers[gpus[index]]);
    });
    taken.resize(std::min(taken.size(), gpus_a_rank));
    for (const int index : taken) ++users[gpus[index]];
    if (taker == rank) own = taken;
  }
  std::vector<GpuClaim> claims;
  claims.reserve(own.size());
  for (const int index : own) claims.push_back({index, users[seen[rank][index]]});
  return claims;
}

}  // namespace vlasta::inline runtime
