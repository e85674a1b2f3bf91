#include <complex>

#include "codelets/polar/feet.hpp"
#include "codelets/polar/plane_sweep.hpp"
#include "solver/config/limits.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

using Complex = std::complex<double>;

template <class Device>
class Polar : public OnDevice<Device> {};
TYPED_TEST_SUITE(Polar, Devices);

/// Planes in tiles of up to five, and the feet of their nodes.
struct Planes {
  Interpolation scheme;
  PolarGrid grid;
  int layers;
  int planes;
  std::vector<double> f = {};
  std::vector<double> feet = {};

  int nodes() const { return static_cast<int>(layers * grid.plane()); }

  /// With 0 blocks, by the fused kernel.
  template <class Device>
  std::vector<double> swept(int blocks, const std::vector<double>& outside) const {
    TestDevice<Device> bench;
    const PlanePlan plan(scheme, grid);
    const PlaneSweep sweep =
        plan.bind(bench.upload(plan.tables()), layers, planes, std::max(blocks, 1));
    bench.reserve_scratch(std::max(cpu_plane_scratch(sweep), cuda_plane_scratch(sweep)));
    double* values = bench.upload(f);
    const double* rings = bench.upload(feet);
    const double* beyond = bench.upload(outside);
    StripShape shape{{}, nodes(), nodes(), 1};
    for (int plane = 0; plane < planes; plane += 5) shape.first_point.push_back(plane);
    shape.first_point.push_back(planes);
    const auto skipped = [&](int block) {
      return std::ptrdiff_t{sweep.rows(block).begin} * grid.radii;
    };
    const auto strip = [&](int block) {
      return shape.with([&](int tile) { return values + 5L * tile * nodes() + skipped(block); });
    };
    const auto feet_of = [&](int block) {
      return PlaneFeet{rings + skipped(block), rings + nodes() + skipped(block), beyond};
    };
    const auto room = [&](PlaneSweep::Layout layout) {
      return bench.upload(std::vector(sweep.groups() * layout.group_step, poison));
    };
    if (blocks == 0) sweep_planes(bench.device, sweep, feet_of(0), strip(0));
    LineBlocks rows;
    LineBlocks columns;
    for (int block = 0; block < blocks; ++block) {
      double* target = room(sweep.row_layout());
      prepare_rows(bench.device, sweep, block, strip(block), strip((block + blocks / 2) % blocks),
                   target);
      rows.of[block] = target;
    }
    for (int block = 0; blocks > 0 && block < sweep.column_blocks(); ++block) {
      double* target = room(sweep.column_layout());
      prepare_columns(bench.device, sweep, block, rows, target);
      columns.of[block] = target;
    }
    for (int block = 0; block < blocks; ++block)
      interpolate_planes(bench.device, sweep, block, columns, feet_of(block), strip(block));
    return bench.download(values, f.size());
  }
};

Planes random_planes(Random& random, int most_points) {
  const auto scheme = static_cast<Interpolation>(random.between(0, 5));
  const int fewest = std::max(taps_of(scheme), 5);
  Planes planes{scheme,
                {random.between(fewest, most_points), random.between(fewest, most_points), 1, 0.1},
                random.one_of({1, 1, 3}),
                random.one_of({1, 2, 3, 8, 11, 17})};
  planes.feet.resize(2UL * planes.nodes());
  for (int node = 0; node < planes.nodes(); ++node) {
    planes.feet[node] = (planes.grid.radii - 1) * (0.5 + random.around_zero(0.55));
    planes.feet[planes.nodes() + node] = planes.grid.angles * (0.5 + random.around_zero(0.5));
  }
  return planes;
}

TYPED_TEST(Polar, SweepsKeepPolynomialsInRAndTakeTheValuesOutside) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    Planes planes = random_planes(random, trial < 30 ? 20 : 130);
    const int radii = planes.grid.radii;
    const std::vector<double> outside = random.values(2UL * planes.planes);
    std::vector<double> expected;
    for (int plane = 0; plane < planes.planes; ++plane) {
      const std::vector<double> terms = random.values(taps_of(planes.scheme));
      const auto polynomial = [&](double ring) {
        double sum = 0;
        for (const double term : terms) sum = sum * (2 * ring / (radii - 1) - 1) + term;
        return sum;
      };
      for (int node = 0; node < planes.nodes(); ++node) {
        const double foot = planes.feet[node];
        planes.f.push_back(polynomial(node % radii));
        expected.push_back(foot < 0 || foot > radii - 1 ? outside[2 * plane + (foot > 0 ? 1 : 0)]
                                                        : polynomial(foot));
      }
    }
    ASSERT_TRUE(agree(planes.swept<TypeParam>(0, outside), expected, 0, 1e-12)) << trial;
  }
}

TYPED_TEST(Polar, BlocksOfLinesGiveWhatWholePlanesGiveOnACpu) {
  Random random(2);
  for (int trial = 0; trial < 40; ++trial) {
    Planes planes = random_planes(random, trial < 30 ? 24 : 160);
    if (trial >= 38)
      planes = {Interpolation::spline5,
                {trial == 38 ? 4100 : 6, trial == 38 ? 6 : 4100, 1, 1},
                1,
                3,
                {},
                random.values(2UL * 6 * 4100)};
    if (planes.grid.angles % 2 == 0 && trial % 3 > 0) planes.grid.inner_radius = 0;
    for (double& foot : planes.feet) foot = std::abs(foot);
    planes.f = random.values(1UL * planes.planes * planes.nodes());
    const std::vector<double> outside = random.values(2UL * planes.planes);
    const std::vector<double> expected = planes.swept<Cpu>(0, outside);
    int blocks = planes.layers > 1 ? 1 : random.between(1, std::min(planes.grid.angles, 9));
    if (planes.grid.is_disc() && blocks > 1) blocks -= blocks % 2;
    ASSERT_TRUE(agree(planes.swept<TypeParam>(blocks, outside), expected, 0, 1e-12)) << trial;
    ASSERT_TRUE(agree(planes.swept<TypeParam>(0, outside), expected, 0, 1e-12)) << trial;
  }
}

