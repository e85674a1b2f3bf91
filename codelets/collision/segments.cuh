#pragma once

#include <cooperative_groups.h>

#include <array>
#include <bit>

#include "codelets/collision/collide.hpp"
#include "codelets/common/launch.cuh"

namespace vlasta {

inline constexpr int most_team_threads = 256;
inline constexpr int most_cluster_blocks = 8;

/// How lines are shared out: a thread takes one segment at one item, neighbouring threads take
/// `lanes` neighbouring items, and a line goes through all the warps of a cluster of `blocks`.
struct Split {
  int axis = 0;
  int lanes = 1;
  int threads = warp;
  int blocks = 1;
  int groups = 1;  ///< Of `lanes` items.
  int chunks = 1;  ///< Of lines.
};

/// Where the threads of a line meet. Its two halves are used in turns, which saves a barrier.
struct Mailbox {
  static constexpr int longest_message = 5;
  double of_warps[2][longest_message][most_team_threads];
  double of_blocks[2][longest_message][most_cluster_blocks * warp];
};

/// A Team of one thread, which keeps a segment of each line in registers.
template <class Real>
class Segment {
 public:
  using Value = double;
  using Array = std::array<double, segment_nodes>;
  static constexpr bool is_split = true;

  struct Line {
    const Segment& team;
    int first_point;
    Real* first;  ///< Null if the segment lies in several tiles.

    __device__ Real* at(int node) const {
      return first != nullptr ? first + node * team.step_
                              : team.strip_.at(first_point + node * team.axis_.stride) + team.item;
    }
    __device__ double read(int node) const { return node < team.count_ ? *at(node) : 0; }
    __device__ void write(int node, double value) const {
      if (node < team.count_) store_to_global(at(node), static_cast<Real>(value));
    }
  };

  __device__ Segment(const Collision& collision, const StripOf<Real>& strip, const Split& split,
                     Mailbox& mailbox)
      : strip_(strip),
        split_(split),
        axis_(collision.axes[split.axis]),
        mailbox_(mailbox),
        lane_(static_cast<int>(threadIdx.x) & (split.lanes - 1)),
        block_(static_cast<int>(blockIdx.x) % split.blocks),
        step_(axis_.stride * strip.point_step) {
    const int segment = (block_ * split.threads + static_cast<int>(threadIdx.x)) / split.lanes;
    const int own_item = static_cast<int>(blockIdx.x) / split.blocks * split.lanes + lane_;
    item = min(own_item, strip.batch - 1);
    first_node = segment * segment_nodes;
    count_ = own_item < strip.batch ? min(axis_.points - first_node, segment_nodes) : 0;
    nodes = axis_.segment(collision.tables, segment);
    lines = even_part(collision.lines(split.axis), split.chunks, static_cast<int>(blockIdx.y));
    // A block may be written to only once it runs.
    if (split.blocks > 1) wait_for_cluster();
  }

  __device__ bool holds(int node) const { return node < count_; }
  __device__ Array array(int /*slot*/) const { return {}; }
  __device__ Line line(int index) const {
    if (index + 1 < lines.end) {
      const Line next = locate(index + 1);
      if (next.first != nullptr) {
        each([&](int node) {
          if (holds(node)) prefetch_to_l2(next.first + node * step_);
        });
      }
    }
    return locate(index);
  }

  template <class... Actions>
  __device__ void each(const Actions&... actions) const {
    const auto for_all = [](const auto& action) {
      VLASTA_UNROLL
      for (int node = 0; node < segment_nodes; ++node) action(node);
    };
    (for_all(actions), ...);
  }
  template <class Action>
  __device__ void each_downwards(const Action& action) const {
    VLASTA_UNROLL
    for (int node = segment_nodes - 1; node >= 0; --node) action(node);
  }

  template <int Count>
  __device__ void sum(double (&values)[Count]) {
    Sums<Count> own;
    VLASTA_UNROLL
    for (int index = 0; index < Count; ++index) own.of[index] = values[index];
    for (int distance = split_.lanes; distance < warp; distance *= 2)
      own = own.then(fetch_from(own, in_warp() ^ distance));
    own = chain_others<true>(own, {}, warps(), split_.blocks);
    VLASTA_UNROLL
    for (int index = 0; index < Count; ++index) values[index] = own.of[index];
  }
  template <class Map>
  __device__ Map from_below(const Map& own, const Map& identity) {
    return scan<true>(own, identity);
  }
  template <class Map>
  __device__ Map from_above(const Map& own, const Map& identity) {
    return scan<false>(own, identity);
  }

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes)
  NodeTable nodes;
  Range lines;
  int item;
  int first_node;
  // NOLINTEND(misc-non-private-member-variables-in-classes)

