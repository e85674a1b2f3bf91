#include <complex>
#include <numbers>

#include "codelets/common/strip.hpp"
#include "codelets/slab/real_space.hpp"
#include "codelets/slab/stage.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

template <class Device>
class Slab : public OnDevice<Device> {};
TYPED_TEST_SUITE(Slab, Devices);

/// The coefficients of the equations in docs/slab.md. A column is one double of a plane.
struct SlabPlasma {
  static constexpr double tau = 0.8;
  static constexpr double cell = 0.3;  ///< dv dμ

  SlabGrid grid;
  std::vector<double> cardinal_slopes = {};

  SlabPlasma(int x_points, int y_points, int z_points)
      : grid{WavePlane::of_grid(x_points, y_points, 31, 17), z_points, 3, 3, 2.5} {
    for (int apart = 0; apart < z_points; ++apart) {
      double& slope = cardinal_slopes.emplace_back();
      for (int wave = 1; 2 * wave < z_points; ++wave)
        slope -= 0.2 * wave * std::sin(2 * std::numbers::pi * wave * apart / z_points) / z_points;
    }
  }

  static double v(int node) { return 1.1 * node - 0.9; }
  static double mu(int node) { return 0.2 + 0.7 * node; }
  static double energy(int v_node, int mu_node) { return v(v_node) * v(v_node) / 2 + mu(mu_node); }
  static double maxwellian(int v_node, int mu_node) {
    return std::exp(-energy(v_node, mu_node)) / std::sqrt(2 * std::numbers::pi);
  }
  double ky(int column) const { return grid.plane.mode_y(column / 2) * grid.plane.lowest_ky; }
  double k(int column) const {
    return std::hypot(grid.plane.mode_x(column / 2) * grid.plane.lowest_kx, ky(column));
  }
  double bessel(int column, int node) const { return j0(k(column) * std::sqrt(2 * mu(node))); }
  double damping(int column) const { return 0.02 * std::pow(k(column), 4); }
  double polarisation(int column) const {
    const double squared = k(column) * k(column);
    return 1 - std::cyl_bessel_i(0, squared) * std::exp(-squared);
  }
  /// The spectral derivative along z of the line that starts at `first`.
  double dz(const double* first, std::int64_t step, int z) const {
    double slope = 0;
    for (int node = 0; node < grid.z_points; ++node)
      slope += cardinal_slopes[wrap(z - node, grid.z_points)] * first[node * step];
    return slope;
  }

  std::vector<double> tables() const {
    std::vector<double> values(grid.nodes_at());
    for (int column = 0; column < grid.plane.size(); ++column) {
      for (int node = 0; node < grid.mu_points; ++node)
        values[grid.j0_at(node) + column] = bessel(column, node);
      values[grid.damping_at() + column] = damping(column);
      const double response = values[grid.response_at() + column] =
          1 / (tau + polarisation(column));
      if (ky(column) == 0)
        values[grid.zonal_at() + column] =
            (k(column) > 0 ? 1 / polarisation(column) : 0) - response;
    }
    for (auto at = grid.derivative_at(); at < grid.nodes_at(); ++at)
      values[at] = cardinal_slopes[(at - grid.derivative_at()) % grid.z_points];
    for (int row = 0; row < grid.mu_points; ++row) {
      for (int node = 0; node < grid.v_points; ++node) {
        const double weight = maxwellian(node, row);
        values.insert(values.end(), {v(node), energy(node, row) - 1.5, weight * cell, weight});
      }
    }
    return values;
  }
};

/// The last two μ of all ky but 0, in tiles of five (z, μ) pairs. Arrays have a row for each plane.
template <class Device>
struct StageCase : SlabPlasma {
  TestDevice<Device> bench = {};
  Range columns{2 * grid.plane.row_waves(), grid.plane.size()};
  int width = columns.size();
  int planes = 2 * grid.z_points * grid.v_points;
  int part = grid.z_points * width;
  std::int64_t stride = padded_stride(width);

