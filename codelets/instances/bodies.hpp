#pragma once

#include "codelets/bracket/padded_bodies.hpp"
#include "codelets/displacement/codelet.hpp"
#include "codelets/fft/general_poisson.hpp"
#include "codelets/fft/green.hpp"
#include "codelets/fill/codelets.hpp"
#include "codelets/limiter/clip.hpp"
#include "codelets/pca/matrix.hpp"
#include "codelets/polar/balance.hpp"
#include "codelets/polar/feet.hpp"
#include "codelets/polar/moments.hpp"
#include "codelets/polar_field/pointwise.hpp"
#include "codelets/polar_field/radial_system.hpp"
#include "codelets/reduction/sum.hpp"
#include "codelets/slab/bodies.hpp"
#include "codelets/source/supply.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define VLASTA_FOR_EACH(Device, Body) \
  template void for_each(Device&, std::int64_t, std::int64_t, const Body&)
// NOLINTEND(bugprone-macro-parentheses)

#define VLASTA_FOR_EACH_SLAB_BODY(Device)     \
  VLASTA_FOR_EACH(Device, PadGradients);      \
  VLASTA_FOR_EACH(Device, MultiplyGradients); \
  VLASTA_FOR_EACH(Device, TruncateProducts);  \
  VLASTA_FOR_EACH(Device, FastestTurning);    \
  VLASTA_FOR_EACH(Device, SolveNeutrality);   \
  VLASTA_FOR_EACH(Device, SumAlongZ);         \
  VLASTA_FOR_EACH(Device, PickModes);         \
  VLASTA_FOR_EACH(Device, UnfoldWaves);       \
  VLASTA_FOR_EACH(Device, WeighByMaxwellian)

#define VLASTA_FOR_EACH_BODY(Device)                \
  VLASTA_FOR_EACH_SLAB_BODY(Device);                \
  VLASTA_FOR_EACH(Device, ScaleRates);              \
  VLASTA_FOR_EACH(Device, TraceFeet);               \
  VLASTA_FOR_EACH(Device, SumDepartures);           \
  VLASTA_FOR_EACH(Device, FindExcess);              \
  VLASTA_FOR_EACH(Device, RemoveExcess);            \
  VLASTA_FOR_EACH(Device, AddPlanes);               \
  VLASTA_FOR_EACH(Device, AddRing);                 \
  VLASTA_FOR_EACH(Device, SolveRadial);             \
  VLASTA_FOR_EACH(Device, GatherCharge);            \
  VLASTA_FOR_EACH(Device, CopyRings);               \
  VLASTA_FOR_EACH(Device, Differentiate);           \
  VLASTA_FOR_EACH(Device, SumWaves);                \
  VLASTA_FOR_EACH(Device, MakeFlow);                \
  VLASTA_FOR_EACH(Device, SeparateArrays);          \
  VLASTA_FOR_EACH(Device, WeighValues);             \
  VLASTA_FOR_EACH(Device, ApplyGreen);              \
  VLASTA_FOR_EACH(Device, MultiplyFactors<double>); \
  VLASTA_FOR_EACH(Device, MultiplyFactors<float>);  \
  VLASTA_FOR_EACH(Device, pca::FillMatrix);         \
  VLASTA_FOR_EACH(Device, pca::CombineMatrices);    \
  VLASTA_FOR_EACH(Device, pca::AddNoise);           \
  VLASTA_FOR_EACH(Device, pca::ExchangeRows);       \
  VLASTA_FOR_EACH(Device, pca::SubtractRows);       \
  VLASTA_FOR_EACH(Device, CopyValues);              \
  VLASTA_FOR_EACH(Device, GatherPlane<double>);     \
  VLASTA_FOR_EACH(Device, GatherPlane<float>);      \
  VLASTA_FOR_EACH(Device, SupplyTile<double>);      \
  VLASTA_FOR_EACH(Device, SupplyTile<float>);       \
  VLASTA_FOR_EACH(Device, ClipNegatives<double>);   \
  VLASTA_FOR_EACH(Device, ClipNegatives<float>);    \
  VLASTA_FOR_EACH(Device, FindShrinking);           \
  VLASTA_FOR_EACH(Device, Shrink<double>);          \
  VLASTA_FOR_EACH(Device, Shrink<float>);           \
  VLASTA_FOR_EACH(Device, AddTerms)
