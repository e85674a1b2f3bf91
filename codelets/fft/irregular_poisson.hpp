#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "codelets/common/replay.hpp"
#include "codelets/fft/batch.hpp"
#include "codelets/fft/green.hpp"
#include "codelets/fft/green_along_x.hpp"
#include "codelets/reduction/sum.hpp"

namespace vlasta::inline codelets {

/// A box whose x has walls or uneven nodes. The other axes are periodic and uniform.
struct IrregularBox {
  PeriodicBox box;
  double length = 0;
  std::vector<double> nodes;  ///< From 0 on.
  std::vector<double> weights;
  std::optional<std::array<FieldWall, 2>> walls;
  std::vector<double> background;  ///< A fixed charge density at every point, or empty.
};

struct WallState {
  const double* charges = nullptr;     ///< The totals that the two have collected.
  std::array<double, 2> potentials{};  ///< Of those that do not float.
};

/// Solves −Δφ = ρ, less its mean if x is periodic, to the sixth order in x. A field is laid out as
/// PoissonKernel's, and then has the potential of each wall.
class IrregularPoisson {
 public:
  IrregularPoisson(const IrregularBox& box, const std::vector<std::vector<int>>& modes);

  static std::size_t scratch_size(const PeriodicBox& box);
  /// Roughly.
  static std::size_t table_size(const PeriodicBox& box);
  std::size_t field_size() const;
  /// What `solve` needs in the memory of its device.
  std::span<const double> tables() const { return tables_; }
  /// On the thread of each GPU that will solve.
  void plan(Cuda& device);

  /// ρ is the sum of the `densities`, each times its weight.
  template <class Device>
  void solve(Device& device, std::vector<const double*> densities, std::vector<double> weights,
             const WallState& walls, const double* tables, double* field) const;

 private:
  std::int64_t size() const { return std::int64_t{grid_.points} * rows_; }

  LinesAlongX grid_;
  int rows_;
  int mode_count_;
  std::vector<double> tables_;
  std::size_t cells_at_ = 0;
  std::size_t modes_at_ = 0;
  std::size_t background_at_ = 0;
  std::optional<FftBatch> forward_;
  std::optional<FftBatch> backward_;
  mutable std::array<Replay, max_gpus> replays_;
};

/// From `[row][array][x]` to `[array][row][x]`.
struct SeparateArrays {
  const double* from;
  double* to;
  std::int64_t points;
  std::int64_t rows;
  std::int64_t arrays;

  VLASTA_FORMULA void operator()(std::int64_t line, std::int64_t x) const {
    to[(line % arrays * rows + line / arrays) * points + x] = from[line * points + x];
  }
};

struct SolveIrregularPoisson {
  static constexpr const char* name = "fft_poisson";
  const IrregularPoisson& kernel;
  std::vector<double> weights;
  std::array<double, 2> wall_potentials{};

  double bytes() const {
    return 8.0 * static_cast<double>(kernel.tables().size() + 8 * kernel.field_size());
  }

  /// `walls` is one buffer that starts with their charges, or none.
  template <class Device>
  void run(Device& device, Many<In> densities, Many<In> walls, In tables, Out field) const {
    kernel.solve(device, addresses_of(densities), weights,
                 {walls.size() > 0 ? walls[0].data() : nullptr, wall_potentials}, tables.data(),
                 field.data());
  }
};

}  // namespace vlasta::inline codelets
