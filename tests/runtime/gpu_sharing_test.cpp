#include "runtime/gpu_sharing.hpp"

#include <gmock/gmock.h>

namespace vlasta {
namespace {

/// A letter is a GPU. In the result, one that is shared has the number of its users after it.
std::vector<std::string> dealt(const std::vector<std::string>& shown) {
  std::vector<std::vector<std::string>> seen;
  for (const std::string& letters : shown) {
    seen.emplace_back();
    for (const char letter : letters) seen.back().emplace_back(1, letter);
  }
  std::vector<std::string> shares(shown.size());
  for (int rank = 0; rank < std::ssize(shown); ++rank) {
    for (const auto [index, sharers] : claim_gpus(seen, rank))
      shares[rank] += seen[rank][index] + (sharers > 1 ? std::to_string(sharers) : "");
  }
  return shares;
}

using testing::ElementsAre;

TEST(GpuSharing, RanksKeepWhatOnlyTheySee) {
  EXPECT_THAT(dealt({"a", "b", "c", "d"}), ElementsAre("a", "b", "c", "d"));
  EXPECT_THAT(dealt({"ab", "cd"}), ElementsAre("ab", "cd"));
  EXPECT_THAT(dealt({"", "a"}), ElementsAre("", "a"));
}

TEST(GpuSharing, RanksSplitWhatAllSee) {
  EXPECT_THAT(dealt({"abcd", "abcd"}), ElementsAre("ab", "cd"));
  EXPECT_THAT(dealt({"ab", "ab", "ab", "ab"}), ElementsAre("a2", "a2", "b2", "b2"));
  EXPECT_THAT(dealt({"ab", "ab", "ab"}), ElementsAre("a2", "b", "a2"));
  EXPECT_THAT(dealt({"a", "b", "a", "b"}), ElementsAre("a2", "b2", "a2", "b2"));
}

TEST(GpuSharing, OverlappingSetsShareNoMoreThanTheyMust) {
  EXPECT_THAT(dealt({"ab", "a"}), ElementsAre("b", "a"));
  EXPECT_THAT(dealt({"ab", "bc", "ca"}), ElementsAre("a", "b", "c"));
  EXPECT_THAT(dealt({"ba", "bc", "cb"}), ElementsAre("a", "c", "b"));
  EXPECT_THAT(dealt({"abc", "bca", "cab"}), ElementsAre("a", "b", "c"));
}

}  // namespace
}  // namespace vlasta
