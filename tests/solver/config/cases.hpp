#pragma once

#include "solver/input/load_case.hpp"
#include "solver/models/vlasov_poisson/config.hpp"

namespace vlasta {

using vlasov_poisson::SpeciesConfig;
using vlasov_poisson::Splitting;
using vlasov_poisson::VlasovConfig;

inline VlasovConfig as_vlasov(const std::unique_ptr<Case>& config) {
  return dynamic_cast<const VlasovConfig&>(*config);
}

}  // namespace vlasta
