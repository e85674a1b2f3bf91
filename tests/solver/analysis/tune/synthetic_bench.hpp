#pragma once

#include <algorithm>
#include <functional>
#include <random>
#include <vector>

#include "solver/analysis/tune/bench.hpp"
#include "solver/base/input_error.hpp"

namespace vlasta {

/// A machine whose step time is a formula times noise, and whose clock only trials advance.
/// "auto" gives 8 x 8 tiles, and block counts are lowered to 64.
struct SyntheticBench final : Bench {
  std::function<double(const Settings& resolved)> cost = [](const Settings&) { return 0.01; };
  std::function<bool(const Settings&)> can_run = [](const Settings&) { return true; };
  Capacity machine{8, 0};
  int ranks = 1;
  bool has_batches = false;
  double noise = 0;
  double outlier_share = 0;  ///< Of trials, which take twice as long.
  double speedup_a_second = 0;
  double startup_seconds = 0.1;
  std::mt19937 random{0};

  double clock = 0;
  std::vector<Trial> trials;

  Settings resolve(const Settings& settings) const {
    if (!can_run(settings)) throw InputError("it cannot run");
    Settings resolved = settings;
    const auto fill = [&](Knob knob, const std::string& usual, bool has_effect = true) {
      if (resolved[knob] == "auto") resolved = resolved.with(knob, usual);
      if (!has_effect) resolved = resolved.with(knob, "");
    };
    for (const Knob knob : {Knob::space_blocks, Knob::velocity_blocks}) {
      fill(knob, "8");
      resolved = resolved.with(knob, std::min(resolved.number(knob), 64));
    }
    fill(Knob::batch, "8", has_batches);
    fill(Knob::scheduler, "lws");
    fill(Knob::gpus, std::to_string(machine.gpus));
    const bool on_gpus = resolved.number(Knob::gpus) > 0;
    fill(Knob::cpus, std::to_string(on_gpus ? 0 : machine.cpus));
    const bool on_cpus = resolved.number(Knob::cpus) > 0;
    if (!on_cpus && !on_gpus) throw InputError("no worker");
    fill(Knob::exchange, "halo", ranks > 1);
    fill(Knob::cpu_panel, "32", on_cpus);
    fill(Knob::cpu_unroll, "2", on_cpus);
    fill(Knob::cuda_threads, "128", on_gpus);
    fill(Knob::cuda_march, "64", on_gpus);
    return resolved;
  }

  Capacity capacity() override { return machine; }
  double now() override { return clock; }

  std::optional<Settings> foresee(const Settings& settings) override {
    return ranks > 1 ? std::nullopt : std::optional(resolve(settings));
  }

  Trial time(const Settings& settings, const Allowance& allowance) override {
    const Settings resolved = resolve(settings);
    double step = cost(resolved) *
                  std::exp(noise * std::normal_distribution()(random) - speedup_a_second * clock);
    if (std::bernoulli_distribution(outlier_share)(random)) step *= 2;
    const bool is_hopeless = step > allowance.hopeless_step;
    // It ignores the deadline, so that the search alone must keep to the budget.
    clock += startup_seconds + 2 * step + (is_hopeless ? 0 : allowance.window);
    return trials.emplace_back(Trial{resolved, step, is_hopeless});
  }
};

}  // namespace vlasta
