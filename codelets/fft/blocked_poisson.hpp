#pragma once

#include <complex>
#include <functional>

#include "codelets/fft/poisson.hpp"
#include "runtime/range.hpp"

namespace vlasta::inline codelets {

/// What PoissonKernel solves, in three stages of independent blocks, for CPUs. It convolves the
/// charge with that kernel's response to a point charge.
///
/// The box is a matrix, with a row for each node of its slowest axis. Panels of columns are
/// transformed, then each row of waves forth and back, and then the panels back. A lone axis is
/// folded into such a matrix, as in the four-step FFT. If its length has large prime factors, it is
/// first padded with zeros to twice that. The bits depend on the box alone.
class BlockedPoisson {
 public:
  BlockedPoisson(const PeriodicBox& box, const std::vector<std::vector<int>>& modes);

  int panels() const { return divide_up(columns_, width_); }
  int wave_rows() const { return rows_ / 2 + 1; }
  std::size_t scratch_size() const;
  /// The stages work in place on a spectrum for each array of the field, and each panel's modes.
  std::size_t spectra_size() const { return modes_at(panels()); }
  std::size_t response_size() const { return 2UL * arrays() * wave_rows() * columns_; }
  /// Row by row, the spectrum of each array of a point charge's field.
  std::vector<double> response(const PoissonKernel& whole) const;

  void transform_charge(Cpu& device, Range panels, const std::vector<const double*>& densities,
                        std::span<const double> weights, double* spectra) const;
  void convolve(Cpu& device, Range rows, const double* response, double* spectra) const;
  /// The first panel also writes the modes.
  void make_field(Cpu& device, Range panels, const double* spectra, double* field) const;

  /// These call `visit(first, count)` for each run of values that some panels have: of the first
  /// arrays of the spectra in some rows, of their modes, and of the field.
  using VisitRun = std::function<void(std::size_t, std::size_t)>;
  void visit_spectra(int arrays, Range panels, Range rows, const VisitRun& visit) const;
  void visit_modes(Range panels, const VisitRun& visit) const;
  void visit_field(Range panels, const VisitRun& visit) const;

 private:
  using Complex = std::complex<double>;
  struct Shape;
  struct Mode {
    double green;
    std::vector<Complex> of_rows;
    std::vector<Complex> of_columns;
  };

  BlockedPoisson(const PeriodicBox& box, const Shape& shape);
  Mode tabulate(const std::vector<int>& mode) const;

  int arrays() const { return box_.dimensions + 1; }
  std::size_t panel_at(int array, int panel) const {
    return 2 * (std::size_t{1} * array * panels() + panel) * wave_rows() * width_;
  }
  std::size_t modes_at(int panel) const {
    return panel_at(arrays(), 0) + 2 * modes_.size() * panel;
  }
  /// Calls `visit(in_panel, point, count)` for each row's run of points, of those below `end`.
  template <class Visit>
  void for_each_run(int panel, std::int64_t end, const Visit& visit) const;
  /// Leaves a row's twiddle factors in `twiddles`, and its spectrum in `waves`.
  void transform_row(Cpu& device, int row, const double* spectra, Complex* twiddles, Complex* line,
                     Complex* waves) const;

  PeriodicBox box_;
  int rows_;
  int columns_;
  int width_;  ///< Of a panel.
  FftBatch columns_forward_;
  FftBatch columns_backward_;
  FftBatch row_forward_;
  FftBatch row_backward_;
  /// A folded axis's roots of unity are the products of these.
  std::vector<Complex> coarse_roots_;
  std::vector<Complex> fine_roots_;
  std::vector<Mode> modes_;
};

/// A stage's panels or rows.
struct PoissonBlock {
  const BlockedPoisson& kernel;
  Range block;
  int of = 1;

  double bytes() const {
    return 16.0 * static_cast<double>(kernel.spectra_size()) * block.size() / of;
  }
};

struct TransformBoxCharge {
  static constexpr const char* name = "fft_poisson_charge";
  PoissonBlock own;
  std::vector<double> weights;

  double bytes() const { return own.bytes() / 2; }
  void run(Cpu& device, Many<In> densities, InOut spectra) const {
    own.kernel.transform_charge(device, own.block, addresses_of(densities), weights,
                                spectra.data());
  }
};

struct ConvolveRows {
  static constexpr const char* name = "fft_poisson_waves";
  PoissonBlock own;

  double bytes() const { return own.bytes(); }
  void run(Cpu& device, In response, InOut spectra) const {
    own.kernel.convolve(device, own.block, response.data(), spectra.data());
  }
};

struct TransformBoxField {
  static constexpr const char* name = "fft_poisson_field";
  PoissonBlock own;

  double bytes() const { return own.bytes(); }
  void run(Cpu& device, In spectra, InOut field) const {
    own.kernel.make_field(device, own.block, spectra.data(), field.data());
  }
};

}  // namespace vlasta::inline codelets
