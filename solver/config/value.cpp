#include "solver/config/value.hpp"

#include <algorithm>
#include <utility>

namespace vlasta::inline config {

const Value* Value::find(std::string_view key) const {
  const auto child = std::ranges::find(children, key, &Value::name);
  return child == children.end() ? nullptr : &*child;
}

Value* Value::find(std::string_view key) {
  return const_cast<Value*>(std::as_const(*this).find(key));
}

Value& Value::find_or_add(std::string_view key, Data initial) {
  if (Value* child = find(key)) return *child;
  return children.emplace_back(Value{std::move(initial), std::string(key), place, precedence, {}});
}

}  // namespace vlasta::inline config
