#pragma once

#include <cooperative_groups.h>

#include <array>
#include <bit>
#include <cstdint>

#include "codelets/collision/arrivals.cuh"
#include "codelets/common/launch.cuh"

namespace vlasta::inline codelets {

inline constexpr int most_block_warps = 8;
inline constexpr int most_cluster_blocks = 8;
inline constexpr int most_lanes = 16;
inline constexpr int most_cluster_lanes = 8;

/// The threads that share a line. They lie `lanes` apart, through all the warps of a cluster of
/// `blocks` blocks. Every thread of the cluster makes the same calls.
class Partners {
 public:
  struct alignas(16) Message {
    double words[6];
  };
  /// Its two halves are used in turns, which saves a barrier.
  struct Mailbox {
    Message of_warps[2][most_block_warps][most_lanes];
    Message of_blocks[2][most_cluster_blocks][most_cluster_lanes];
    ArrivalCount arrivals[2];
  };

  __device__ Partners(int lanes, int blocks, Mailbox& mailbox)
      : lanes_(lanes), blocks_(blocks), mailbox_(mailbox) {
#if __CUDA_ARCH__ >= 900
    if (blocks == 1) return;
    if (threadIdx.x < 2) mailbox.arrivals[threadIdx.x].start();
    cooperative_groups::this_cluster().sync();
#endif
  }
#if __CUDA_ARCH__ >= 900
  /// A block stays until its messages have arrived.
  __device__ ~Partners() {
    if (blocks_ > 1) cooperative_groups::this_cluster().sync();
  }
#endif

  __device__ int lane() const { return static_cast<int>(threadIdx.x) & (lanes_ - 1); }
  __device__ int block() const {
#if __CUDA_ARCH__ >= 900
    return static_cast<int>(__clusterRelativeBlockRank());
#else
    return 0;
#endif
  }

  /// All get the same bits.
  template <int Count>
  __device__ void sum(double (&values)[Count]) {
    auto own = assemble<Sums<Count>>([&](int index) { return values[index]; });
    for (int distance = lanes_; distance < warp; distance *= 2)
      own = own.then(fetch_from(own, static_cast<int>(threadIdx.x) ^ distance));
    own = chain<true, true>(own, {});
    VLASTA_UNROLL
    for (int index = 0; index < Count; ++index) values[index] = own.of[index];
  }

  /// Chains the maps of the partners below this one, from the lowest up.
  template <class Map>
  __device__ Map from_below(const Map& own, const Map& identity) {
    return scan<true>(own, identity);
  }
  template <class Map>
  __device__ Map from_above(const Map& own, const Map& identity) {
    return scan<false>(own, identity);
  }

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
  /// Counted in the direction of a sweep.
  template <bool Upwards>
  __device__ static unsigned thread() {
    return Upwards ? threadIdx.x : blockDim.x - 1 - threadIdx.x;
  }

  /// Loads them all at once, so that only the arithmetic is in sequence.
  template <class Map, int Senders, int Lanes>
  __device__ Map extend(Map map, const Message (&messages)[Senders][Lanes], int count) const {
    constexpr int burst = 4;
    VLASTA_UNROLL
    for (int first = 0; first < Senders && first < count; first += burst) {
      Map later[burst];
      VLASTA_UNROLL
      for (int index = 0; index < burst; ++index)
        later[index] =
            assemble<Map>([&](int word) { return messages[first + index][lane()].words[word]; });
      VLASTA_UNROLL
      for (int index = 0; index < burst && first + index < count; ++index)
        map = map.then(later[index]);
    }
    return map;
  }

#if __CUDA_ARCH__ >= 900
  /// Gives each block of the cluster this block's map. The cluster's own barrier would also wait
  /// for all stores to global memory.
  template <class Map>
  __device__ void share_with_blocks(const Map& identity, int place) {
    const int turn = rounds_ % 2;
    ArrivalCount& arrivals = mailbox_.arrivals[turn];
    if (threadIdx.x == 0)
      arrivals.expect(static_cast<std::uint32_t>(sizeof(Map) * lanes_ * blocks_));
    if (threadIdx.x < lanes_ * blocks_) {
      const auto words = std::bit_cast<Words<Map>>(
          extend(identity, mailbox_.of_warps[turn], static_cast<int>(blockDim.x) / warp));
      Mailbox* other = cooperative_groups::this_cluster().map_shared_rank(
          &mailbox_, threadIdx.x >> (__ffs(lanes_) - 1));
      VLASTA_UNROLL
      for (unsigned word = 0; word < words.size(); ++word)
        other->arrivals[turn].deliver(&other->of_blocks[turn][place][lane()].words[word],
                                      words[word]);
    }
    while (!arrivals.has_completed(rounds_ / 2 % 2)) {
    }
  }
#endif

  /// Chains the warps before this one, or `All` of them. `of_warp` counts in its last segment.
  template <bool Upwards, bool All, class Map>
  __device__ Map chain(const Map& of_warp, const Map& identity) {
    const int turn = rounds_ % 2;
    const int own_warp = thread<Upwards>() / warp;
    if (thread<Upwards>() % warp >= warp - lanes_) {
      const auto words = std::bit_cast<Words<Map>>(of_warp);
      VLASTA_UNROLL
      for (unsigned word = 0; word < words.size(); ++word)
        mailbox_.of_warps[turn][own_warp][lane()].words[word] = words[word];
    }
    __syncthreads();
    Map map = identity;
#if __CUDA_ARCH__ >= 900
    if (blocks_ > 1) {
      const int own_block = Upwards ? block() : blocks_ - 1 - block();
      share_with_blocks(identity, own_block);
      map = extend(map, mailbox_.of_blocks[turn], All ? blocks_ : own_block);
    }
#endif
    ++rounds_;
    if (All && blocks_ > 1) return map;
    return extend(map, mailbox_.of_warps[turn],
                  All ? static_cast<int>(blockDim.x) / warp : own_warp);
  }

  template <bool Upwards, class Map>
  __device__ Map scan(Map own, const Map& identity) {
    const int in_warp = thread<Upwards>() % warp;
    const auto earlier = [&](int distance) {
      return fetch_from(own, static_cast<int>(threadIdx.x) + (Upwards ? -distance : distance));
    };
    for (int distance = lanes_; distance < warp; distance *= 2) {
      const Map chained = earlier(distance).then(own);
      if (in_warp >= distance) own = chained;
    }
    const Map in_this_warp = earlier(lanes_);
    const Map before = chain<Upwards, false>(own, identity);
    return in_warp >= lanes_ ? before.then(in_this_warp) : before;
  }

  int lanes_;
  int blocks_;
  Mailbox& mailbox_;
  unsigned rounds_ = 0;
};

}  // namespace vlasta::inline codelets
