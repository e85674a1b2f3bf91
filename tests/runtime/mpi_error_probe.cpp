// Makes an MPI call that fails, after all that could have told MPI to return its errors.
#include <cstdio>

#include "runtime/workers.hpp"

int main(int argc, char** argv) {
  int threading = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &threading);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  {
    const vlasta::World world(MPI_COMM_WORLD);
    std::optional<vlasta::Workers> workers;
    if (argc > 1) workers.emplace(world, vlasta::WorkerOptions());
    world.broadcast("from no rank", world.size());
    std::puts("it went unnoticed");
  }
  MPI_Finalize();
}
