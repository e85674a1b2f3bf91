#pragma once

#include "runtime/world.hpp"
#include "solver/analysis/tune/bench.hpp"
#include "solver/models/case.hpp"
#include "solver/models/plugin.hpp"

namespace vlasta::inline analysis {

/// The case in `config`, with every knob replaced.
std::unique_ptr<Case> with_settings(const Case& config, const Settings& settings);

/// Times the first steps of the real case, and writes nothing.
class SimulationBench final : public Bench {
 public:
  SimulationBench(const World& world, const Case& config, const PluginMakers& plugins)
      : world_(world), config_(config), plugins_(plugins) {}

  Capacity capacity() override;
  double now() override;
  std::optional<Settings> foresee(const Settings& settings) override;
  Trial time(const Settings& settings, const Allowance& allowance) override;

 private:
  const World& world_;
  const Case& config_;
  const PluginMakers& plugins_;
};

}  // namespace vlasta::inline analysis
