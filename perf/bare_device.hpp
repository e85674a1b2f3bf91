#pragma once

#include <omp.h>

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "codelets/sweep/sweep.hpp"
#include "runtime/buffer.hpp"
#include "solver/run/costs.hpp"
#if VLASTA_CUDA
#include "runtime/cuda_check.hpp"
#endif

namespace vlasta {

/// The addresses of a strip's tiles, `step` apart in a list of all tiles.
struct TileList {
  double** first;
  std::ptrdiff_t step;
  double*& operator()(int tile) const { return first[tile * step]; }
};

/// Memory and threads for running kernels with no runtime.
template <class Device, class Real>
class BareDevice;

template <class Real>
class BareDevice<Cpu, Real> {
 public:
  BareDevice(const RunPlan& plan, const Costs& costs) : threads_(plan.cpu_workers) {
    const auto size = static_cast<std::size_t>(costs.cpu_scratch_bytes / 8);
    for (Cpu& thread : threads_) thread.scratch = {allocate(size), size};
  }

  Cpu& device() { return threads_.front(); }
  double* allocate(std::size_t size) { return memory_.emplace_back(size).values().data(); }
  const double* upload(std::span<const double> values) {
    double* array = allocate(values.size());
    return std::ranges::copy(values, array), array;
  }
  std::vector<double*> allocate_tiles(const Tiling& tiling) {
    const TileOffsets offsets = lay_out(tiling, [](int, int) { return true; });
    double* all = allocate(offsets.size);
    std::vector<double*> tiles;
    for (const std::size_t offset : offsets.of_tiles) tiles.push_back(all + offset);
    return tiles;
  }

  template <class Work>
  void share_out(int count, const Work& work) {
#pragma omp parallel for schedule(static) num_threads(threads_.size())
    for (int index = 0; index < count; ++index) work(threads_[omp_get_thread_num()], index);
  }
  static void sweep(Cpu& device, const Sweep& work, const StripShape& shape, TileList tiles,
                    SweepSums sums) {
    vlasta::sweep(device, work, shape.with<Real>(tiles), sums);
  }
  void wait() {}

 private:
  std::vector<Cpu> threads_;
  std::deque<HostMemory> memory_;
};

#if VLASTA_CUDA
template <class Real>
class BareDevice<Cuda, Real> : SpareTiles<Real> {
 public:
  BareDevice(const RunPlan& plan, const Costs& costs) : has_spares_(plan.has_spare_tiles) {
    const auto size = static_cast<std::size_t>(costs.gpu_scratch_bytes / 8) + 4096;
    device_.scratch = {allocate(size), size};
  }

  Cuda& device() { return device_; }
  double* allocate(std::size_t size) {
    void* array = nullptr;
    check(cudaMalloc(&array, size * sizeof(double)));
    memory_.emplace_back(array, cudaFree);
    return static_cast<double*>(array);
  }
  const double* upload(std::span<const double> values) {
    double* array = allocate(values.size());
    check(cudaMemcpy(array, values.data(), values.size_bytes(), cudaMemcpyHostToDevice));
    return array;
  }
  std::vector<double*> allocate_tiles(const Tiling& tiling) {
    std::vector<double*> tiles(static_cast<std::size_t>(tiling.fast.blocks()) *
                               tiling.slow.blocks());
    spares_.resize(has_spares_ ? std::max(tiling.fast.blocks(), tiling.slow.blocks()) : 0);
    for (auto* arrays : {&tiles, &spares_}) {
      for (double*& array : *arrays) array = allocate(tiling.tile_capacity());
    }
    return tiles;
  }

  template <class Work>
  void share_out(int count, const Work& work) {
    for (int index = 0; index < count; ++index) work(device_, index);
  }
  void sweep(Cuda& device, const Sweep& work, const StripShape& shape, TileList tiles,
             SweepSums sums) {
    shape_ = shape;
    tiles_ = tiles;
    vlasta::sweep(device, work, shape.with<Real>(tiles), sums, has_spares_ ? this : nullptr);
  }
  static void wait() {
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  }

 private:
  StripOf<Real> spares() override { return shape_.with<Real>(TileList{spares_.data(), 1}); }
  void commit() override {
    for (int tile = 0; tile < shape_.tiles(); ++tile) std::swap(tiles_(tile), spares_[tile]);
  }

  bool has_spares_;
  Cuda device_{0, cudaStreamPerThread, {}, {}};
  std::vector<std::shared_ptr<void>> memory_;
  std::vector<double*> spares_;
  StripShape shape_;
  TileList tiles_{};
};
#endif

}  // namespace vlasta
