#include "codelets/spline/piece.hpp"
#include "tests/codelets/reference.hpp"
#include "tests/codelets/sweep_case.hpp"

namespace vlasta {
namespace {

/// Shifts a line as the GPU's threads do, one piece after another.
template <int Bands, class Real>
reference::Shifted shift_in_pieces(const std::vector<double>& values, bool periodic, double cells) {
  const auto points = static_cast<int>(values.size());
  const CutLine<Bands, Real> line(points, periodic);
  std::vector<LinePiece<Bands, Real>> pieces(line.pieces);
  std::vector<DecayingSums<Bands, Real>> sums;
  for (int index = 0; index < line.pieces; ++index) {
    for (int slot = 0, node = index * piece_nodes; slot < piece_nodes; ++slot, ++node) {
      const double filling = periodic ? poison : 0;
      pieces[index].values[slot] = static_cast<Real>(node < points ? values[node] : filling);
    }
    sums.push_back(pieces[index].sums(line, line.nodes_in(index)));
  }

  const SweptAxis axis = whole_axis(points, periodic);
  const auto stencil = spline_stencil<Bands, Real>(axis, cells);
  reference::Shifted shifted{std::vector(points, poison)};
  const auto deliver = [&](int node, Real value) {
    if (periodic) node = wrap(node, points);
    if (node >= 0 && node < points) shifted.values[node] = value;
    if (node < 0 || node >= points) shifted.outflow += value;
  };
  for (int index = 0; index < line.pieces; ++index) {
    const auto around = sums_around(line, index, [&](int other) { return sums.at(other); });
    const auto ends = pieces[index].interpolate(line, line.nodes_in(index), around, stencil);
    const int first = index * piece_nodes - cells_of(stencil);
    for (int slot = 0; slot < line.nodes_in(index); ++slot)
      deliver(first + slot, pieces[index].values[slot]);
    const Real rest = ends.go_beyond(axis, line, index, stencil, deliver);
    shifted.outflow += rest;
  }
  return shifted;
}

TEST(SplinePieces, FollowTheReferenceAtEveryLength) {
  for (int seed = 0; seed < 400 && !HasFailure(); ++seed) {
    Random random(seed);
    const int points = 2 + seed / 4;
    const bool periodic = seed % 2 == 0;
    const bool is_cubic = seed % 4 < 2;
    const Interpolation scheme = is_cubic ? Interpolation::spline3 : Interpolation::spline5;
    const std::vector<double> values = random.values(points);
    const double cells = random.around_zero(random.one_of({1.0, 5.0, 2.0 * points, 1e6}));
    const reference::Shifted expected = reference::shift(scheme, values, periodic, cells);
    const auto expect_within = [&]<class Real>(double tolerance) {
      const reference::Shifted got =
          (is_cubic ? shift_in_pieces<1, Real> : shift_in_pieces<2, Real>)(values, periodic, cells);
      EXPECT_TRUE(agree(got.values, expected.values, 1, tolerance)) << "seed " << seed;
      EXPECT_NEAR(got.outflow, expected.outflow, tolerance * points) << "seed " << seed;
    };
    expect_within.operator()<double>(1e-14);
    expect_within.operator()<float>(2e-6);
  }
}

#if VLASTA_CUDA
using CudaSplinePieces = OnDevice<Cuda>;

/// A fused sweep of splines: a drift for every third seed, else a kick.
SweepCase spline_case(unsigned seed, Random& random, const std::vector<int>& extents, int batch) {
  const Precision precision = random.one_of({Precision::float64, Precision::float32});
  const bool is_drift = seed % 3 == 0;
  for (;;) {
    SweepCase drawn(random, extents, batch, precision);
    if (is_drift ? !drawn.sums_moments() : drawn.shape.point_step == 1) continue;
    drawn.scheme = random.one_of({Interpolation::spline3, Interpolation::spline5});
    drawn.by_stages = false;
    return drawn;
  }
}

void expect_as_on_the_cpu(unsigned seed, const SweepCase& drawn) {
  SCOPED_TRACE(testing::Message() << "seed " << seed);
  expect_same(drawn, run_on<Cuda>(drawn), run_on<Cpu>(drawn));
}

TEST_F(CudaSplinePieces, FollowTheCpuOnSmallPlanes) {
  for (unsigned seed = 0; seed < 240 && !HasFailure(); ++seed) {
    Random random(seed);
    std::vector<int> extents(random.between(2, 3));
    for (int& points : extents) points = random.between(8, extents.size() == 2 ? 70 : 26);
    expect_as_on_the_cpu(seed, spline_case(seed, random, extents, random.between(1, 45)));
  }
}

TEST_F(CudaSplinePieces, FollowTheCpuOnPlanesThatBlocksShare) {
  for (unsigned seed = 0; seed < 90 && !HasFailure(); ++seed) {
    Random random(seed);
    std::vector<int> extents{random.between(60, 270), random.between(60, 270)};
    if (seed % 5 == 0) extents = {random.between(270, 600), random.between(8, 600)};
    if (seed % 5 == 1) extents = {random.between(8, 60), random.between(270, 1500)};
    if (seed % 5 == 2)
      extents = {random.between(59, 64), 16 * random.between(2, 8) - random.between(0, 2)};
    expect_as_on_the_cpu(seed, spline_case(seed, random, extents, random.between(1, 11)));
  }
}

/// More items than the blocks that run at once look ahead to.
TEST_F(CudaSplinePieces, FollowTheCpuThroughLongMarches) {
  for (const unsigned seed : {0U, 3U}) {
    Random random(seed);
    SweepCase drawn = spline_case(seed, random, {130 + static_cast<int>(seed), 225}, 500);
    drawn.kernels.cuda_march = 512;
    expect_as_on_the_cpu(seed, drawn);
  }
}

/// Enough items that the axes of a kick are at work on different ones at once.
TEST_F(CudaSplinePieces, FollowTheCpuThroughOverlappingStages) {
  const std::vector<std::pair<std::vector<int>, int>> grids{
      {{71, 50}, 1500}, {{20, 17, 19}, 700}, {{41, 40, 37}, 70}};
  for (unsigned index = 0; index < 2 * grids.size(); ++index) {
    const unsigned seed = 3 * index + 1;
    Random random(seed);
    const auto& [extents, batch] = grids[index / 2];
    expect_as_on_the_cpu(seed, spline_case(seed, random, extents, batch));
  }
}

TEST_F(CudaSplinePieces, FollowTheCpuBetweenHalos) {
  for (unsigned seed = 1; seed < 180 && !HasFailure(); seed += 3) {
    Random random(seed);
    std::vector<int> extents(random.between(2, 3));
    for (int& points : extents) points = random.between(12, extents.size() == 2 ? 140 : 26);
    if (seed % 4 == 0) extents = {random.between(30, 32), random.between(60, 64)};
    SweepCase drawn = spline_case(seed, random, extents, random.between(1, 20));
    SweptAxis& slowest = drawn.axes.back();
    slowest = whole_axis(slowest.points, false);
    slowest.spills_low = random.between(0, 2) == 0;
    slowest.spills_high = !slowest.spills_low && random.between(0, 1) == 0;
    slowest.kept = {slowest.spills_low ? 0 : 5, slowest.points - (slowest.spills_high ? 0 : 5)};
    for (double& cells : std::span(drawn.cells).last(drawn.shape.batch))
      cells = random.around_zero(2);

    // What a sweep leaves in the halos is of no use to anyone.
    const auto without_halos = [&](SweepResult result) {
      const std::size_t row = drawn.shape.points() / slowest.points;
      for (std::size_t at = 0; at < result.values.size(); ++at) {
        if (!slowest.kept.contains(at / row % slowest.points)) result.values[at] = 0;
      }
      return result;
    };
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    expect_same(drawn, without_halos(run_on<Cuda>(drawn)), without_halos(run_on<Cpu>(drawn)));
  }
}
#endif

}  // namespace
}  // namespace vlasta
