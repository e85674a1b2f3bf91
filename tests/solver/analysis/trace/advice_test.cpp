#include "solver/analysis/trace/advice.hpp"

#include <gmock/gmock.h>

#include "tests/solver/analysis/trace/schedule.hpp"

namespace vlasta {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> settings(const Trace& trace, const RunSummary& summary) {
  std::vector<std::string> result;
  for (const Advice& advice : advise(analyse(trace), summary)) result.push_back(advice.setting);
  return result;
}

/// A drift and then a kick on two workers, with a gap before every task.
Trace one_step(int drifts, int kicks, double duration, double gap) {
  Schedule trace({two_cpus});
  int barrier = trace.task("fft", {}, 0, 0);
  for (const auto& [codelet, count] : {std::pair{"sweep_drift", drifts}, {"sweep_kick", kicks}}) {
    const double opened = trace.tasks[barrier].end;
    std::vector<int> pass;
    for (int i = 0; i < count; ++i) {
      const int round = i / 2;
      const double start = opened + round * (duration + gap) + gap;
      pass.push_back(trace.task(codelet, {i % 2}, start, start + duration, {barrier}));
    }
    barrier = trace.task("fft", {}, trace.tasks.back().end, trace.tasks.back().end, pass);
  }
  return trace;
}

TEST(TraceAdvice, LeavesABusyRunAlone) {
  EXPECT_THAT(settings(one_step(4, 4, 1000, 5), {"lws", "none", 4, 4}), IsEmpty());
}

TEST(TraceAdvice, CutsOnlyThePassThatStarvesWorkers) {
  EXPECT_THAT(settings(one_step(2, 1, 1000, 0), {"lws", "none", 1, 2}),
              ElementsAre("granularity.space_blocks=2"));
  EXPECT_THAT(settings(one_step(3, 2, 1000, 0), {"lws", "none", 2, 3}),
              ElementsAre("granularity.velocity_blocks=4"));
}

TEST(TraceAdvice, MergesTasksThatAreTooShort) {
  EXPECT_THAT(settings(one_step(64, 2, 20, 10), {"lws", "none", 2, 64}),
              ElementsAre("granularity.velocity_blocks=4"));
}

TEST(TraceAdvice, BlamesNoKeyForCoresThatWereShared) {
  RunSummary summary{"random", "none", 2, 64};
  summary.core_wait_share = 0.4;
  EXPECT_THAT(settings(one_step(64, 2, 20, 10), summary), IsEmpty());
}

TEST(TraceAdvice, NeverReversesItself) {
  // The next run's tasks may be a third shorter or longer by chance.
  const auto advised = [](int blocks, double work) {
    const auto found = settings(one_step(blocks, 2, work / blocks, 60), {"lws", "none", 2, blocks});
    for (const std::string& setting : found) {
      if (setting.starts_with("granularity.velocity_blocks="))
        return std::stoi(setting.substr(setting.find('=') + 1));
    }
    return blocks;
  };
  int changes = 0;
  for (int blocks = 1; blocks <= 40; ++blocks) {
    for (int work = 100; work < 20'000; work += work / 4) {
      const int next = advised(blocks, work);
      changes += next != blocks ? 1 : 0;
      for (const double chance : {0.67, 1.33})
        EXPECT_GE((next - blocks) * (advised(next, chance * work) - next), 0)
            << blocks << " " << work;
    }
  }
  EXPECT_GT(changes, 100);
}

TEST(TraceAdvice, BlamesThePolicyForGapsBetweenLongTasks) {
  EXPECT_THAT(settings(one_step(4, 4, 1000, 500), {"random", "none", 4, 4}),
              ElementsAre("runtime.scheduler=lws"));
}

TEST(TraceAdvice, FusesAnUnfusedRun) {
  Schedule trace({one_cpu});
  trace.task("transpose", {}, 0, 10);
  EXPECT_THAT(settings(trace, {"lws", "none", 1, 1}), ElementsAre("granularity.fuse=true"));
}

TEST(TraceAdvice, TradesAnExposedTransposeForHalos) {
  Schedule trace({one_cpu, one_cpu});
  const int drift = trace.task("sweep_drift", {}, 0, 100);
  trace.message_to(1, 100, 300);
  trace.task("sweep_kick", {.rank = 1}, 300, 400, {drift});
  EXPECT_THAT(settings(trace, {"lws", "transpose", 2, 2}), ElementsAre("runtime.exchange=halo"));
  EXPECT_THAT(settings(trace, {"lws", "halo", 2, 2}), IsEmpty());
  RunSummary with_no_choice{"lws", "transpose", 2, 2};
  with_no_choice.needs_transpose = true;
  EXPECT_THAT(settings(trace, with_no_choice), IsEmpty());
}

TEST(TraceAdvice, KnowsThatWithHalosEveryRankKicksEveryBlock) {
  Schedule trace({two_cpus, two_cpus});
  trace.task("sweep_kick", {}, 0, 1000);
  EXPECT_THAT(settings(trace, {"lws", "halo", 1, 4}), ElementsAre("granularity.space_blocks=2"));
  EXPECT_THAT(settings(trace, {"lws", "transpose", 1, 4}),
              ElementsAre("granularity.space_blocks=4"));
}

TEST(TraceAdvice, GivesUnequalDevicesACostModel) {
  Schedule trace({cpu_and_gpu});
  trace.task("sweep_kick", {0}, 0, 1000);
  trace.task("sweep_kick", {1}, 0, 10);
  EXPECT_THAT(settings(trace, {"lws", "none", 2, 2}), ElementsAre("runtime.scheduler=dmdas"));
  EXPECT_THAT(settings(trace, {"dmda", "none", 2, 2}), IsEmpty());
}

TEST(TraceAdvice, DropsAKindOfDeviceThatDoesNoWork) {
  for (const auto& [worker, setting] : {std::pair{1, "runtime.cpus=0"}, {0, "runtime.gpus=0"}}) {
    Schedule trace({cpu_and_gpu});
    trace.task("sweep_kick", {worker}, 0, 10);
    EXPECT_THAT(settings(trace, {"dmdas", "none", 1, 1}), ElementsAre(setting));
  }
}

TEST(TraceAdvice, SeesAGpuThatEvictsTiles) {
  Schedule trace({{{"gpu 0", true}}});
  const int drift = trace.task("sweep_drift", {}, 0, 100);
  trace.copy_to_gpu(100, 900);
  trace.task("sweep_kick", {}, 900, 1000, {drift});
  EXPECT_THAT(settings(trace, {"dmdas", "none", 1, 1}), ElementsAre("runtime.gpu_memory_mib=auto"));
}

}  // namespace
}  // namespace vlasta
