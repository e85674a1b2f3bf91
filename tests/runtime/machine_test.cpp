#include "runtime/machine.hpp"

#include <gmock/gmock.h>

#include <fstream>

namespace vlasta {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

class ControlGroups : public testing::Test {
 protected:
  void TearDown() override { fs::remove_all(root_); }

  void write(const fs::path& file, const std::string& text) const {
    fs::create_directories((root_ / file).parent_path());
    std::ofstream(root_ / file) << text;
  }
  ControlGroupLimits limits() const { return control_group_limits(root_ / "self", root_); }

 private:
  fs::path root_ = fs::path(testing::TempDir()) / ("vlasta_groups_" + std::to_string(getpid()));
};

TEST_F(ControlGroups, TheTightestAncestorCounts) {
  write("self", "0::/job/step\n");
  write("cpu.max", "max 100000\n");
  write("job/cpu.max", "250000 100000\n");
  write("job/memory.max", "max\n");
  write("job/step/cpu.max", "400000 100000\n");
  write("job/step/memory.max", "1048576\n");
  EXPECT_EQ(limits().cpus, 2.5);
  EXPECT_EQ(limits().memory_bytes, 1048576);
}

TEST_F(ControlGroups, VersionOneHasAFolderAController) {
  write("self", "5:memory:/job\n4:cpu,cpuacct:/job\n");
  write("cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  write("cpu,cpuacct/job/cpu.cfs_quota_us", "300000\n");
  write("cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  write("memory/job/memory.limit_in_bytes", "4096\n");
  EXPECT_EQ(limits().cpus, 3);
  EXPECT_EQ(limits().memory_bytes, 4096);
}

TEST_F(ControlGroups, NoneMeansNoLimit) {
  EXPECT_EQ(limits().cpus, std::nullopt);
  EXPECT_EQ(limits().memory_bytes, std::nullopt);
}

TEST(Machine, RanksGetCoresOfTheirOwnAndShareTooFewGpus) {
  const Machine host{{0, 8, 1, 9, 2, 10, 3, 11}, 4, 800, {{0, "a", 60, 1}, {1, "b", 60, 1}}};
  const Machine third = host.share(2, 4);
  EXPECT_THAT(third.cpus, ElementsAre(2, 10));
  EXPECT_EQ(third.cpu_quota, 1);
  EXPECT_EQ(third.memory_bytes, 200);
  ASSERT_EQ(third.gpus.size(), 1);
  EXPECT_EQ(third.gpus[0].id, 1);
  EXPECT_EQ(third.gpus[0].free_bytes, 30);
  EXPECT_THAT(host.share(19, 20).cpus, ElementsAre(11));
}

TEST(Machine, EachRankHasAnAddressSpaceOfItsOwn) {
  EXPECT_EQ((Machine{{0, 1}, 2, 800, {}, 600}).share(1, 2).address_space_bytes, 600);
}

}  // namespace
}  // namespace vlasta
