#include <fmt/format.h>

#include <complex>
#include <numeric>

#include "codelets/common/for_each.hpp"
#include "codelets/flux_tube/bodies.hpp"
#include "codelets/flux_tube/stage.hpp"
#include "solver/input/load_case.hpp"
#include "solver/models/flux_tube/tables.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta::flux_tube {
namespace {

using Complex = std::complex<double>;

template <class Device>
class TubeKernels : public OnDevice<Device> {};
TYPED_TEST_SUITE(TubeKernels, Devices);

constexpr const char* shaped_case = R"(
model = "flux-tube"
grid.ky = { points = 3, step = 0.3 }
geometry = { shape = "miller", q = 2, shear = -0.7, minor_radius = 0.3, elongation = 1.4, beta_slope = -0.1 }
species.ions = { charge = 2, mass = 3, density = 0.5, temperature = 1.5, density_gradient = 0, temperature_gradient = 0 }
species.electrons = { charge = -1, mass = 0.04, density_gradient = 0, temperature_gradient = 0 }
plasma.beta = 0.01
dissipation = { hyperviscosity = 0, parallel = 0, velocity = 0 }
time = { dt = 0.01, steps = 1 }
)";
const std::vector<std::string> collisions{"species.ions.collisions=0.7",
                                          "species.electrons.collisions=2"};

/// A random g on a random grid, in tiles of five groups and panels of one or two species.
template <class Device>
class Tube {
 public:
  Tube(Random& random, std::vector<std::string> settings)
      : case_(parse_case(shaped_case, "tube.toml", with_grid(random, std::move(settings)))),
        config_(dynamic_cast<const TubeCase&>(*case_)),
        grid_(config_.tables().grid),
        panel_{32, grid_.mu_points * random.between(1, 2)},
        g_(random.values(1UL * planes() * grid_.plane.size())),
        tables_(bench_.upload(config_.tables().values)) {
    bench_.reserve_scratch(panel_.scratch_size(grid_));
    state_ = upload(g_);
    const double* sources = run({}, {false, false}, state_, grid_.potentials);
    field_ = bench_.upload(std::vector(grid_.potentials * grid_.z_points * stride_, poison));
    for_each(bench_.device, grid_.z_points, grid_.plane.size(),
             SolveFields{grid_, 0, stride_, tables_, sources, field_});
  }

  struct Point {
    const Species& species;
    int wave;
    double v;
    double energy;
    Complex h;
    Complex rate;
  };

  /// The mean of `term` over z and the Maxwellian, summed over the waves and species.
  Complex sum(const std::function<Complex(const Point&)>& term) {
    const TubeTables& tables = config_.tables();
    const std::vector<double> field =
        bench_.download(field_, grid_.potentials * grid_.z_points * stride_);
    const Strip target = upload(std::vector(g_.size(), poison));
    run({}, {true, false, StageSums::none}, target, 0);
    Complex total;
    for (int plane = 0; plane < planes(); ++plane) {
      const std::vector<double> rates = bench_.download(target.at(plane), grid_.plane.size());
      const int node = plane % grid_.v_points;
      const int z = plane / grid_.v_points % grid_.z_points;
      const int ring = plane / grid_.first_plane(0, 1);
      const Species& it = config_.plasma.species[ring / grid_.mu_points];
      const LinePoint& line = config_.line[z];
      const double v = config_.v_axis().node(node);
      const double mu_b = config_.mu_axis().node(ring % grid_.mu_points) * line.field;
      const double weight = tables.values[grid_.volumes_at + z] * tables.v_shares[node] *
                            tables.mu_shares[z][ring % grid_.mu_points];
      for (int wave = 0; wave < grid_.plane.waves(); ++wave) {
        const auto at = [&](const std::vector<double>& values, std::int64_t first) {
          return Complex(values[first + 2 * wave], values[first + 2 * wave + 1]);
        };
        const double kx = config_.kx_of(wave);
        const double ky = config_.ky_of(wave);
        const Complex g = at(g_, 1L * plane * grid_.plane.size());
        const Complex psi =
            j0(std::sqrt(2 * mu_b * it.larmor_squared(line.field) * line.k_squared(kx, ky))) *
            (at(field, z * stride_) - it.speed() * v * at(field, (grid_.z_points + z) * stride_));
        const double drift = it.temperature / it.charge *
                             (v * v * line.curvature(kx, ky) + mu_b * line.gradient(kx, ky));
        total += weight * term({it, wave, v, v * v / 2 + mu_b, g + it.charge / it.temperature * psi,
                                at(rates, 0) - Complex(0, drift) * g});
      }
    }
    return total;
  }

  double energy_rate() {
    return sum([](const Point& it) { return it.species.pressure() * std::conj(it.h) * it.rate; })
        .real();
  }
  /// What that is small beside, if it is kept.
  double energy_scale() {
    return sum([](const Point& it) { return it.species.pressure() * std::abs(it.h * it.rate); })
        .real();
  }

