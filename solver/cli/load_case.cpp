#include "solver/cli/load_case.hpp"

#include "solver/config/former_defaults.hpp"
#include "solver/output/failure.hpp"
#include "solver/output/file_names.hpp"
#include "solver/output/files.hpp"
#include "solver/output/stored_arrays.hpp"

namespace vlasta {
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

Config load_on_every_rank(const World& world, const CaseOptions& input,
                          const std::filesystem::path& resumed) {
  Config config;
  on_root(world, [&] {
    config = resumed.empty()
                 ? load_config(input.file, input.overrides)
                 : load_resumed_config(input.file, input.overrides, config_of_run(resumed));
  });
  const std::string resolved = world.broadcast(config.resolved_toml);
  on_every_rank(world, [&] {
    if (!world.is_root()) config = parse_config(resolved, input.file);
  });
  config.resolved_toml = resolved;
  return config;
}

}  // namespace vlasta
