#pragma once

#include "solver/config/config.hpp"
#include "solver/config/value.hpp"

namespace vlasta {

/// A case with the tree that it was read from, for those who ask about keys.
struct ResolvedCase {
  Config config;
  Value tree;  ///< With every default filled in.
  Constants constants;
};

/// Throws InputError.
ResolvedCase resolve_case(Value tree);

}  // namespace vlasta
