#pragma once

#include "solver/models/vlasov_poisson/drive.hpp"
#include "solver/operators/maxwell.hpp"

namespace vlasta::inline models::vlasov_poisson {

/// The fields of a case: those of its charges and currents, and those from outside.
class Fields {
 public:
  Fields(const Context& context, const VlasovConfig& config, std::deque<Species>& species);

  /// As Poisson gives it.
  const DistributedArray& electrostatic() const { return electrostatic_; }
  /// What kicks take: a component of E for each velocity axis, and in a magnetic field FieldArrays.
  const DistributedArray& total() const { return total_ ? *total_ : electrostatic_; }
  std::optional<Drive>& drive() { return drive_; }
  /// Between walls, their sums, as `AddToWalls` keeps them.
  std::optional<Buffer>& collected() { return collected_; }
  /// Those of SumWaveArrays, or each BoltzmannSum, or none.
  std::optional<Buffer>& terms() { return terms_; }

  /// For Maxwell's equations. Without it, files have no B and no transverse E.
  void start_waves(const std::vector<double>& fields);
  /// Around a drift, whose mean current drives the waves.
  void before_drift();
  void after_drift(double dt);
  void solve_poisson(double time) { solve_poisson(electrostatic_, time, terms_); }
  /// Makes `total`, for kicks that are `substep` apart.
  void add_up(double time, double substep);
  /// It waits for `total`.
  double strongest_magnetic_field() const;

  void keep_waves(Archive& checkpoint);
  /// The potential, E and B at a whole step. A snapshot has E only with Maxwell's equations.
  void declare_output(FileKind kind, Archive& file, double time);

 private:
  void solve_poisson(const DistributedArray& field, double time, std::optional<Buffer>& terms);
  void add(const DistributedArray& electrostatic, const Buffers& drive, double substep,
           bool has_external, const DistributedArray& sum);
  DistributedArray make_total() const;

  Context context_;
  const VlasovConfig& config_;
  std::deque<Species>& species_;
  Poisson poisson_;
  std::optional<Maxwell> maxwell_;
  bool has_waves_ = false;
  Buffers fluxes_;
  DistributedArray electrostatic_;
  std::optional<DistributedArray> total_;
  std::optional<Drive> drive_;
  std::optional<Buffer> collected_;
  std::optional<Buffer> terms_;
  // For the outputs, once they are asked for.
  std::optional<DistributedArray> shown_electrostatic_;
  std::optional<DistributedArray> shown_total_;
  std::optional<Buffer> shown_terms_;
};

}  // namespace vlasta::inline models::vlasov_poisson
