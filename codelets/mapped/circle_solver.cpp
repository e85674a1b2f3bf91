#include <lapacke.h>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "codelets/fft/batch.hpp"
#include "codelets/mapped/circle_solver.hpp"

namespace vlasta::inline codelets {

namespace {

/// For each ring and each ring further out, the mean couplings at each distance in theta, of either
/// sign.
std::vector<std::array<double, 4>> mean_couplings(const RingLayout& layout, const double* matrix) {
  std::vector<std::array<double, 4>> means(4L * layout.rings);
  for (int pair = 0; pair < 4 * layout.rings; ++pair) {
    const int out = pair % 4;
    for (int on = -RingLayout::reach; on <= RingLayout::reach; ++on) {
      const double* entries =
          matrix + layout.diagonal_at(pair / 4, out, out == 0 ? std::abs(on) : on);
      means[pair][std::abs(on)] +=
          std::accumulate(entries, entries + layout.grid.angles, 0.0) / layout.grid.angles;
    }
  }
  return means;
}

void require_positive(lapack_int status) {
  if (status != 0)
    throw std::runtime_error("LAPACK could not factorise the field operator of the mapped disc");
}

}  // namespace

void CircleFactors::factorise(const DiscMap& map, const double* matrix, double* target) const {
  const int angles = layout.grid.angles;
  const int rings = layout.rings;
  const int columns = spectrum_columns(layout.grid);
  const FftBatch transform({FftKind::real_forward, {angles}, 1, {}, {}});
  Cpu device;
  target[pole_at(0, 0)] = target[pole_at(0, 1)] = angles;
  for (const int axis : {0, 1})
    transform.run(device, map.smooth_ring(axis).data(), target + pole_at(1 + axis, 1));

  const std::vector<std::array<double, 4>> means = mean_couplings(layout, matrix);
  double pole[pole_unknowns * pole_unknowns] = {};
  std::vector<double> band(4L * rings);
  // The wall's ring comes first.
  const auto entry = [&](int ring, int out) -> double& {
    return band[4 * (rings - 1 - ring - out) + out];
  };
  for (int wave = 0; 2 * wave < columns; ++wave) {
    std::array<double, 4> cosines{};
    for (int on = 0; on < 4; ++on) cosines[on] = std::cos(on * wave * layout.grid.angle_step());
    for (int pair = 0; pair < 4 * rings; ++pair) {
      if (pair / 4 + pair % 4 < rings)
        entry(pair / 4, pair % 4) =
            std::inner_product(cosines.begin(), cosines.end(), means[pair].begin(), 0.0);
    }
    require_positive(
        LAPACKE_dpbtrf_work(LAPACK_COL_MAJOR, 'L', rings, RingLayout::reach, band.data(), 4));
    const double count = wave == 0 || 2 * wave == angles ? 1 : 2;
    for (const int column : {2 * wave, 2 * wave + 1}) {
      for (int ring = 0; ring < rings; ++ring) {
        target[factor_at(ring, 0) + column] = ring < 2 ? 1 : 1 / entry(ring, 0);
        for (int out = ring == 0 ? 2 : 1; out < 4 && ring + out < rings; ++out)
          target[factor_at(ring, out) + column] = entry(ring, out);
      }
      // The last corner of the factor is that of what the elimination leaves.
      std::array<std::array<double, 2>, pole_unknowns> images{};
      for (int function = 0; function < pole_unknowns; ++function) {
        const double inner = target[pole_at(function, 0) + column];
        const double outer = target[pole_at(function, 1) + column];
        images[function] = {entry(0, 0) * inner, entry(0, 1) * inner + entry(1, 0) * outer};
        target[pole_at(pole_unknowns + function, 0) + column] = count * inner;
        target[pole_at(pole_unknowns + function, 1) + column] = count * outer;
      }
      for (int index = 0; double& sum : pole) {
        const auto& one = images[index / pole_unknowns];
        const auto& other = images[index++ % pole_unknowns];
        sum += count * (one[0] * other[0] + one[1] * other[1]);
      }
    }
  }
  require_positive(LAPACKE_dposv(LAPACK_ROW_MAJOR, 'L', pole_unknowns, 2 * layout.wave_pitch, pole,
                                 pole_unknowns, target + pole_at(pole_unknowns, 0),
                                 2 * layout.wave_pitch));
}

}  // namespace vlasta::inline codelets
