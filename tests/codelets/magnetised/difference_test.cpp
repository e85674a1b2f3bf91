#include <array>

#include "codelets/common/strip.hpp"
#include "codelets/difference/morinishi.hpp"
#include "tests/codelets/test_device.hpp"

namespace vlasta {
namespace {

template <class Device>
class Differences : public OnDevice<Device> {};
TYPED_TEST_SUITE(Differences, Devices);

/// A random f over (v, z, θ, r), in the flow of a random ψ that vanishes on the walls.
struct Cylinder {
  static constexpr double dz = 0.7;
  static constexpr double dv = 0.4;
  static constexpr double dt = 0.01;

  Random& random;
  PolarGrid grid{random.between(5, 37), random.between(4, 11), 1.5, 0.3};
  int layers = random.between(1, 7);
  int planes = random.between(5, 11);
  int z_blocks = random.between(1, layers);
  int columns = random.between(1, 4);
  int nodes = static_cast<int>(layers * grid.plane());
  std::vector<double> f = random.values(1UL * planes * nodes);
  std::vector<double> velocities = random.values(planes);
  std::vector<double> psi = random.values(nodes);
  std::vector<double> field = random.values(nodes);

  template <class Line>
  static double slope(double spacing, const Line& at) {
    return (8 * (at(1) - at(-1)) - (at(2) - at(-2))) / (12 * spacing);
  }
  /// Past a wall, this is the node's mirror image.
  int node(int z, int row, int ring) const {
    const int last = grid.radii - 1;
    return ((z + 2 * layers) % layers * grid.angles + (row + grid.angles) % grid.angles) *
               grid.radii +
           last - std::abs(last - std::abs(ring));
  }
  std::array<int, 3> indices_of(int at) const {
    return {at % nodes / grid.radii / grid.angles, at / grid.radii % grid.angles, at % grid.radii};
  }
  double psi_at(int z, int row, int ring) const {
    if (ring == 0 || ring == grid.radii - 1) return 0;
    return (ring < 0 || ring >= grid.radii ? -1 : 1) * psi[node(z, row, ring)];
  }
  /// The radial velocity times r.
  double flux(int z, int row, int ring) const {
    return -slope(grid.angle_step(), [&](int by) { return psi_at(z, row + by, ring); });
  }
  double rotation(int z, int row, int ring) const {
    return slope(grid.spacing, [&](int by) { return psi_at(z, row, ring + by); });
  }

  /// The mean of the flux form and the advective form.
  std::vector<double> rate(const std::vector<double>& of) const {
    std::vector<double> rates(of.size());
    for (int at = 0; at < std::ssize(of); ++at) {
      const std::array index = indices_of(at);
      const int v = at / nodes;
      const auto term = [&](double spacing, int axis, const auto& velocity) {
        return slope(spacing, [&](int by) {
          std::array other{index[0], index[1], index[2], v};
          other[axis] += by;
          const auto [z, row, ring, plane] = other;
          const double mean = (velocity(index[0], index[1], index[2]) + velocity(z, row, ring)) / 2;
          return plane < 0 || plane >= planes ? 0 : mean * of[plane * nodes + node(z, row, ring)];
        });
      };
      const double across = term(grid.angle_step(), 1, [&](auto... i) { return rotation(i...); }) +
                            term(grid.spacing, 2, [&](auto... i) { return flux(i...); });
      rates[at] = -across / grid.radius(index[2]) - term(dz, 0, [&](auto...) {
        return velocities[v];
      }) - term(dv, 3, [&](auto...) { return field[at % nodes]; });
    }
    return rates;
  }

  std::vector<double> flow_in(Range z_block) const {
    const int count = static_cast<int>(z_block.size() * grid.plane());
    std::vector flow(1UL * flow_parts * count, poison);
    for (int at = 0; at < count; ++at) {
      const auto [z, row, ring] = indices_of(node(z_block.begin, 0, 0) + at);
      flow[radial_flow * count + at] = flux(z, row, ring) / grid.radius(ring);
      flow[poloidal_flow * count + at] = rotation(z, row, ring);
      flow[parallel_field * count + at] = field[node(z, row, ring)];
    }
    return flow;
  }

