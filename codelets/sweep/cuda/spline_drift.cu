#include <cuda_pipeline.h>

#include "codelets/reduction/moments.cuh"
#include "codelets/sweep/cuda/bands.cuh"
#include "codelets/sweep/cuda/predicated.cuh"

namespace vlasta::inline codelets {
namespace {

constexpr int most_threads = 512;

/// The values that one access to shared memory, or one copy to it, can take.
template <class Real>
struct alignas(16) Packet {
  static constexpr int size = 16 / sizeof(Real);
  Real values[size];
};

/// What all threads need to know of the next few items. A few threads work it out, half at a time.
template <int Bands, class Real>
struct alignas(16) ItemRing {
  static constexpr int half = 8;
  static constexpr int size = 2 * half;
  SplineStencil<Bands, Real> stencils[2][size];
  int cells[2][size];  ///< The whole ones of each shift, within the period.
  double velocities[max_group_axes][size];
  double weights[size];

  __device__ void fill_half(const Sweep& sweep, const PlaneGrid& grid, Range items) {
    const int axis = static_cast<int>(threadIdx.x) / half;
    const int item = items.begin + static_cast<int>(threadIdx.x) % half;
    if (axis >= max_group_axes || item >= items.end) return;
    const double* rates = sweep.displacement.rate[axis];
    velocities[axis][slot_of(item)] = rates != nullptr ? rates[item] : 0;
    if (axis == 0) weights[slot_of(item)] = sweep.irregular.weights.of_item(item);
    if (axis != 0 && axis != grid.y_axis) return;
    const bool is_shifted = axis == 0 ? grid.shifts_x : grid.shifts_y;
    const auto stencil = spline_stencil<Bands, Real>(
        sweep.axes[axis], is_shifted ? sweep.displacement.cells(axis, item) : 0);
    stencils[min(axis, 1)][slot_of(item)] = stencil;
    cells[min(axis, 1)][slot_of(item)] = wrap(cells_of(stencil), sweep.axes[axis].points);
  }

  static __device__ int slot_of(int item) { return item & (size - 1); }
};

/// The layout of shared memory: the ring, the table of rows, then two stages and two mailboxes,
/// which the items use in turns.
template <int Bands, class Real>
struct DriftLayout {
  int pitch;  ///< An odd number of packets, so that neighbouring rows lie in different banks.
  int stage_size;
  int mailbox_size;
  bool copies_packets;

  DriftLayout(const PlaneGrid& grid, const Rows<Real>& f)
      : pitch(grid.row_pieces() * piece_nodes + Packet<Real>::size),
        stage_size(grid.band_pieces.value * piece_nodes * pitch),
        mailbox_size(grid.pieces()),
        copies_packets(f.length % Packet<Real>::size == 0 &&
                       f.item_step % Packet<Real>::size == 0) {}

  std::size_t bytes(const PlaneGrid& grid) const {
    return sizeof(ItemRing<Bands, Real>) + Band::table_size(grid) * sizeof(Real*) +
           2 * (stage_size * sizeof(Real) + mailbox_size * sizeof(DecayingSums<Bands, Real>));
  }
};

/// Starts copying `Count` values of every `Count`th of some rows.
template <int Count, class Real>
__device__ void start_copying(Real* to, int pitch, Real* const* rows, std::int64_t offset,
                              int row_count) {
  constexpr int burst = 4;
  VLASTA_UNROLL
  for (int first = 0; first < piece_nodes; first += burst * Count) {
    const Real* from[burst];
    VLASTA_UNROLL
    for (int next = 0; next < burst; ++next) from[next] = rows[first + next * Count] + offset;
    VLASTA_UNROLL
    for (int next = 0; next < burst; ++next, to += Count * pitch)
      start_copy_if<Count * sizeof(Real)>(first + next * Count < row_count, to, from[next]);
  }
}

/// Starts loading a thread's share of the rows that lie `cells` beyond its piece of a column.
template <int Bands, class Real>
__device__ void start_loading(const Band& band, const DriftLayout<Bands, Real>& layout,
                              PiecePlace own, int cells, Real* const* rows, std::int64_t offset,
                              Real* stage) {
  constexpr int size = Packet<Real>::size;
  int first = own.first_node() + cells;
  if (first >= band.grid.rows) first -= band.grid.rows;
  Real* to = stage + (own.first_node() - band.first_row()) * layout.pitch;
  if (!layout.copies_packets)
    return start_copying<1>(to + own.line, layout.pitch, rows + first, offset + own.line,
                            own.nodes);
  // The threads of those rows take their packets in order.
  const int spread = own.line * size;
  const int row = size == 2 ? (spread >= band.columns() ? 1 : 0) : spread / band.columns();
  const int column = spread - row * band.columns();
  start_copying<size>(to + row * layout.pitch + column, layout.pitch, rows + first + row,
                      offset + column, own.nodes - row);
}

/// Solves and shifts a piece of a row within its stage, by the fraction of a cell.
template <int Bands, class Real>
__device__ void shift_row(const CutPlane<Bands, Real>& plane, PiecePlace place, Real* row,
                          const Mailbox<Bands, Real>& mailbox,
                          const SplineStencil<Bands, Real>& stencil) {
  constexpr int size = Packet<Real>::size;
  auto* packets = reinterpret_cast<Packet<Real>*>(row + place.first_node());
  LinePiece<Bands, Real> piece;
  if (place.nodes > 0) {
    VLASTA_UNROLL
    for (int node = 0; node < piece_nodes; node += size) {
      const Packet<Real> packet = packets[node / size];
      VLASTA_UNROLL
      for (int next = 0; next < size; ++next) piece.values[node + next] = packet.values[next];
    }
    mailbox.post(static_cast<int>(threadIdx.x), piece.sums(plane.along_x, place.nodes));
  }
  __syncthreads();
  if (place.nodes > 0) {
    piece.interpolate(plane.along_x, place.nodes,
                      mailbox.around(plane.along_x, place.piece, static_cast<int>(threadIdx.x),
                                     plane.height.value),
                      SplineStencil<Bands, Real>(stencil));
    VLASTA_UNROLL
    for (int node = 0; node < piece_nodes; node += size) {
      Packet<Real> packet;
      VLASTA_UNROLL
      for (int next = 0; next < size; ++next) packet.values[next] = piece.values[node + next];
      packets[node / size] = packet;
    }
  }
  __syncthreads();
}

/// The moments of a thread's piece of a column.
struct ColumnMoments {
  Totals<double> totals;
  double density[piece_nodes] = {};

