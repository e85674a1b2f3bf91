#include "solver/operators/maxwell.hpp"

#include "solver/operators/grids.hpp"

namespace vlasta::inline operators {

namespace {

std::vector<double> amplitudes_of(const PeriodicBox& box, std::span<const double> arrays) {
  const auto count = static_cast<int>(arrays.size() / box.size());
  std::vector<double> values(arrays.begin(), arrays.end());
  for (double& value : values) value /= static_cast<double>(box.size());
  std::vector<double> amplitudes(2 * box.waves() * count);
  Cpu host;
  FftBatch(transforms_of(box, FftKind::real_forward, count))
      .run(host, values.data(), amplitudes.data());
  return amplitudes;
}

}  // namespace

Maxwell::Maxwell(const Context& context, const std::vector<Axis>& space_axes, int velocity_axes,
                 double light_speed, const std::vector<std::vector<int>>& modes)
    : context_(context),
      kernel_({box_of(space_axes), velocity_axes, light_speed}, modes),
      mode_table_(tabulate_modes(kernel_.spectra.box, modes)),
      waves_(kernel_.waves_size()),
      fields_(static_cast<std::size_t>(kernel_.spectra.box.size() * kernel_.spectra.arrays())) {
  context.runtime.reserve_scratch(kernel_.scratch_size(), kernel_.scratch_size());
  if constexpr (built_with_cuda) {
    context.runtime.on_each_gpu([&](Cuda& device) {
      kernel_.forward.plan(device);
      kernel_.backward.plan(device);
    });
  }
}

void Maxwell::start(const std::vector<double>& fields, Buffer& sums) {
  if (!context_.runtime.is_dry())
    std::ranges::copy(amplitudes_of(kernel_.spectra.box, fields), waves_.overwrite().begin());
  advance(0, {}, {}, sums);
}

void Maxwell::advance(double dt, const Buffers& fluxes, const std::vector<double>& weights,
                      Buffer& sums) {
  context_.runtime.submit(context_.small_task("field"), AdvanceMaxwell{kernel_, dt, weights},
                          fluxes, mode_table_, waves_, sums);
}

Buffer& Maxwell::fields(double dt) {
  context_.runtime.submit(context_.small_task("field"), TransformWaves{kernel_, dt}, waves_,
                          fields_);
  return fields_;
}

void Maxwell::keep(Archive& checkpoint) {
  checkpoint.keep(list_layout("light_waves", "Fourier amplitudes of the transverse E, and of B",
                              "light_wave_entry", waves_.size()),
                  waves_);
}

double relative_divergence(const std::vector<Axis>& space_axes, std::span<const double> magnetic) {
  const WaveSpectra spectra{box_of(space_axes), max_group_axes, 0};
  const std::vector<double> amplitudes = amplitudes_of(spectra.box, magnetic);
  double divergence = 0;
  double gradient = 0;
  double rounding = 0;
  for (int at = 0; at < 2 * spectra.box.waves(); ++at) {
    const Triple field = spectra.in(amplitudes.data()).electric(at);
    rounding += 1e-18 * std::pow(spectra.box.lowest_wavenumber[0], 2) * field.dot(field);
    if (!spectra.is_kept(at / 2)) continue;
    const Triple vector = spectra.wave_vector(at / 2);
    divergence += std::pow(vector.dot(field), 2);
    gradient += vector.dot(vector) * field.dot(field);
  }
  return divergence == 0 ? 0 : std::sqrt(divergence / (gradient + rounding));
}

}  // namespace vlasta::inline operators
