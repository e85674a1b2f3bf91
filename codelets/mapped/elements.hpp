#pragma once

#include <functional>

#include "codelets/mapped/disc_map.hpp"
#include "codelets/mapped/layout.hpp"

namespace vlasta::inline codelets {

/// -div(alpha grad phi) + beta phi = rho on a mapped disc, with phi = 0 on its wall.
struct MappedProblem {
  struct Medium {
    std::vector<double> alpha;
    std::vector<double> beta;
  };

  DiscMap map;
  /// At one radius, and some angles.
  std::function<Medium(double, const std::vector<double>&)> medium;
};

/// Of the eigenvalues of the problem's matrix over those of its mean over theta.
struct SpectralBounds {
  double low = 1;
  double high = 1;
};

/// From the coefficients at each Gauss point. The map must not be folded.
SpectralBounds bound_spectrum(const MappedProblem& problem);

/// Adds the finite elements' matrix to zeros.
void assemble(const MappedProblem& problem, const RingLayout& layout, double* matrix);

}  // namespace vlasta::inline codelets
