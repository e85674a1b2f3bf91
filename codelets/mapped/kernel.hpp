#pragma once

#include <map>

#include "codelets/fft/batch.hpp"
#include "codelets/mapped/circle_solver.hpp"
#include "codelets/mapped/elements.hpp"
#include "codelets/mapped/pointwise.hpp"
#include "codelets/polar_field/pointwise.hpp"
#include "codelets/polar_field/torus_field.hpp"

namespace vlasta::inline codelets {

/// The stages of a solve, in order. The last four are repeated.
enum class MappedStage { charge, load, residual, inwards, outwards, correction, all };

/// How far one solve goes.
struct MappedSolve {
  /// It starts from the last potential, taken on by so much of its last change.
  double extrapolation = 0;
  std::vector<ChebyshevStep> steps;
};

/// Solves a MappedProblem by Chebyshev's iteration, with the circle's fast solver as its
/// preconditioner. The count of steps is known beforehand, so no task waits for a norm. Several
/// tasks may share a stage, as `parts`. All arrays that change lie in one, the `work`.
class MappedKernel {
 public:
  MappedKernel(const DiscMap& map, SpectralBounds bounds);

  const RingLayout& layout() const { return layout_; }
  std::size_t tables_size() const { return at_.end; }
  /// Into zeros.
  void tabulate(const MappedProblem& problem, double* tables) const;
  /// It starts as zeros. The coefficients of the potential come first, and then the earlier ones.
  std::size_t work_size() const { return spectrum_at(spectra); }
  std::size_t scratch_size(bool on_gpu) const {
    return 1UL * layout_.pitch * (on_gpu ? layout_.rings : 1);
  }
  /// On the thread of each GPU that will solve.
  void plan(Cuda& device);

  /// Enough to lower the error of the start by that factor.
  std::vector<ChebyshevStep> steps_for(double reduction) const;
  /// The factor that leaves a start from nothing well within the error of the grid.
  double full_reduction() const;

  /// One of so many even parts of `count` items, in whole vectors.
  static Range part_of(int count, int parts, int part) {
    const Range vectors = even_part(divide_up(count, 8), parts, part);
    return {std::min(8 * vectors.begin, count), std::min(8 * vectors.end, count)};
  }

  /// A share of a stage, with the arrays where it runs.
  template <class Device>
  class Worker;

 private:
  enum Spectrum { of_charge, of_load, of_residual, of_potential, spectra };
  struct Offsets {
    std::size_t factors, load_weights, wave_weights, bases, areas, stretches, end;
  };

  std::size_t spectrum_at(Spectrum spectrum) const {
    return round_up<std::size_t>(3 * layout_.size(), 8) +
           std::size_t{1} * spectrum * (layout_.rings + 2) * layout_.wave_pitch;
  }

  RingLayout layout_;
  SpectralBounds bounds_;
  Offsets at_{};  ///< After the matrix.
  /// By the rings in a batch.
  std::map<int, FftBatch> to_waves_;
  std::map<int, FftBatch> to_rings_;
};

template <class Device>
class MappedKernel::Worker {
 public:
  Worker(const MappedKernel& kernel, Device& device, const double* tables, const double* work,
         int parts = 1, int part = 0)
      : kernel_(kernel),
        layout_(kernel.layout_),
        device_(device),
        tables_(tables),
        work_(const_cast<double*>(work)),
        radii_(part_of(layout_.grid.radii, parts, part)),
        rings_(even_part(layout_.rings, parts, part)),
        columns_(part_of(layout_.columns, parts, part)) {}

