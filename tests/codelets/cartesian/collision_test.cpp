#include <numbers>

#include "codelets/collision/collide.hpp"
#include "codelets/common/strip.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

/// Velocities from -9 to 9, at each of some space points. Item 0 has no collisions.
struct Plasma {
  static constexpr int batch = 19;
  Collision collision;
  std::vector<double> tables;
  std::vector<std::array<double, 3>> velocities{{}};
  std::vector<double> volumes{1};

  Plasma(CollisionOperator kind, const std::vector<int>& extents, double stretch = 0) {
    collision.kind = kind;
    for (const int points : extents) {
      const int axis = collision.dimensions++;
      std::vector<double> nodes;
      std::vector<double> weights;
      for (int node = 0; node < points; ++node) {
        const double x = 2.0 * node / (points - 1) - 1;
        nodes.push_back(9 * x * (1 - stretch + stretch * x * x));
        weights.push_back(18 * (1 - stretch + 3 * stretch * x * x) / (points - 1));
      }
      const int stride = collision.points();
      collision.axes[axis] = tabulate_axis(nodes, weights, stride, tables);
      velocities.resize(collision.points());
      volumes.resize(collision.points());
      for (int point = collision.points() - 1; point >= 0; --point) {
        velocities[point] = velocities[point % stride];
        velocities[point][axis] = nodes[point / stride];
        volumes[point] = volumes[point % stride] * weights[point / stride];
      }
    }
  }

  static double frequency(int item) { return 0.1 * item; }

  /// Two beams, `apart` either side of a flow along (1, -1, 1).
  double beams(int point, double flow, double apart, double temperature) const {
    double f = 0;
    for (const double centre : {flow - apart, flow + apart}) {
      double square = 0;
      for (int axis = 0; axis < collision.dimensions; ++axis)
        square += std::pow(velocities[point][axis] - (axis == 1 ? -centre : centre), 2);
      f += std::exp(-square / (2 * temperature));
    }
    return f / std::pow(2 * std::numbers::pi * temperature, collision.dimensions / 2.0);
  }

  template <class Function>
  std::vector<double> sample(const Function& f) const {
    std::vector<double> values(volumes.size() * batch);
    for (int at = 0; at < std::ssize(values); ++at) values[at] = f(at / batch, at % batch);
    return values;
  }

  /// After a time of 1.
  template <class Device, class Real = double>
  std::vector<double> relaxed(const std::vector<double>& f, int steps = 1) const {
    TestDevice<Device> bench;
    const int points = collision.points();
    const std::int64_t stride = padded_stride(batch, precision_of<Real>);
    const StripShape shape{{0, 5, points / 2, points}, batch, stride, 1, precision_of<Real>};
    const auto strip = shape.with<Real>([&](int tile) {
      const int first = shape.first_point[tile];
      std::vector<Real> rows((shape.first_point[tile + 1] - first) * stride, poison);
      for (int row = 0; row * stride < std::ssize(rows); ++row)
        std::copy_n(&f[(first + row) * batch], batch, &rows[row * stride]);
      return upload_values(bench, rows);
    });
    std::vector<double> frequencies(batch + lane_block);
    for (int item = 0; item < batch; ++item) frequencies[item] = frequency(item);
    Collision work = collision;
    work.dt = 1.0 / steps;
    work.tables = bench.upload(tables);
    work.frequency = bench.upload(frequencies);
    if constexpr (std::is_same_v<Device, Cpu>) bench.reserve_scratch(cpu_collision_scratch(work));
    if constexpr (!std::is_same_v<Device, Cpu>)
      bench.reserve_scratch(cuda_collision_scratch(work, batch));
    for (int step = 0; step < steps; ++step) collide(bench.device, work, strip);
    std::vector<double> result;
    for (int tile = 0; tile < strip.tiles; ++tile) {
      const std::vector<Real> rows = download_values<Device, Real>(
          reinterpret_cast<const double*>(strip.values[tile]),
          (shape.first_point[tile + 1] - shape.first_point[tile]) * stride);
      for (auto row = rows.begin(); row != rows.end(); row += stride)
        result.insert(result.end(), row, row + batch);
    }
    return result;
  }

  /// The density, and then the flow and the temperature along each axis.
  std::vector<double> moments(const std::vector<double>& f, int item) const {
    const auto integral = [&](int axis, double centre, int power) {
      double sum = 0;
      for (int point = 0; point < collision.points(); ++point) {
        sum += volumes[point] * f[point * batch + item] *
               std::pow(velocities[point][axis] - centre, power);
      }
      return sum;
    };
    std::vector<double> found{integral(0, 0, 0)};
    for (int axis = 0; axis < collision.dimensions; ++axis) {
      const double flow = integral(axis, 0, 1) / found[0];
      found.insert(found.end(), {flow, integral(axis, flow, 2) / found[0]});
    }
    return found;
  }
};

