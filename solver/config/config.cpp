#include "solver/config/config.hpp"

#include <fmt/core.h>
#include <strings.h>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>
#include <utility>

#include "solver/config/deck.hpp"
#include "solver/config/former_defaults.hpp"
#include "solver/config/limits.hpp"
#include "solver/config/overridden_constants.hpp"
#include "solver/config/overrides.hpp"
#include "solver/config/resolved_case.hpp"
#include "solver/config/sections.hpp"
#include "solver/config/toml.hpp"
#include "solver/input_error.hpp"

namespace vlasta {
namespace {

std::string read_file(const std::string& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string text(limits::file_bytes + 1, '\0');
  stream.read(text.data(), std::ssize(text));
  if (!stream.is_open() || stream.bad()) {
    throw InputError(fmt::format("{}: cannot read it: {}. Name a TOML config or a vlp4d .dat deck",
                                 file, std::generic_category().message(errno)));
  }
  text.resize(stream.gcount());
  if (text.size() > limits::file_bytes) {
    throw InputError(
        fmt::format("{}: larger than the {} bytes that a config may have; name another file", file,
                    limits::file_bytes));
  }
  return text;
}

ModelReader reader_for(const Setting& root) {
  const std::vector<ModelReader> readers{
      vlasov_poisson_reader(), guiding_centre_reader(), drift_kinetic_reader(),
      gyrokinetic_reader(),    slab_reader(),
  };
  Names names;
  for (const ModelReader& reader : readers) names.push_back(reader.name);
  // With no model, a misspelt key is still named first.
  return readers[root.has("model") ? root.required("model").choice(names) : 0];
}

Config read_config(const Value& file, const std::vector<std::string>& overrides,
                   const Value& stored = {}) {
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
  const ModelReader reader = reader_for(root);
  Names tables{"model", "constants", "grid"};
  tables.insert(tables.end(), reader.tables.begin(), reader.tables.end());
  tables.insert(tables.end(), {"time", "scheme", "runtime", "granularity", "kernels", "output",
                               "pca", "trace", "checks"});
  root.allow(tables);
  root.required("model");
  read_constants(root.optional("constants"), reader.variables, constants);

  Config config;
  config.file = tree.place;
  config.model = reader.model;
  root.required("grid");
  config.time = read_time(root.required("time"), config.model == ModelName::vlasov_poisson);
  const OutputOffer offer = reader.read(root, config);
  config.runtime = read_runtime(root.optional("runtime"));
  config.granularity = read_granularity(root.optional("granularity"), config.slab != nullptr);
  config.kernels = read_kernels(root.optional("kernels"));
  config.output = read_output(root.optional("output"), config, offer);
  if (root.has("pca")) config.pca = read_pca(root.required("pca"), config);
  config.trace = read_trace(root.optional("trace"));
  config.checks = read_checks(root.optional("checks"), reader.checks);
  config.resolved_toml = format_toml(tree);
  return {std::move(config), std::move(tree), std::move(constants)};
}

std::vector<Axis> phase_axes(const Config& config, const SpeciesConfig& species) {
  std::vector<Axis> axes = config.space_axes;
  axes.insert(axes.end(), species.velocity_axes.begin(), species.velocity_axes.end());
  return axes;
}

Config load_config(const std::string& file, const std::vector<std::string>& overrides) {
  return load_resumed_config(file, overrides, {});
}

Config load_resumed_config(const std::string& file, const std::vector<std::string>& overrides,
                           const Value& stored) {
  const std::string text = read_file(file);
  const bool is_deck = strcasecmp(std::filesystem::path(file).extension().c_str(), ".dat") == 0;
  return read_config(is_deck ? parse_deck(text, file) : parse_toml(text, file), overrides, stored);
}

Config parse_config(const std::string& text, const std::string& name,
                    const std::vector<std::string>& overrides) {
  return read_config(parse_toml(text, name), overrides);
}

}  // namespace vlasta
