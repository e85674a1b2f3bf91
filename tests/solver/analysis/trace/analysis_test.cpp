#include "solver/analysis/trace/analysis.hpp"

#include <gmock/gmock.h>

#include <random>

#include "solver/base/input_error.hpp"
#include "tests/solver/analysis/trace/schedule.hpp"

namespace vlasta {
namespace {

using testing::ElementsAre;

TEST(TraceAnalysis, SumsEachCodeletOnEachKindOfDevice) {
  Schedule trace({cpu_and_gpu});
  trace.task("sweep_kick", {0}, 0, 400);
  trace.task("sweep_kick", {0}, 400, 1000);
  trace.task("sweep_kick", {1}, 0, 10);
  const Analysis analysis = analyse(trace);
  ASSERT_EQ(analysis.codelets.size(), 2);
  EXPECT_FALSE(analysis.codelets[0].on_gpu);
  EXPECT_EQ(analysis.codelets[0].work.mean_time(), 500);
  EXPECT_EQ(analysis.codelets[0].work.gigabytes_per_second(), 2);
  EXPECT_EQ(analysis.codelets[1].work.gigabytes_per_second(), 100);
}

TEST(TraceAnalysis, SetUpIsNeitherWorkNorIdleTime) {
  Schedule trace({two_cpus});
  const int initial = trace.task("initial", {.step = 0}, 0, 100);
  trace.task("initial", {.worker = 1, .step = 0}, 0, 110);
  trace.task("sweep_kick", {0}, 100, 140, {initial});
  const Analysis analysis = analyse(trace);
  EXPECT_EQ(analysis.setup.tasks, 2);
  EXPECT_EQ(analysis.window.length(), 40);
  EXPECT_EQ(analysis.critical_time, 40);
  EXPECT_DOUBLE_EQ(analysis.idle_share(), 30.0 / 80);
}

TEST(TraceAnalysis, SetUpAloneIsAnalysed) {
  Schedule trace({one_cpu});
  trace.task("initial", {.step = 0}, 5, 25);
  const Analysis analysis = analyse(trace);
  EXPECT_EQ(analysis.per_step(analysis.window.length()), 20);
}

TEST(TraceAnalysis, CriticalPathIsTheLongestChainNotTheLatest) {
  Schedule trace({two_cpus, one_cpu});
  const int join = trace.task("fft", {0}, 90, 95, {2, 3});
  const int root = trace.task("fft", {0}, 0, 10);
  const int long_branch = trace.task("sweep_kick", {.rank = 1}, 10, 50, {root});
  trace.task("sweep_drift", {1}, 70, 90, {root});
  const Analysis analysis = analyse(trace);
  EXPECT_THAT(analysis.critical_tasks, ElementsAre(root, long_branch, join));
  EXPECT_EQ(analysis.critical_time, 55);
}

TEST(TraceAnalysis, RefusesACycle) {
  Schedule trace({one_cpu});
  trace.task("fft", {}, 0, 1, {1});
  trace.task("fft", {}, 1, 2, {0});
  EXPECT_THROW(analyse(trace), InputError);
}

TEST(TraceAnalysis, SplitsIdleTimeByCause) {
  Schedule trace({one_cpu, one_cpu});
  const int sender = trace.task("sweep_drift", {}, 0, 10);
  trace.message_to(1, 12, 30);
  trace.task("sweep_kick", {.rank = 1}, 35, 40, {sender});
  const Idleness idleness = analyse(trace).idleness;
  EXPECT_EQ(idleness.transfers, 18);
  EXPECT_EQ(idleness.scheduling, 2 + 5);
  EXPECT_EQ(idleness.dependencies, 30 + 10);
}

TEST(TraceAnalysis, MessagesAreHiddenOnlyByWorkWhereTheyArrive) {
  Schedule trace({one_cpu, two_cpus});
  trace.task("sweep_kick", {}, 0, 100);
  trace.task("sweep_kick", {.rank = 1}, 0, 40);
  trace.message_to(1, 20, 50);
  trace.message_to(1, 30, 60);  // Time with two in flight counts once.
  const Analysis analysis = analyse(trace);
  EXPECT_DOUBLE_EQ(analysis.messages.hidden_share(), 20.0 / (2 * 40));
  EXPECT_EQ(analysis.copies.transfers, 0);
}

TEST(TraceAnalysis, CopiesAreHiddenOnlyByTheirGpu) {
  Schedule trace({cpu_and_gpu});
  trace.task("sweep_kick", {0}, 0, 100);
  trace.task("sweep_kick", {1}, 0, 30);
  trace.copy_to_gpu(20, 60);
  const Analysis analysis = analyse(trace);
  EXPECT_DOUBLE_EQ(analysis.copies.hidden_share(), 0.25);
  EXPECT_EQ(analysis.messages.in_flight, 0);
}

TEST(TimeSet, AgreesWithCountingTicks) {
  std::mt19937 random(7);
  constexpr int first = 10;
  constexpr int last = 90;
  const auto draw = [&](std::vector<bool>& covered) {
    std::vector<Interval> intervals;
    for (int i = 0; i < 8; ++i) {
      const int start = static_cast<int>(random() % 100);
      const int end = start + static_cast<int>(random() % 15);
      intervals.push_back({1.0 * start, 1.0 * end});
      for (int t = std::max(start, first); t < std::min(end, last); ++t) covered[t] = true;
    }
    return TimeSet(intervals, {first, last});
  };
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<bool> in_a(last), in_b(last);
    const TimeSet a = draw(in_a);
    const TimeSet b = draw(in_b);
    int in_both = 0;
    for (int t = 0; t < last; ++t) in_both += in_a[t] && in_b[t];
    ASSERT_EQ(a.length(), std::count(in_a.begin(), in_a.end(), true));
    ASSERT_EQ(a.overlap(b), in_both);
  }
}

}  // namespace
}  // namespace vlasta
