#include <fmt/format.h>
#include <numbers>

#include "solver/models/flux_tube/growth.hpp"

namespace vlasta::inline models::flux_tube {

void WaveGrowth::add(const Measurement& now, bool has_moved) {
  for (std::size_t y = 0; y < modes_.size(); ++y) {
    ModeGrowth& mode = modes_[y];
    const RowSize& row = now.rows[y];
    if (!(row.phi_squared > 0) || (!has_moved && mode.has_amplitude > 0)) continue;
    const double log_amplitude = mode.log_scale + std::log(row.phi_squared) / 2;
    if (mode.has_amplitude > 0) {
      mode.growth += log_amplitude - mode.log_amplitude;
      // The waves of ky = 0 are their own conjugates, and have no sense of rotation.
      if (y > 0) mode.phase -= std::atan2(row.overlap.imag, row.overlap.real);
    }
    mode.peak = mode.has_amplitude > 0 ? std::max(mode.peak, log_amplitude) : log_amplitude;
    mode.log_amplitude = log_amplitude;
    mode.has_amplitude = 1;
  }
}

void WaveGrowth::end_step(std::int64_t step) {
  const double dt = config_.time.dt;
  for (ModeGrowth& mode : modes_) {
    mode.rate = std::exchange(mode.growth, 0) / dt;
    mode.frequency =
        (config_.reporting.follows_gx ? -1 : 1) * std::exchange(mode.phase, 0) / dt + 0.0;
    if (config_.follows_modes() && &mode != modes_.data() && mode.has_amplitude > 0)
      judge(mode, static_cast<double>(step) * dt);
  }
}

void WaveGrowth::judge(ModeGrowth& mode, double time) const {
  if (std::hypot(mode.rate - mode.steady_rate, mode.frequency - mode.steady_frequency) >
      config_.reporting.tolerance * std::abs(mode.rate)) {
    mode.steady_rate = mode.rate;
    mode.steady_frequency = mode.frequency;
    mode.steady_since = time;
  }
  // Two modes that beat pass through a steady moment, but not through so long a one.
  const double steady_for = time - mode.steady_since;
  const bool is_steady = steady_for >= std::max(time / 5, 3 * config_.time.dt) &&
                         steady_for * std::abs(mode.rate) >= 1;

  // A period is as long as the slowest species takes for two turns of the line.
  const double speed = std::ranges::min(config_.plasma.species, {}, &Species::speed).speed();
  if (time >=
      (mode.periods + 1) * std::max(4 * std::numbers::pi / (speed * config_.transit_wavenumber()),
                                    config_.time.dt)) {
    mode.falls = mode.periods > 0 && mode.peak < mode.earlier_peak ? mode.falls + 1 : 0;
    mode.earlier_peak = std::exchange(mode.peak, mode.log_amplitude);
    ++mode.periods;
  }
  Verdict verdict =
      mode.falls >= 3 && mode.peak <= mode.earlier_peak ? Verdict::stable : Verdict::undecided;
  if (is_steady) verdict = mode.rate > 0 ? Verdict::converged : Verdict::stable;
  mode.verdict = static_cast<int>(verdict);
}

std::vector<double> WaveGrowth::rescale(const Measurement& now, const World& world) {
  // Even the squares of floats then stay far from their limits.
  constexpr int most_doublings = 20;
  std::vector<int> doublings;
  for (const RowSize& row : now.rows) {
    const double size = row.entropy + row.phi_squared;
    doublings.push_back(!doublings.empty() && std::isnormal(size)
                            ? std::clamp(std::ilogb(size) / 2, -100, 100)
                            : 0);
  }
  const auto [least, most] = std::ranges::minmax(doublings);
  // Devices round differently, and all ranks must scale alike.
  if (world.max(std::max(-least, most)) <= most_doublings) return {};
  std::vector<double> factors;
  for (std::size_t y = 0; y < modes_.size(); ++y) {
    const auto agreed = static_cast<int>(world.max(doublings[y]));
    factors.push_back(std::ldexp(1.0, -agreed));
    modes_[y].log_scale += agreed * std::numbers::ln2;
  }
  return factors;
}

bool WaveGrowth::is_decided() const {
  return modes_.size() > 1 && std::all_of(modes_.begin() + 1, modes_.end(),
                                          [](const ModeGrowth& mode) { return mode.verdict > 0; });
}

void WaveGrowth::write_row(RowWriter& row, const Coordinate& ky) const {
  const auto add = [&](const char* name, const char* description, double ModeGrowth::*member) {
    std::vector<double> values;
    for (const ModeGrowth& mode : std::span(modes_).subspan(config_.first_shown_row))
      values.push_back(mode.*member);
    row.add(name, description, ky, values);
  };
  add("growth_rate", "growth rate of phi, over the last step", &ModeGrowth::rate);
  add("frequency",
      config_.reporting.follows_gx ? "its frequency, positive in the ions' direction"
                                   : "its frequency, negative in the ions' direction",
      &ModeGrowth::frequency);
  if (!config_.follows_modes()) return;
  add("verdict", "0 undecided, 1 converged, 2 stable", &ModeGrowth::verdict);
  add("log_amplitude", "natural logarithm of the root mean square of phi",
      &ModeGrowth::log_amplitude);
}

std::vector<CaseNote> WaveGrowth::notes() const {
  constexpr std::array words{"not converged", "converged", "stable"};
  std::vector<CaseNote> notes;
  for (std::size_t y = 1; y < modes_.size(); ++y) {
    const ModeGrowth& mode = modes_[y];
    if (mode.has_amplitude == 0) continue;
    if (notes.empty())
      notes.push_back({"modes", fmt::format("{:>8} {:>11} {:>11}", "ky", "rate", "frequency")});
    notes.push_back({"", fmt::format("{:8.4g} {:11.5f} {:11.5f}  {}", config_.ky[y], mode.rate,
                                     mode.frequency, words.at(static_cast<int>(mode.verdict)))});
  }
  return notes;
}

}  // namespace vlasta::inline models::flux_tube
