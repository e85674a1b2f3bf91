#include "solver/analysis/tune/settings.hpp"

#include <utility>

#include <algorithm>

namespace vlasta::inline analysis {
namespace {

std::string text_of(const OrAuto<int>& count) { return count ? std::to_string(*count) : "auto"; }

std::string text_of(const OrAuto<Exchange>& exchange) {
  if (!exchange) return "auto";
  return exchange == Exchange::halo ? "halo" : "transpose";
}

}  // namespace

Settings::Settings() : Settings(Config{}) {}

Settings::Settings(const Config& config)
    : values_{text_of(config.granularity.space_blocks),
              text_of(config.granularity.velocity_blocks),
              text_of(config.granularity.batch),
              config.granularity.fuse ? "true" : "false",
              config.runtime.scheduler.value_or("auto"),
              text_of(config.runtime.cpus),
              text_of(config.runtime.gpus),
              text_of(config.runtime.exchange),
              text_of(config.kernels.cpu_panel),
              text_of(config.kernels.cpu_unroll),
              text_of(config.kernels.cuda_threads),
              text_of(config.kernels.cuda_march)} {}

Settings Settings::with(Knob knob, std::string value) const {
  Settings changed = *this;
  changed.values_[static_cast<int>(knob)] = std::move(value);
  return changed;
}

std::vector<std::string> Settings::overrides() const {
  std::vector<std::string> lines;
  for (const KnobName& name : knobs) lines.push_back(name.key + ("=" + (*this)[name.knob]));
  return lines;
}

std::vector<std::string> Settings::changes() const {
  const std::vector<std::string> defaults = Settings().overrides();
  std::vector<std::string> lines = overrides();
  std::erase_if(lines, [&](const auto& line) { return std::ranges::count(defaults, line) > 0; });
  return lines;
}

}  // namespace vlasta::inline analysis
