#pragma once

#include "solver/models/flux_tube/case.hpp"

namespace vlasta::inline models::flux_tube {

/// A flux tube of a tokamak, on Hermite and Laguerre nodes.
struct ToroidalCase final : TubeCase {
  double step_factor = 1;

  bool is_slab() const override { return false; }
  StepLimits step_limits(const TubeTables& tables) const override;

  OutputOffer read(const Setting& root) override;
  std::string title() const override { return plasma.nonlinear ? "flux tube" : "linear flux tube"; }
  std::vector<CaseNote> check() const override;
  void check_soundness() const override;

 private:
  void read_plasma(const Setting& table, const Setting& species);
  void read_line(const Setting& theta, const Geometry& geometry);
  void read_ky(const Setting& setting);
  /// `turning` is what the twist gains along the whole line.
  void read_kx(const Setting& table, double turning);
  void read_velocities(const Setting& grid);
  void read_dissipation(const Setting& table, const Geometry& geometry);
  void read_initial(const Setting& table);
  void read_reporting(const Setting& table);
  void fit_output(const Setting& root) const;
};

}  // namespace vlasta::inline models::flux_tube
