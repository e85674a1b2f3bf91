#include <gmock/gmock.h>
#include <sched.h>
#include <unistd.h>

#include "runtime/shared_pages.hpp"
#include "solver/array/reduce.hpp"
#include "tests/solver/io/scratch_folder.hpp"

namespace vlasta {
namespace {

using testing::Each;

constexpr int columns = 23;
constexpr int rows = 17;

double value_at(int row, int column) { return 100.0 * row + column; }

/// Calls `visit(value, row, column)` for all that this rank holds.
template <class Visit>
void visit_values(const DistributedArray& array, const Visit& visit) {
  for (const TileRow& strip : array.rows()) {
    for (int tile = 0; tile < strip.shape.tiles(); ++tile) {
      strip.tiles[tile]->read();
      const HostView<double> values = strip.tiles[tile]->overwrite();
      for (int row = 0; row < strip.shape.points_in(tile); ++row) {
        for (int column = 0; column < strip.shape.batch; ++column) {
          visit(values[row * strip.shape.point_step + column], strip.rows_of(tile).begin + row,
                strip.first_column + column);
        }
      }
    }
  }
}

Tiling tiling_for(int fast_ranks, int slow_ranks) {
  return {{index_axis("x", columns)},
          {index_axis("v", rows)},
          Partition::cut(std::array{columns}, 5, fast_ranks),
          Partition::cut(std::array{rows}, 7, slow_ranks)};
}

class Arrays : public testing::Test {
 public:
  Arrays() { plan.ranks = test_world->size(); }

  RunPlan plan;
  Runtime runtime{*test_world, {}};
  Context context{runtime, plan};
};

TEST_F(Arrays, KeepTheirValuesOnAnyGridOfRanks) {
  for (int fast = 1; fast <= plan.ranks; ++fast) {
    if (plan.ranks % fast != 0) continue;
    const int slow = plan.ranks / fast;
    const Tiling tiling = tiling_for(fast, slow);
    const std::vector<RankGrid> grids{{fast, slow}, {fast, 1}, {1, slow}, {1, 1}};
    for (const RankGrid& from : grids) {
      const DistributedArray source(context, {}, tiling, from);
      visit_values(source,
                   [](double& value, int row, int column) { value = value_at(row, column); });
      for (const RankGrid& to : grids) {
        const DistributedArray view = source.on(to);
        const DistributedArray copy = view.blank({});
        redistribute(source, view);
        redistribute(source, copy, [](int row, int column) { return row - column; });
        runtime.wait();
        for (const DistributedArray* array : {&view, &copy}) {
          std::vector<double> errors;
          visit_values(*array, [&](double value, int row, int column) {
            errors.push_back(value - value_at(row, column));
          });
          EXPECT_THAT(errors, Each(0));
          std::array held{static_cast<double>(errors.size())};
          test_world->sum(held);
          EXPECT_TRUE(!test_world->is_root() ||
                      held[0] == 1.0 * rows * columns * plan.ranks / to.size());
        }
      }
    }
  }
}

TEST_F(Arrays, ReduceGivesEveryRankTheSumAndTheLeast) {
  // Rank r has r terms, so that the first has none.
  const int terms = plan.ranks == 1 ? 3 : context.rank();
  const int all = plan.ranks == 1 ? 3 : plan.ranks * (plan.ranks - 1) / 2;
  Reduction reduction(context, "", Tiling::of_values(2), plan.column_grid(), terms, 1);
  for (int term = 0; term < terms; ++term)
    std::ranges::copy(std::array{2.0, 9.0 + term}, reduction.term(term).overwrite().begin());
  reduction.reduce();
  runtime.wait();
  EXPECT_THAT(reduction.sum().tile()->read(), testing::ElementsAre(2 * all, 9));
}

TEST(SharedPages, GiveEachPairOfRanksMemoryOfItsOwn) {
  const World& world = *test_world;
  SharedPages pages(world, true);
  std::deque<std::pair<HostMemory, double>> received;
  std::deque<HostMemory> sent;
  for (int message = 0; message < 2 * world.size() * world.size(); ++message) {
    const int from = message % world.size();
    const int to = message / world.size() % world.size();
    const std::size_t size = 300 + 200'000UL * message % 700'001;
    if (from == to) continue;
    if (world.rank() == from) {
      EXPECT_TRUE(pages.place(sent.emplace_back(size), from, to));
      std::ranges::fill(sent.back().values(), message);
    } else if (world.rank() == to) {
      EXPECT_TRUE(pages.place(received.emplace_back(size, message).first, from, to));
    }
  }
  world.max(0);
  for (const auto& [memory, message] : received)
    EXPECT_EQ(std::ranges::count(memory.values(), message), std::ssize(memory.values()));
}

struct Touch {
  static constexpr const char* name = "touch";
  static double bytes() { return 5; }
  void run(Cpu& /*device*/, Many<InOut> /*tiles*/) const {
    ADD_FAILURE() << "a dry run ran a task";
  }
};

TEST(DryRuns, CountWhatARankWouldHoldAndSend) {
  DryRun dry_run(1e9);
  const World world(1, 2);
  Runtime runtime(world);
  RunPlan plan;
  plan.ranks = 2;
  const DistributedArray array({runtime, plan}, {}, tiling_for(2, 2), plan.column_grid());
  runtime.submit({}, Touch{}, array.row(0).tiles);
  // The second rank has 9 of the rows, in 5 blocks that are each padded to 16 values.
  EXPECT_EQ(dry_run.usage.tile_bytes, 9 * 5 * 16 * 8);
  EXPECT_EQ(dry_run.usage.largest_task_bytes, 9 * 16 * 8);
  EXPECT_EQ(dry_run.usage.memory_traffic_bytes, 5);
  EXPECT_TRUE(dry_run.usage.needs_cpu);
  redistribute(array, array.on(plan.row_grid()));
  EXPECT_EQ(dry_run.usage.sent_bytes, 9 * 2 * 16 * 8);
  EXPECT_THROW(Buffer(1UL << 40), std::bad_alloc);
}

TEST(Library, LeavesTheEnvironmentAndTheCoresAsTheyWere) {
  const auto process = [] {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof(cores), &cores);
    std::set<std::string> state{std::to_string(CPU_COUNT(&cores))};
    for (char** variable = environ; *variable != nullptr; ++variable) state.insert(*variable);
    return state;
  };
  const auto before = process();
  {
    const World world(MPI_COMM_NULL);
    const Runtime runtime(world, {.cpus = {sched_getcpu()}, .gpus = {}});
  }
  EXPECT_EQ(process(), before);
}

}  // namespace

}  // namespace vlasta
