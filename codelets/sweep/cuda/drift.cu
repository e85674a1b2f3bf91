#include "codelets/reduction/moments.cuh"
#include "codelets/sweep/cuda/passes.cuh"

namespace vlasta::inline codelets {
namespace {

template <class Real>
constexpr int band_rows_of = 8 * values_a_double<Real>;
constexpr int most_threads = 512;

/// A team of threads, one a column, owns a band of rows: whole rows, or a chunk of long ones.
struct DriftGrid {
  int team = 0;
  int width = 0;  ///< The columns that a team writes.
  int chunks = 0;
  int bands = 0;
  int teams = 0;
  int teams_a_block = 0;
  int pitch = 0;
};

/// Interpolates in y straight from coalesced loads, then in x through shared memory, while the
/// next item's loads are in flight.
template <class Kind, bool OneTile, bool Weighted, class Real>
__global__ void __launch_bounds__(most_threads)
    drift_bands(const __grid_constant__ Sweep sweep, const Rows<Real> from, const Rows<Real> to,
                const DriftGrid grid, const MomentParts parts) {
  extern __shared__ __align__(16) double shared[];
  constexpr int taps = Kind::taps;
  constexpr int band_rows = band_rows_of<Real>;
  const int nx = sweep.axes[0].points;
  const int ny = sweep.axes[1].points;
  const int member = static_cast<int>(threadIdx.x) % grid.team;
  const int team_in_block = static_cast<int>(threadIdx.x) / grid.team;
  const int team = parts.block_in_marcher() * grid.teams_a_block + team_in_block;
  const bool loads = team_in_block < grid.teams_a_block && team < grid.teams;
  const int x = team % grid.chunks * grid.width + member;
  const int first_y = team / grid.chunks % grid.bands * band_rows;
  const int first_row = team / grid.chunks / grid.bands * ny;
  const int rows = loads && member < grid.width && x < nx ? min(band_rows, ny - first_y) : 0;

  Foot feet[2];
  Real column[band_rows + taps - 1];
  const auto start_loading = [&](int item) {
    VLASTA_UNROLL
    for (int axis = 0; axis < 2; ++axis) {
      feet[axis] = locate_foot(sweep.displacement.cells(axis, item), axis == 0 ? nx : ny, true);
    }
    const int source_x = grid.chunks == 1 ? x : wrap(x + first_tap<taps>(feet[0]), nx);
    const std::int64_t offset = item * from.item_step + source_x;
    int y = wrap(first_y + first_tap<taps>(feet[1]), ny);
    VLASTA_UNROLL
    for (Real& value : column) {
      value = loads ? __ldg(from.template at<OneTile>(first_row + y) + offset) : 0;
      y = y + 1 == ny ? 0 : y + 1;
    }
  };

  Totals<double> totals;
  double density[band_rows] = {};
  const Range items = parts.items();
  start_loading(items.begin);
  for (int item = items.begin; item < items.end; ++item) {
    Real* band = reinterpret_cast<Real*>(shared) +
                 ((item & 1) * grid.teams_a_block + team_in_block) * band_rows * grid.pitch;
    if (loads) {
      const auto along_y = Kind::at(sweep.scheme, feet[1]);
      Real shifted[band_rows];
      VLASTA_UNROLL
      for (int row = 0; row < band_rows; ++row) {
        shifted[row] = along_y.apply([&](int tap) { return column[row + tap]; });
      }
      const int slot = grid.chunks == 1 ? wrap(x - first_tap<taps>(feet[0]), nx) : member;
#pragma unroll 1
      for (int copy = slot; copy < grid.pitch; copy += grid.team) {
        VLASTA_UNROLL
        for (int row = 0; row < band_rows; ++row) band[row * grid.pitch + copy] = shifted[row];
      }
    }
    const Foot foot_x = feet[0];
    if (item + 1 < items.end) start_loading(item + 1);
    const auto along_x = Kind::at(sweep.scheme, foot_x);
    __syncthreads();
    const std::int64_t offset = item * to.item_step + x;
    const double weight = Weighted ? sweep.irregular.weights.of_item(item) : 1;
    VLASTA_UNROLL
    for (int row = 0; row < band_rows; ++row) {
      if (row >= rows) break;
      const Real f = along_x.apply([&](int tap) { return band[row * grid.pitch + member + tap]; });
      __stcs(to.template at<OneTile>(first_row + first_y + row) + offset, f);
      density[row] += weight * f;
      totals.add(f, weight * f);
    }
    totals.weigh(sweep.displacement, item);
  }
  VLASTA_UNROLL
  for (int row = 0; row < band_rows; ++row) {
    if (row < rows) parts.own_density()[(first_row + first_y + row) * nx + x] = density[row];
  }
  parts.store(totals, Weighted && rows > 0 ? sweep.irregular.weights.of_point(x) : 1);
}

DriftGrid plan_bands(const Sweep& sweep, int taps, int band_rows) {
  const int nx = sweep.axes[0].points;
  DriftGrid grid;
  grid.chunks = nx <= most_threads ? 1 : divide_up(nx, most_threads / 2 - 16);
  grid.width = grid.chunks == 1 ? nx : round_up(divide_up(nx, grid.chunks), 4);
  grid.pitch = grid.width + taps - 1;
  grid.team = grid.chunks == 1 ? nx : grid.pitch;
  grid.bands = divide_up(sweep.axes[1].points, band_rows);
  grid.teams = grid.chunks * grid.bands * sweep.axes[2].points;
  // Near the size of block that is asked for, the one that leaves the fewest threads idle.
  const int most =
      std::min({2 * sweep.shape.cuda_threads, most_threads, 32 * grid.team}) / grid.team;
  const auto threads_with = [&](int teams) {
    return divide_up(grid.teams, teams) * round_up(teams * grid.team, warp);
  };
  grid.teams_a_block =
      std::clamp(sweep.shape.cuda_threads / grid.team, 1, std::min(grid.teams, 32));
  for (int teams = divide_up(grid.teams_a_block, 2); teams <= std::min(most, grid.teams); ++teams) {
    if (threads_with(teams) < 0.95 * threads_with(grid.teams_a_block)) grid.teams_a_block = teams;
  }
  return grid;
}

}  // namespace

template <class Real>
void drift_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& from, const Rows<Real>& to,
                  double* moments) {
  const auto launch = [&]<class Kind>() {
    const DriftGrid grid = plan_bands(sweep, Kind::taps, band_rows_of<Real>);
    const auto kernel_for = [&]<bool Weighted>() {
      return from.is_one_tile() ? drift_bands<Kind, true, Weighted, Real>
                                : drift_bands<Kind, false, Weighted, Real>;
    };
    const auto kernel = sweep.irregular.weights.any() ? kernel_for.template operator()<true>()
                                                      : kernel_for.template operator()<false>();
    const int threads = round_up(grid.team * grid.teams_a_block, warp);
    const std::size_t bytes =
        2 * sizeof(Real) * grid.teams_a_block * band_rows_of<Real> * grid.pitch;
    const MomentParts parts(device, sweep.points(), from.batch,
                            divide_up(grid.teams, grid.teams_a_block),
                            resident_blocks(kernel, threads, bytes), sweep.shape.cuda_march);
    kernel<<<parts.blocks(), threads, bytes, device.stream>>>(sweep, from, to, grid, parts);
    parts.add_up(device, moments);
  };
  with_stencil<Real>(sweep.scheme, sweep.positive, [&]<class Kind, int Bands>() {
    if constexpr (Bands == 0) launch.template operator()<Kind>();
  });
}

template void drift_planes(Cuda&, const Sweep&, const Rows<double>&, const Rows<double>&, double*);
template void drift_planes(Cuda&, const Sweep&, const Rows<float>&, const Rows<float>&, double*);

}  // namespace vlasta::inline codelets
