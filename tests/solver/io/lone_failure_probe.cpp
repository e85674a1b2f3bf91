// The ranks from argv[1] up throw, inside a scope that cannot be left without the others.
#include <stdexcept>
#include <string>

#include "solver/driver/lone_failure.hpp"

namespace {

struct MeetsOnExit {
  const vlasta::World& world;
  ~MeetsOnExit() { world.barrier(); }
};

}  // namespace

int main(int, char** argv) {
  const vlasta::World world;
  const vlasta::LoneFailureHandler handler(world);
  const MeetsOnExit scope{world};
  world.barrier();
  if (world.rank() >= std::stoi(argv[1])) throw std::runtime_error("the probe failed");
}
