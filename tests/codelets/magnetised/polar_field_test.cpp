#include <array>
#include <functional>

#include "codelets/common/for_each.hpp"
#include "codelets/polar_field/stages.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

template <class Device>
class PolarFieldSolve : public OnDevice<Device> {};
TYPED_TEST_SUITE(PolarFieldSolve, Devices);

using Profile = std::function<double(double)>;
constexpr double turn = 2 * std::numbers::pi;
constexpr double width = 2;

/// Each FlowPart of the last level and then φ, over (z, θ, r); and the WaveSums of m = 2, n = 1.
using PolarSolution = std::array<std::vector<double>, flow_parts + 2>;

/// In three blocks of waves. By default in z blocks of two sizes, and else in single layers.
template <class Device>
PolarSolution solve_field(const PolarProblem& problem,
                          const std::vector<std::vector<double>>& densities,
                          std::optional<int> ring_blocks = {}) {
  TestDevice<Device> bench;
  std::vector<Range> z_blocks{{0, 2}, {2, problem.layers}};
  if (ring_blocks) {
    z_blocks.clear();
    for (int layer = 0; layer < problem.layers; ++layer) z_blocks.push_back({layer, layer + 1});
  }
  PolarFieldKernel kernel(problem, z_blocks, 3, ring_blocks);
  EXPECT_EQ(kernel.rings().size(), ring_blocks.value_or(1));
  if constexpr (std::is_same_v<Device, Cuda>) kernel.plan(bench.device);
  bench.reserve_scratch(kernel.scratch_size());
  const double* tables = bench.upload(kernel.tables());
  const auto room = [&](std::size_t size) { return bench.upload(std::vector(size, poison)); };
  PolarSolution solution;
  const auto append = [&](int part, const double* values, std::size_t size) {
    std::ranges::copy(bench.download(values, size), std::back_inserter(solution[part]));
  };
  std::vector<const double*> spectra;
  std::vector<const double*> waves;
  for (int z_block = 0; z_block < std::ssize(z_blocks); ++z_block) {
    std::vector<const double*> own;
    for (const std::vector<double>& density : densities)
      own.push_back(bench.upload(density) +
                    kernel.z_blocks()[z_block].begin * problem.grid.plane());
    double* spectrum = room(kernel.spectrum_size(z_block));
    for (const Range rings : kernel.rings())
      kernel.transform_charge(bench.device, tables, z_block, rings, own, spectrum);
    spectra.push_back(spectrum);
  }
  for (int block = 0; block < 3; ++block) {
    const Range own = kernel.waves()[block];
    double* solved = room(kernel.waves_size(block));
    double* sums = room(2UL * wave_sums * problem.layers * own.size());
    kernel.solve(bench.device, tables, block, true, spectra, solved, sums);
    waves.push_back(solved);
    for (int kind = 0; own.contains(2) && kind < wave_sums; ++kind)
      append(flow_parts + 1, sums + 2 * ((wave_sums + kind) * own.size() + 2 - own.begin), 2);
  }
  for (int z_block = 0; z_block < std::ssize(z_blocks); ++z_block) {
    const std::size_t nodes = kernel.z_blocks()[z_block].size() * problem.grid.plane();
    double* parts = room((flow_parts + 1) * nodes);
    for (const Range rings : kernel.rings())
      kernel.make_flow(bench.device, tables, z_block, rings, std::ssize(densities) - 1, true, waves,
                       parts);
    kernel.make_potential(bench.device, tables, z_block, waves, parts + flow_parts * nodes);
    for (int part = 0; part <= flow_parts; ++part) append(part, parts + part * nodes, nodes);
  }
  return solution;
}

/// Its φ and its charge are their profiles times cos(mθ + 2πnz / length + phase).
struct PolarMode {
  static constexpr double phase = 0.6;
  int m;
  int n;
  Profile phi;
  Profile charge;
  double k_squared = 0;  ///< Where it is an eigenfunction of −Δ⊥.
};

double derivative(const Profile& of, double r) { return (of(r + 1e-4) - of(r - 1e-4)) / 2e-4; }

PolarProblem problem_on(const PolarGrid& grid, const Profile& density, const Profile& shielding,
                        std::initializer_list<double> mus) {
  PolarProblem problem{grid, 5, 11, {}, false, false, {}};
  for (int half = 0; half < 2 * grid.radii - 1; ++half) {
    problem.field.density.push_back(density(grid.radius(half / 2.0)));
    if (half % 2 == 0) problem.field.shielding.push_back(shielding(grid.radius(half / 2.0)));
  }
  for (const double mu : mus)
    problem.mu_levels.push_back({mu, 0.7 + mu, Random(5).values(grid.radii)});
  return problem;
}

