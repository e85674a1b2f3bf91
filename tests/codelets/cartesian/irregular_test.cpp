#include <numbers>
#include <numeric>

#include "codelets/common/strip.hpp"
#include "codelets/irregular/wall_sums.hpp"
#include "codelets/sweep/plan.hpp"
#include "tests/codelets/reference.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

/// One line for each of some velocities, which come in opposite pairs.
struct IrregularLines {
  static constexpr int batch = 19;
  Interpolation scheme;
  LineShape shape;
  std::vector<double> cells;  ///< From each node to its foot.
  std::vector<double> inflow;
  std::vector<std::vector<double>> f;
  std::vector<double> lost;  ///< To both walls, or else through open ends.

  IrregularLines(Interpolation of_scheme, int points, LineEnd end, double longest_shift,
                 double stretch = 0)
      : scheme(of_scheme), shape{points, {end, end}, {}, longest_shift} {
    const double wavenumber = 2 * std::numbers::pi / (points - (end == LineEnd::periodic ? 0 : 1));
    for (int node = 0; stretch > 0 && node < points; ++node)
      shape.nodes.push_back(node +
                            stretch * (std::sin(wavenumber * node + 1) - std::sin(1)) / wavenumber);
    for (int item = 0; item < batch; ++item) {
      cells.push_back(longest_shift * (2 * item - batch + 1) / (batch - 1));
      inflow.push_back(end == LineEnd::absorbing ? 0.1 * item : 0);
    }
  }

  template <class Function>
  IrregularLines& fill(const Function& at) {
    f.assign(batch, {});
    for (std::vector<double>& line : f) {
      for (int node = 0; node < shape.points; ++node) line.push_back(at(shape.node(node)));
    }
    return *this;
  }

  double mass(int item) const {
    const std::vector<double> weights = quadrature_weights(scheme, shape);
    return std::inner_product(weights.begin(), weights.end(), f[item].begin(), 0.0);
  }

  /// Open lines lie across the rows of their tiles, as in a kick, and the others along them.
  template <class Device, class Real = double>
  IrregularLines shifted(bool positive = false) const {
    TestDevice<Device> bench;
    const int points = shape.points;
    const bool is_open = shape.ends[0] == LineEnd::open;
    const std::int64_t stride = padded_stride(is_open ? batch : points, precision_of<Real>);
    const StripShape tiles{{0, 3, points / 2, points},
                           batch,
                           is_open ? stride : 1,
                           is_open ? 1 : stride,
                           precision_of<Real>};
    const std::size_t size = stride * (is_open ? points : batch);
    const auto visit = [&](int tile, const auto& action) {
      const int first = tiles.first_point[tile];
      for (int item = 0; item < batch; ++item) {
        for (int node = first; node < tiles.first_point[tile + 1]; ++node)
          action(item, node, item * tiles.item_step + (node - first) * tiles.point_step);
      }
    };
    const auto strip = tiles.with<Real>([&](int tile) {
      std::vector<Real> values(size, poison);
      visit(tile, [&](int item, int node, auto at) { values[at] = f[item][node]; });
      return upload_values(bench, values);
    });

    SweptAxis axis = whole_axis(points, shape.ends[0] == LineEnd::periodic);
    axis.spills_low = axis.spills_high = is_open;
    const SweepPlan plan(scheme, {&axis, 1}, {}, 0, tiles.precision,
                         {{shape}, {}, inflow, {batch, batch - 1}}, positive);
    Sweep work = plan.bind(bench.upload(plan.tables()), {{bench.upload(cells)}, {1}});
    Mirrors mirrors{plan.reflection(), {*work.irregular.axes[0], 1}, 1, {{0, batch}}};
    if (plan.has_walls()) work.irregular.mirrors = &mirrors;
    std::vector<Real> edges;
    const int depth = mirrors.layout.depth;
    for (const std::vector<double>& line : f) {
      if (shape.ends[0] == LineEnd::mirror)
        edges.insert(edges.end(), line.begin(), line.begin() + depth);
      if (shape.ends[1] == LineEnd::mirror)
        edges.insert(edges.end(), line.end() - depth, line.end());
    }
    if (plan.has_mirrors()) mirrors.edges[0] = upload_values(bench, edges);
    double* losses = bench.upload(std::vector(2 * batch, poison));
    const SweepSums sums{is_open ? losses : nullptr, nullptr, plan.has_walls() ? losses : nullptr};
    if constexpr (std::is_same_v<Device, Cpu>) {
      bench.reserve_scratch(cpu_sweep_scratch(work, tiles));
      sweep(bench.device, work, strip, sums);
    } else {
      bench.reserve_scratch(cuda_sweep_scratch(work, tiles));
      sweep(bench.device, work, strip, sums, nullptr);
    }

    IrregularLines result = *this;
    result.lost = bench.download(losses, 2 * batch);
    for (int tile = 0; tile < strip.tiles; ++tile) {
      const std::vector<Real> values =
          download_values<Device, Real>(reinterpret_cast<const double*>(strip.values[tile]), size);
      visit(tile, [&](int item, int node, auto at) { result.f[item][node] = values[at]; });
    }
    return result;
  }
};

