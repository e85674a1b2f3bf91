#include "solver/config/setting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "solver/base/input_error.hpp"
#include "solver/config/toml.hpp"

namespace vlasta::inline config {

Setting::Setting(Value& value, const Constants& constants, std::string key)
    : value_(&value), constants_(&constants), key_(std::move(key)) {}

std::string Setting::origin() const {
  return key_.empty() ? value_->place : value_->place + ": " + key_;
}

void Setting::refuse(std::string_view problem) const {
  throw InputError(fmt::format("{}: {}", origin(), problem));
}

void Setting::expected(std::string_view what) const {
  const bool is_computed = text() && value_->variables && value_->variables->empty();
  refuse(fmt::format("expected {}{}, but found {:.200}{}", may_be_auto_ ? R"("auto" or )" : "",
                     what, format_value(*value_),
                     is_computed ? fmt::format(", which is {}", real()) : ""));
}

Value& Setting::table() const {
  if (!value_->holds<Value::Table>()) expected("a table");
  return *value_;
}

Setting Setting::child(Value& value) const {
  return {value, *constants_, (key_.empty() ? "" : key_ + ".") + format_key(value.name)};
}

void Setting::allow(const Names& keys) const {
  for (Value& entry : table().children) {
    if (std::ranges::find(keys, entry.name) != keys.end()) continue;
    child(entry).refuse("unknown key. " + suggest(entry.name, keys));
  }
}

bool Setting::has(std::string_view key) const { return table().find(key) != nullptr; }

Setting Setting::required(std::string_view key) const {
  const bool is_given = has(key);
  Setting setting = optional(key);
  if (!is_given) setting.refuse("this key is missing and has no default; add it");
  return setting;
}

Setting Setting::optional(std::string_view key, Value::Data fallback) const {
  return child(table().find_or_add(key, std::move(fallback)));
}

std::optional<Setting> Setting::unless_auto(std::string_view key) const {
  Setting setting = optional(key, "auto");
  if (setting.text() == "auto") return std::nullopt;
  setting.may_be_auto_ = true;
  return setting;
}

void Setting::keep_one_of(std::string_view first, std::string_view second) const {
  const Value* one = table().find(first);
  Value* other = table().find(second);
  if (one == nullptr || other == nullptr) return;
  if (one->precedence == other->precedence) {
    child(*other).refuse(fmt::format("{} is given too; remove one of the two", first));
  }
  erase(one->precedence < other->precedence ? first : second);
}

void Setting::erase(std::string_view key) const {
  table().children.remove_if([key](const Value& entry) { return entry.name == key; });
}

void Setting::write_on_one_line() const { table().data = Value::Table{.on_one_line = true}; }

std::vector<Setting> Setting::entries(std::size_t most) const {
  if (table().children.size() > most) expected(fmt::format("at most {} entries", most));
  std::vector<Setting> settings;
  for (Value& entry : table().children) settings.push_back(child(entry));
  return settings;
}

std::vector<Setting> Setting::items(std::size_t most) const {
  if (!is_list()) expected("a list in square brackets");
  if (value_->children.size() > most) expected(fmt::format("at most {} items", most));
  std::vector<Setting> settings;
  for (Value& item : value_->children) {
    settings.emplace_back(item, *constants_, fmt::format("{}[{}]", key_, settings.size()));
  }
  return settings;
}

std::optional<std::string> Setting::text() const {
  if (!value_->holds<std::string>()) return std::nullopt;
  return std::get<std::string>(value_->data);
}

bool Setting::boolean() const {
  if (!value_->holds<bool>()) expected("true or false");
  return std::get<bool>(value_->data);
}

std::int64_t Setting::integer(std::int64_t least, std::int64_t most) const {
  const auto* number = std::get_if<std::int64_t>(&value_->data);
  if (number == nullptr || *number < least || *number > most) {
    expected(fmt::format("an integer from {} to {}", least, most));
  }
  return *number;
}

double Setting::real() const {
  value_->variables.emplace();
  if (const auto formula = text()) return Expression{*formula, *constants_, origin()}.value();
  if (const auto* whole = std::get_if<std::int64_t>(&value_->data))
    resolve_to(static_cast<double>(*whole));
  const auto* number = std::get_if<double>(&value_->data);
  if (number == nullptr || !std::isfinite(*number)) {
    expected("a finite number, or an expression in quotes");
  }
  return *number;
}

double Setting::positive_real() const {
  const double number = real();
  if (number <= 0) expected("a positive number");
  return number;
}

double Setting::real_within(double least, double most) const {
  const double number = real();
  if (number < least || number > most)
    expected(fmt::format("a number from {:g} to {:g}", least, most));
  return number;
}

std::size_t Setting::choice(const Names& names) const {
  const std::optional<std::string> word = text();
  if (!word) expected("one of " + listed(names));
  const auto match = std::ranges::find(names, *word);
  if (match == names.end()) {
    refuse(fmt::format("unknown value {}. {}", format_text(*word), suggest(*word, names)));
  }
  return match - names.begin();
}

Expression Setting::expression(std::span<const Axis> axes,
                               const std::map<std::string, std::string>& definitions) const {
  const std::optional<std::string> formula = text();
  Expression expression{formula ? *formula : fmt::format("{}", real()), *constants_, origin(),
                        definitions};
  expression.check(axes);
  value_->variables.emplace(axes.begin(), axes.end());
  return expression;
}

void Setting::resolve_to(Value::Data data) const { value_->data = std::move(data); }

}  // namespace vlasta::inline config
