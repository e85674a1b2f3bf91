#include "codelets/common/instances.hpp"
#include "codelets/polar_field/pointwise.hpp"
#include "codelets/polar_field/radial_system.hpp"
#include "codelets/polar_field/torus_field.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH_LINE(SolveRadial);
VLASTA_FOR_EACH(GatherCharge);
VLASTA_FOR_EACH(DivideByVolume);
VLASTA_FOR_EACH(UnshieldZonalPart);
VLASTA_FOR_EACH(TakeZonalPotential);
VLASTA_FOR_EACH(Extrapolate);
VLASTA_FOR_EACH(FilterTorusField);
VLASTA_FOR_EACH(CopyRings);
VLASTA_FOR_EACH(Differentiate);
VLASTA_FOR_EACH_LINE(SumWaves);
VLASTA_FOR_EACH(PairWithSlope);
VLASTA_FOR_EACH(MakeFlow);
VLASTA_FOR_EACH(TakeRealPart);

}  // namespace vlasta::inline codelets
