#include <gtest/gtest.h>

#include "tests/solver/output/scratch_folder.hpp"

int main(int argc, char** argv) {
  const vlasta::World world;
  vlasta::test_world = &world;
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