template <class Device>
using Collisions = OnDevice<Device>;
TYPED_TEST_SUITE(Collisions, Devices);

TYPED_TEST(Collisions, BgkDecaysToTheMaxwellian) {
  for (const std::vector<int>& extents : {std::vector{37}, {3001}, {35, 33}, {29, 27, 31}}) {
    const Plasma plasma(CollisionOperator::bgk, extents);
    const auto after = [&](double time) {
      return plasma.sample([&](int point, int item) {
        const double left = std::exp(-Plasma::frequency(item) * time);
        return left * plasma.beams(point, 0.03 * item, 0.6, 0.7) +
               (1 - left) * plasma.beams(point, 0.03 * item, 0, 0.7 + 0.6 * 0.6);
      });
    };
    const std::vector<double> f = after(0);
    const std::vector<double> exact = after(1);
    EXPECT_TRUE(agree(plasma.relaxed<TypeParam>(f), exact, 0, 1e-11)) << extents[0];
    EXPECT_TRUE(agree(plasma.relaxed<TypeParam, float>(f), exact, 0, 3e-7)) << extents[0];
  }
}

/// Each beam stays a Gaussian, as in the process of Ornstein and Uhlenbeck.
TYPED_TEST(Collisions, DoughertyMergesBeamsToSecondOrder) {
  const auto error = [](const std::vector<int>& extents, int steps) {
    const Plasma plasma(CollisionOperator::dougherty, extents, 0.4);
    const auto after = [&](double time) {
      return plasma.sample([&](int point, int item) {
        const double left = std::exp(-Plasma::frequency(item) * time);
        return plasma.beams(point, 0.03 * item, left, 1.4 - left * left);
      });
    };
    const std::vector<double> exact = after(1);
    std::vector<double> errors = plasma.relaxed<TypeParam>(after(0), steps);
    for (std::size_t at = 0; at < exact.size(); ++at) errors[at] = std::abs(errors[at] - exact[at]);
    return std::ranges::max(errors) / std::ranges::max(exact);
  };
  EXPECT_NEAR(std::log2(error({301}, 40) / error({601}, 80)), 2, 0.1);
  EXPECT_NEAR(std::log2(error({49, 45}, 10) / error({97, 89}, 20)), 2, 0.2);
}

/// However rough f and the grid are. Temperatures even out at the rate ν under BGK, and at 2ν under
/// Dougherty's operator.
TYPED_TEST(Collisions, MomentsFollowTheExactSolution) {
  Random random(1);
  for (int trial = 0; trial < 12; ++trial) {
    const bool is_bgk = trial % 2 == 0;
    const bool is_double = trial < 6;
    std::vector<int> extents(1 + trial % 3);
    for (int& points : extents) points = random.between(12, extents.size() == 3 ? 20 : 70);
    const Plasma plasma(is_bgk ? CollisionOperator::bgk : CollisionOperator::dougherty, extents,
                        0.5);
    const std::vector<double> f = plasma.sample([&](int point, int /*item*/) {
      const auto [x, y, z] = plasma.velocities[point];
      return (1 + random.around_zero(1)) * std::exp(x - x * x / 2 - y * y / 5 - z * z);
    });
    const std::vector<double> got =
        is_double ? plasma.relaxed<TypeParam>(f) : plasma.relaxed<TypeParam, float>(f);
    for (int item = 0; item < Plasma::batch; ++item) {
      std::vector<double> exact = plasma.moments(f, item);
      double mean = 0;
      for (std::size_t at = 2; at < exact.size(); at += 2) mean += exact[at] / extents.size();
      for (std::size_t at = 2; at < exact.size(); at += 2)
        exact[at] =
            std::lerp(mean, exact[at], std::exp((is_bgk ? -1 : -2) * plasma.frequency(item)));
      EXPECT_TRUE(agree(plasma.moments(got, item), exact, 0, is_double ? 1e-12 : 3e-7))
          << "trial " << trial << ", item " << item;
    }
  }
}

TYPED_TEST(Collisions, LeaveAloneWhatHasNoMaxwellian) {
  for (const auto kind : {CollisionOperator::bgk, CollisionOperator::dougherty}) {
    const Plasma plasma(kind, {21, 17});
    // A vacuum, a negative density, and a beam with no temperature.
    const std::vector<double> f = plasma.sample([&](int point, int item) {
      return std::array{0.0, -plasma.beams(point, 0, 1, 1), point == 180 ? 1.0 : 0.0}[item % 3];
    });
    EXPECT_TRUE(agree(plasma.relaxed<TypeParam>(f), f));
  }
}

}  // namespace
}  // namespace vlasta