/// The relative error of each part in the L2 norm. The first mode has m = 2 and n = 1.
template <class Device>
std::vector<double> errors_of(const PolarProblem& problem, const std::vector<PolarMode>& modes) {
  const PolarGrid& grid = problem.grid;
  const int nodes = static_cast<int>(problem.layers * grid.plane());
  const int levels = static_cast<int>(problem.mu_levels.size());
  PolarSolution exact;
  std::fill_n(exact.begin(), flow_parts + 1, std::vector(nodes, 0.0));
  std::vector densities(levels, std::vector(nodes, 0.0));
  for (int at = 0; at < nodes; ++at) {
    const int line = at / grid.radii;
    const int layer = line / grid.angles;
    const double r = std::max(grid.radius(at % grid.radii), 1e-7);
    for (int level = 0; level < levels; ++level)
      densities[level][at] = problem.mu_levels[level].equilibrium[at % grid.radii];
    for (const PolarMode& mode : modes) {
      const double angle = mode.m * line * grid.angle_step() +
                           turn * mode.n * layer / problem.layers + PolarMode::phase;
      const auto pade = [&](int level) {
        return 1 / (1 + problem.mu_levels[level].mu / 2 * mode.k_squared);
      };
      const double charge = mode.charge(r) * std::cos(angle);
      for (int level = 0; level < levels; ++level)
        densities[level][at] += charge / (levels * problem.mu_levels[level].weight * pade(level));
      const double psi = pade(levels - 1) * mode.phi(r);
      exact[radial_flow][at] += mode.m * psi / r * std::sin(angle);
      exact[poloidal_flow][at] += pade(levels - 1) * derivative(mode.phi, r) * std::cos(angle);
      exact[stream_function][at] += psi * std::cos(angle);
      exact[parallel_field][at] += turn * mode.n / problem.length * psi * std::sin(angle);
      exact[flow_parts][at] += mode.phi(r) * std::cos(angle);
    }
  }
  std::vector<double>& sums = exact.back() = std::vector(2UL * wave_sums, 0.0);
  constexpr int cells = 2000;
  for (int cell = 0; cell < cells; ++cell) {
    const double r = grid.inner_radius + width * (cell + 0.5) / cells;
    for (const int column : {0, 1}) {
      const double share =
          (column == 0 ? std::cos(PolarMode::phase) : std::sin(PolarMode::phase)) / 2;
      const double term = share * modes[0].phi(r) * r * width / cells;
      sums[2 * potential_sum + column] += term;
      sums[2 * potential_squared + column] += term * share * modes[0].phi(r);
      sums[2 * potential_charge + column] += term * share * modes[0].charge(r);
    }
  }
  const PolarSolution got = solve_field<Device>(problem, densities);
  std::vector<double> errors;
  for (std::size_t part = 0; part < exact.size(); ++part) {
    double error = 0;
    double norm = 0;
    for (std::size_t at = 0; at < exact[part].size(); ++at) {
      error += std::pow(got[part].at(at) - exact[part][at], 2);
      norm += std::pow(exact[part][at], 2);
    }
    errors.push_back(std::sqrt(error / norm));
  }
  return errors;
}

void expect_second_order(const std::function<std::vector<double>(int)>& errors_with_cells) {
  const std::vector<double> coarse = errors_with_cells(42);
  const std::vector<double> fine = errors_with_cells(84);
  for (std::size_t part = 0; part < fine.size(); ++part) {
    EXPECT_LT(fine[part], 1e-3) << "part " << part;
    EXPECT_NEAR(std::log2(coarse[part] / fine[part]), 2, 0.1) << "part " << part;
  }
}

TYPED_TEST(PolarFieldSolve, ConvergesToManufacturedSolutionsAtSecondOrder) {
  const Profile density = [](double r) { return 1 + std::exp(-r * r / 4); };
  const Profile shielding = [](double r) { return 0.5 + r * r / 5; };
  for (int kind = 0; kind < 6; ++kind) {
    const bool is_zonal = kind % 2 == 1;
    const bool floats = kind / 2 == 1;
    const double inner = kind / 2 == 2 ? 0 : 1;
    SCOPED_TRACE(testing::Message() << "kind " << kind);
    const auto mode = [&](int m, int n) {
      const Profile phi = [=](double r) {
        const double free = std::cos(turn / 4 * (r - inner) / width);
        return m == 0 && floats ? free : free * std::pow(r - inner, inner == 0 ? m : 1);
      };
      const Profile flux = [=](double r) { return r * density(r) * derivative(phi, r); };
      const double shielded = is_zonal && m == 0 && n == 0 ? 0 : 1;
      return PolarMode{m, n, phi, [=](double radius) {
                         const double r = std::max(radius, 1e-4);
                         return density(r) * (shielded * shielding(r) + m * m / (r * r)) * phi(r) -
                                derivative(flux, r) / r;
                       }};
    };
    expect_second_order([&](int cells) {
      PolarProblem problem = problem_on({cells + 1, inner == 0 ? 10 : 9, inner, width / cells},
                                        density, shielding, {0});
      problem.zonal_response = is_zonal;
      problem.field.inner_wall_floats = floats;
      return errors_of<TypeParam>(problem, {mode(2, 1), mode(0, 0), mode(0, 2), mode(1, -2)});
    });
  }
}

