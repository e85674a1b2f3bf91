#include "solver/run/time_loop.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <fstream>
#include <future>

#include <csignal>
#include <limits>
#include <sstream>

#include "solver/cli/signals.hpp"
#include "tests/solver/io/counting_model.hpp"

namespace vlasta {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<double> sums_up_to(std::int64_t last_step) {
  std::vector<double> sums{0};
  for (int step = 1; step <= last_step; ++step) sums.push_back(sums.back() + step);
  return sums;
}

bool is_last_rank() { return test_world->rank() == test_world->size() - 1; }

class TimeLoop : public testing::Test {
 public:
  TimeLoop() {
    config.time = {.dt = 1, .steps = 10, .wall_limit_seconds = {}};
    catch_signals();
  }

  Outcome run(CountingModel& model, bool resume = false) {
    Recorder recorder(*test_world, config, model, folder.path());
    if (resume) {
      Checkpoint checkpoint(*test_world, folder / "checkpoint.h5");
      recorder.restore(checkpoint);
    }
    Outcome outcome = run_time_loop(*test_world, config, model, recorder,
                                    {.console = {printed},
                                     .now = [&] { return seconds; },
                                     .is_asked_to_stop = stop_was_signalled});
    test_world->barrier();
    return outcome;
  }

  Outcome resume() {
    catch_signals();
    CountingModel model;
    model.substeps = counting.substeps;
    return run(model, true);
  }

  void at_step(std::int64_t when, const std::function<void(double&)>& action) {
    counting.at_step = [=](std::int64_t step, double& state) {
      if (step == when) action(state);
    };
  }

  void signal_last_rank_at(std::int64_t step) {
    at_step(step, [](double&) {
      if (is_last_rank()) std::raise(SIGUSR1);
    });
  }

  std::vector<double> stored_mass() const {
    const hdf5::Handle file = hdf5::open_file(folder / "diagnostics.h5");
    const hdf5::Handle dataset = hdf5::open_dataset(file, "mass");
    std::vector<double> mass(hdf5::extents_of(dataset).at(0));
    hdf5::read_box(dataset, {0}, {mass.size()}, mass.data());
    return mass;
  }

  std::set<std::int64_t> steps_in(const std::string& series) const {
    std::set<std::int64_t> steps;
    for (const auto& entry : std::filesystem::directory_iterator(folder / series)) {
      steps.insert(StoredArrays(entry.path()).integer("step"));
    }
    return steps;
  }

  std::int64_t checkpoint_step() const {
    return StoredArrays(folder / "checkpoint.h5").integer("step");
  }

  bool has_checkpoint() const { return std::filesystem::exists(folder / "checkpoint.h5"); }

  /// Each step takes 25 s on the clock of the last rank, and 1 s on the others. Returns the steps
  /// at which the checkpoint was seen to be.
  std::set<std::int64_t> run_slowly() {
    std::set<std::int64_t> steps;
    counting.at_step = [&](std::int64_t, double&) {
      seconds += is_last_rank() ? 25 : 1;
      if (has_checkpoint()) steps.insert(checkpoint_step());
      test_world->barrier();
    };
    EXPECT_EQ(run(counting).ending, Ending::finished);
    if (has_checkpoint()) steps.insert(checkpoint_step());
    return steps;
  }

