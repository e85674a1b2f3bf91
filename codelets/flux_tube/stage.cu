#include <bit>

#include "codelets/common/launch.cuh"
#include "codelets/flux_tube/panel_pass.hpp"

namespace vlasta::inline codelets {
namespace {

constexpr int stage_threads = 256;

/// Lanes run along the waves. The warps of a block take neighbouring z, and so read the same rows
/// of h, which then come from the L1 cache.
template <class Real, class Body>
__global__ void __launch_bounds__(stage_threads, 2)
    visit_waves(int rows, int parts, const __grid_constant__ Body body) {
  const int column = 2 * static_cast<int>(blockIdx.y * blockDim.x + threadIdx.x);
  const int row = static_cast<int>(blockIdx.x * blockDim.y + threadIdx.y);
  if (column >= body.columns || row >= rows) return;
  const int part = static_cast<int>(blockIdx.z);
  body.template cell<OneWave<Real>>(row, column,
                                    gridDim.z == 1 ? Range{0, parts} : Range{part, part + 1});
}

template <class Real>
struct VisitOnGpu {
  cudaStream_t stream;

  template <class Body>
  void operator()(int rows, int parts, const Body& body) const {
    const int waves = body.columns / 2;
    // Few cells fill the GPU only in small blocks, and with a thread for each part.
    const bool is_small = std::int64_t{rows} * waves < 1 << 17;
    const int lanes = std::min<int>(warp, std::bit_ceil<unsigned>(waves));
    const dim3 threads(lanes, (is_small ? 64 : stage_threads) / lanes);
    const dim3 blocks(divide_up<int>(rows, threads.y), divide_up(waves, lanes),
                      is_small ? parts : 1);
    visit_waves<Real><<<blocks, threads, 0, stream>>>(rows, parts, body);
  }
};

}  // namespace

template <class Real>
void run_stage(Cuda& device, const TubeStage& stage, const StagePanel& panel,
               const StageArrays<Real>& arrays) {
  PanelPass(VisitOnGpu<Real>{device.stream}, device.scratch, stage, panel, arrays).run();
}

template void run_stage(Cuda&, const TubeStage&, const StagePanel&, const StageArrays<double>&);
template void run_stage(Cuda&, const TubeStage&, const StagePanel&, const StageArrays<float>&);

}  // namespace vlasta::inline codelets