  double* upload_rows(const double* values, int rows) {
    std::vector padded(rows * stride, poison);
    for (int row = 0; values != nullptr && row < rows; ++row)
      std::copy_n(values + row * width, width, &padded[row * stride]);
    return bench.upload(padded);
  }
  Strip upload(const double* values) {
    StripShape shape{{}, width, stride, 1};
    for (int plane = 0; plane < planes; plane += 5 * grid.v_points)
      shape.first_point.push_back(plane);
    shape.first_point.push_back(planes);
    return shape.with([&](int tile) {
      const int first = shape.first_point[tile];
      return upload_rows(values ? values + first * width : nullptr,
                         shape.first_point[tile + 1] - first);
    });
  }
  template <class Address>
  std::vector<double> download(int rows, const Address& address) const {
    std::vector<double> values;
    for (int row = 0; row < rows; ++row)
      std::ranges::copy(bench.download(address(row), width), std::back_inserter(values));
    return values;
  }

  /// Calls `action(index, index in a row over z, z, v, μ, column)` for each value.
  template <class Action>
  void for_each_value(const Action& action) const {
    for (int at = 0; at < planes * width; ++at) {
      const int group = at / width / grid.v_points;
      const int z = group % grid.z_points;
      action(at, z * width + at % width, z, at / width % grid.v_points, 1 + group / grid.z_points,
             columns.begin + at % width);
    }
  }
  /// ∂h/∂t less the bracket, where g = F h.
  std::vector<double> rate(const std::vector<double>& h, const std::vector<double>& field) const {
    std::vector<double> rates(h.size());
    const int step = grid.v_points * width;
    for_each_value([&](int at, int own, int z, int node, int ring, int column) {
      const double dy_psi = bessel(column, ring) * field[slab_dy_phi * part + own];
      const double dz_psi = bessel(column, ring) * field[slab_dz_phi * part + own];
      rates[at] = -v(node) * (dz(&h[at - z * step], step, z) + dz_psi) -
                  (1 + grid.eta * (energy(node, ring) - 1.5)) * dy_psi - damping(column) * h[at];
    });
    return rates;
  }
  std::vector<double> moments(const std::vector<double>& h) const {
    std::vector<double> sums(1UL * slab_moments * part);
    for_each_value([&](int at, int own, int, int node, int ring, int column) {
      const double g = maxwellian(node, ring) * h[at];
      const double density = cell * bessel(column, ring) * g;
      sums[slab_density * part + own] += density;
      sums[slab_flow * part + own] += density * v(node);
      sums[slab_heat * part + own] += density * (energy(node, ring) - 1.5);
      sums[slab_square * part + own] += cell * g * g / maxwellian(node, ring);
    });
    return sums;
  }
};

TYPED_TEST(Slab, FourStagesAreARungeKuttaStepOfTheGyrokineticEquation) {
  Random random(7);
  constexpr double dt = 0.3;
  // The last has several panels on a CPU, and several blocks of z on a GPU.
  for (int trial = 0; const int z_points : {1, 2, 5, 8, 11, 12, 37}) {
    const bool is_fused = trial % 2 == 0;
    const bool has_bracket = trial++ % 3 != 2;
    StageCase<TypeParam> test{{z_points == 37 ? 31 : random.between(1, 12), 9, z_points}};
    test.bench.reserve_scratch(
        std::max(cpu_stage_scratch(test.grid), cuda_stage_scratch(test.grid, 2, test.stride)));
    const std::vector<double> start = random.values(1UL * test.planes * test.width);
    std::vector<double> h = start;
    std::vector<double> sum_of_rates(h.size());
    StageArrays arrays{{}, test.upload(h.data()), test.bench.upload(test.tables())};
    for (int index = 0; index < RungeKuttaStage::count; ++index) {
      SCOPED_TRACE(testing::Message() << z_points << " points, stage " << index);
      const std::vector<double> field = random.values(1UL * slab_fields * test.part);
      const std::vector<double> bracket = random.values(h.size());
      const int moments = index % 2 == 0 ? 1 : slab_moments;
      arrays.sources[index] = arrays.target;
      arrays.target = test.upload(has_bracket ? bracket.data() : nullptr);
      arrays.field = test.upload_rows(field.data(), slab_fields * z_points);
      arrays.moments = test.upload_rows(nullptr, moments * z_points);
      const std::vector<StageParts> apart{
          {true, false, 0}, {false, true, 0}, {false, false, moments}};
      for (const StageParts parts : is_fused ? std::vector{StageParts{true, true, moments}} : apart)
        run_stage(test.bench.device,
                  {test.grid, {index, dt}, parts, has_bracket, test.columns, {1, 3}}, arrays);

      const std::vector<double> rates = test.rate(h, field);
      for (std::size_t at = 0; at < h.size(); ++at) {
        const double rate = rates[at] - (has_bracket ? bracket[at] : 0);
        sum_of_rates[at] += (index % 3 == 0 ? 1 : 2) * rate;
        h[at] = start[at] + dt * (index == 3 ? sum_of_rates[at] / 6 : rate / (index == 2 ? 1 : 2));
      }
      const auto plane = [&](int row) { return arrays.target.at(row); };
      const auto sums = [&](int row) { return arrays.moments + row * test.stride; };
      ASSERT_TRUE(agree(test.download(test.planes, plane), h));
      ASSERT_TRUE(agree(test.download(moments * z_points, sums),
                        std::span<const double>(test.moments(h)).first(1UL * moments * test.part)));
    }
  }
}

