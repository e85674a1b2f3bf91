#include "codelets/common/instances.hpp"
#include "codelets/fft/green.hpp"
#include "codelets/fft/green_along_x.hpp"
#include "codelets/fft/irregular_poisson.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(SeparateArrays);
VLASTA_FOR_EACH(ApplyGreen);
VLASTA_FOR_EACH_TEAM(SolveAlongX);
VLASTA_FOR_EACH_TEAM(ProjectOnModes);

}  // namespace vlasta::inline codelets
