#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "solver/base/axis.hpp"

namespace vlasta::inline config {

/// A node of a config. Unlike a TOML library's, its tables keep the order of the file.
struct Value {
  struct Table {
    bool on_one_line;
  };
  struct Array {};
  using Data = std::variant<Table, Array, bool, std::int64_t, double, std::string>;

  Data data;
  std::string name;           ///< Its key, within a table.
  std::string place;          ///< Where the user wrote it, such as "case.toml:12".
  int precedence = 0;         ///< 0 in the file; n in the n-th override.
  std::list<Value> children;  ///< A list, so that references outlive insertions.
  /// Once it has been read as a real number or an expression: the axes that it may use.
  std::optional<std::vector<Axis>> variables = {};

  template <class Kind>
  bool holds() const {
    return std::holds_alternative<Kind>(data);
  }

  /// Null if this table has no such key.
  Value* find(std::string_view key);
  const Value* find(std::string_view key) const;
  /// The child of that key, which starts as `initial` if there was none.
  Value& find_or_add(std::string_view key, Data initial);
};

}  // namespace vlasta::inline config
