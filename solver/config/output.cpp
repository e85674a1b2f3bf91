#include <cmath>

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "codelets/common/portable.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"

namespace vlasta::inline config {
namespace {

using Mode = std::vector<int>;

int highest_mode(const Axis& axis) { return axis.points / 2; }

std::vector<Mode> those_that_fit(std::vector<Mode> modes, const std::vector<Axis>& axes) {
  const auto fits = [](int number, const Axis& axis) {
    return std::abs(number) <= highest_mode(axis);
  };
  std::erase_if(modes, [&](const Mode& mode) { return !std::ranges::equal(mode, axes, fits); });
  return modes;
}

Mode read_mode(const Setting& setting, const std::vector<Axis>& axes) {
  const std::vector<Setting> numbers =
      setting.is_list() ? setting.items(max_group_axes) : std::vector{setting};
  if (numbers.size() < axes.size()) {
    Names names;
    for (const Axis& axis : axes) names.push_back(axis.name);
    setting.expected(fmt::format("a list of {} integers, for {}", axes.size(), listed(names)));
  }
  Mode mode;
  for (const Setting& number : numbers) {
    // Along an axis that the grid lacks there is only mode 0.
    const int highest = mode.size() < axes.size() ? highest_mode(axes[mode.size()]) : 0;
    mode.push_back(number.small_integer(-highest, highest));
  }
  mode.resize(axes.size());
  return mode;
}

std::vector<Mode> read_modes(const std::optional<Setting>& list, const OutputOffer& offer) {
  if (!list) return those_that_fit(offer.modes, offer.mode_axes);
  std::vector<Mode> modes;
  for (const Setting& item : list->items(limits::modes)) {
    const Mode mode = read_mode(item, offer.mode_axes);
    if (std::ranges::count(modes, mode) > 0) item.refuse("this mode is listed twice; remove one");
    modes.push_back(mode);
  }
  return modes;
}

SliceConfig plane(const Config& config, const std::string& first, const std::string& second) {
  SliceConfig slice{.axes = {first, second}, .at = {}};
  for (const Axis& axis : config.space_axes) slice.at.push_back(axis.min);
  slice.at.resize(slice.at.size() + config.species_grids[0].velocity_axes.size(), 0.0);
  return slice;
}

double read_position(const Setting& setting, const Config& config, std::size_t axis_index) {
  const double position = setting.real();
  for (const SpeciesGrid& species : config.species_grids) {
    const Axis axis = phase_axes(config, species)[axis_index];
    if (position < axis.min || position > axis.max) {
      setting.expected(fmt::format("a position from {} to {}", axis.min, axis.max));
    }
  }
  return position;
}

SliceConfig read_slice(const Setting& table, const Config& config) {
  table.allow({"axes", "at"});
  Names names;
  for (const Axis& axis : phase_axes(config, config.species_grids[0])) names.push_back(axis.name);
  const Setting axes = table.required("axes");
  Names spanned;
  for (const Setting& axis : axes.items(2)) spanned.push_back(names[axis.choice(names)]);
  if (spanned.size() != 2 || spanned[0] == spanned[1]) axes.expected("two different axes");

  SliceConfig slice = plane(config, spanned[0], spanned[1]);
  const Setting at = table.optional("at");
  at.allow(names);
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (!at.has(names[index])) continue;
    const Setting position = at.required(names[index]);
    if (std::ranges::count(spanned, names[index]) > 0) {
      position.refuse("the slice spans this axis; remove it from at");
    }
    slice.at[index] = read_position(position, config, index);
  }
  return slice;
}

std::vector<SliceConfig> read_slices(const std::optional<Setting>& list, const Config& config,
                                     const OutputOffer& offer) {
  std::vector<SliceConfig> slices;
  if (list) {
    for (const Setting& item : list->items(limits::slices))
      slices.push_back(read_slice(item, config));
  } else {
    for (const Names& axes : offer.slices) slices.push_back(plane(config, axes[0], axes[1]));
  }
  return slices;
}

std::int64_t steps_or_zero(const Setting& table, std::string_view key) {
  return table.optional(key, 0).integer(0, limits::steps);
}

OrAuto<std::int64_t> steps_or_auto(const Setting& table, std::string_view key) {
  const std::optional<Setting> steps = table.unless_auto(key);
  if (!steps) return std::nullopt;
  return steps->integer(0, limits::steps);
}

}  // namespace

OutputConfig read_output(const Setting& table, const Config& config, const OutputOffer& offer) {
  Names keys{"snapshot_every", "checkpoint_every", "moments_every", "slices_every", "slices",
             "modes",          "vlp4d_energy"};
  if (offer.has_higher_moments) keys.emplace_back("higher_moments");
  table.allow(keys);
  if (!offer.has_vlp4d_energy && table.has("vlp4d_energy") &&
      table.required("vlp4d_energy").boolean()) {
    table.required("vlp4d_energy").refuse("this model writes no nrj.out; remove this key");
  }
  return {.snapshot_every = steps_or_zero(table, "snapshot_every"),
          .checkpoint_every = steps_or_auto(table, "checkpoint_every"),
          .moments_every = steps_or_zero(table, "moments_every"),
          .slices_every = steps_or_zero(table, "slices_every"),
          .slices = read_slices(table.unless_auto("slices"), config, offer),
          .modes = read_modes(table.unless_auto("modes"), offer),
          .vlp4d_energy = table.optional("vlp4d_energy", false).boolean(),
          .higher_moments =
              offer.has_higher_moments && table.optional("higher_moments", false).boolean()};
}

TraceConfig read_trace(const Setting& table) {
  table.allow({"first_step", "last_step"});
  TraceConfig trace;
  trace.first_step = steps_or_zero(table, "first_step");
  if (const auto last = table.unless_auto("last_step")) {
    trace.last_step = last->integer(trace.first_step, limits::steps);
  }
  return trace;
}

}  // namespace vlasta::inline config
