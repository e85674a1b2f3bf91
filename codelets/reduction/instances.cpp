#include "codelets/common/instances.hpp"
#include "codelets/reduction/currents.hpp"
#include "codelets/reduction/drive_power.hpp"
#include "codelets/reduction/sum.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(ClearValues);
VLASTA_FOR_EACH(WeighValues);
VLASTA_FOR_EACH(AddTerms);
VLASTA_FOR_EACH_TEAM(AddUpDrive);
VLASTA_FOR_EACH(KickFluxesAt);
VLASTA_FOR_EACH(CopyArrays);
VLASTA_FOR_EACH_TEAM(AddUpArrays);

}  // namespace vlasta::inline codelets