constexpr std::array both_splines{Interpolation::spline3, Interpolation::spline5};

template <class Device>
using IrregularAxes = OnDevice<Device>;
TYPED_TEST_SUITE(IrregularAxes, Devices);

TYPED_TEST(IrregularAxes, PolynomialsPassThroughAbsorbingWallsExactly) {
  for (int trial = 0; trial < 9; ++trial) {
    const auto scheme = static_cast<Interpolation>(trial % 7);
    const int degree = scheme == Interpolation::hermite5 ? 4 : std::min(taps_of(scheme) - 1, 5);
    const auto power = [](double x, int exponent) { return std::pow(x / 40 - 0.3, exponent); };
    const auto integral = [&](double from, double to) {
      return 40 * (power(to, degree + 1) - power(from, degree + 1)) / (degree + 1);
    };
    // A flux interpolates the integral, whose degree is one too high. On uneven nodes it is
    // only of second order.
    const double flux_error =
        trial >= 7 ? 2e-3 : std::tgamma(degree + 1) / std::pow(40, degree) * 3 / 128;
    IrregularLines lines(scheme, 47, LineEnd::absorbing, 3.7, trial < 7 ? 0 : 0.3);
    lines.fill([&](double x) { return power(x, degree); });
    EXPECT_NEAR(lines.mass(0), integral(0, 46), 1e-12) << "trial " << trial;
    const IrregularLines got = lines.shifted<TypeParam>();
    for (int item = 0; item < lines.batch; ++item) {
      SCOPED_TRACE(testing::Message() << "trial " << trial << ", item " << item);
      const double cells = lines.cells[item];
      int inexact = 0;
      for (int node = 0; node < 47; ++node) {
        const double foot = lines.shape.node(node) + cells;
        const double exact =
            std::abs(foot - 23) > 23 + 1e-9 ? lines.inflow[item] : power(foot, degree);
        if (std::abs(got.f[item][node] - exact) < 1e-12) continue;
        ++inexact;
        EXPECT_NEAR(foot, cells < 0 ? 0 : 46, 1) << "only the inflow's front may differ";
      }
      EXPECT_LE(inexact, 1);
      const std::array absorbed{cells > 0 ? integral(0, cells) : 0,
                                cells < 0 ? integral(46 + cells, 46) : 0};
      EXPECT_TRUE(agree({&got.lost[2 * item], 2}, absorbed, 1, flux_error));
    }
  }
}

