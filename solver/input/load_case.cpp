#include <fmt/format.h>
#include <fstream>
#include <system_error>

#include "solver/input/load_case.hpp"

#include "solver/base/input_error.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/overrides.hpp"
#include "solver/config/toml.hpp"
#include "solver/input/former_defaults.hpp"
#include "solver/input/overridden_constants.hpp"
#include "solver/models/registry.hpp"

namespace vlasta::inline input {
namespace {

std::string read_file(const std::string& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(limits::file_bytes + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (!stream.is_open() || stream.bad()) {
    throw InputError(fmt::format(
        "{}: cannot read it: {}. Name a TOML config, a vlp4d .dat deck or a GX .in deck", file,
        std::generic_category().message(errno)));
  }
  text.resize(stream.gcount());
  if (text.size() > limits::file_bytes) {
    throw InputError(
        fmt::format("{}: larger than the {} bytes that a config may have; name another file", file,
                    limits::file_bytes));
  }
  return text;
}

const ModelEntry& model_of(const Setting& root) {
  Names names;
  for (const ModelEntry& entry : registry()) names.push_back(entry.name);
  // With no model, a misspelt key is still named first.
  return registry()[root.has("model") ? root.required("model").choice(names) : 0];
}

std::unique_ptr<Case> read_case(const Value& file, const std::vector<std::string>& overrides,
                                const Value& stored) {
  Value tree = file;
  apply_overrides(tree, overrides);
  inherit_defaults(tree, stored);
  ResolvedCase resolved = resolve_case(std::move(tree));
  check_overridden_constants(file, resolved);
  return std::move(resolved.config);
}

}  // namespace

ResolvedCase resolve_case(Value tree) {
  Constants constants;
  const Setting root(tree, constants);
  const ModelEntry& model = model_of(root);
  Names tables{"model", "constants", "grid"};
  tables.insert(tables.end(), model.tables.begin(), model.tables.end());
  tables.insert(tables.end(), {"time", "scheme", "runtime", "granularity", "kernels", "output",
                               "pca", "trace", "checks"});
  root.allow(tables);
  root.required("model");
  read_constants(root.optional("constants"), model.variables, constants);

  std::unique_ptr<Case> made = model.make_case();
  Case& config = *made;
  config.file = tree.place;
  config.model = model.name;
  root.required("grid");
  config.time = read_time(root.required("time"), model.has_substeps);
  const OutputOffer offer = config.read(root);
  config.runtime = read_runtime(root.optional("runtime"));
  config.granularity = read_granularity(root.optional("granularity"), model.has_batches);
  config.kernels = read_kernels(root.optional("kernels"));
  config.output = read_output(root.optional("output"), config, offer);
  if (root.has("pca")) config.pca = read_pca(root.required("pca"), config);
  config.trace = read_trace(root.optional("trace"));
  config.checks = read_checks(root.optional("checks"), model.checks);
  config.resolved_toml = format_toml(tree);
  return {std::move(made), std::move(tree), std::move(constants)};
}

std::unique_ptr<Case> load_case(const std::string& file, const std::vector<std::string>& overrides,
                                const Value& stored) {
  const std::string text = read_file(file);
  const ModelEntry* of_deck = model_of_deck(file);
  return read_case(of_deck != nullptr ? of_deck->parse_deck(text, file) : parse_toml(text, file),
                   overrides, stored);
}

std::unique_ptr<Case> parse_case(const std::string& text, const std::string& name,
                                 const std::vector<std::string>& overrides, const Value& stored) {
  return read_case(parse_toml(text, name), overrides, stored);
}

}  // namespace vlasta::inline input
