#include "codelets/common/instances.hpp"
#include "codelets/fft/boltzmann_steps.hpp"
#include "codelets/fft/green.hpp"
#include "codelets/fft/green_along_x.hpp"
#include "codelets/fft/irregular_poisson.hpp"
#include "codelets/fft/light_waves.hpp"

namespace vlasta::inline codelets {

VLASTA_FOR_EACH(SeparateArrays);
VLASTA_FOR_EACH(ApplyGreen);
VLASTA_FOR_EACH_TEAM(SolveAlongX);
VLASTA_FOR_EACH_TEAM(ProjectOnModes);
VLASTA_FOR_EACH(HoldWalls);
VLASTA_FOR_EACH(AdvanceWaves);
VLASTA_FOR_EACH(FilterWaves);
VLASTA_FOR_EACH(MakeScreenedSource);
VLASTA_FOR_EACH(KeepResidual);
VLASTA_FOR_EACH_TEAM(SumWaveArrays);
VLASTA_FOR_EACH_TEAM(StartBoltzmann);
VLASTA_FOR_EACH_TEAM(SharpenResidual);
VLASTA_FOR_EACH_TEAM(MeasureResidual);
VLASTA_FOR_EACH_TEAM(FinishBoltzmann);

}  // namespace vlasta::inline codelets
