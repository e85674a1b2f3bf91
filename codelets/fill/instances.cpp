#include "codelets/common/instances.hpp"
#include "codelets/fill/codelets.hpp"
#include "codelets/fill/gather.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(MultiplyFactors<double>);
VLASTA_FOR_EACH(MultiplyFactors<float>);
VLASTA_FOR_EACH(CopyValues);
VLASTA_FOR_EACH(GatherPlane<double>);
VLASTA_FOR_EACH(GatherPlane<float>);
VLASTA_FOR_EACH(GatherListed<double>);
VLASTA_FOR_EACH(GatherListed<float>);
VLASTA_FOR_EACH(PackRun<double>);
VLASTA_FOR_EACH(PackRun<float>);

}  // namespace vlasta::inline codelets
