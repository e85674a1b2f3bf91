#include "solver/analysis/tune/search.hpp"

#include <gmock/gmock.h>

#include "tests/solver/analysis/tune/synthetic_bench.hpp"

namespace vlasta {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr int seeds = 20;

Tuning tune(Bench& bench, const Settings& asked = {}, double budget = 60) {
  return search(bench, asked, budget, [](const Settings&, const Trial&, double) {});
}

Settings tiles(int space, int velocity) {
  return Settings().with(Knob::space_blocks, space).with(Knob::velocity_blocks, velocity);
}

double octaves(const Settings& resolved, Knob knob, int best) {
  return std::abs(std::log2(1.0 * resolved.number(knob) / best));
}

/// 0.01 at best, and more than twice that at the defaults.
double bowl(const Settings& resolved) {
  return 0.01 * (1 + 0.15 * octaves(resolved, Knob::space_blocks, 1)) *
         (1 + 0.15 * octaves(resolved, Knob::velocity_blocks, 32)) *
         (1 + 0.1 * octaves(resolved, Knob::cpu_panel, 128)) *
         (1 + 0.3 * octaves(resolved, Knob::cpus, 8)) * (resolved[Knob::fuse] == "true" ? 1 : 4) *
         (resolved[Knob::scheduler] == "prio" ? 1 : 1.15);
}

TEST(Search, FindsTheOptimumAndChangesNoOtherKey) {
  SyntheticBench bench;
  bench.cost = bowl;
  const Tuning tuning = tune(bench);
  EXPECT_THAT(tuning.chosen.settings.changes(),
              ElementsAre("granularity.space_blocks=1", "granularity.velocity_blocks=32",
                          "runtime.scheduler=prio", "kernels.cpu_panel=128"));
  EXPECT_NEAR(tuning.speedup, bowl(bench.resolve({})) / 0.01, 1e-9);
  EXPECT_TRUE(std::ranges::is_sorted(tuning.ranked, {}, &Candidate::typical));
  EXPECT_FALSE(tuning.ran_out_of_time);
}

TEST(Search, ComesWithinATenthFromABadTilingDespiteNoise) {
  int close = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    SyntheticBench bench;
    bench.cost = bowl;
    bench.noise = 0.03;
    bench.outlier_share = 0.03;
    bench.random.seed(seed);
    close += bowl(tune(bench, tiles(64, 1)).chosen.resolved) < 0.01101 ? 1 : 0;
  }
  EXPECT_GE(close, seeds * 8 / 10);
}

TEST(Search, NeverChoosesWhatIsSlowerThanTheDefaults) {
  for (int seed = 0; seed < seeds; ++seed) {
    SyntheticBench bench;
    const Settings defaults = bench.resolve({});
    bench.cost = [&](const Settings& resolved) { return resolved == defaults ? 0.01 : 0.0105; };
    bench.noise = 0.08;
    bench.random.seed(seed);
    EXPECT_THAT(tune(bench, tiles(2, 2)).chosen.settings.changes(), IsEmpty()) << seed;
  }
}

TEST(Search, TakesNeitherDriftNorATinyGainForAReasonToLeaveAuto) {
  SyntheticBench bench;
  bench.speedup_a_second = 0.01;
  bench.cost = [](const Settings& each) { return each[Knob::cpu_unroll] == "4" ? 0.0099 : 0.01; };
  EXPECT_THAT(tune(bench).chosen.settings.changes(), IsEmpty());
}

TEST(Search, KeepsTheUsersSettingsWhereNoMoveLeadsToThem) {
  SyntheticBench bench;
  const Settings users = bench.resolve(tiles(7, 13));
  bench.cost = [&](const Settings& resolved) { return resolved == users ? 0.005 : 0.01; };
  EXPECT_EQ(tune(bench, tiles(7, 13)).chosen.settings.changes(), tiles(7, 13).changes());
}

TEST(Search, KeepsToItsBudgetStartUpIncluded) {
  for (const double budget : {2.5, 4.0, 10.0, 30.0}) {
    SyntheticBench bench;
    bench.cost = bowl;
    bench.startup_seconds = 2;
    EXPECT_TRUE(tune(bench, tiles(64, 1), budget).ran_out_of_time);
    EXPECT_LE(bench.clock, budget);
    EXPECT_GE(bench.clock, budget / 3);
  }
}

TEST(Search, TimesAHopelessCandidateOnceAndCutsItShort) {
  SyntheticBench bench;
  bench.cost = [](const Settings& each) { return each[Knob::fuse] == "true" ? 0.01 : 0.04; };
  const Candidate slowest = tune(bench).ranked.back();
  EXPECT_THAT(slowest.settings.changes(), ElementsAre("granularity.fuse=false"));
  EXPECT_TRUE(slowest.cut_short);
  EXPECT_EQ(slowest.seconds_per_step.size(), 1U);
}

TEST(Search, SearchesTheExchangeAndTheCudaShapesWhereTheyMatter) {
  SyntheticBench bench;
  bench.ranks = 2;
  bench.machine.gpus = 1;
  bench.cost = [](const Settings& resolved) {
    if (resolved.number(Knob::gpus) == 0) return 0.1;
    return 0.01 * (resolved[Knob::exchange] == "halo" ? 1.2 : 1) *
           (1 + 0.1 * octaves(resolved, Knob::cuda_threads, 256)) *
           (1 + 0.1 * octaves(resolved, Knob::cuda_march, 16));
  };
  const Tuning tuning = tune(bench);
  EXPECT_THAT(tuning.chosen.settings.changes(),
              ElementsAre("runtime.exchange=transpose", "kernels.cuda_threads=256",
                          "kernels.cuda_march=16"));
  for (const Candidate& candidate : tuning.ranked) {
    EXPECT_EQ(candidate.settings[Knob::cpu_panel], "auto");
  }
}

TEST(Search, LeavesAGpuThatDoesNotPay) {
  SyntheticBench bench;
  bench.machine.gpus = 1;
  bench.cost = [](const Settings& each) { return each.number(Knob::gpus) > 0 ? 0.02 : 0.01; };
  EXPECT_THAT(tune(bench).chosen.settings.changes(), ElementsAre("runtime.gpus=0"));
}

TEST(Search, GoesOnPastWhatCannotRunEvenTheDefaults) {
  SyntheticBench bench;
  bench.cost = bowl;
  bench.can_run = [](const Settings& each) { return each[Knob::space_blocks] == "4"; };
  const Tuning tuning = tune(bench, tiles(4, 4));
  EXPECT_EQ(tuning.baseline.settings.changes(), tiles(4, 4).changes());
  EXPECT_EQ(tuning.chosen.resolved[Knob::velocity_blocks], "32");
}

TEST(Search, RefusesSettingsThatCannotRunBeforeSearching) {
  for (const int ranks : {1, 2}) {
    SyntheticBench bench;
    bench.ranks = ranks;
    bench.can_run = [](const Settings& each) { return each[Knob::gpus] != "3"; };
    EXPECT_THROW(tune(bench, Settings().with(Knob::gpus, 3)), InputError);
    EXPECT_LT(std::ssize(bench.trials), ranks);
  }
}

}  // namespace
}  // namespace vlasta
