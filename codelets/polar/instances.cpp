#include "codelets/common/instances.hpp"
#include "codelets/polar/balance.hpp"
#include "codelets/polar/feet.hpp"
#include "codelets/polar/moments.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(TraceFeet);
VLASTA_FOR_EACH_LINE(SumDepartures);
VLASTA_FOR_EACH_LINE(FindExcess);
VLASTA_FOR_EACH(RemoveExcess);
VLASTA_FOR_EACH(AddPlanes);
VLASTA_FOR_EACH_LINE(AddRing);

}  // namespace vlasta::inline codelets
