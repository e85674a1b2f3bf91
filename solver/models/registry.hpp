#pragma once

#include "solver/models/case.hpp"

namespace vlasta::inline models {

/// What is known of a model before its config is read.
struct ModelEntry {
  /// A key whose default was another in an earlier release. A stored run that lacks it keeps that.
  struct FormerDefault {
    std::string table;
    std::string key;
    Value::Data value;
  };

  std::string name;
  std::function<std::unique_ptr<Case>()> make_case;
  Names tables;               ///< Its own.
  Names variables;            ///< Of its expressions, so that no constant may take these names.
  Names checks = {};          ///< Those that `checks.allow` may name.
  bool has_substeps = false;  ///< Whether it takes `time.substeps`,
  bool has_batches = false;   ///< and `granularity.batch` and `pipeline`.
  std::vector<FormerDefault> former_defaults = {};
  /// For another code's input files: their extension, and the config that one stands for.
  std::string deck_extension = {};
  Value (*parse_deck)(std::string_view text, const std::string& file) = nullptr;
};

/// Those built in. A program may add its own before it reads a config.
std::vector<ModelEntry>& registry();

/// Null if there is none.
const ModelEntry* model_named(std::string_view name);
const ModelEntry* model_of_deck(const std::filesystem::path& file);

}  // namespace vlasta::inline models