  double seconds = 1;  ///< On the loop's clock, which only the tests advance.
  const ScratchFolder folder;
  Config config;
  CountingModel counting;
  std::ostringstream printed;
};

TEST_F(TimeLoop, EachOutputHasItsOwnCadenceWithFirstAndLastStep) {
  config.output.snapshot_every = 4;
  config.output.moments_every = 100;
  config.output.checkpoint_every = 3;
  EXPECT_EQ(run(counting).ending, Ending::finished);
  EXPECT_THAT(steps_in("snapshots"), ElementsAre(0, 4, 8, 10));
  EXPECT_THAT(steps_in("moments"), ElementsAre(0, 10));
  EXPECT_FALSE(std::filesystem::exists(folder / "slices"));
  EXPECT_EQ(checkpoint_step(), 10);
  EXPECT_EQ(stored_mass(), sums_up_to(10));
}

TEST_F(TimeLoop, StepsGoOnWhileAFileIsWrittenButACheckpointWaitsForIt) {
  config.output.snapshot_every = 2;
  config.output.checkpoint_every = 7;
  std::promise<void> sixth_step;
  counting.while_writing = [&](double state) {
    if (state == 0) sixth_step.get_future().wait();
  };
  counting.at_step = [&](std::int64_t step, double&) {
    if (step == 6) sixth_step.set_value();
    if (step != 8) return;
    EXPECT_THAT(steps_in("snapshots"), ElementsAre(0, 2, 4, 6));
    test_world->barrier();
  };
  EXPECT_EQ(run(counting).ending, Ending::finished);
  EXPECT_THAT(steps_in("snapshots"), ElementsAre(0, 2, 4, 6, 8, 10));
}

TEST_F(TimeLoop, FileThatCannotBeWrittenEndsALongRunEarly) {
  config.time.steps = 100'000'000;
  config.output.snapshot_every = config.time.steps;
  if (test_world->is_root()) std::ofstream(folder / "snapshots") << "no folder";
  test_world->barrier();
  const Outcome outcome = run(counting);
  EXPECT_THAT(outcome.failure, HasSubstr("snapshots"));
  EXPECT_LT(outcome.last_step, config.time.steps);
}

TEST_F(TimeLoop, SignalToOneRankStopsAllAtOneStepAndResumeCompletesTheRows) {
  config.time.steps = 200'000;
  signal_last_rank_at(100'000);
  const Outcome stopped = run(counting);
  EXPECT_EQ(stopped.ending, Ending::signal);
  EXPECT_EQ(test_world->max(stopped.last_step), stopped.last_step);
  EXPECT_EQ(checkpoint_step(), stopped.last_step);
  EXPECT_TRUE(stored_mass() == sums_up_to(stopped.last_step));

  EXPECT_EQ(resume().first_step, stopped.last_step);
  EXPECT_TRUE(stored_mass() == sums_up_to(200'000));
  EXPECT_EQ(checkpoint_step(), 200'000);
}

TEST_F(TimeLoop, SignalAtTheLastStepStillFinishes) {
  signal_last_rank_at(10);
  EXPECT_EQ(run(counting).ending, Ending::finished);
}

TEST_F(TimeLoop, WallLimitThatHasPassedStillAllowsOneStep) {
  config.time.wall_limit_seconds = 1e-9;
  EXPECT_EQ(run(counting).ending, Ending::wall_limit);
  EXPECT_EQ(resume().last_step, 2);
}

TEST_F(TimeLoop, ByDefaultAMinuteOfWorkGetsACheckpointAndThenSoDoesTheEnd) {
  EXPECT_THAT(run_slowly(), ElementsAre(3, 6, 9, 10));
  EXPECT_EQ(stored_mass(), sums_up_to(10));
}

TEST_F(TimeLoop, ShortRunGetsNoCheckpoint) {
  config.time.steps = 2;
  EXPECT_THAT(run_slowly(), testing::IsEmpty());
}

TEST_F(TimeLoop, CadenceOfZeroMeansNoCheckpoint) {
  config.output.checkpoint_every = 0;
  EXPECT_THAT(run_slowly(), testing::IsEmpty());
}

TEST_F(TimeLoop, CheckpointThatDoesNotFitEndsOnlyARunThatAskedForIt) {
  counting.padding = 1 << 20;
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{6 << 20, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  EXPECT_THAT(run_slowly(), testing::IsEmpty());
  EXPECT_EQ(stored_mass(), sums_up_to(10));
  EXPECT_THAT(printed.str(), HasSubstr("no checkpoint at step 3: cannot write"));

  config.output.checkpoint_every = 3;
  CountingModel asking;
  asking.padding = counting.padding;
  EXPECT_THAT(run(asking).failure, HasSubstr("File too large"));
  setrlimit(RLIMIT_FSIZE, &usual);
}

TEST_F(TimeLoop, StopWithinAStepWritesOnlyACheckpointAndResumes) {
  config.output.snapshot_every = 1;
  counting.substeps = 5;
  counting.at_substep = [calls = 0](int) mutable {
    if (++calls == 4 * 3 + 2 && is_last_rank()) std::raise(SIGUSR1);
  };
  counting.at_step = [&](std::int64_t, double&) { seconds += 1; };
  const Outcome stopped = run(counting);
  EXPECT_EQ(stopped.ending, Ending::signal);
  EXPECT_TRUE(counting.is_within_step());
  EXPECT_EQ(stopped.last_step, 3);
  EXPECT_THAT(steps_in("snapshots"), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(stored_mass(), sums_up_to(3));
  EXPECT_EQ(resume().ending, Ending::finished);
  EXPECT_EQ(stored_mass(), sums_up_to(10));
}

TEST_F(TimeLoop, LongStepGetsCheckpointsWithinIt) {
  config.time.steps = 1;
  counting.substeps = 6;
  std::vector<bool> seen;
  counting.at_substep = [&](int) {
    seconds += 25;
    seen.push_back(has_checkpoint());
    test_world->barrier();
  };
  run(counting);
  EXPECT_THAT(seen, ElementsAre(false, false, false, true, true));
  EXPECT_EQ(checkpoint_step(), 1);
}

class CheckFailsAt : public TimeLoop, public testing::WithParamInterface<int> {};

TEST_P(CheckFailsAt, RunStopsWithACheckpointFromWhichItCanFinish) {
  at_step(GetParam(), [&](double&) {
    if (is_last_rank()) counting.verdict = "too cold";
  });
  const Outcome outcome = run(counting);
  EXPECT_EQ(outcome.ending, Ending::failed);
  EXPECT_EQ(outcome.failure,
            "too cold\nIts checkpoint is of step " + std::to_string(outcome.last_step) + ".");
  EXPECT_GE(outcome.last_step, GetParam());
  EXPECT_EQ(checkpoint_step(), outcome.last_step);
  EXPECT_EQ(stored_mass(), sums_up_to(outcome.last_step));
  EXPECT_EQ(resume().ending, Ending::finished);
  EXPECT_EQ(stored_mass(), sums_up_to(10));
}

INSTANTIATE_TEST_SUITE_P(TimeLoop, CheckFailsAt, testing::Values(2, 10));

TEST_F(TimeLoop, CheckThatFailsOnlyOnFinishingStillFailsTheRun) {
  counting.verdict_on_finishing = "too cold";
  const Outcome outcome = run(counting);
  EXPECT_EQ(outcome.ending, Ending::failed);
  EXPECT_EQ(outcome.failure, "too cold\nIt has no checkpoint.");
}

TEST_F(TimeLoop, VerdictComesBeforeWhatWentWrongAfterIt) {
  config.output.checkpoint_every = 5;
  at_step(7, [&](double& state) {
    counting.verdict = "too cold";
    state = std::numeric_limits<double>::quiet_NaN();
  });
  const Outcome outcome = run(counting);
  EXPECT_THAT(outcome.failure, testing::StartsWith("too cold\nThen, at step 7:"));
  EXPECT_THAT(outcome.failure, testing::EndsWith("Its checkpoint is of step 5."));
  EXPECT_EQ(checkpoint_step(), 5);
}

class NotFiniteAt : public TimeLoop, public testing::WithParamInterface<int> {};

TEST_P(NotFiniteAt, StepIsNamedAndTheGoodCheckpointStays) {
  config.output.checkpoint_every = 5;
  at_step(GetParam(), [](double& state) { state = std::numeric_limits<double>::infinity(); });
  const Outcome outcome = run(counting);
  EXPECT_EQ(outcome.ending, Ending::failed);
  EXPECT_THAT(outcome.failure, HasSubstr("at step " + std::to_string(GetParam()) + ":"));
  EXPECT_EQ(checkpoint_step(), 5);
  EXPECT_EQ(stored_mass(), sums_up_to(GetParam() - 1));
}

INSTANTIATE_TEST_SUITE_P(TimeLoop, NotFiniteAt, testing::Values(6, 9, 10));

long peak_kib() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

TEST_F(TimeLoop, RowsDoNotPileUpInMemory) {
  config.time.steps = 1'000'000;
  const long before = peak_kib();
  EXPECT_EQ(run(counting).last_step, 1'000'000);
  // The time axis takes 8 MB while the file is written; the rows as vectors would take 56 MB.
  EXPECT_LT(peak_kib() - before, 20'000);
}

TEST(Progress, LogGetsFewPlainLinesWithTheTimeLeft) {
  std::ostringstream log;
  {
    Progress progress({log, false}, {.dt = 0.5, .steps = 1000, .wall_limit_seconds = {}}, 100, 50);
    for (int step = 101; step <= 1000; ++step) progress.update(step, 50 + (step - 100) * 0.25);
  }
  EXPECT_THAT(log.str(),
              testing::StartsWith("step 104/1000, t = 52, 250 ms a step, 3 min 44 s left\n"));
  EXPECT_LT(std::ranges::count(log.str(), '\n'), 20);
  EXPECT_EQ(log.str().find_first_of("\r\x1b"), std::string::npos);
}

}  // namespace
}  // namespace vlasta