  /// `charge` is the density at each node, times the size of the stretch.
  void take(MappedStage stage, const double* charge, double extrapolation,
            ChebyshevStep step) const {
    double* scratch = device_.scratch.data();
    double* residual = spectrum(of_residual);
    const CircleFactors factors{layout_, tables_ + kernel_.at_.factors};
    const int angles = layout_.grid.angles;
    if (stage == MappedStage::charge) transform(charge, of_charge);
    if (stage == MappedStage::load) {
      for_each(device_, rings_.size(), layout_.columns,
               IntegrateCharge{layout_, rings_.begin, tables_ + kernel_.at_.load_weights,
                               tables_ + kernel_.at_.wave_weights, spectrum(of_charge),
                               spectrum(of_load)});
      double* own = work_ + layout_.at(rings_.begin) - RingLayout::reach;
      for_each(device_, 1, 1L * rings_.size() * layout_.pitch,
               Extrapolate{extrapolation, own, own + layout_.size()});
    }
    if (stage == MappedStage::residual) {
      in_batches(rings_, [&](int first, int count) {
        for_each(device_, count, angles, ApplyMatrix{layout_, first, tables_, work_, scratch});
        kernel_.to_waves_.at(count).run(device_, scratch,
                                        residual + 1L * first * layout_.wave_pitch);
      });
    }
    if (stage == MappedStage::inwards)
      for_each(device_, 1, columns_.size(),
               WalkRings<false>{factors, columns_.begin, nullptr, spectrum(of_load), residual});
    if (stage == MappedStage::outwards) {
      for_each_line(device_, 1, CircleFactors::pole_unknowns, layout_.columns,
                    SolvePole{factors, residual, scratch});
      for_each(device_, 1, columns_.size(),
               WalkRings<true>{factors, columns_.begin, scratch, nullptr, residual});
    }
    if (stage == MappedStage::correction) {
      in_batches(rings_, [&](int first, int count) {
        kernel_.to_rings_.at(count).run(device_, residual + 1L * first * layout_.wave_pitch,
                                        scratch);
        for_each(
            device_, count, angles,
            CorrectCoefficients{layout_, first, step, scratch, work_ + 2 * layout_.size(), work_});
      });
    }
  }

  void make_flow(double* flow) const {
    // A CPU keeps the coefficients of a band of rings in its cache.
    const int band = std::is_same_v<Device, Cpu> ? 32 : radii_.size();
    for (int first = radii_.begin; first < radii_.end; first += band) {
      for_each(device_, layout_.grid.angles, std::min(band, radii_.end - first),
               MakeMappedFlow{layout_, first, tables_ + kernel_.at_.bases,
                              tables_ + kernel_.at_.stretches, work_, flow});
    }
  }

  /// The two stages of the sums: the WaveSums of all waves, and then a SumFluctuation.
  void transform_potential(const double* flow) const {
    transform(flow + stream_function * layout_.grid.plane(), of_potential);
  }
  void sum(const double* flow, double* sums) const {
    const PolarGrid& grid = layout_.grid;
    const int columns = spectrum_columns(grid);
    const Range own = columns_.overlap({0, columns});
    for_each_line(device_, 1, own.size(), grid.radii,
                  SumWaves{grid.radii, columns, layout_.wave_pitch, 0, tables_ + kernel_.at_.areas,
                           spectrum(of_potential) + own.begin, spectrum(of_charge) + own.begin,
                           sums + own.begin});
    for_each_line(
        device_, 1, radii_.size(), grid.angles,
        SumFluctuation{grid, radii_.begin, tables_ + kernel_.at_.stretches,
                       flow + stream_function * grid.plane(), sums + 1L * wave_sums * columns});
  }

 private:
  double* spectrum(Spectrum which) const { return work_ + kernel_.spectrum_at(which); }

  /// A CPU takes a ring at a time through its first cache.
  template <class Visit>
  static void in_batches(Range rings, const Visit& visit) {
    const int count = std::is_same_v<Device, Cpu> ? 1 : rings.size();
    for (int first = rings.begin; first < rings.end; first += count) visit(first, count);
  }

  void transform(const double* plane, Spectrum target) const {
    in_batches(radii_, [&](int first, int count) {
      for_each(device_, count, layout_.grid.angles,
               TakeRings{layout_, first, plane, device_.scratch.data()});
      kernel_.to_waves_.at(count).run(device_, device_.scratch.data(),
                                      spectrum(target) + 1L * first * layout_.wave_pitch);
    });
  }

  const MappedKernel& kernel_;
  const RingLayout& layout_;
  Device& device_;
  const double* tables_;
  double* work_;
  Range radii_;
  Range rings_;
  Range columns_;
};

}  // namespace vlasta::inline codelets
