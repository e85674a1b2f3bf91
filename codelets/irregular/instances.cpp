#include "codelets/common/instances.hpp"
#include "codelets/irregular/wall_sums.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH_TEAM(AddUpWallLosses);
VLASTA_FOR_EACH_TEAM(AddToWalls);

}  // namespace vlasta::inline codelets
