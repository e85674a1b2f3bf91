#include "solver/cli/load_case.hpp"

#include "solver/output/failure.hpp"

namespace vlasta {

Config load_on_every_rank(const World& world, const CaseOptions& input) {
  Config config;
  on_root(world, [&] { config = load_config(input.file, input.overrides); });
  const std::string resolved = world.broadcast(config.resolved_toml);
  on_every_rank(world, [&] {
    if (!world.is_root()) config = parse_config(resolved, input.file);
  });
  config.resolved_toml = resolved;
  return config;
}

}  // namespace vlasta
