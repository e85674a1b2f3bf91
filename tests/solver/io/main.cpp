#include <gtest/gtest.h>

#include "solver/io/hdf5.hpp"
#include "tests/solver/io/scratch_folder.hpp"

int main(int argc, char** argv) {
  vlasta::hdf5::start();
  const vlasta::World world;
  vlasta::test_world = &world;
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
