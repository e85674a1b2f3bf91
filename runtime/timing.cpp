#include "runtime/timing.hpp"

#include <cmath>
#include <limits>

namespace vlasta::inline runtime {

double clock_offset(const World& world) {
  if (world.size() == 1) return 0;
  constexpr int round_trips = 20;
  MPI_Comm ranks = MPI_COMM_NULL;
  MPI_Comm_dup(world.communicator(), &ranks);
  double offset = 0;
  double quickest = std::numeric_limits<double>::infinity();
  for (int trip = 0; trip < round_trips * (world.is_root() ? world.size() - 1 : 1); ++trip) {
    double root_time = 0;
    if (world.is_root()) {
      const int asker = 1 + trip / round_trips;
      MPI_Recv(nullptr, 0, MPI_BYTE, asker, 0, ranks, MPI_STATUS_IGNORE);
      root_time = now_in_microseconds();
      MPI_Send(&root_time, 1, MPI_DOUBLE, asker, 0, ranks);
      continue;
    }
    const double asked = now_in_microseconds();
    MPI_Sendrecv(nullptr, 0, MPI_BYTE, 0, 0, &root_time, 1, MPI_DOUBLE, 0, 0, ranks,
                 MPI_STATUS_IGNORE);
    const double answered = now_in_microseconds();
    if (answered - asked < quickest) {
      quickest = answered - asked;
      offset = root_time - (asked + answered) / 2;
    }
  }
  MPI_Comm_free(&ranks);
  // Ranks on one host share a clock, and an offset within the error of the method is none.
  return std::abs(offset) <= quickest / 2 ? 0 : offset;
}

}  // namespace vlasta::inline runtime
