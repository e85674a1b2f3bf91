#include "solver/models/flux_tube/report.hpp"

#include <fmt/format.h>
#include <numbers>

#include <complex>

namespace vlasta::inline models::flux_tube {

Report::Report(const TubeCase& config)
    : config_(config),
      kx_{"kx", {}},
      ky_{"ky", {config.ky.begin() + config.first_shown_row, config.ky.end()}},
      growth_(config),
      means_(3 + 2 * config.grid().species) {
  for (int x = 0; x <= config.plane.highest_x; ++x)
    kx_.nodes.push_back(config.kx_of(config.plane.wave_of(x, 0)));
}

void Report::add(const Measurement& now, std::int64_t step, double duration, int substeps) {
  if (config_.follows_modes()) {
    history_.count(substeps);
  } else {
    history_.add(now, duration);
  }
  if (config_.is_slab()) return;
  // A substep keeps the hyperviscosity of its start, where the integral has it change smoothly.
  if (substeps > 0)
    history_.correct_dissipation(duration * (last_damping_[0] - now.damping_factor) *
                                 (last_damping_[1] + now.damped) / 4);
  last_damping_ = {now.damping_factor, now.damped};
  growth_.add(now, substeps > 0);
  if (substeps == 0 || config_.follows_modes()) return;
  std::vector values{now.heat_flux.total};
  for (const SpeciesFluxes& it : now.fluxes)
    values.insert(values.end(), {it.heat.total, it.particles.total});
  values.insert(values.end(), {now.heat_flux.by_kx[0], now.heat_flux.by_ky[1]});
  means_.add(steps_made(step), duration, values);
}

std::optional<Finding> Report::judge(const Measurement& now, double substep) const {
  if (!now.is_finite()) return std::nullopt;
  if (watches_balance() && history_.imbalance() > History::most_imbalance &&
      !config_.checks.waives("energy_balance")) {
    return Finding{
        "energy_balance",
        fmt::format("{:.2g}% of the free energy is unaccounted for, as substeps of {:.3g} are too "
                    "long for this g. Start again with a time.dt under {:.2g}",
                    100 * history_.imbalance(), substep, substep / 4)};
  }
  if (history_.mu_error() > History::most_mean_mu_error && !config_.checks.waives("mu_resolution"))
    return Finding{"mu_resolution", config_.describe_short_wave(now.worst_wave)};
  return std::nullopt;
}

void Report::write_row(RowWriter& row, const Measurement& now, double time) const {
  const std::vector<double>& phi_by_ky = now.phi_squared.by_ky;
  row.add("time", "time", time);
  row.add("phi_fluctuation", "L2 norm of phi less its average over y",
          std::sqrt(std::accumulate(phi_by_ky.begin() + 1, phi_by_ky.end(), 0.0)));
  row.add("free_energy", "free energy W: entropy plus field_energy", now.free_energy());
  row.add("entropy", "the part of the free energy that is in the particles",
          now.free_energy() - now.field_energy);
  row.add("field_energy", "the part of the free energy that is in the field", now.field_energy);
  row.add("heat_flux", "heat flux along x, averaged over the box", now.heat_flux.total);
  if (!config_.follows_modes()) write_balance(row, now);
  row.add("substeps", "Runge-Kutta steps since the row before", history_.substeps());
  row.add("phi_spectrum_kx", "phi^2, by |kx|", kx_, now.phi_squared.by_kx);
  row.add("phi_spectrum_ky", "phi^2, by |ky|", ky_, shown(phi_by_ky));
  row.add("free_energy_spectrum_kx", "free energy, by |kx|", kx_, now.energy.by_kx);
  row.add("free_energy_spectrum_ky", "free energy, by |ky|", ky_, shown(now.energy.by_ky));
  row.add("heat_flux_spectrum_ky", "heat flux, by |ky|", ky_, shown(now.heat_flux.by_ky));
  const std::size_t count = now.modes_of_phi.size() / 2;
  if (config_.is_slab() || count > 0) {
    const Coordinate modes = counting("mode", count);
    row.add("mode_real", "real part of a Fourier amplitude of phi", modes,
            std::span(now.modes_of_phi).first(count));
    row.add("mode_imag", "imaginary part of that amplitude", modes,
            std::span(now.modes_of_phi).last(count));
  }
  if (config_.is_slab()) return;
  if (config_.plasma.beta > 0)
    row.add("magnetic_energy", "the part of field_energy that is in A", now.magnetic_energy);
  row.add("hyperviscosity", "its rate in the shortest wave",
          now.damping_factor * config_.dissipation.hyperviscosity);
  growth_.write_row(row, ky_);
  if (config_.plane.highest_x > 0) write_zonal_flow(row, now);
  write_fluxes(row, now);
}

void Report::write_balance(RowWriter& row, const Measurement& now) const {
  row.add("drive", "rate at which the gradients feed the free energy", now.drive);
  row.add("dissipation", "rate at which dissipation and collisions drain it", now.dissipation);
  row.add("integrated_drive", "drive, integrated from the start", history_.integrated_drive());
  row.add("integrated_dissipation", "dissipation, integrated from the start",
          history_.integrated_dissipation());
}

void Report::write_zonal_flow(RowWriter& row, const Measurement& now) const {
  const WavePlane& plane = config_.plane;
  const Axis& axis = config_.space_axes[0];
  std::vector<double> potential(axis.points);
  std::vector<double> flow(axis.points);
  for (int x = 1; x <= plane.highest_x; ++x) {
    const Amplitude& own = now.zonal_phi[plane.wave_of(x, 0)];
    const std::complex<double> turn = std::polar(1.0, 2 * std::numbers::pi * x / axis.points);
    std::complex<double> wave(2 * own.real, 2 * own.imag);
    for (int node = 0; node < axis.points; ++node, wave *= turn) {
      potential[node] += wave.real();
      flow[node] -= x * plane.lowest_kx * wave.imag();
    }
  }
  const Coordinate x = coordinates_of({&axis, 1}).front();
  row.add("zonal_potential", "mean of phi over the flux surface", x, potential);
  row.add("zonal_flow", "its slope, which is the E x B flow along y", x, flow);
}

FluxMeans::Window Report::window() const {
  const double began = first_step_ * config_.time.dt;
  const std::optional<double> asked = config_.reporting.average_from;
  FluxMeans::Window window = means_.window(asked ? std::optional(*asked - began) : asked);
  window.from += began;
  window.to += began;
  return window;
}

void Report::write_fluxes(RowWriter& row, const Measurement& now) const {
  const FluxMeans::Window window = this->window();
  int series = 0;
  const auto add_mean = [&](const std::string& name) {
    if (config_.follows_modes()) return;
    const FluxMeans::Mean mean = means_.mean(series++, window);
    row.add("mean_" + name, "its mean from the time mean_from to this row's", mean.value);
    row.add("mean_" + name + "_error", "the standard error of that mean", mean.error);
  };
  row.add("heat_flux_spectrum_kx", "heat flux, by |kx|", kx_, now.heat_flux.by_kx);
  if (!config_.follows_modes())
    row.add("mean_from", "the time from which this row's means are taken", window.from);
  add_mean("heat_flux");
  for (std::size_t index = 0; index < now.fluxes.size(); ++index) {
    row.group = config_.species_grids[index].name;
    const auto add = [&](const std::string& name, const Flux& flux) {
      row.add(name, "flux along x, averaged over the box", flux.total);
      row.add(name + "_phi", "the part that phi carries", flux.total - flux.magnetic);
      row.add(name + "_apar", "the part that A carries", flux.magnetic);
      row.add(name + "_spectrum_kx", "the flux, by |kx|", kx_, flux.by_kx);
      row.add(name + "_spectrum_ky", "the flux, by |ky|", ky_, shown(flux.by_ky));
      add_mean(name);
    };
    add("heat_flux", now.fluxes[index].heat);
    add("particle_flux", now.fluxes[index].particles);
  }
  row.group = {};
}

std::vector<CaseNote> Report::notes() const {
  if (config_.is_slab()) return {};
  if (config_.follows_modes()) return growth_.notes();
  const FluxMeans::Window window = this->window();
  if (window.end == 0) return {};
  const auto text = [&](int series) {
    const FluxMeans::Mean mean = means_.mean(series, window);
    return fmt::format("{:.4g} +- {:.2g}", mean.value, mean.error);
  };
  std::vector<CaseNote> notes{
      {"flux", fmt::format("heat {}, from t = {:.4g} to {:.4g}{}", text(0), window.from, window.to,
                           window.is_steady ? "" : "; it is not steady yet, so run for longer")}};
  for (int index = 0;
       config_.plasma.species.size() > 1 && index < std::ssize(config_.plasma.species); ++index)
    notes.push_back({"", fmt::format("{}: heat {}, particles {}", config_.species_grids[index].name,
                                     text(1 + 2 * index), text(2 + 2 * index))});
  for (int series = 1 + 2 * config_.grid().species;
       const auto& [waves, mend] :
       {std::pair{"kx = 0", "grid.kx.links"}, {"the lowest ky", "1 / grid.ky.step"}}) {
    const double share = means_.mean(series++, window).value / means_.mean(0, window).value;
    if (share > 0.5)
      notes.push_back(
          {"box",
           fmt::format(
               "the waves of {} carry {:.0f}% of the heat, so the box may be too small; raise {}",
               waves, 100 * share, mend)});
  }
  return notes;
}

void Report::declare(Archive& checkpoint) {
  const auto keep = [&](const char* path, const char* description, const char* axis,
                        std::span<double> values) {
    checkpoint.keep(list_layout(path, description, axis, values.size()), values);
  };
  if (checkpoint.has("running_sums")) {
    History::Stored sums = history_.stored();
    keep("running_sums", "sums over the substeps so far", "sum", sums);
    history_ = History::from_stored(sums);
  } else {
    // Version 0.1 stored the sums of a row.
    History::RowSums sums{};
    keep("history", "", "sum", sums);
    history_ = History::from_row_sums(sums);
  }
  if (config_.is_slab()) return;
  if (checkpoint.is_read() ? checkpoint.has("first_step") : first_step_ > 0)
    keep("first_step", "the step at which g was given", "count", {&first_step_, 1});
  keep("mode_growth", "for each ky, its scale, its rate and how that has settled",
       "mode_growth_entry", growth_.stored());
  keep("flux_integrals", "integrals of the fluxes over intervals of time", "flux_integral",
       means_.stored());
}

}  // namespace vlasta::inline models::flux_tube
