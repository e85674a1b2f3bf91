#include "solver/input/former_defaults.hpp"

#include "solver/config/toml.hpp"
#include "solver/models/registry.hpp"

namespace vlasta::inline input {
namespace {

/// Calls `visit(former, table)` for each former default of the model whose table `tree` has.
template <class Tree>
void visit_former_defaults(Tree& tree, const auto& visit) {
  const Value* named = tree.find("model");
  const auto* name = named == nullptr ? nullptr : std::get_if<std::string>(&named->data);
  const ModelEntry* model = name == nullptr ? nullptr : model_named(*name);
  if (model == nullptr) return;
  for (const ModelEntry::FormerDefault& former : model->former_defaults) {
    Tree* table = tree.find(former.table);
    if (table != nullptr && table->template holds<Value::Table>()) visit(former, *table);
  }
}

}  // namespace

Value parse_stored_config(const std::string& toml, const std::string& file) {
  Value stored = parse_toml(toml, file);
  // A run writes every table. Without these it is the user's own file, lying in the run's folder.
  if (stored.find("kernels") == nullptr || stored.find("trace") == nullptr) return stored;
  visit_former_defaults(stored, [](const auto& former, Value& table) {
    table.find_or_add(former.key, former.value);
  });
  return stored;
}

void inherit_defaults(Value& tree, const Value& stored) {
  visit_former_defaults(stored, [&](const auto& earlier, const Value& earlier_table) {
    visit_former_defaults(tree, [&](const auto& former, Value& table) {
      const Value* value = &former == &earlier ? earlier_table.find(former.key) : nullptr;
      if (value != nullptr) table.find_or_add(former.key, value->data);
    });
  });
}

}  // namespace vlasta::inline input
