#include "codelets/reduction/moments.cuh"
#include "codelets/sweep/cuda/bands.cuh"
#include "codelets/sweep/cuda/kicked_piece.cuh"

namespace vlasta::inline codelets {
namespace {

/// Half a cache line of items, so that two blocks fit on a multiprocessor and overlap.
template <class Real>
constexpr int lanes_of = lane_block_of<Real> / 2;
/// The pieces of one thread.
constexpr int turns = 2;
constexpr int most_pieces = 64;
/// A cluster takes as long however empty its bands are. Past these, going through L2 is quicker.
constexpr int most_bands = 8;
constexpr double least_fill = 0.85;
template <class Real>
constexpr int most_threads = most_pieces / turns* lanes_of<Real>;

/// The layout of shared memory: the table of rows, the mailbox and the band, with the lanes side by
/// side.
template <int Bands, class Real>
struct KickLayout {
  int slots;
  int pitch;  ///< Odd in points, so that neighbouring rows lie in different banks.

  explicit KickLayout(const PlaneGrid& grid)
      : slots(grid.pieces() * lanes_of<Real>), pitch((grid.columns | 1) * lanes_of<Real>) {}

  std::size_t bytes(const PlaneGrid& grid) const {
    return Band::table_size(grid) * sizeof(Real*) + slots * sizeof(DecayingSums<Bands, Real>) +
           sizeof(Real) * grid.height.value * pitch;
  }
};

/// A cluster takes the whole plane of a few items, and turns it in shared memory between the axes.
/// Each band leaves its losses in a row of `lost`, unless that is null. Blocks are not persistent:
/// those that start together read neighbouring memory together.
template <int Bands, class Real>
__global__ void __launch_bounds__(most_threads<Real>, 2)
    kick_whole_planes(const __grid_constant__ Sweep sweep, const __grid_constant__ Rows<Real> f,
                      const __grid_constant__ CutPlane<Bands, Real> plane,
                      const KickLayout<Bands, Real> layout, double* lost) {
  constexpr int lanes = lanes_of<Real>;
  extern __shared__ __align__(16) double shared[];
  __shared__ SplineStencil<Bands, Real> stencils[2][lanes];
  __shared__ Real losses[most_threads<Real> / warp * lanes];
  const Band band{plane, plane.bands.remainder(static_cast<int>(blockIdx.x))};
  const auto thread = static_cast<int>(threadIdx.x);
  const auto lane = static_cast<int>(threadIdx.x % lanes);
  const int item = plane.bands.quotient(static_cast<int>(blockIdx.x)) * lanes + lane;
  auto* const table = reinterpret_cast<Real**>(shared);
  const Mailbox<Bands, Real> mailbox{reinterpret_cast<Real*>(table + Band::table_size(plane)),
                                     layout.slots};
  Real* const values = mailbox.values + mailbox.arrays * layout.slots + lane;

  KickedPiece<Bands, Real> own[turns];
  PiecePlace places[turns];
  const auto slot_of = [&](int turn) { return threadIdx.x + turn * blockDim.x; };
  const auto take = [&](int turn, PiecePlace place) {
    places[turn] = place;
    own[turn] = {.index = place.piece};
  };
  const auto for_turns = [&](const auto& work) {
    VLASTA_UNROLL
    for (int turn = 0; turn < turns; ++turn) {
      if (places[turn].nodes > 0 && item < f.batch)
        work(own[turn], places[turn].line, slot_of(turn));
    }
  };

  VLASTA_UNROLL
  for (int turn = 0; turn < turns; ++turn) take(turn, band.piece_of_row(slot_of(turn) / lanes));
  for_turns([&](auto& piece, int row, int) {
    const Real* value =
        f.at(band.first_row() + row) + (piece.first_node() - 1) * f.point_step + item;
    piece.load(sweep.axes[0],
               [&](bool wanted, int) { return load_widely_if(wanted, value += f.point_step); });
  });
  if (thread < 2 * lanes) {
    const int axis = thread / lanes;
    stencils[axis][lane] = spline_stencil<Bands, Real>(
        sweep.axes[axis], sweep.displacement.cells(axis, min(item, f.batch - 1)));
  }
  Real* const* rows = band.tabulate_rows(f, table);
  for_turns([&](auto& piece, int, int slot) { mailbox.post(slot, piece.sums(plane.along_x)); });
  __syncthreads();
  Real loss = 0;
  for_turns([&](auto& piece, int row, int slot) {
    Real* const first = values + row * layout.pitch;
    const Real of_row =
        piece.shift(sweep.axes[0], plane.along_x,
                    mailbox.around(plane.along_x, piece.index, slot, plane.height.value * lanes),
                    stencils[0][lane], [&](bool wanted, int node, Real value) {
                      if (wanted) first[node * lanes] = value;
                    });
    // What leaves a halo's rows is their owner's to count.
    if (sweep.axes[1].kept.contains(band.first_row() + row)) loss += of_row;
  });
  __syncthreads();

  VLASTA_UNROLL
  for (int turn = 0; turn < turns; ++turn) take(turn, band.piece_of_column(slot_of(turn) / lanes));
  for_turns([&](auto& piece, int column, int slot) {
    const Real* first =
        values + (piece.first_node() - band.first_row()) * layout.pitch + column * lanes;
    piece.load(sweep.axes[1],
               [&](bool wanted, int node) { return wanted ? first[node * layout.pitch] : 0; });
    mailbox.post(slot, piece.sums(plane.along_y));
  });
  sync_cluster(plane.cluster());
  for_turns([&](auto& piece, int column, int) {
    const std::int64_t offset = column * f.point_step + item;
    loss += piece.shift(
        sweep.axes[1], plane.along_y,
        plane.around_in_column(mailbox, piece.index, column, lanes, lane), stencils[1][lane],
        [&](bool wanted, int node, Real value) { store_if(wanted, rows[node] + offset, value); });
  });
  // No block may leave while another reads its mailbox.
  const double sum = sum_over_lanes(loss, lanes, losses, plane.cluster());
  if (lost != nullptr && thread < lanes && item < f.batch) lost[band.rank * f.batch + item] = sum;
}

template <int Bands, class Real>
bool launch(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* outflow) {
  constexpr int lanes = lanes_of<Real>;
  const std::optional<PlaneGrid> grid = PlaneGrid::cut(sweep, {0, 2}, f.length, most_pieces);
  if (!grid) return false;
  const int bands = grid->cluster();
  if (bands > most_bands ||
      (bands > 1 && sweep.points() < least_fill * bands * most_pieces * piece_nodes))
    return false;
  const KickLayout<Bands, Real> layout(*grid);
  const ClusterLaunch shape{kick_whole_planes<Bands, Real>,
                            round_up(divide_up(layout.slots, turns), warp), layout.bytes(*grid),
                            bands};
  if (shape.resident() == 0) return false;
  const bool has_parts = outflow != nullptr && bands > 1;
  double* lost = has_parts ? Scratch(device.scratch).take(1UL * bands * f.batch) : outflow;
  shape.run(device, divide_up(f.batch, lanes) * bands, sweep, f,
            CutPlane<Bands, Real>(sweep, *grid), layout, lost);
  if (has_parts) sum_columns(device, lost, bands, f.batch, outflow, false);
  return true;
}

}  // namespace

template <class Real>
bool kick_small_planes(Cuda& device, const Sweep& sweep, const Rows<Real>& f, double* outflow) {
  return (bands_of(sweep.scheme) == 1 ? launch<1, Real> : launch<2, Real>)(device, sweep, f,
                                                                           outflow);
}

template bool kick_small_planes(Cuda&, const Sweep&, const Rows<double>&, double*);
template bool kick_small_planes(Cuda&, const Sweep&, const Rows<float>&, double*);

}  // namespace vlasta::inline codelets
