#include "solver/input/config_changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <string_view>

#include "solver/base/input_error.hpp"
#include "solver/config/same_values.hpp"
#include "solver/config/toml.hpp"
#include "solver/input/former_defaults.hpp"
#include "solver/input/load_case.hpp"

namespace vlasta::inline input {
namespace {

/// These may change freely, and what suited another machine need not be valid on this one.
constexpr std::array<std::string_view, 4> machine_tables{"runtime", "granularity", "kernels",
                                                         "trace"};

bool changes_no_result(const std::string& key) {
  return key == "time.wall_limit" || key == "output.checkpoint_every" || key.starts_with("checks.");
}

/// Whatever is not named here is fixed, so that a new key is safe by default.
bool may_change(const std::string& key) {
  // The earlier rows of the diagnostics hold the earlier modes.
  if (key == "output.modes") return false;
  return changes_no_result(key) || key.starts_with("output.") || key == "time.steps" ||
         key == "time.substeps" || key == "scheme.limiter" || key == "scheme.step_factor" ||
         key == "diagnostics.average_from" || key == "diagnostics.stop_when_converged";
}

/// One side of a comparison.
class ComparedCase {
 public:
  ComparedCase(const std::string& toml, const std::string& file) {
    Value tree = parse_stored_config(toml, file);
    tree.children.remove_if(
        [](const Value& table) { return std::ranges::count(machine_tables, table.name) > 0; });
    resolved_ = resolve_case(std::move(tree));
    Value& time = *resolved_.tree.find("time");
    time.children.remove_if([](const Value& entry) { return entry.name == "end"; });
    time.find_or_add("steps", resolved_.config->time.steps);
  }

  const Config& config() const { return *resolved_.config; }
  const Constants& constants() const { return resolved_.constants; }

  /// By dotted key. The constants count only through the values that use them.
  std::map<std::string, const Value*> settings() const {
    std::map<std::string, const Value*> found;
    collect(resolved_.tree, "", found);
    return found;
  }

  Expression expression(const Value& value) const {
    const auto* text = std::get_if<std::string>(&value.data);
    return {text != nullptr ? *text : format_value(value), constants(), value.place};
  }

  std::string describe(const Value* value) const {
    if (value == nullptr) return "not set";
    if (!value->holds<std::string>() || !value->variables || !value->variables->empty())
      return format_value(*value);
    return fmt::format("{} = {}", format_value(*value), expression(*value).value());
  }

 private:
  static void collect(const Value& table, const std::string& prefix,
                      std::map<std::string, const Value*>& found) {
    for (const Value& child : table.children) {
      const std::string key = prefix + format_key(child.name);
      if (!child.holds<Value::Table>()) {
        found[key] = &child;
      } else if (key != "constants") {
        collect(child, key + ".", found);
      }
    }
  }

  ResolvedCase resolved_;
};

class Comparison {
 public:
  Comparison(const std::string& earlier_toml, const std::string& earlier_file, const Config& config)
      : before_(earlier_toml, earlier_file), now_(config.resolved_toml, config.file) {}

  /// A line for each key whose value differs.
  std::map<std::string, std::string> changes() const {
    std::map<std::string, std::array<const Value*, 2>> pairs;
    for (const auto& [key, value] : before_.settings()) pairs[key][0] = value;
    for (const auto& [key, value] : now_.settings()) pairs[key][1] = value;
    std::map<std::string, std::string> lines;
    for (const auto& [key, pair] : pairs) {
      if (are_equal(pair[0], pair[1]) || resolve_alike(key)) continue;
      const std::string was = before_.describe(pair[0]);
      const std::string is = now_.describe(pair[1]);
      lines[key] = was == is ? fmt::format("  {} has changed with its constants\n", key)
                             : fmt::format("  {} was {}, and is now {}\n", key, was, is);
    }
    return lines;
  }

  std::string changed_constants() const {
    std::string lines;
    for (const auto& [name, was] : before_.constants()) {
      const auto now = now_.constants().find(name);
      if (now != now_.constants().end() && now->second != was)
        lines += fmt::format("  constants.{} was {}, and is now {}\n", name, was, now->second);
    }
    return lines;
  }

 private:
  bool are_equal(const Value* was, const Value* is) const {
    if (was == nullptr || is == nullptr) return false;
    if (was->variables && is->variables)
      return have_same_values(before_.expression(*was), now_.expression(*is), *is->variables);
    if (was->children.empty()) return format_value(*was) == format_value(*is);
    return std::ranges::equal(was->children, is->children, [&](const Value& a, const Value& b) {
      return are_equal(a.name == b.name ? &a : was->find(b.name), &b);
    });
  }

  /// For the keys that may be "auto" on one side, and spelled out on the other.
  bool resolve_alike(const std::string& key) const {
    const Config& was = before_.config();
    const Config& is = now_.config();
    if (key == "output.modes") return was.output.modes == is.output.modes;
    if (key == "pca.features") return was.pca.features == is.pca.features;
    return key == "pca.precision" && was.pca.precision == is.pca.precision;
  }

  ComparedCase before_;
  ComparedCase now_;
};

}  // namespace

void refuse_changed_case(const std::string& earlier_toml, const std::string& earlier_file,
                         const Config& config) {
  if (earlier_toml == config.resolved_toml) return;
  const Comparison comparison(earlier_toml, earlier_file, config);
  std::string lines;
  for (const auto& [key, line] : comparison.changes()) {
    if (!may_change(key)) lines += line;
  }
  if (lines.empty()) return;
  throw InputError(fmt::format(
      "{} is not the case that {} belongs to:\n{}{}Undo these changes to resume, or start a new "
      "run in another folder.",
      config.file, earlier_file, comparison.changed_constants(), lines));
}

bool asks_for_same_results(const std::string& earlier_toml, const std::string& earlier_file,
                           const Config& config) {
  const auto changes = Comparison(earlier_toml, earlier_file, config).changes();
  return std::ranges::all_of(changes, [](const auto& it) { return changes_no_result(it.first); });
}

}  // namespace vlasta::inline input