 private:
  template <int Count>
  struct Sums {
    double of[Count];

    __device__ Sums then(Sums later) const {
      VLASTA_UNROLL
      for (int index = 0; index < Count; ++index) later.of[index] += of[index];
      return later;
    }
  };
  template <class Map>
  using Words = std::array<double, sizeof(Map) / sizeof(double)>;

  template <class Map, class Word>
  __device__ static Map assemble(const Word& word) {
    Words<Map> words;
    VLASTA_UNROLL
    for (unsigned index = 0; index < words.size(); ++index) words[index] = word(index);
    return std::bit_cast<Map>(words);
  }
  template <class Map>
  __device__ static Map fetch_from(const Map& own, int thread) {
    const auto words = std::bit_cast<Words<Map>>(own);
    return assemble<Map>([&](int index) { return __shfl_sync(~0U, words[index], thread); });
  }
  template <class Map, class Rows>
  __device__ static void post(const Map& map, Rows* rows, int place) {
    const auto words = std::bit_cast<Words<Map>>(map);
    VLASTA_UNROLL
    for (unsigned index = 0; index < words.size(); ++index) rows[index][place] = words[index];
  }
  __device__ static void wait_for_cluster() {
#if __CUDA_ARCH__ >= 900
    cooperative_groups::this_cluster().sync();
#endif
  }

  __device__ int in_warp() const { return static_cast<int>(threadIdx.x) % warp; }
  __device__ int warps() const { return split_.threads / warp; }

  __device__ Line locate(int index) const {
    const int first = axis_.first_point_of(index) + first_node * axis_.stride;
    const int tile = strip_.tile_of(first);
    const bool is_whole = first + (count_ - 1) * axis_.stride < strip_.first_point[tile + 1];
    Real* values = strip_.values[tile] + (first - strip_.first_point[tile]) * strip_.point_step;
    return {*this, first, is_whole ? values + item : nullptr};
  }

  /// Chains the first `blocks` blocks, counted in the direction of the sweep, and then this block's
  /// first `own_warps` warps unless those blocks include it. `of_warp` counts in a warp's last
  /// segment.
  template <bool Upwards, class Map>
  __device__ Map chain_others(const Map& of_warp, Map chain, int own_warps, int blocks) {
    const int lanes = split_.lanes;
    const auto extend = [&](Map map, const auto& rows, int count) {
      for (int place = lane_; place < count * lanes; place += lanes)
        map = map.then(assemble<Map>([&](int index) { return rows[index][place]; }));
      return map;
    };
    turn_ = 1 - turn_;
    const int thread = static_cast<int>(Upwards ? threadIdx.x : split_.threads - 1 - threadIdx.x);
    if (thread % warp >= warp - lanes)
      post(of_warp, mailbox_.of_warps[turn_], thread / warp * lanes + lane_);
    __syncthreads();
#if __CUDA_ARCH__ >= 900
    if (split_.blocks > 1) {
      const int block = Upwards ? block_ : split_.blocks - 1 - block_;
      if (threadIdx.x < lanes * split_.blocks) {
        Mailbox* other =
            cooperative_groups::this_cluster().map_shared_rank(&mailbox_, threadIdx.x / lanes);
        post(extend(chain, mailbox_.of_warps[turn_], warps()), other->of_blocks[turn_],
             block * lanes + lane_);
      }
      wait_for_cluster();
      chain = extend(chain, mailbox_.of_blocks[turn_], blocks);
      if (blocks > block) return chain;
    }
#endif
    return extend(chain, mailbox_.of_warps[turn_], own_warps);
  }

  template <bool Upwards, class Map>
  __device__ Map scan(Map own, const Map& identity) {
    const int thread = static_cast<int>(Upwards ? threadIdx.x : split_.threads - 1 - threadIdx.x);
    const auto earlier = [&](int distance) {
      return fetch_from(own, Upwards ? in_warp() - distance : in_warp() + distance);
    };
    for (int distance = split_.lanes; distance < warp; distance *= 2) {
      const Map chained = earlier(distance).then(own);
      if (thread % warp >= distance) own = chained;
    }
    const Map in_this_warp = earlier(split_.lanes);
    const Map before = chain_others<Upwards>(own, identity, thread / warp,
                                             Upwards ? block_ : split_.blocks - 1 - block_);
    return thread % warp >= split_.lanes ? before.then(in_this_warp) : before;
  }

  const StripOf<Real>& strip_;
  const Split& split_;
  const CollisionAxis& axis_;
  Mailbox& mailbox_;
  int lane_;
  int block_;
  std::int64_t step_;
  int count_;
  int turn_ = 0;
};

}  // namespace vlasta