TYPED_TEST(IrregularAxes, TwoMirrorsMakeHalfAPeriodicBox) {
  Random random(2);
  for (int trial = 0; trial < 14; ++trial) {
    const int points = random.between(17, 150);
    IrregularLines lines(static_cast<Interpolation>(trial / 2), points, LineEnd::mirror,
                         random.one_of({0.8, 5.3, 2.3 * points}));
    lines.fill([&](double /*x*/) { return random.around_zero(1); });
    const IrregularLines got =
        trial % 2 == 0 ? lines.shifted<TypeParam>() : lines.shifted<TypeParam, float>();
    for (int item = 0; item < lines.batch; ++item) {
      const std::vector<double>& opposite = lines.f[lines.batch - 1 - item];
      std::vector<double> box = lines.f[item];
      for (const int wall : {0, points - 1}) box[wall] = (box[wall] + opposite[wall]) / 2;
      box.insert(box.end(), opposite.rbegin() + 1, opposite.rend() - 1);
      box = reference::shift(lines.scheme, box, true, lines.cells[item]).values;
      EXPECT_TRUE(
          agree(got.f[item], std::span(box).first(points), 1, trial % 2 == 0 ? 1e-13 : 3e-7))
          << "trial " << trial << ", item " << item;
    }
  }
}

TYPED_TEST(IrregularAxes, WallsAccountForAllTheMass) {
  Random random(3);
  for (int trial = 0; trial < 56; ++trial) {
    const bool positive = trial / 4 % 2 == 1;
    const int points = random.between(17, 300);
    IrregularLines lines(static_cast<Interpolation>(trial / 8), points, LineEnd::absorbing,
                         random.one_of({0.4, 4.3, 15.1}));
    for (const int side : {0, 1}) {
      if ((trial >> side) % 2 == 1) lines.shape.ends[side] = LineEnd::mirror;
    }
    lines.shape.damps = random.one_of({false, true});
    lines.fill([&](double /*x*/) { return std::max(random.around_zero(1), 0.0); });
    const IrregularLines got = lines.shifted<TypeParam>(positive);
    for (int item = 0; item < lines.batch; ++item) {
      SCOPED_TRACE(testing::Message() << "trial " << trial << ", item " << item);
      const double cells = lines.cells[item];
      const bool enters = lines.shape.ends[cells < 0 ? 0 : 1] == LineEnd::absorbing;
      EXPECT_NEAR(got.mass(item) + got.lost[2 * item] + got.lost[2 * item + 1],
                  lines.mass(item) + (enters ? lines.inflow[item] * std::abs(cells) : 0), 1e-11);
      EXPECT_TRUE(!positive || std::ranges::min(got.f[item]) >= 0);
    }
  }
}

TYPED_TEST(IrregularAxes, UnevenSplinesKeepTheirOrder) {
  const auto error = [](Interpolation scheme, LineEnd end, int points) {
    const auto bump = [&](double x) {
      const double turns = x / points - 0.5;
      return end == LineEnd::open ? std::exp(-100 * turns * turns)
                                  : std::sin(6 * std::numbers::pi * turns);
    };
    IrregularLines lines(scheme, points, end, 0.11 * points, 0.4);
    const IrregularLines got = lines.fill(bump).template shifted<TypeParam>();
    double squares = 0;
    for (int item = 0; item < lines.batch; ++item) {
      for (int node = 0; node < points; ++node)
        squares +=
            std::pow(got.f[item][node] - bump(lines.shape.node(node) + lines.cells[item]), 2);
    }
    return std::sqrt(squares / points);
  };
  for (const Interpolation scheme : both_splines) {
    for (const LineEnd end : {LineEnd::periodic, LineEnd::open})
      EXPECT_NEAR(std::log2(error(scheme, end, 131) / error(scheme, end, 262)), taps_of(scheme),
                  0.2);
  }
}

