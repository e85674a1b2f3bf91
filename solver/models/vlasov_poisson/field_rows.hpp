#pragma once

#include "solver/models/vlasov_poisson/measurement.hpp"

namespace vlasta::inline models::vlasov_poisson {

// What the diagnostics say of Maxwell's waves and of Boltzmann electrons.

/// Of a measurement's `terms`.
std::size_t field_terms_size(const VlasovConfig& config);

struct FieldEnergies {
  FieldEnergies(const VlasovConfig& config, const Measurement& measured);

  double of_field() const { return electric + magnetic; }
  double total() const { return of_field() + electrons; }

  double electric = 0;
  double magnetic = 0;
  double electrons = 0;  ///< The free energy of Boltzmann electrons.
};

void write_field_terms(RowWriter& row, const VlasovConfig& config, const Measurement& measured);

}  // namespace vlasta::inline models::vlasov_poisson
