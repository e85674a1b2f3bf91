#pragma once

#include "solver/models/case.hpp"

namespace vlasta::inline input {

/// A case with the tree that it was read from, for those who ask about keys.
struct ResolvedCase {
  std::unique_ptr<Case> config;
  Value tree;  ///< With every default filled in.
  Constants constants;
};

// All of these throw InputError.

ResolvedCase resolve_case(Value tree);

/// Reads a TOML file or another code's deck, and applies `KEY=VALUE` overrides. A case that is to
/// continue the run of `stored` takes from it the defaults that have changed.
std::unique_ptr<Case> load_case(const std::string& file,
                                const std::vector<std::string>& overrides = {},
                                const Value& stored = {});
/// The same, for TOML text that messages call `name`.
std::unique_ptr<Case> parse_case(const std::string& text, const std::string& name,
                                 const std::vector<std::string>& overrides = {},
                                 const Value& stored = {});

}  // namespace vlasta::inline input
