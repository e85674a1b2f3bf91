#include "codelets/common/instances.hpp"
#include "codelets/mapped/circle_solver.hpp"
#include "codelets/mapped/pointwise.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(TakeRings);
VLASTA_FOR_EACH(IntegrateCharge);
VLASTA_FOR_EACH(ApplyMatrix);
VLASTA_FOR_EACH(WalkRings<false>);
VLASTA_FOR_EACH(WalkRings<true>);
VLASTA_FOR_EACH_LINE(SolvePole);
VLASTA_FOR_EACH(CorrectCoefficients);
VLASTA_FOR_EACH(MakeMappedFlow);
VLASTA_FOR_EACH_LINE(SumFluctuation);

}  // namespace vlasta::inline codelets