TYPED_TEST(Slab, TheFieldIsQuasiNeutralAndIsRecordedWaveByWave) {
  Random random(8);
  for (const int z_points : {1, 6, 11}) {
    const SlabPlasma plasma(random.between(3, 14), random.between(5, 10), z_points);
    const WavePlane& plane = plasma.grid.plane;
    TestDevice<TypeParam> bench;
    const double* tables = bench.upload(plasma.tables());
    const std::int64_t stride = padded_stride(plane.size());
    const std::int64_t part = z_points * stride;
    const StripShape blocks{{0, 4 * plane.row_waves(), plane.size()}, 0, 1, stride};
    const Strip moments =
        blocks.with([&](int) { return bench.upload(random.values(slab_moments * part)); });
    const Strip field =
        blocks.with([&](int) { return bench.upload(std::vector(slab_fields * part, poison)); });
    std::vector<double> expected_sums;
    std::vector<double> expected_lines;
    std::vector<double> modes;
    for (int block = 0; block < 2; ++block) {
      const Range columns{blocks.first_point[block], blocks.first_point[block + 1]};
      for_each(bench.device, z_points, round_up(columns.size(), lane_block),
               SolveNeutrality{plasma.grid, columns.begin, stride, tables, moments.values[block],
                               field.values[block]});
      const std::vector<double> given = bench.download(moments.values[block], slab_moments * part);
      const std::vector<double> got = bench.download(field.values[block], slab_fields * part);
      for (int own = 0, column = columns.begin; column < columns.end; own += 2, column += 2) {
        const auto at = [&](const std::vector<double>& values, int kind, int z) {
          const double* value = &values[kind * part + z * stride + own];
          return std::complex(value[0], value[1]);
        };
        const auto mean = [&](const std::vector<double>& values) {
          std::complex<double> sum;
          for (int z = 0; plasma.ky(column) == 0 && z < z_points; ++z) sum += at(values, 0, z);
          return sum / (1.0 * z_points);
        };
        // A mode with ky < 0 is the conjugate of its mirror image.
        const double sign = plasma.ky(column) > 0 && own % 4 == 0 ? -1 : 1;
        modes.insert(modes.end(),
                     {sign * plane.mode_x(column / 2), sign * plane.mode_y(column / 2)});
        WaveSums sums{};
        for (int z = 0; z < z_points; ++z) {
          const auto phi = at(got, slab_phi, z);
          const auto density = at(given, slab_density, z);
          const auto dy_phi = std::complex(0.0, plasma.ky(column)) * phi;
          const std::complex dz_phi(plasma.dz(&got[own], stride, z),
                                    plasma.dz(&got[own + 1], stride, z));
          // The mean of φ over the box is 0, whatever that of the density.
          const auto response = (SlabPlasma::tau + plasma.polarisation(column)) * phi +
                                (plasma.k(column) > 0 ? -SlabPlasma::tau * mean(got) : mean(given));
          ASSERT_LT(std::abs(response - density), 1e-12) << "column " << column;
          ASSERT_LT(std::abs(at(got, slab_dy_phi, z) - dy_phi), 1e-12) << "column " << column;
          ASSERT_LT(std::abs(at(got, slab_dz_phi, z) - dz_phi), 1e-12) << "column " << column;
          sums.entropy += at(given, slab_square, z).real() + at(given, slab_square, z).imag();
          sums.phi_squared += std::norm(phi);
          sums.phi_density += (std::conj(phi) * density).real();
          sums.heat_flux -= (std::conj(dy_phi) * at(given, slab_heat, z)).real();
          expected_lines.insert(expected_lines.end(), {phi.real(), sign * phi.imag()});
        }
        expected_sums.insert(expected_sums.end(),
                             {sums.entropy, sums.phi_squared, sums.phi_density, sums.heat_flux});
      }
    }
    // A mode that the plane does not hold is zero.
    modes.insert(modes.end(), {plane.highest_x + 1.0, 0});
    expected_lines.resize(modes.size() * z_points);
    double* lines = bench.upload(std::vector(expected_lines.size(), poison));
    double* sums = bench.upload(std::vector(expected_sums.size(), poison));
    for_each(bench.device, std::ssize(modes) / 2, z_points,
             PickModes{plane, z_points, field, bench.upload(modes), lines});
    for_each(bench.device, 1, plane.waves(),
             SumAlongZ{z_points, moments, field, reinterpret_cast<WaveSums*>(sums)});
    EXPECT_EQ(bench.download(lines, expected_lines.size()), expected_lines);
    EXPECT_TRUE(agree(bench.download(sums, expected_sums.size()), expected_sums));
  }
}

