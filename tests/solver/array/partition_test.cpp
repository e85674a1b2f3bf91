#include "solver/array/tilings.hpp"

#include <gmock/gmock.h>

#include <random>

namespace vlasta {
namespace {

using testing::ElementsAre;

std::vector<int> edges(const Partition& partition) {
  return partition.edges_of({0, partition.blocks()});
}

TEST(Partition, CutsTheSlowestAxisFirst) {
  const std::vector extents{4, 3};
  EXPECT_THAT(edges(Partition::cut(extents, 2, 1)), ElementsAre(0, 4, 12));
  EXPECT_THAT(edges(Partition::cut(extents, 4, 1)), ElementsAre(0, 3, 6, 9, 12));
  EXPECT_EQ(Partition::cut(extents, 99, 1).blocks(), 12);
  EXPECT_THAT(edges(Partition::cut_slabs(extents, 99, 1)), ElementsAre(0, 4, 8, 12));
}

TEST(Partition, SlabsOfManyBlocksEndInBlocksOfTheEdgeWidth) {
  const Partition partition = Partition::cut_slabs(std::vector{24}, 24, 2, 3);
  EXPECT_THAT(partition.edges_of(partition.blocks_of(1)), ElementsAre(0, 3, 4, 5, 6, 7, 8, 9, 12));
}

TEST(Partition, AnyCutCoversTheGridAndSharesItEvenly) {
  std::mt19937 random(3);
  const auto up_to = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
  for (int trial = 0; trial < 500; ++trial) {
    const std::vector extents{up_to(9), up_to(30)};
    const int ranks = up_to(12);
    const Partition partition = Partition::cut_slabs(extents, up_to(40), ranks, up_to(4) - 1);
    EXPECT_EQ(partition.points(), extents[0] * extents[1]);
    for (int block = 0; block < partition.blocks(); ++block) {
      EXPECT_FALSE(partition.block(block).empty());
      EXPECT_TRUE(partition.blocks_of(partition.owner(block)).contains(block));
    }
    for (int rank = 0; rank < ranks; ++rank) {
      const int own_rows = partition.points_of(partition.blocks_of(rank)).size() / extents[0];
      EXPECT_LT(std::abs(own_rows - 1.0 * extents[1] / ranks), 1);
    }
  }
}

TEST(Tiling, NoCpuWorkerGetsABlockFarWiderThanTheMean) {
  RunPlan plan;
  plan.cpu_workers = 16;
  for (int slices = 10; slices < 70; ++slices) {
    const std::vector axes{index_axis("fast", 38), index_axis("slow", slices)};
    const Tiling tiling = tiling_for_sweeps(plan, axes, axes, {16, 16}, Interpolation::spline3);
    for (const Partition& group : {tiling.fast, tiling.slow}) {
      EXPECT_EQ(group.blocks(), 16);
      EXPECT_LE(group.widest(), 1.5 * 38 * slices / 16) << slices;
    }
  }
}

TEST(Tiling, CpuWorkersGetNearlyEqualSharesOfAnyCountOfRows) {
  RunPlan plan;
  plan.cpu_workers = 16;
  for (int slices = 10; slices < 140; ++slices) {
    const std::vector axes{index_axis("fast", 120), index_axis("slow", slices)};
    const Partition group = tiling_for_sweeps(plan, axes, axes, {}, Interpolation::spline3).slow;
    EXPECT_LE(divide_up(group.blocks(), 16) * group.widest(), 1.2 * group.points() / 16) << slices;
  }
}

TEST(Tiling, RowsAreOddMultiplesOfSixteenValues) {
  EXPECT_EQ(padded_stride(1), 16);
  EXPECT_EQ(padded_stride(17), 48);
  EXPECT_EQ(padded_stride(16384), 16400);
}

}  // namespace
}  // namespace vlasta
