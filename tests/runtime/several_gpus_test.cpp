// Two ranks on a host with several GPUs, which are mocks.
#include <gmock/gmock.h>
#include <starpu_mpi.h>

#include "runtime/workers.hpp"
#include "tests/runtime/mock_cuda.hpp"

namespace vlasta {
namespace {

using testing::ElementsAre;

const World* two_ranks = nullptr;

Machine share_of_shown(const char* to_first, const char* to_second, std::optional<int> most = {}) {
  mock_cuda::show(two_ranks->is_root() ? to_first : to_second);
  return detect_machine(*two_ranks, true, most);
}

TEST(SeveralGpus, RanksThatEachSeeAnotherAsNumberZeroHaveItWhole) {
  const Machine machine = share_of_shown("a", "b");
  ASSERT_EQ(machine.gpus.size(), 1);
  EXPECT_EQ(machine.gpus[0].free_bytes, mock_cuda::memory_bytes);
}

TEST(SeveralGpus, RanksThatSeeTheSameOneHalveIt) {
  const Machine machine = share_of_shown("a", "a");
  ASSERT_EQ(machine.gpus.size(), 1);
  EXPECT_EQ(machine.gpus[0].free_bytes, mock_cuda::memory_bytes / 2);
}

void call_on_mpi_thread(void (*callback)(void*)) {
  const int other = 1 - two_ranks->rank();
  starpu_data_handle_t note = nullptr;
  starpu_void_data_register(&note);
  (two_ranks->is_root() ? starpu_mpi_isend_detached : starpu_mpi_irecv_detached)(
      note, other, 1, two_ranks->communicator(), callback, nullptr);
  starpu_mpi_wait_for_all(two_ranks->communicator());
  starpu_data_unregister(note);
}

void expect_a_bus_to_each_gpu() {
  for (int index = 0; index < static_cast<int>(starpu_cuda_worker_get_count()); ++index) {
    const unsigned gpu =
        starpu_worker_get_memory_node(starpu_worker_get_by_type(STARPU_CUDA_WORKER, index));
    for (const double microseconds : {starpu_transfer_predict(STARPU_MAIN_RAM, gpu, 1 << 30),
                                      starpu_transfer_predict(gpu, STARPU_MAIN_RAM, 1 << 30)}) {
      EXPECT_GT(microseconds, 1e3);
      EXPECT_LT(microseconds, 1e8);
    }
  }
}

TEST(SeveralGpus, ARankTouchesOnlyWhatItUses) {
  // Otherwise StarPU itself chooses the GPU of its MPI thread.
  setenv("STARPU_MPI_GPUDIRECT", "0", 1);
  WorkerOptions options;
  options.gpus = share_of_shown("abcd", "abcd", 1).gpus;
  {
    const Workers workers(*two_ranks, options);
    const auto pin = [](void* /*unused*/) {
      void* values = nullptr;
      starpu_malloc(&values, 8);
      starpu_free_noflag(values, 8);
    };
    starpu_execute_on_each_worker(pin, nullptr, STARPU_CPU);
    pin(nullptr);
    call_on_mpi_thread(pin);
  }
  EXPECT_THAT(mock_cuda::touched(), ElementsAre(two_ranks->is_root() ? 'a' : 'c'));
  EXPECT_EQ(mock_cuda::resets(), 0);
}

TEST(SeveralGpus, NoShapeOfAllocationIsCalibrated) {
  for (const char* shown : {"a", "ab", "abcdefgh"}) {
    WorkerOptions options;
    options.gpus = share_of_shown(shown, shown).gpus;
    const Workers workers(*two_ranks, options);
    EXPECT_EQ(mock_cuda::touched().size(), options.gpus.size());
    EXPECT_EQ(mock_cuda::resets(), 0);
    expect_a_bus_to_each_gpu();
  }
}

}  // namespace
}  // namespace vlasta

int main(int argc, char** argv) {
  const vlasta::World world;
  vlasta::two_ranks = &world;
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
