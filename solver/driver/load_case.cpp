#include "solver/driver/load_case.hpp"

#include "solver/base/failure.hpp"
#include "solver/input/former_defaults.hpp"
#include "solver/io/file_names.hpp"
#include "solver/io/files.hpp"
#include "solver/io/stored_arrays.hpp"

namespace vlasta::inline driver {
namespace {

/// An empty table if there is no run to be read. Planning the resume reports a damaged one.
Value config_of_run(const std::filesystem::path& folder) {
  const std::filesystem::path checkpoint = folder / file_names::checkpoint;
  const std::filesystem::path config = folder / file_names::config;
  Value stored;
  DeferredFailure().attempt([&] {
    stored = std::filesystem::exists(checkpoint)
                 ? parse_stored_config(StoredArrays(checkpoint).text("config"), checkpoint)
                 : parse_stored_config(read_text_file(config), config);
  });
  return stored;
}

}  // namespace

std::unique_ptr<Case> load_on_every_rank(const World& world, const CaseOptions& input,
                                         const std::filesystem::path& resumed) {
  std::unique_ptr<Case> config;
  on_root(world, [&] {
    const Value stored = resumed.empty() ? Value() : config_of_run(resumed);
    config = input.text ? parse_case(*input.text, input.file, input.overrides, stored)
                        : load_case(input.file, input.overrides, stored);
  });
  const std::string resolved = world.broadcast(config ? config->resolved_toml : "");
  on_every_rank(world, [&] {
    if (!world.is_root()) config = parse_case(resolved, input.file);
  });
  config->resolved_toml = resolved;
  return config;
}

}  // namespace vlasta::inline driver
