#include "solver/analysis/tune/moves.hpp"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace vlasta::inline analysis {
namespace {

using Options = std::vector<Settings>;

template <class Value>
Options along(const Candidate& from, Knob knob, std::initializer_list<Value> values) {
  Options options;
  if (from.resolved[knob].empty()) return options;
  for (const Value& value : values) options.push_back(from.settings.with(knob, value));
  std::erase_if(options, [&](const Settings& each) { return each[knob] == from.resolved[knob]; });
  return options;
}

/// What suits one kind of device is far off for the other, so these start from the defaults.
Options gpus(const Candidate& /*from*/, const Capacity& capacity) {
  if (capacity.gpus == 0) return {};
  Options options;
  for (const int count : {capacity.gpus, capacity.gpus / 2, 1, 0}) {
    options.push_back(Settings().with(Knob::gpus, count));
  }
  return options;
}

Options cpus(const Candidate& from, const Capacity& capacity) {
  const int gpus = from.resolved.number(Knob::gpus);
  const int all = std::max(capacity.cpus - gpus, 0);
  if (gpus > 0) return along(from, Knob::cpus, {0, all / 2, all});
  // One less leaves a core to the threads that submit and send.
  return along(from, Knob::cpus, {all, all - 1, all / 2, all / 4, 1});
}

Options exchange(const Candidate& from, const Capacity& /*capacity*/) {
  return along(from, Knob::exchange, {"halo", "transpose"});
}

Options scale_blocks(const Candidate& from,
                     std::initializer_list<std::pair<double, double>> factors) {
  const auto scaled = [&](const Settings& settings, Knob knob, double factor) {
    if (factor == 1 || from.resolved[knob].empty()) return settings;
    return settings.with(knob, static_cast<int>(std::ceil(factor * from.resolved.number(knob))));
  };
  Options options;
  for (const auto& [space, velocity] : factors) {
    options.push_back(
        scaled(scaled(from.settings, Knob::space_blocks, space), Knob::velocity_blocks, velocity));
  }
  return options;
}

/// Factors of 4 cross stretches where a factor of 2 is lost in the noise.
Options both_blocks(const Candidate& from, const Capacity& /*capacity*/) {
  return scale_blocks(from, {{0.5, 0.5}, {2, 2}, {0.25, 0.25}, {4, 4}});
}

Options space_blocks(const Candidate& from, const Capacity& /*capacity*/) {
  return scale_blocks(from, {{0.5, 1}, {2, 1}, {0.25, 1}, {4, 1}});
}

Options velocity_blocks(const Candidate& from, const Capacity& /*capacity*/) {
  return scale_blocks(from, {{1, 0.5}, {1, 2}, {1, 0.25}, {1, 4}});
}

Options batch(const Candidate& from, const Capacity& /*capacity*/) {
  if (from.resolved[Knob::batch].empty()) return {};
  const int size = from.resolved.number(Knob::batch);
  Options options = along(from, Knob::batch, {(size + 1) / 2, 2 * size, (size + 3) / 4, 4 * size});
  for (Settings& each : options) each = each.with(Knob::velocity_blocks, "auto");
  return options;
}

Options cpu_panel(const Candidate& from, const Capacity& /*capacity*/) {
  return along(from, Knob::cpu_panel, {64, 16, 32, 128, 256, 1024});
}

Options cpu_unroll(const Candidate& from, const Capacity& /*capacity*/) {
  return along(from, Knob::cpu_unroll, {4, 2, 1});
}

Options cuda_threads(const Candidate& from, const Capacity& /*capacity*/) {
  return along(from, Knob::cuda_threads, {256, 128, 64});
}

Options cuda_march(const Candidate& from, const Capacity& /*capacity*/) {
  return along(from, Knob::cuda_march, {32, 128, 64, 16, 512});
}

Options scheduler(const Candidate& from, const Capacity& /*capacity*/) {
  return along(from, Knob::scheduler, {"auto", "lws", "prio", "dmdas", "eager"});
}

Options fuse(const Candidate& from, const Capacity& /*capacity*/) {
  return along(from, Knob::fuse, {"true", "false"});
}

}  // namespace

const std::vector<Move>& moves() {
  static const std::vector<Move> all{gpus,         exchange,        batch,      both_blocks,
                                     space_blocks, velocity_blocks, cpus,       cpu_panel,
                                     cuda_threads, cuda_march,      cpu_unroll, scheduler,
                                     fuse};
  return all;
}

}  // namespace vlasta::inline analysis
