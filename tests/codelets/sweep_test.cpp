#include <numbers>
#include <numeric>

#include "codelets/common/simd.hpp"
#include "codelets/halo/routes.hpp"
#include "tests/codelets/sweep_case.hpp"

namespace vlasta {
namespace {

Precision draw_precision(Random& random) {
  return random.one_of({Precision::float64, Precision::float32});
}

SweepCase draw(Random& random, const std::array<int, 3>& longest, int largest_batch) {
  std::vector<int> extents(random.between(1, 3));
  for (int& points : extents) {
    points = random.between(1, random.between(0, 3) == 0 ? 5 : longest[extents.size() - 1]);
  }
  const int batch = random.between(1, largest_batch);
  return {random, extents, batch, draw_precision(random)};
}

/// One line of `points` nodes, with whatever else was drawn.
SweepCase one_line(Interpolation scheme, int points, bool periodic, double cells,
                   Precision precision = Precision::float64) {
  Random random(1);
  SweepCase drawn(random, {points}, 1, precision);
  drawn.scheme = scheme;
  drawn.axes = {whole_axis(points, periodic)};
  drawn.cells = {cells};
  return drawn;
}

TEST(Sweep, FollowsTheReferenceAtEverySimdLevel) {
  const SimdLevel best = simd_level();
  for (unsigned seed = 0; seed < 750 && !HasFailure(); ++seed) {
    Random random(seed);
    const int most_in_plane = seed >= 600 ? 12 : (seed % 5 == 0 ? 45 : 27);
    SweepCase drawn =
        draw(random, {170, most_in_plane, seed >= 600 ? 5 : 9}, seed % 4 == 0 ? 40 : 4);
    if (seed >= 600) drawn.limit();
    const SweepResult expected = expected_of(drawn);
    for (int level = 0; level <= static_cast<int>(best); ++level) {
      simd_level() = static_cast<SimdLevel>(level);
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << name_of(simd_level()));
      expect_same(drawn, run_on<Cpu>(drawn), expected);
    }
  }
}

TEST(Sweep, FollowsTheReferenceOnLongLines) {
  for (unsigned seed = 0; seed < 75 && !HasFailure(); ++seed) {
    Random random(seed);
    std::vector<int> extents{random.between(4096, 5000)};
    if (seed % 4 == 0) extents.insert(extents.begin() + random.between(0, 1), random.between(1, 4));
    SweepCase drawn(random, extents, seed % 2 == 1 ? 4 : 1, draw_precision(random));
    if (seed >= 60) drawn.limit();
    // The reference is slow with quintics, and the longest shifts take another way.
    if (drawn.scheme == Interpolation::spline5 && seed % 3 > 0)
      drawn.scheme = Interpolation::spline3;
    for (double& cells : drawn.cells) cells = seed % 5 > 0 ? std::fmod(cells, 900) : cells;
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    expect_same(drawn, run_on<Cpu>(drawn), expected_of(drawn));
  }
}

TEST(Sweep, EachInterpolationConvergesAtItsOrder) {
  constexpr std::array orders{4, 6, 4, 6, 8, 10, 5};
  for (std::size_t run = 0; run < 2 * orders.size(); ++run) {
    const std::size_t scheme = run / 2;
    const auto error = [&](int points) {
      SweepCase drawn = one_line(static_cast<Interpolation>(scheme), points, true, 0.3);
      drawn.positive = run % 2 == 1;
      const auto wave = [&](double node) {
        return 1.1 + std::sin(4 * std::numbers::pi * node / points);
      };
      for (int node = 0; node < points; ++node) drawn.values[node] = wave(node);
      const std::vector<double> shifted = run_on<Cpu>(drawn).values;
      double squares = 0;
      for (int node = 0; node < points; ++node)
        squares += std::pow(shifted[node] - wave(node + 0.3), 2);
      return std::sqrt(squares / points);
    };
    EXPECT_NEAR(std::log2(error(48) / error(96)), orders[scheme], 0.1)
        << interpolation_names[scheme];
  }
}

template <class Device>
class SweepOn : public OnDevice<Device> {};
TYPED_TEST_SUITE(SweepOn, Devices);

TYPED_TEST(SweepOn, ShiftsThatAreNotFiniteStayInBounds) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    Random random(seed);
    SweepCase drawn = draw(random, {40, 12, 6}, 3);
    std::ranges::fill(drawn.cells, random.one_of<double>({poison, INFINITY, -INFINITY}));
    const SweepResult result = run_on<TypeParam>(drawn);
    EXPECT_TRUE(std::isnan(result.values[0]) || std::isnan(result.outflow[0])) << drawn;
  }
}

