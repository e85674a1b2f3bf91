#include "runtime/runtime.hpp"

#include <gmock/gmock.h>

#include <stdexcept>

#include "runtime/cost_model.hpp"

namespace vlasta {
namespace {

using testing::ElementsAre;

/// Appends a digit to each number, so that the result spells the order in which tasks ran.
struct AppendDigit {
  static constexpr const char* name = "append";
  double scale = 1;

  static double bytes() { return 16; }
  template <class Device>
  void run(Device& /*device*/, In digit, Many<InOut> numbers) const {
    if (scale < 0) throw std::domain_error("no such digit");
    for (int index = 0; index < numbers.size(); ++index) {
      numbers[index][0] = 10 * numbers[index][0] + scale * digit[0];
    }
  }
};

class Tasks : public testing::Test {
 public:
  World world;
  Runtime runtime{world,
                  {.policy = "lws", .cpu_workers = 3, .cpus = {}, .gpus = {}, .traced = true}};
  Buffer one{std::vector{1.0}};
  Buffer first{1};
  Buffer second{1};
};

TEST_F(Tasks, GiveTheResultOfTheOrderOfSubmission) {
  for (int digit = 1; digit <= 9; ++digit) {
    runtime.submit({}, AppendDigit{1.0 * digit}, one,
                   digit % 2 == 0 ? Buffers{&first, &second} : Buffers{&first});
  }
  EXPECT_EQ(first.read()[0], 123456789);
  EXPECT_EQ(second.read()[0], 2468);
  runtime.wait();
  EXPECT_EQ(runtime.activity().tasks.at("append").cpu, 9);
}

TEST_F(Tasks, PassTheirExceptionsOn) {
  runtime.submit({}, AppendDigit{-1}, one, Buffers{&first});
  EXPECT_THROW(runtime.wait(), std::domain_error);
}

TEST_F(Tasks, AreTracedWithWhatTheyWaitFor) {
  runtime.begin_step(4, true);
  runtime.submit({"left", 0}, AppendDigit{}, one, Buffers{&first});
  runtime.submit({}, AppendDigit{}, first, Buffers{&second});
  runtime.submit({}, AppendDigit{}, one, Buffers{&first});
  runtime.begin_step(5, false);
  runtime.submit({}, AppendDigit{}, one, Buffers{&first});

  const Trace trace = runtime.collect_trace();
  ASSERT_EQ(trace.tasks.size(), 3);
  EXPECT_EQ(trace.tasks[0].tile, "left 0");
  EXPECT_EQ(trace.tasks[0].step, 4);
  EXPECT_THAT(trace.tasks[0].predecessors, ElementsAre());
  EXPECT_THAT(trace.tasks[1].predecessors, ElementsAre(0));
  EXPECT_THAT(trace.tasks[2].predecessors, ElementsAre(1));
  EXPECT_LE(trace.tasks[1].end, trace.tasks[2].start);
}

TEST(CostModel, FollowsTheCpuThatItObserves) {
  CostModel model;
  EXPECT_NEAR(model.cpu_microseconds(6e9), 1e6, 10);
  for (int task = 0; task < 40; ++task) model.observe_cpu(1e6, 50);
  EXPECT_NEAR(model.cpu_microseconds(1e9), 5e4, 10);
}

TEST(Paje, IsNeverLeftOutWithoutAReason) { EXPECT_NE(why_no_paje(65), ""); }

}  // namespace
}  // namespace vlasta
