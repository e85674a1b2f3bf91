#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "solver/config/expression.hpp"
#include "solver/config/spelling.hpp"
#include "solver/config/value.hpp"

namespace vlasta::inline config {

/// A typed view of one value or table of a config. What does not fit throws an InputError that
/// names the file, the line and the key.
///
/// Reading writes back what was used: defaults are added, and expressions stay as they are
/// written. Once all is read, the tree is the resolved config.
class Setting {
 public:
  Setting(Value& value, const Constants& constants, std::string key = "");

  const std::string& name() const { return value_->name; }
  /// The file, the line and the dotted key.
  std::string origin() const;
  /// Whether --set gave it.
  bool is_overridden() const { return value_->precedence > 0; }
  [[noreturn]] void refuse(std::string_view problem) const;
  /// Refuses it with "expected `what`, but found ...".
  [[noreturn]] void expected(std::string_view what) const;

  // Tables and lists

  /// Refuses any other key. Call it first, so that a typo is not reported as a missing key.
  void allow(const Names& keys) const;
  bool has(std::string_view key) const;
  Setting required(std::string_view key) const;
  Setting optional(std::string_view key, Value::Data fallback = Value::Table{}) const;
  /// Empty if the key is missing or "auto".
  std::optional<Setting> unless_auto(std::string_view key) const;
  /// Of two keys that exclude each other, drops the one that an override of the other replaces.
  /// Refuses both in the file.
  void keep_one_of(std::string_view first, std::string_view second) const;
  void erase(std::string_view key) const;
  void write_on_one_line() const;
  /// The entries of a table, in the file's order.
  std::vector<Setting> entries(std::size_t most) const;
  std::vector<Setting> items(std::size_t most) const;
  bool is_list() const { return value_->holds<Value::Array>(); }

  // Single values

  std::optional<std::string> text() const;
  bool boolean() const;
  std::int64_t integer(std::int64_t least, std::int64_t most) const;
  int small_integer(int least, int most) const { return static_cast<int>(integer(least, most)); }
  /// A finite number, or an expression of the constants.
  double real() const;
  double positive_real() const;
  double real_within(double least, double most) const;
  /// Its index among `names`.
  std::size_t choice(const Names& names) const;
  Expression expression(std::span<const Axis> axes,
                        const std::map<std::string, std::string>& definitions = {}) const;
  void resolve_to(Value::Data data) const;

 private:
  Value& table() const;
  Setting child(Value& value) const;

  Value* value_;
  const Constants* constants_;
  std::string key_;
  bool may_be_auto_ = false;  ///< For messages.
};

}  // namespace vlasta::inline config
