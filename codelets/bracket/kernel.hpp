#pragma once

#include "codelets/bracket/cached.hpp"
#include "codelets/bracket/padded.hpp"

namespace vlasta::inline codelets {

/// The dealiased Poisson bracket {ψ, g} of a batch, with its plans for both kinds of device.
class BracketKernel {
 public:
  /// A GPU needs the scratch of one chunk, and so many spares of `steps().gradients_size()`.
  static constexpr int spares = 2;

  BracketKernel(const BracketShape& shape, int chunk) : steps_(shape, chunk), cached_(shape) {}

  PaddedSteps& steps() { return steps_; }
  const PaddedSteps& steps() const { return steps_; }
  /// Once for each GPU, before it runs.
  void clear_spares(Cuda& device) const;

  PaddedWork work_on(Cuda& device) const;

  template <class Real>
  void run(Cpu& device, const BracketBatch& batch, const StripOf<Real>& g,
           const StripOf<Real>& result) const {
    cached_.run(device, batch, g, result);
  }
  template <class Real>
  void run(Cuda& device, const BracketBatch& batch, const StripOf<Real>& g,
           const StripOf<Real>& result) const {
    steps_.run(device, batch, g, result, work_on(device));
  }

 private:
  PaddedSteps steps_;
  CachedBracket cached_;
};

}  // namespace vlasta::inline codelets
