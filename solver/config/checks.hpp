#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "solver/config/spelling.hpp"

namespace vlasta::inline config {

/// The named checks that keep a case from giving a wrong result, less those that the user waives.
struct Checks {
  Names allowed;

  bool waives(std::string_view name) const;
  /// What to tell the user of a failed check, unless it is waived. `finding` gives the cause and
  /// the mend.
  std::optional<std::string> verdict(std::string_view name, std::string_view finding) const;
};

}  // namespace vlasta::inline config
