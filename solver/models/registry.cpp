#include "solver/models/registry.hpp"

#include <strings.h>

namespace vlasta::inline models {

// A line for each folder, whose namespace has an `add_models`.
#define VLASTA_MODELS(FOLDER) \
  FOLDER(vlasov_poisson)      \
  FOLDER(polar)               \
  FOLDER(flux_tube)

#define VLASTA_DECLARE(folder)                       \
  namespace folder {                                 \
  void add_models(std::vector<ModelEntry>& entries); \
  }
#define VLASTA_ADD(folder) folder::add_models(built_in);

VLASTA_MODELS(VLASTA_DECLARE)

std::vector<ModelEntry>& registry() {
  static std::vector<ModelEntry> entries = [] {
    std::vector<ModelEntry> built_in;
    VLASTA_MODELS(VLASTA_ADD)
    return built_in;
  }();
  return entries;
}

const ModelEntry* model_named(std::string_view name) {
  const auto found = std::ranges::find(registry(), name, &ModelEntry::name);
  return found != registry().end() ? &*found : nullptr;
}

const ModelEntry* model_of_deck(const std::filesystem::path& file) {
  for (const ModelEntry& entry : registry()) {
    if (entry.parse_deck != nullptr &&
        strcasecmp(file.extension().c_str(), entry.deck_extension.c_str()) == 0)
      return &entry;
  }
  return nullptr;
}

}  // namespace vlasta::inline models