  template <int Bands, class Real>
  __device__ void add(const LinePiece<Bands, Real>& piece, int nodes,
                      const ItemRing<Bands, Real>& ring, int slot) {
    const double weight = ring.weights[slot];
    const auto add_node = [&](int node) {
      const double share = weight * piece.values[node];
      density[node] += share;
      totals.add(piece.values[node], share);
    };
    if (nodes == piece_nodes) {
      VLASTA_UNROLL
      for (int node = 0; node < piece_nodes; ++node) add_node(node);
    } else {
      VLASTA_UNROLL
      for (int node = 0; node < piece_nodes - 1; ++node) {
        if (node < nodes) add_node(node);
      }
    }
    totals.weigh({{ring.velocities[0], ring.velocities[1], ring.velocities[2]}}, slot);
  }

  /// For all threads of a block.
  __device__ void store(const Band& band, PiecePlace own, const StripWeights& weights,
                        const MomentParts& parts) const {
    const int x = band.first_column + own.line;
    VLASTA_UNROLL
    for (int node = 0; node < piece_nodes; ++node) {
      const int row = band.row_in_strip(own.first_node() + node);
      if (node < own.nodes) parts.own_density()[row * band.grid.columns + x] = density[node];
    }
    parts.store(totals, own.nodes > 0 ? weights.of_point(x) : 1);
  }
};

/// A thread shifts a piece of a row, then a piece of a column, whose density it keeps as it walks
/// through the items. The whole cells of a shift only choose the rows that are loaded and the
/// column that is read, so its points stay the same. Loads run two items ahead.
template <int Bands, class Real>
__global__ void __launch_bounds__(most_threads, 1)
    drift_pieces(const __grid_constant__ Sweep sweep, const __grid_constant__ Rows<Real> f,
                 const __grid_constant__ CutPlane<Bands, Real> plane,
                 const DriftLayout<Bands, Real> layout, const MomentParts parts, bool sums) {
  using Ring = ItemRing<Bands, Real>;
  extern __shared__ __align__(16) double shared[];
  Ring& ring = *reinterpret_cast<Ring*>(shared);
  const int thread = static_cast<int>(threadIdx.x);
  const Band band = Band::of_block(plane, parts.block_in_marcher());
  const Range items = parts.items();
  auto* const table = reinterpret_cast<Real**>(&ring + 1);
  auto* const stages = reinterpret_cast<Real*>(table + Band::table_size(plane));
  Real* const mailboxes = stages + 2 * layout.stage_size;
  Real* const* rows = band.tabulate_rows(f, table);
#pragma unroll 1
  for (int ahead = 0; ahead < Ring::size; ahead += Ring::half)
    ring.fill_half(sweep, plane, {items.begin + ahead, items.end});
  __syncthreads();

  const auto stage_of = [&](int item) { return stages + item % 2 * layout.stage_size; };
  const auto fetch = [&](PiecePlace own, int item) {
    if (item < items.end && own.nodes > 0) {
      start_loading(band, layout, own, ring.cells[1][Ring::slot_of(item)], rows, item * f.item_step,
                    stage_of(item));
    }
    __pipeline_commit();
  };
#pragma unroll 1
  for (int ahead = 0; ahead < 2; ++ahead) fetch(band.piece_of_column(thread), items.begin + ahead);
  __pipeline_wait_prior(1);
  __syncthreads();

  ColumnMoments moments;
  for (int item = items.begin; item < items.end; ++item) {
    const int slot = Ring::slot_of(item);
    Real* const stage = stage_of(item);
    const Mailbox<Bands, Real> mailbox{
        mailboxes + item % 2 * Mailbox<Bands, Real>::arrays * layout.mailbox_size,
        layout.mailbox_size};
    if (plane.shifts_x) {
      const PiecePlace place = band.piece_of_row(afresh(thread));
      shift_row(plane, place, stage + place.line * layout.pitch, mailbox, ring.stencils[0][slot]);
    }

    const PiecePlace own = band.piece_of_column(afresh(thread));
    LinePiece<Bands, Real> piece;
    if (own.nodes > 0) {
      int column = own.line + ring.cells[0][slot];
      if (column >= plane.columns) column -= plane.columns;
      const Real* first = stage + (own.first_node() - band.first_row()) * layout.pitch + column;
      VLASTA_UNROLL
      for (int node = 0; node < piece_nodes; ++node)
        piece.values[node] = first[node * layout.pitch];
      if (plane.shifts_y) mailbox.post(thread, piece.sums(plane.along_y, own.nodes));
    }
    // This barrier also publishes the next item's stage.
    __pipeline_wait_prior(0);
    sync_cluster(plane.cluster());
    if (own.nodes > 0) {
      // Reads from other blocks would queue behind the loads.
      DecayingSums<Bands, Real> around;
      if (plane.shifts_y) around = plane.around_in_column(mailbox, own.piece, own.line);
      fetch(own, item + 2);
      if (plane.shifts_y) {
        piece.interpolate(plane.along_y, own.nodes, around,
                          SplineStencil<Bands, Real>(ring.stencils[1][slot]));
      }
      const std::int64_t offset = item * f.item_step + own.line;
      VLASTA_UNROLL
      for (int node = 0; node < piece_nodes; ++node)
        store_if(node < own.nodes, rows[own.first_node() + node] + offset, piece.values[node]);
      if (sums) moments.add(piece, own.nodes, ring, slot);
    }
    // Every thread is done with the half of the ring before this item.
    if (item > items.begin && (item - items.begin) % Ring::half == 0)
      ring.fill_half(sweep, plane, {item + Ring::half, items.end});
  }
  // No block may leave while another reads its mailbox.
  sync_cluster(plane.cluster());
  if (sums) moments.store(band, band.piece_of_column(thread), sweep.irregular.weights, parts);
}

template <int Bands, class Real>
bool launch(Cuda& device, const Sweep& sweep, Range axes, const Rows<Real>& f, double* moments) {
  // A pass that saves two others pays on shorter lines.
  const int shortest = shortest_cut_line / axes.size();
  // A smaller block needs less shared memory.
  for (int threads = most_threads; threads >= 4 * warp; threads /= 2) {
    const std::optional<PlaneGrid> grid = PlaneGrid::cut(sweep, axes, f.length, threads);
    if (!grid || grid->width.value * grid->height.value < smallest_plane_in_pieces ||
        std::min(grid->columns, grid->rows) < shortest)
      return false;
    const DriftLayout<Bands, Real> layout(*grid, f);
    const ClusterLaunch shape{drift_pieces<Bands, Real>, round_up(grid->pieces(), warp),
                              layout.bytes(*grid), grid->cluster()};
    const int resident = shape.resident();
    if (resident == 0) continue;
    const MomentParts parts(device, sweep.points(), f.batch,
                            grid->planes * grid->stripes * grid->bands.value, resident,
                            sweep.shape.cuda_march);
    shape.run(device, parts.blocks(), sweep, f, CutPlane<Bands, Real>(sweep, *grid), layout, parts,
              moments != nullptr);
    if (moments != nullptr) parts.add_up(device, moments);
    return true;
  }
  return false;
}

}  // namespace

template <class Real>
bool drift_splines(Cuda& device, const Sweep& sweep, Range axes, const Rows<Real>& f,
                   double* moments) {
  return (bands_of(sweep.scheme) == 1 ? launch<1, Real> : launch<2, Real>)(device, sweep, axes, f,
                                                                           moments);
}

template bool drift_splines(Cuda&, const Sweep&, Range, const Rows<double>&, double*);
template bool drift_splines(Cuda&, const Sweep&, Range, const Rows<float>&, double*);

}  // namespace vlasta::inline codelets