TYPED_TEST(IrregularAxes, UnevenOpenEndsCountWhatLeaves) {
  for (const Interpolation scheme : both_splines) {
    IrregularLines lines(scheme, 201, LineEnd::open, 135, 0.2);
    lines.fill([](double x) { return std::exp(-std::pow((x - 100) / 16, 2)); });
    const IrregularLines got = lines.shifted<TypeParam, float>();
    const double whole = 16 * std::sqrt(std::numbers::pi);
    for (int item = 0; item < lines.batch; ++item) {
      // The last node stands for half a cell beyond it.
      const double edge = 100 + lines.shape.node(1) / 2;
      const double beyond = whole * std::erfc((edge - std::abs(lines.cells[item])) / 16) / 2;
      EXPECT_NEAR(got.lost[item], beyond, 3e-4 * whole) << "item " << item;
    }
  }
}

/// After a shift by d < 1/2 cells, the filter takes 2d (1 − 2d) of a sawtooth, and none of a cubic.
TYPED_TEST(IrregularAxes, DampingTakesOnlyTheShortestWave) {
  for (const Interpolation scheme : both_splines) {
    const auto cubic = [](double x) { return std::pow(x / 100, 3); };
    IrregularLines lines(scheme, 301, LineEnd::absorbing, 0.7);
    lines.fill([&](double x) { return cubic(x) + std::cos(std::numbers::pi * x); });
    lines.shape.damps = true;
    const IrregularLines got = lines.shifted<TypeParam>();
    for (int item = 0; item < lines.batch; ++item) {
      const double cells = lines.cells[item];
      const double taken = 2 * std::abs(cells) * std::max(1 - 2 * std::abs(cells), 0.0);
      const auto sawtooth = reference::shift(scheme, {1, -1, 1, -1, 1, -1}, true, cells).values;
      std::vector<double> exact;
      for (int node = 50; node < 250; ++node)
        exact.push_back(cubic(node + cells) + (1 - taken) * sawtooth[node % 2]);
      EXPECT_TRUE(agree(std::span(got.f[item]).subspan(50, 200), exact)) << "item " << item;
    }
  }
}

/// The low wall absorbs, and the high one is a mirror.
TYPED_TEST(IrregularAxes, WallsCollectChargeEnergyAndMomentum) {
  constexpr int batch = 1301;
  TestDevice<TypeParam> bench;
  Random random(4);
  const auto [losses, weights, vx, vy] = std::array{random.values(2 * batch), random.values(batch),
                                                    random.values(batch), random.values(batch)};
  std::vector<double> exact(wall_count + 2 * both_walls_sums, 1);
  double* collected = bench.upload(exact);
  double* second_species = &exact[wall_count + both_walls_sums];
  for (int item = 0; item < batch; ++item) {
    const double absorbed = 0.5 * weights[item] * losses[2 * item];
    exact[0] -= 3 * absorbed;
    second_species[wall_particles] += absorbed;
    second_species[wall_speed_squared] += absorbed * (vx[item] * vx[item] + vy[item] * vy[item]);
    second_species[wall_momentum] += absorbed * vx[item];
    second_species[wall_momentum + 1] += absorbed * vy[item];
    second_species[wall_sum_count + wall_momentum] +=
        0.5 * weights[item] * losses[2 * item + 1] * vx[item];
  }
  exact[0] += 3 * 7;
  double* sums = bench.upload(std::vector(both_walls_sums, poison));
  const Displacement velocities{{bench.upload(vx), bench.upload(vy)}, {1, 1}};
  for_each_team(bench.device, both_walls_sums, batch,
                AddUpWallLosses{bench.upload(losses),
                                {nullptr, bench.upload(weights)},
                                velocities,
                                batch,
                                {false, true},
                                sums});
  for_each_team(bench.device, 1, both_walls_sums,
                AddToWalls{{{sums, 0.5, -3, {7, 0}}}, 1, 1, collected});
  EXPECT_TRUE(agree(bench.download(collected, exact.size()), exact));
}

}  // namespace
}  // namespace vlasta
