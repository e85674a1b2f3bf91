#include "solver/cli/launch.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <string_view>

#include "solver/base/input_error.hpp"

namespace vlasta::inline cli {

void require_joined_ranks(const World& world) {
  if (world.size() > 1) return;
  const auto is_several = [](const char* count) { return std::string_view(count) != "1"; };
  // An mpirun starts its own daemons through srun, whose count then means nothing.
  const char* by_mpirun = std::getenv("OMPI_COMM_WORLD_SIZE");
  if (by_mpirun == nullptr) by_mpirun = std::getenv("PMI_SIZE");
  // Only srun sets it, and not sbatch or salloc. With --pty one task alone runs the user's shell.
  const char* by_srun =
      std::getenv("SLURM_PTY_PORT") == nullptr ? std::getenv("SLURM_STEP_NUM_TASKS") : nullptr;
  if (by_mpirun != nullptr && is_several(by_mpirun)) {
    throw InputError(fmt::format(
        "{} ranks were started, but MPI has not joined them; use the mpirun of the MPI that Vlasta "
        "was built with, or under srun the --mpi that it needs",
        by_mpirun));
  }
  if (by_mpirun == nullptr && by_srun != nullptr && is_several(by_srun)) {
    throw InputError(fmt::format(
        "srun started {} tasks, but MPI has not joined them; give srun --mpi=pmix for Open MPI or "
        "--mpi=pmi2 for MPICH. For independent runs, start each with its own srun --ntasks=1",
        by_srun));
  }
}

}  // namespace vlasta::inline cli
