#pragma once

#include "runtime/world.hpp"
#include "solver/config/config.hpp"
#include "solver/tune/bench.hpp"

namespace vlasta {

/// The case in `config`, with every knob replaced.
Config with_settings(const Config& config, const Settings& settings);

/// Times the first steps of the real case, and writes nothing.
class SimulationBench final : public Bench {
 public:
  SimulationBench(const World& world, const Config& config) : world_(world), config_(config) {}

  Capacity capacity() override;
  double now() override;
  std::optional<Settings> foresee(const Settings& settings) override;
  Trial time(const Settings& settings, const Allowance& allowance) override;

 private:
  const World& world_;
  const Config& config_;
};

}  // namespace vlasta