TYPED_TEST(Slab, RealSpaceIsTheSumOfTheWaves) {
  Random random(9);
  for (const auto& [x_points, y_points] : {std::pair{7, 5}, {8, 6}, {9, 1}, {1, 4}}) {
    const SlabPlasma plasma(x_points, y_points, 1);
    const WavePlane& plane = plasma.grid.plane;
    RealSpace space(plane, x_points, y_points, 2);
    TestDevice<Cpu> host;
    TestDevice<TypeParam> bench;
    host.reserve_scratch(space.scratch_size());
    bench.reserve_scratch(space.scratch_size());
    if constexpr (std::is_same_v<TypeParam, Cuda>) space.plan(bench.device);
    std::vector planes(3UL * plane.size(), poison);
    std::vector<double> expected;
    for (int node = 1; node < 3; ++node) {
      std::vector<double> waves = random.values(plane.size());
      std::vector<double> h(space.points());
      for (int wave = plane.highest_x; wave < plane.waves(); ++wave) {
        const int x = plane.mode_x(wave);
        const int y = plane.mode_y(wave);
        const bool is_mean = x == 0 && y == 0;
        const std::complex amplitude(waves[2 * wave], is_mean ? 0 : waves[2 * wave + 1]);
        if (y == 0) {
          waves[2 * (plane.highest_x - x)] = amplitude.real();
          waves[2 * (plane.highest_x - x) + 1] = -amplitude.imag();
        }
        for (int at = 0; at < space.points(); ++at) {
          const int row = at / x_points;
          const double turns = 1.0 * x * (at % x_points) / x_points + 1.0 * y * row / y_points;
          h[at] += (is_mean ? 1 : 2) *
                   (amplitude * std::polar(1.0, 2 * std::numbers::pi * turns)).real();
        }
      }
      space.to_waves(host.device, h, &planes[1UL * node * plane.size()]);
      EXPECT_TRUE(agree({&planes[1UL * node * plane.size()], waves.size()}, waves));
      for (const double value : h) expected.push_back(SlabPlasma::maxwellian(node, 2) * value);
    }
    const Strip strip = StripShape{{0, plane.size()}, 3, 1, plane.size()}.with(
        [&](int) { return bench.upload(planes); });
    double* g = bench.upload(std::vector(expected.size(), poison));
    for_each(bench.device, 2, space.points(),
             WeighByMaxwellian{space.to_points(bench.device, strip, 1), space.points(),
                               &plasma.grid.node(bench.upload(plasma.tables()), 1, 2), g,
                               space.points()});
    EXPECT_TRUE(agree(bench.download(g, expected.size()), expected))
        << x_points << " by " << y_points;
  }
}

}  // namespace
}  // namespace vlasta