/// Roundings that fall either way cancel in the sum of many lines. Factors or weights that missed
/// by a rounding would leave some 10⁻⁸ of it.
TYPED_TEST(SweepOn, FloatsKeepTheSumOfPeriodicLinesWithoutBias) {
  for (std::size_t scheme = 0; scheme < interpolation_names.size(); ++scheme) {
    for (const int points : {16, 50, 256}) {
      Random random(points);
      SweepCase drawn(random, {points}, 200'000 / points, Precision::float32);
      drawn.scheme = static_cast<Interpolation>(scheme);
      drawn.axes = {whole_axis(points, true)};
      std::ranges::fill(drawn.cells, 0.37);
      for (double& value : drawn.values) value = static_cast<float>(2 + value);
      const auto sum = [](const std::vector<double>& values) {
        return std::accumulate(values.begin(), values.end(), 0.0);
      };
      EXPECT_NEAR(sum(run_on<TypeParam>(drawn).values) / sum(drawn.values), 1, 1e-9 + 5e-8 / points)
          << drawn;
    }
  }
}

/// Builds each rank's slab and halos as the routes say, and shifts that.
TYPED_TEST(SweepOn, SlabsBetweenHalosGiveTheWholeLine) {
  for (unsigned seed = 0; seed < 350 && !this->HasFailure(); ++seed) {
    Random random(seed);
    const int points = random.between(2, 120);
    const int ranks = std::min(random.between(2, 6), points);
    const bool periodic = random.between(0, 1) == 0;
    const double cells = random.around_zero(random.one_of({1.0, 5.0, 3.0 * points}));
    SweepCase whole = one_line(static_cast<Interpolation>(seed % 7), points, periodic, cells,
                               draw_precision(random));
    if (seed >= 250) whole.limit();
    std::vector<Range> slabs(ranks);
    for (int rank = 0; rank < ranks; ++rank) slabs[rank] = even_part(points, ranks, rank);
    const HaloRoutes halos(slabs, periodic, whole.scheme,
                           HaloRoutes::cells_for(std::abs(cells), points) +
                               (whole.positive && bands_of(whole.scheme) > 0 ? 1 : 0));

    SweepResult joined{{}, {0}, {}};
    for (int rank = 0; rank < ranks; ++rank) {
      const SweptAxis axis = halos.axis_of(rank);
      SweepCase slab = one_line(whole.scheme, axis.points, false, cells, whole.shape.precision);
      slab.axes = {axis};
      slab.positive = whole.positive;
      std::ranges::fill(slab.values, 0);
      std::copy_n(&whole.values[slabs[rank].begin], slabs[rank].size(),
                  &slab.values[axis.kept.begin]);
      for (const HaloRoute& route : halos.routes()) {
        for (int row = 0; route.to == rank && row < route.rows.size(); ++row) {
          for (const RowMix::Term& term : route.terms[row]) {
            slab.values[(route.upper ? axis.kept.end : 0) + route.rows.begin + row] +=
                term.weight * whole.values[slabs[route.from].begin + term.row];
          }
        }
      }
      const SweepResult part = run_on<TypeParam>(slab);
      joined.values.insert(joined.values.end(), part.values.begin() + axis.kept.begin,
                           part.values.begin() + axis.kept.end);
      joined.outflow[0] += part.outflow[0];
    }
    SweepResult expected = expected_of(whole);
    expected.moments.clear();
    SCOPED_TRACE(testing::Message()
                 << "seed " << seed << ", " << ranks << " ranks, shift " << cells);
    expect_same(whole, joined, expected);
  }
}

#if VLASTA_CUDA
using CudaSweep = OnDevice<Cuda>;

TEST_F(CudaSweep, FollowsTheCpu) {
  for (unsigned seed = 0; seed < 2200 && !HasFailure(); ++seed) {
    Random random(seed);
    SweepCase drawn = draw(random, {700, 70, 20}, 70);
    if (seed >= 1500) drawn.limit();
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    expect_same(drawn, run_on<Cuda>(drawn), run_on<Cpu>(drawn));
  }
}

TEST_F(CudaSweep, FollowsTheCpuOnLongLinesAndLargePlanes) {
  const std::vector<std::vector<int>> grids{{3001},    {9000},    {40'000},   {128, 128},
                                            {513, 9},  {1500, 3}, {3, 1500},  {160, 150},
                                            {70, 200}, {40},      {300, 5, 4}};
  for (unsigned seed = 0; seed < 60 * grids.size() && !HasFailure(); ++seed) {
    Random random(seed);
    const int batch = random.between(1, 9);
    SweepCase drawn(random, grids[seed % grids.size()], batch, draw_precision(random));
    if (seed >= 40 * grids.size()) drawn.limit();
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    expect_same(drawn, run_on<Cuda>(drawn), run_on<Cpu>(drawn));
  }
}

/// Up to and past what shared memory holds, and with more items than a block prepares at once.
TEST_F(CudaSweep, FollowsTheCpuThroughSmallSpaces) {
  for (unsigned seed = 0; seed < 84 && !HasFailure(); ++seed) {
    Random random(seed);
    const bool is_long = seed % 6 == 0;
    std::vector<int> extents(3);
    for (int& points : extents)
      points = is_long ? random.between(1, 4) : random.between(seed % 6 == 1 ? 22 : 2, 25);
    const auto draw_case = [&] {
      return SweepCase(random, extents, is_long ? 90'000 : random.between(1, 9),
                       draw_precision(random));
    };
    SweepCase drawn = draw_case();
    while (!drawn.sums_moments() || drawn.by_stages) drawn = draw_case();
    drawn.scheme = static_cast<Interpolation>(seed % interpolation_names.size());
    if (seed >= 42) drawn.limit();
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    expect_same(drawn, run_on<Cuda>(drawn), run_on<Cpu>(drawn));
  }
}
#endif

}  // namespace
}  // namespace vlasta