TYPED_TEST(Polar, SweepsConvergeAtTheirOrder) {
  const auto error = [](Interpolation scheme, int points) {
    Planes planes{scheme, {points + 1, 2 * points, 0, 1.0 / points}, 1, 1};
    const auto smooth = [&](double ring, double row) {
      const Complex at = std::polar(planes.grid.radius(ring), row * planes.grid.angle_step());
      return std::sin(2 * at.real() + 0.3) * std::exp(at.imag());
    };
    planes.feet.resize(2UL * planes.nodes());
    std::vector<double> expected;
    for (int node = 0; node < planes.nodes(); ++node) {
      const int ring = node % planes.grid.radii;
      const int row = node / planes.grid.radii;
      planes.f.push_back(smooth(ring, row));
      expected.push_back(smooth(planes.feet[node] = std::abs(ring - 0.4),
                                planes.feet[planes.nodes() + node] = row + 0.3));
    }
    double largest = 0;
    for (int node = 0; const double value : planes.swept<TypeParam>(0, {0, 0}))
      largest = std::max(largest, std::abs(value - expected[node++]));
    return largest;
  };
  for (const Interpolation scheme : {Interpolation::spline3, Interpolation::spline5,
                                     Interpolation::lagrange3, Interpolation::lagrange7})
    EXPECT_NEAR(std::log2(error(scheme, 32) / error(scheme, 64)), taps_of(scheme), 0.3);
}

/// The largest distance of a foot from that of the exact flow, among feet and nodes off the walls.
template <class Device>
double foot_error(double inner_radius, int points, double dt) {
  // A rotation about a point off the centre, with a strain.
  const auto velocity = [](Complex at) {
    return Complex(0, 1) * (at - Complex(0.3, 0.1)) + 0.3 * std::conj(at * at);
  };
  const PolarGrid grid{points + 1, 4 * points, inner_radius, (1 - inner_radius) / points};
  const auto nodes = static_cast<int>(grid.plane());
  const auto place = [&](double ring, double row) {
    return std::polar(grid.radius(ring), row * grid.angle_step());
  };
  std::vector<double> flow(2UL * nodes);
  for (int node = 0; node < nodes; ++node) {
    const int row = node / grid.radii;
    const Complex turned =
        velocity(place(node % grid.radii, row)) * std::polar(1.0, -row * grid.angle_step());
    flow[node] = turned.real();
    flow[nodes + node] = turned.imag();
  }
  TestDevice<Device> bench;
  const auto trace =
      TraceFeet(grid, 1, {0, grid.angles}, dt, {true}).on(bench.upload(flow), bench.upload(flow));
  for_each(bench.device, grid.angles, grid.radii, trace);
  const std::vector<double> feet = bench.download(trace.feet, flow.size());
  double largest = 0;
  for (int node = 0; node < nodes; ++node) {
    const int row = node / grid.radii;
    Complex exact = place(node % grid.radii, row);
    if (std::abs(exact) > 0.8 || (inner_radius > 0 && std::abs(exact) < inner_radius + 0.15))
      continue;
    for (int step = 0; step < 50; ++step)
      exact -= dt / 50 * velocity(exact - dt / 100 * velocity(exact));
    largest = std::max(largest, std::abs(place(feet[node], feet[nodes + node]) - exact));
  }
  return largest;
}

TYPED_TEST(Polar, FeetAreOfSecondOrderAlsoAcrossTheCentre) {
  for (const double inner_radius : {0.0, 0.3}) {
    const double coarse = foot_error<TypeParam>(inner_radius, 64, 0.08);
    EXPECT_LT(coarse, 5e-4);
    // A step's own error is of third order.
    EXPECT_NEAR(std::log2(coarse / foot_error<TypeParam>(inner_radius, 128, 0.04)), 3, 0.25);
  }
}

TYPED_TEST(Polar, FeetOfAFlowThatIsNotFiniteStayOnTheGrid) {
  const PolarGrid grid{8, 8, 0, 1};
  for (const double speed : {poison, 1e300, -std::numeric_limits<double>::infinity()}) {
    TestDevice<TypeParam> bench;
    const std::vector flow(2 * grid.plane(), speed);
    const auto trace =
        TraceFeet(grid, 1, {0, 8}, 1, {true}).on(bench.upload(flow), bench.upload(flow));
    for_each(bench.device, 8, 8, trace);
    for (const double foot : bench.download(trace.feet, flow.size()))
      ASSERT_TRUE(foot >= 0 && foot < 8) << foot;
  }
}

TEST(PolarSplines, TheLongestLineAndItsTablesFitEveryGpu) {
  constexpr int longest = limits::plane_axis_points + 16;  // With the ghosts of the centre.
  for (const int bands : {1, 2}) {
    for (const bool periodic : {false, true}) {
      std::vector<double> tables;
      const int table = factorise_spline(bands, longest, periodic, tables).table_size();
      EXPECT_LT(sizeof(double) * (table + longest), 97 << 10);
    }
  }
}

}  // namespace
}  // namespace vlasta
