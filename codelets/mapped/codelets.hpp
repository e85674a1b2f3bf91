#pragma once

#include "codelets/common/simd.hpp"
#include "codelets/mapped/kernel.hpp"
#include "runtime/access.hpp"

namespace vlasta::inline codelets {

/// One task's share of a stage.
struct MappedPart {
  const MappedKernel& kernel;
  int parts = 1;
  int part = 0;

  double bytes_at(double a_node) const {
    return a_node * static_cast<double>(kernel.layout().grid.plane()) / parts;
  }
  template <class Device>
  MappedKernel::Worker<Device> on(Device& device, In tables, const double* work) const {
    return {kernel, device, tables.data(), work, parts, part};
  }
};

/// One stage takes the first of the solve's steps.
template <MappedStage Stage>
struct SolveMapped {
  static constexpr const char* name = std::array{
      "fft_charge",         "spline_charge",  "fft_residual",    "reduction_inwards",
      "reduction_outwards", "fft_correction", "fft_mapped_solve"}[static_cast<int>(Stage)];
  MappedPart own;
  MappedSolve solve;

  double bytes() const {
    return own.bytes_at(Stage == MappedStage::all
                            ? 450.0 * static_cast<double>(solve.steps.size() + 1)
                            : (Stage == MappedStage::residual ? 250 : 60));
  }

  template <class Device>
  void run(Device& device, In density, In tables, InOut work) const {
    const FlushDenormals flushing;
    const auto worker = own.on(device, tables, work.data());
    const auto take = [&](MappedStage stage, ChebyshevStep step) {
      if (Stage == stage || Stage == MappedStage::all)
        worker.take(stage, density.data(), solve.extrapolation, step);
    };
    using enum MappedStage;
    for (const MappedStage stage : {charge, load}) take(stage, {});
    for (const ChebyshevStep step : solve.steps) {
      for (const MappedStage stage : {residual, inwards, outwards, correction}) take(stage, step);
    }
  }
};

struct InterpolateMappedFlow {
  static constexpr const char* name = "interpolation_flow";
  MappedPart own;

  double bytes() const { return own.bytes_at(60); }

  template <class Device>
  void run(Device& device, In work, In tables, Out flow) const {
    const FlushDenormals flushing;
    own.on(device, tables, work.data()).make_flow(flow.data());
  }
};

struct TransformMappedPotential {
  static constexpr const char* name = "fft_potential";
  MappedPart own;

  double bytes() const { return own.bytes_at(60); }

  template <class Device>
  void run(Device& device, In flow, In tables, InOut work) const {
    own.on(device, tables, work.data()).transform_potential(flow.data());
  }
};

struct SumMappedField {
  static constexpr const char* name = "reduction_field";
  MappedPart own;

  double bytes() const { return own.bytes_at(32); }

  template <class Device>
  void run(Device& device, In flow, In work, In tables, Out sums) const {
    const FlushDenormals flushing;
    own.on(device, tables, work.data()).sum(flow.data(), sums.data());
  }
};

}  // namespace vlasta::inline codelets
