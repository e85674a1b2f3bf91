#pragma once

#include <array>
#include <string>
#include <vector>

#include "solver/config/config.hpp"

namespace vlasta::inline analysis {

/// The config keys that the tuner may change.
enum class Knob {
  space_blocks,
  velocity_blocks,
  batch,
  fuse,
  scheduler,
  cpus,
  gpus,
  exchange,
  cpu_panel,
  cpu_unroll,
  cuda_threads,
  cuda_march
};

struct KnobName {
  Knob knob;
  const char* key;
  const char* heading;
};

inline constexpr auto knobs = std::to_array<KnobName>({
    {Knob::space_blocks, "granularity.space_blocks", "space"},
    {Knob::velocity_blocks, "granularity.velocity_blocks", "velocity"},
    {Knob::batch, "granularity.batch", "batch"},
    {Knob::fuse, "granularity.fuse", "fuse"},
    {Knob::scheduler, "runtime.scheduler", "scheduler"},
    {Knob::cpus, "runtime.cpus", "cpus"},
    {Knob::gpus, "runtime.gpus", "gpus"},
    {Knob::exchange, "runtime.exchange", "exchange"},
    {Knob::cpu_panel, "kernels.cpu_panel", "panel"},
    {Knob::cpu_unroll, "kernels.cpu_unroll", "unroll"},
    {Knob::cuda_threads, "kernels.cuda_threads", "threads"},
    {Knob::cuda_march, "kernels.cuda_march", "march"},
});

/// A value for each knob, as `--set` takes it. It starts as the defaults.
class Settings {
 public:
  Settings();
  explicit Settings(const Config& config);

  const std::string& operator[](Knob knob) const { return values_[static_cast<int>(knob)]; }
  int number(Knob knob) const { return std::stoi((*this)[knob]); }
  Settings with(Knob knob, std::string value) const;
  Settings with(Knob knob, int value) const { return with(knob, std::to_string(value)); }

  /// `KEY=VALUE` for every knob, and for those that differ from the defaults.
  std::vector<std::string> overrides() const;
  std::vector<std::string> changes() const;

  bool operator==(const Settings&) const = default;

 private:
  std::array<std::string, knobs.size()> values_;
};

}  // namespace vlasta::inline analysis
