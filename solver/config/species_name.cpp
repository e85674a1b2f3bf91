#include <fmt/format.h>
#include <algorithm>

#include <cctype>

#include "solver/config/limits.hpp"
#include "solver/config/sections.hpp"

namespace vlasta::inline config {

void check_species_name(const Setting& species, const Names& taken) {
  const std::string& name = species.name();
  const auto is_barred = [](unsigned char c) { return c == '/' || std::iscntrl(c) != 0; };
  if (name.empty() || name == "." || name == ".." || name.size() > limits::name_bytes ||
      std::ranges::any_of(name, is_barred)) {
    species.refuse(fmt::format(
        "this cannot name an HDF5 group; use 1 to {} bytes, with no / or control character, "
        "and not . or ..",
        limits::name_bytes));
  }
  if (std::ranges::count(taken, name) > 0) {
    species.refuse(
        "the output files have a dataset of this name; give each species a table of its own, such "
        "as [species.electrons]");
  }
}

}  // namespace vlasta::inline config
