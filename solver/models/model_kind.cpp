#include "solver/models/model_kind.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <stdexcept>

#include "solver/config/toml.hpp"

namespace vlasta {

/// A wave k is back at t = 2 pi / (k dv). For the longest wave that is L / dv.
CaseNote recurrence_note(const Config& config, const std::string& species,
                         std::span<const Axis> space, std::span<const Axis> velocities) {
  double time = std::numeric_limits<double>::infinity();
  for (std::size_t d = 0; d < space.size(); ++d)
    time = std::min(time, space[d].length() / velocities[d].spacing());
  const double end = static_cast<double>(config.time.steps) * config.time.dt;
  return {"recurrence", fmt::format("t = {:.4g} for {}, {} the end at t = {:.6g}", time,
                                    format_key(species), time > end ? "after" : "BEFORE", end)};
}

const ModelKind& kind_of(const Config& config) {
  switch (config.model) {
    case ModelName::vlasov_poisson:
      return vlasov_poisson_kind();
    case ModelName::guiding_centre:
    case ModelName::drift_kinetic:
    case ModelName::gyrokinetic:
      return polar_kind();
    case ModelName::slab:
      return slab_kind();
  }
  throw std::logic_error("a model has no kind");
}

}  // namespace vlasta
