#include "solver/config/former_defaults.hpp"

#include <array>
#include <string_view>

#include "solver/config/toml.hpp"

namespace vlasta {
namespace {

struct FormerDefault {
  std::string_view model;
  std::string_view table;
  std::string_view key;
  bool value;

  /// Null unless `tree` is of this model and has the table.
  template <class Tree>
  Tree* table_in(Tree& tree) const {
    const Value* named = tree.find("model");
    const auto* name = named == nullptr ? nullptr : std::get_if<std::string>(&named->data);
    Tree* found = name != nullptr && *name == model ? tree.find(table) : nullptr;
    return found != nullptr && found->template holds<Value::Table>() ? found : nullptr;
  }
};

constexpr std::array former_defaults{
    FormerDefault{"gyrokinetic-slab", "plasma", "zonal_response", false}};

}  // namespace

Value parse_stored_config(const std::string& toml, const std::string& file) {
  Value stored = parse_toml(toml, file);
  // A run writes every table. Without these it is the user's own file, lying in the run's folder.
  if (stored.find("kernels") == nullptr || stored.find("trace") == nullptr) return stored;
  for (const FormerDefault& former : former_defaults) {
    if (Value* table = former.table_in(stored)) table->find_or_add(former.key, former.value);
  }
  return stored;
}

void inherit_defaults(Value& tree, const Value& stored) {
  for (const FormerDefault& former : former_defaults) {
    Value* table = former.table_in(tree);
    const Value* stored_table = former.table_in(stored);
    if (table == nullptr || stored_table == nullptr) continue;
    if (const Value* value = stored_table->find(former.key))
      table->find_or_add(former.key, value->data);
  }
}

}  // namespace vlasta
