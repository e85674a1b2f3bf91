#include "solver/output/config_changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "solver/config/toml.hpp"
#include "solver/input_error.hpp"

namespace vlasta {
namespace {

using Settings = std::map<std::string, std::string>;

/// Whatever is not named here is fixed, so that a new key is safe by default.
bool may_change(const std::string& key) {
  constexpr std::array<std::string_view, 8> prefixes{"time.steps", "time.wall_limit", "output.",
                                                     "runtime.",   "granularity.",    "kernels.",
                                                     "trace.",     "checks."};
  // The earlier rows of the diagnostics hold the earlier modes.
  if (key == "output.modes") return false;
  return std::ranges::any_of(prefixes, [&](std::string_view it) { return key.starts_with(it); });
}

void collect_fixed(const Value& table, const std::string& prefix, Settings& settings) {
  for (const Value& child : table.children) {
    const std::string key = prefix + format_key(child.name);
    if (child.holds<Value::Table>()) {
      collect_fixed(child, key + ".", settings);
    } else if (!may_change(key)) {
      settings[key] = format_value(child);
    }
  }
}

Settings fixed_settings(const std::string& toml, const std::string& file) {
  Settings settings;
  collect_fixed(parse_toml(toml, file), "", settings);
  return settings;
}

std::string value_of(const Settings& settings, const std::string& key) {
  const auto found = settings.find(key);
  return found == settings.end() ? "not set" : found->second;
}

}  // namespace

void refuse_changed_case(const std::string& earlier_toml, const std::string& earlier_file,
                         const Config& config) {
  const Settings before = fixed_settings(earlier_toml, earlier_file);
  const Settings now = fixed_settings(config.resolved_toml, config.file);
  if (before == now) return;

  Settings all = before;
  all.insert(now.begin(), now.end());
  std::string changes;
  for (const auto& [key, ignored] : all) {
    if (value_of(before, key) == value_of(now, key)) continue;
    changes +=
        fmt::format("  {} was {}, and is now {}\n", key, value_of(before, key), value_of(now, key));
  }
  throw InputError(fmt::format(
      "{} is not the case that {} belongs to:\n{}Undo these changes to resume, or start a new run "
      "in another folder.",
      config.file, earlier_file, changes));
}

}  // namespace vlasta
