#include "solver/config/checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "solver/base/input_error.hpp"
#include "solver/config/sections.hpp"

namespace vlasta::inline config {

bool Checks::waives(std::string_view name) const {
  return std::ranges::find(allowed, name) != allowed.end();
}

std::optional<std::string> Checks::verdict(std::string_view name, std::string_view finding) const {
  if (waives(name)) return std::nullopt;
  return fmt::format(R"({}. To run it as it is, waive this check: checks.allow = ["{}"])", finding,
                     name);
}

void refuse_unsound(const Config& config, std::string_view name, std::string_view finding) {
  if (const auto verdict = config.checks.verdict(name, finding))
    throw InputError(config.file + ": " + *verdict);
}

Checks read_checks(const Setting& table, const Names& names) {
  constexpr std::size_t most_names = 256;
  table.allow({"allow"});
  Checks checks;
  for (const Setting& name : table.optional("allow", Value::Array{}).items(most_names))
    checks.allowed.push_back(names[name.choice(names)]);
  return checks;
}

}  // namespace vlasta::inline config
