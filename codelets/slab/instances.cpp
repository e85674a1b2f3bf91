#include "codelets/common/instances.hpp"
#include "codelets/slab/bodies.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(SolveNeutrality);
VLASTA_FOR_EACH(SumAlongZ);
VLASTA_FOR_EACH(PickModes);
VLASTA_FOR_EACH(UnfoldWaves);
VLASTA_FOR_EACH(WeighByMaxwellian);

}  // namespace vlasta::inline codelets
