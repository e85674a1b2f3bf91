#pragma once

#include "codelets/source/supply.hpp"

namespace vlasta {

/// The mass that a source has given, and that a sink has taken.
enum Tally { source_mass, sink_mass, tally_size };

struct TallyTerms {
  SupplyLayout layout;
  const double* supply;
  const double* density;

  VLASTA_FORMULA double lost_at(std::size_t point) const {
    return supply[layout.of(SupplyLayout::counted_loss) + point] * density[point];
  }
  VLASTA_FORMULA void write(double lost, double* tally) const {
    tally[source_mass] = supply[layout.of(SupplyLayout::given)];
    tally[sink_mass] = supply[layout.of(SupplyLayout::taken_back)] + lost;
  }
};

void write_tally(Cpu& device, const TallyTerms& terms, double* tally);
void write_tally(Cuda& device, const TallyTerms& terms, double* tally);

/// Writes into a log what a supply is about to do to the f that has these moments.
struct CountSupply {
  static constexpr const char* name = "reduction_source";
  SupplyLayout layout;
  std::size_t at = 0;

  double bytes() const { return 16.0 * static_cast<double>(layout.points); }

  template <class Device>
  void run(Device& device, In supply, In moments, InOut log) const {
    write_tally(device, {layout, supply.data(), moments.data()}, log.data() + at);
  }
};

}  // namespace vlasta