  double measured_loss() {
    const int parts = tube_moments * grid_.species;
    const std::vector<double> sums =
        bench_.download(run({}, {false, false, StageSums::moments_and_loss}, state_, parts),
                        parts * grid_.z_points * stride_);
    double loss = 0;
    for (int row = 0; row < grid_.species * grid_.z_points; ++row) {
      const int z = row % grid_.z_points;
      const double* first =
          &sums[((row / grid_.z_points * tube_moments + tube_loss) * grid_.z_points + z) * stride_];
      loss += config_.plasma.species[row / grid_.z_points].pressure() *
              config_.tables().values[grid_.volumes_at + z] *
              std::accumulate(first, first + grid_.plane.size(), 0.0);
    }
    return loss;
  }

  int mean_wave() const { return grid_.plane.wave_of(0, 0); }

 private:
  static std::vector<std::string> with_grid(Random& random, std::vector<std::string> settings) {
    settings.push_back(fmt::format("grid.kx={{points={},links={}}}", random.one_of({3, 9, 21}),
                                   random.between(1, 3)));
    for (const auto& [axis, least, most] : {std::tuple{"theta", 8, 13}, {"v", 4, 14}, {"mu", 2, 6}})
      settings.push_back(fmt::format("grid.{}.points={}", axis, random.between(least, most)));
    return settings;
  }
  int planes() const { return grid_.groups() * grid_.v_points; }

  Strip upload(const std::vector<double>& values) {
    const int width = grid_.plane.size();
    StripShape shape{{}, width, stride_, 1};
    for (int plane = 0; plane < planes(); plane += 5 * grid_.v_points)
      shape.first_point.push_back(plane);
    shape.first_point.push_back(planes());
    return shape.with([&](int tile) {
      std::vector padded(shape.points_in(tile) * stride_, poison);
      for (int row = 0; row < shape.points_in(tile); ++row)
        std::copy_n(&values[1UL * (shape.first_point[tile] + row) * width], width,
                    &padded[row * stride_]);
      return bench_.upload(padded);
    });
  }

  /// Returns its sums.
  const double* run(const RungeKuttaStage& stage, const StageParts& parts, const Strip& target,
                    int sums) {
    const StageArrays<double> arrays{
        {state_},
        target,
        tables_,
        field_,
        bench_.upload(std::vector(sums * grid_.z_points * stride_, poison))};
    run_stage(bench_.device,
              {grid_, stage, parts, false, {0, grid_.plane.size()}, {0, grid_.rings()}, stride_},
              panel_, arrays);
    return arrays.sums;
  }

  TestDevice<Device> bench_;
  std::unique_ptr<Case> case_;
  const TubeCase& config_;
  const TubeGrid& grid_;
  std::int64_t stride_ = padded_stride(grid_.plane.size());
  StagePanel panel_;
  std::vector<double> g_;
  const double* tables_;
  Strip state_;
  double* field_ = nullptr;
};

TYPED_TEST(TubeKernels, StreamingTheMirrorAndTheDriftsKeepTheFreeEnergy) {
  Random random(1);
  for (int trial = 0; trial < 6; ++trial) {
    Tube<TypeParam> tube(random, {});
    EXPECT_LT(std::abs(tube.energy_rate()), 1e-12 * tube.energy_scale()) << trial;
  }
}

TYPED_TEST(TubeKernels, EachDissipationDrainsWhatItReports) {
  Random random(2);
  for (const std::vector<std::string>& settings :
       {collisions, {"dissipation.parallel=1"}, {"dissipation.velocity=1"}}) {
    for (int trial = 0; trial < 3; ++trial) {
      Tube<TypeParam> tube(random, settings);
      const double rate = tube.energy_rate();
      EXPECT_LT(rate, -1e-6 * tube.energy_scale()) << settings.front();
      EXPECT_NEAR(tube.measured_loss(), -rate, 1e-12 * tube.energy_scale()) << settings.front();
    }
  }
}

TYPED_TEST(TubeKernels, NothingMakesParticles) {
  Random random(3);
  std::vector<std::string> settings = collisions;
  settings.emplace_back("dissipation={}");
  for (int trial = 0; trial < 4; ++trial) {
    Tube<TypeParam> tube(random, settings);
    const auto of_mean_wave = [&](const auto& it) {
      return it.wave == tube.mean_wave() ? it.rate : 0;
    };
    EXPECT_LT(std::abs(tube.sum(of_mean_wave)),
              1e-12 * tube.sum([&](const auto& it) { return std::abs(of_mean_wave(it)); }).real());
  }
}

TYPED_TEST(TubeKernels, CollisionsKeepTheMomentumAndTheEnergyOfTheLongestWave) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    Random first(seed);
    Random same(seed);
    Tube<TypeParam> without(first, {});
    Tube<TypeParam> with(same, collisions);
    for (int power = 1; power <= 3; ++power) {
      const auto term = [&](const auto& it) {
        return it.wave != with.mean_wave()
                   ? 0
                   : it.rate * (power == 2 ? it.energy : std::pow(it.v, power));
      };
      const double change = std::abs(with.sum(term) - without.sum(term));
      // The heat flux is not kept, which shows that they act.
      EXPECT_EQ(change < 1e-11, power < 3) << "power " << power << ": " << change;
    }
  }
}

}  // namespace
}  // namespace vlasta::flux_tube
