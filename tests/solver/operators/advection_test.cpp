#include <gmock/gmock.h>
#include <numbers>
#include <numeric>

#include "solver/array/host_fill.hpp"
#include "solver/array/tilings.hpp"
#include "solver/base/failure.hpp"
#include "solver/operators/kicked_moments.hpp"
#include "solver/operators/sampled_kick.hpp"
#include "solver/operators/space_advection.hpp"
#include "solver/operators/velocity_advection.hpp"
#include "tests/solver/io/scratch_folder.hpp"

namespace vlasta {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

const std::vector<Axis> space{{"x", 6, 0, 1}, {"y", 5, 0, 1}};
const std::vector<Axis> velocities{{"vx", 60, -8, 8, Boundary::open},
                                   {"vy", 66, -8, 8, Boundary::open}};
constexpr int points = 30;

/// On CPUs or a GPU, by halos or a transpose, and with a spline or a local scheme.
class Advection : public testing::TestWithParam<std::tuple<bool, bool, Interpolation>> {
 public:
  void SetUp() override {
    const auto [on_gpu, by_halos, scheme] = GetParam();
    WorkerOptions options;
    if (on_gpu) options.gpus = detect_machine(true).gpus;
    if (on_gpu && options.gpus.empty()) GTEST_SKIP() << "no GPU";
    options.gpus.resize(on_gpu ? 1 : 0);
    options.cpu_workers = on_gpu ? 0 : 1;
    plan.gpu_workers = on_gpu ? 1 : 0;
    plan.ranks = test_world->size();
    plan.uses_halos = by_halos && plan.ranks > 1;
    runtime.emplace(*test_world, options);
    f.emplace(Context{*runtime, plan}, "ions",
              tiling_for_sweeps(plan, space, velocities, {4, 7}, scheme));
  }

  /// A Maxwellian that flows at (2, 0), with the density 1 + its point.
  void fill() {
    fill_on_host(
        f->rows(),
        [](int row, std::span<double> values) {
          for (int at = 0; at < std::ssize(values); ++at) {
            const double vx = velocities[0].node((row + at / points) % 60);
            const double vy = velocities[1].node((row + at / points) / 60);
            values[at] = (1 + at % points) * std::exp(-((vx - 2) * (vx - 2) + vy * vy) / 2) /
                         (2 * std::numbers::pi);
          }
        },
        1);
  }

  /// The density, and the flux along each axis.
  std::vector<double> fluid_after_drift(double dt) {
    VelocityMoments moments(*f, fluid_weights(velocities));
    SpaceAdvection(*f, {std::get<2>(GetParam())}).drift(dt, &moments);
    runtime->wait();
    std::vector<double> sums = moments.sums().values({0, 3});
    for (double& sum : sums) sum *= cell_volume(velocities);
    return sums;
  }

  /// Values with no pattern, which fill the edges too.
  void fill_roughly() {
    fill_on_host(
        f->rows(),
        [](int row, std::span<double> values) {
          for (int at = 0; at < std::ssize(values); ++at)
            values[at] = std::sin(std::pow(row * points + at, 1.5));
        },
        1);
  }

  /// Shifts of up to 8 cells, both ways.
  DistributedArray rough_field() const {
    DistributedArray field(f->context(), "", Tiling::of_field(space, Partition::whole(points), 2));
    const HostView<double> values = field.tile()->overwrite();
    for (int at = 0; at < std::ssize(values); ++at) values[at] = 2 * std::sin(at * at);
    return field;
  }

  std::vector<double> sums_of(const Distribution& of) {
    VelocityMoments moments(of, fluid_weights(velocities));
    for (const TileRow& row : of.rows()) moments.add(row);
    moments.reduce();
    return moments.sums().later()();
  }

  RunPlan plan;
  std::optional<Runtime> runtime;
  std::optional<Distribution> f;
};

TEST_P(Advection, ShiftedWeightsGiveTheMomentsOfTheKickedF) {
  const Interpolation scheme = std::get<2>(GetParam());
  const DistributedArray field = rough_field();
  Force force(field);
  fill_roughly();
  ASSERT_EQ(KickedMoments::suit(*f, {scheme}), plan.ranks <= 5);
  EXPECT_FALSE(KickedMoments::suit(*f, {scheme, true}));
  KickedMoments moments(*f, scheme, -2);
  const LaterValues foreseen = moments.after_kick(force, 0.5);
  VelocityAdvection advection(*f, {scheme}, -2);
  advection.kick(force, 0.5);
  EXPECT_THAT(foreseen(), Pointwise(DoubleNear(1e-9), sums_of(*f)));
}

TEST_P(Advection, ASampleIsKickedAsTheWholeIs) {
  const Interpolation scheme = std::get<2>(GetParam());
  const DistributedArray field = rough_field();
  Force force(field);
  fill_roughly();
  const std::vector chosen{29, 0, 7, 7, 13};
  SampledKick sampled(*f, {scheme}, -2, chosen);
  const std::vector<double> got = sums_of(sampled.kick(force, 0.5));
  VelocityAdvection advection(*f, {scheme}, -2);
  advection.kick(force, 0.5);
  const std::vector<double> all = sums_of(*f);
  std::vector<double> expected;
  for (int moment = 0; moment < 4; ++moment) {
    for (const int point : chosen) expected.push_back(all[moment * points + point]);
  }
  EXPECT_THAT(got, Pointwise(DoubleNear(1e-9), expected));
}

TEST_P(Advection, AHaloThatWasNotWaitedForIsCheckedAfterwards) {
  const auto uniform = [&](double value) {
    DistributedArray field(f->context(), "", Tiling::of_field(space, Partition::whole(points), 1));
    std::ranges::fill(field.tile()->overwrite(), value);
    return field;
  };
  const std::array fields{uniform(-2.4), uniform(-2.5), uniform(9), uniform(0)};
  const auto cells_with = [&](double current) {
    Force force(fields[0]);
    std::vector<int> cells;
    for (const DistributedArray& next : std::span(fields).subspan(1)) {
      cells.push_back(force.halo_cells({0, 1}, 1, 60));
      Force earlier = std::exchange(force, Force(next));
      force.follow(earlier, 1, Force::Plasma{current});
    }
    return cells;
  };
  EXPECT_THAT(cells_with(7), testing::ElementsAre(4, 4, 16));
  EXPECT_THROW(cells_with(0.05), SharedFailure);
}

INSTANTIATE_TEST_SUITE_P(All, Advection,
                         testing::Combine(testing::Bool(), testing::Bool(),
                                          testing::Values(Interpolation::spline3,
                                                          Interpolation::lagrange5)));

}  // namespace

}  // namespace vlasta
