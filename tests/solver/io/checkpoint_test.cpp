#include "solver/io/checkpoint.hpp"

#include <gmock/gmock.h>

#include "solver/base/input_error.hpp"
#include "solver/io/checkpoint_writer.hpp"
#include "tests/solver/io/scratch_folder.hpp"

namespace vlasta {
namespace {

class EarlierCheckpoint : public testing::Test {
 public:
  EarlierCheckpoint() {
    config.time.steps = 5;
    Diagnostics earlier = diagnostics_of({"time", "a/mass", "b/mass"});
    earlier.append({0, 1, 2});
    earlier.append({1, 3, 4});
    CheckpointWriter(*test_world, folder.path(), config).write(2, true, earlier, [](ArrayWriter&) {
    });
  }

  Diagnostics diagnostics_of(const std::vector<std::string>& paths) const {
    std::vector<Quantity> quantities;
    quantities.reserve(paths.size());
    for (const std::string& path : paths) quantities.push_back({path, "", {}});
    return {*test_world, folder.path(), quantities, config};
  }

  Diagnostics restored(
      const std::vector<std::string>& paths,
      const std::function<void(ArrayReader&)>& restore_state = [](ArrayReader&) {}) const {
    Diagnostics diagnostics = diagnostics_of(paths);
    Checkpoint(*test_world, folder / "checkpoint.h5").restore(diagnostics, restore_state);
    return diagnostics;
  }

  const ScratchFolder folder;
  Config config;
};

TEST_F(EarlierCheckpoint, QuantitiesAreMatchedByNameAndNewOnesAreNaN) {
  const Diagnostics now = restored({"time", "work", "a/mass", "a/work", "b/mass"});
  EXPECT_EQ(now.rows(), 2);
  if (!test_world->is_root()) return;
  EXPECT_EQ(now.first("a/mass"), 1);
  EXPECT_EQ(now.latest("b/mass"), 4);
  EXPECT_THAT(now.latest("a/work"), testing::Optional(testing::IsNan()));
}

TEST_F(EarlierCheckpoint, AnotherOrderOfSpeciesOrAnUnknownQuantityIsRefused) {
  EXPECT_THROW(restored({"time", "b/mass", "a/mass"}), InputError);
  EXPECT_THROW(restored({"time", "a/mass", "b/work"}), InputError);
}

TEST_F(EarlierCheckpoint, SaysWhichArraysItHas) {
  restored({"time", "a/mass", "b/mass"}, [](ArrayReader& file) {
    EXPECT_TRUE(file.has("diagnostics/rows"));
    EXPECT_FALSE(file.has("diagnostics/work"));
    EXPECT_FALSE(file.has("a/work"));
  });
}

}  // namespace
}  // namespace vlasta