  /// What the last of so many stages writes.
  template <class Device>
  std::vector<double> after(int stages) const {
    TestDevice<Device> bench;
    const std::int64_t step = padded_stride(nodes);
    // For each array, the address of each layer of each plane.
    std::vector places(RungeKuttaStage::count, std::vector<double*>(1UL * planes * layers));
    for (int tile = 0; tile < RungeKuttaStage::count * columns * z_blocks; ++tile) {
      const int array = tile / z_blocks / columns;
      const Range vs = even_part(planes, columns, tile / z_blocks % columns);
      const Range zs = even_part(layers, z_blocks, tile % z_blocks);
      std::vector values(vs.size() * step, poison);
      for (int v = vs.begin; array == 0 && v < vs.end; ++v)
        std::copy_n(&f[v * nodes + node(zs.begin, 0, 0)], zs.size() * grid.plane(),
                    &values[(v - vs.begin) * step]);
      double* first = bench.upload(values);
      for (int v = 0; v < vs.size(); ++v) {
        for (int z = 0; z < zs.size(); ++z)
          places[array][(vs.begin + v) * layers + zs.begin + z] =
              first + v * step + z * grid.plane();
      }
    }
    const auto place = [&](int array, int v, int z) {
      return v < 0 || v >= planes ? nullptr : places[array][v * layers + (z + 2 * layers) % layers];
    };
    const double* table = bench.upload(tabulate_radial_differences(grid));
    const double* speeds = bench.upload(velocities);
    for (int pass = 0; pass < stages * columns; ++pass) {
      const RungeKuttaStage stage{pass / columns, dt};
      const Range vs = even_part(planes, columns, pass % columns);
      std::vector<DifferenceStage> tiles;
      for (int z_block = 0; z_block < z_blocks; ++z_block) {
        const Range zs = even_part(layers, z_blocks, z_block);
        DifferenceStage tile{grid, zs.size(), vs.size(), step, dz, dv, stage};
        tile.source = place(stage.index, vs.begin, zs.begin);
        for (int side = 0; side < neighbours; ++side) {
          const auto past = [&](Range own) { return (side < 2 ? own.begin : own.end) + side - 2; };
          tile.layers_beside[side] = place(stage.index, vs.begin, past(zs));
          tile.planes_beside[side] = place(stage.index, past(vs), zs.begin);
        }
        for (int array = 0; array < stage.index; ++array)
          tile.earlier[array] = place(array, vs.begin, zs.begin);
        tile.flow = bench.upload(flow_in(zs));
        tile.radial_table = table;
        tile.velocities = speeds + vs.begin;
        tile.target = place(stage.target(), vs.begin, zs.begin);
        tiles.push_back(tile);
      }
      apply_differences(bench.device, tiles);
    }
    std::vector<double> result;
    for (const double* layer : places[stages % RungeKuttaStage::count])
      std::ranges::copy(bench.download(layer, grid.plane()), std::back_inserter(result));
    return result;
  }
};

TYPED_TEST(Differences, FourStagesAreARungeKuttaStepOfTheSeventeenPointFormula) {
  Random random(3);
  for (int trial = 0; trial < 9; ++trial) {
    // The first is wide enough for a CPU to cut θ into bands.
    const Cylinder test =
        trial == 0 ? Cylinder{random, {41, 35, 1.5, 0.3}, 2, 19, 2, 1} : Cylinder{random};
    // For a linear equation, the classical method is the Taylor series up to dt⁴.
    std::vector<double> expected = test.f;
    for (int order = 4; order > 0; --order) {
      const std::vector<double> rates = test.rate(expected);
      for (std::size_t at = 0; at < rates.size(); ++at)
        expected[at] = test.f[at] + Cylinder::dt / order * rates[at];
    }
    EXPECT_TRUE(agree(test.after<TypeParam>(4), expected)) << "trial " << trial;
  }
}

TYPED_TEST(Differences, TheRateKeepsTheMassAndTheL2Norm) {
  Random random(4);
  for (int trial = 0; trial < 8; ++trial) {
    Cylinder test{random};
    // Mass leaves through the two planes at each end of v.
    std::fill_n(test.f.begin(), 2 * test.nodes, 0);
    std::fill_n(test.f.rbegin(), 2 * test.nodes, 0);
    const std::vector<double> moved = test.after<TypeParam>(1);
    double mass = 0;
    double square = 0;
    double traffic = 0;
    for (int at = 0; at < std::ssize(moved); ++at) {
      const int ring = at % test.grid.radii;
      const double area = test.grid.radius(ring) / (ring % (test.grid.radii - 1) == 0 ? 2 : 1);
      const double change = area * (moved[at] - test.f[at]);
      mass += change;
      square += change * test.f[at];
      traffic += std::abs(change);
    }
    EXPECT_LT(std::abs(mass), 1e-13 * traffic) << "trial " << trial;
    EXPECT_LT(std::abs(square), 1e-13 * traffic) << "trial " << trial;
  }
}

}  // namespace
}  // namespace vlasta