TYPED_TEST(PolarFieldSolve, GyroaveragesTheBesselModesOfADiscByPadesFactor) {
  const auto mode = [](int m, int n, double first_zero) {
    const double k = first_zero / width;
    return PolarMode{m, n, [=](double r) { return jn(m, k * r); },
                     [=](double r) { return (1 + k * k) * jn(m, k * r); }, k * k};
  };
  const Profile one = [](double) { return 1.0; };
  expect_second_order([&](int cells) {
    return errors_of<TypeParam>(
        problem_on({cells + 1, 12, 0, width / cells}, one, one, {0.2, 0, 0.9}),
        {mode(2, 1, 5.135622301840683), mode(0, 0, 2.404825557695773),
         mode(4, -1, 7.588342434503804)});
  });
}

TYPED_TEST(PolarFieldSolve, BlocksOfRingsGiveTheFieldOfWholePlanes) {
  const Profile one = [](double) { return 1.0; };
  for (const PolarGrid grid : {PolarGrid{43, 15, 0, 0.05}, PolarGrid{24, 16, 1, 0.1}}) {
    const PolarProblem problem = problem_on(grid, one, one, {0, 0});
    const std::vector densities{Random(7).values(problem.layers * grid.plane()),
                                Random(8).values(problem.layers * grid.plane())};
    const PolarSolution whole = solve_field<TypeParam>(problem, densities);
    const PolarSolution cut = solve_field<TypeParam>(problem, densities, 3);
    for (std::size_t part = 0; part < whole.size(); ++part)
      EXPECT_TRUE(agree(cut[part], whole[part])) << "part " << part;
  }
}

TYPED_TEST(PolarFieldSolve, TheFlowTakesTheSlopesOfItsAdvectionScheme) {
  const Profile one = [](double) { return 1.0; };
  for (const int angles : {7, 12}) {
    const PolarGrid grid{13, angles, 1, 0.2};
    PolarProblem problem = problem_on(grid, one, one, {0.3});
    const std::vector<double> density = Random(6).values(problem.layers * grid.plane());
    problem.takes_differences = true;
    const PolarSolution by_differences = solve_field<TypeParam>(problem, {density});
    problem.takes_differences = false;
    problem.slope_in_theta = Interpolation::spline3;
    const PolarSolution by_spline = solve_field<TypeParam>(problem, {density});
    for (int node = 0; node < std::ssize(density); ++node) {
      // Periodic in z and θ, and odd about the walls.
      const auto near = [&](const std::vector<double>& values, int z, int row, int ring) {
        const int last = grid.radii - 1;
        const int own = node % grid.radii + ring;
        const int line = wrap(node / grid.radii / angles + z, problem.layers) * angles +
                         wrap(node / grid.radii % angles + row, angles);
        return (own < 0 || own > last ? -1 : 1) *
               values[line * grid.radii + last - std::abs(last - std::abs(own))];
      };
      const auto across = [&](int z, int row, int ring) {
        const std::vector<double>& psi = by_differences[stream_function];
        return near(psi, z, row, ring) - near(psi, -z, -row, -ring);
      };
      const auto slope = [&](auto... by) { return (8 * across(by...) - across(2 * by...)) / 12; };
      const double arc = grid.radius(node % grid.radii) * grid.angle_step();
      ASSERT_NEAR(by_differences[radial_flow][node], -slope(0, 1, 0) / arc, 1e-13);
      ASSERT_NEAR(by_differences[poloidal_flow][node], slope(0, 0, 1) / grid.spacing, 1e-13);
      ASSERT_NEAR(by_differences[parallel_field][node],
                  -slope(1, 0, 0) * problem.layers / problem.length, 1e-13);
      // The slopes of a cubic spline at its nodes solve this tridiagonal system.
      const std::vector<double>& flow = by_spline[radial_flow];
      ASSERT_NEAR(near(flow, 0, -1, 0) + 4 * flow[node] + near(flow, 0, 1, 0),
                  -3 * across(0, 1, 0) / arc, 1e-8);
    }
  }
}

}  // namespace
}  // namespace vlasta
