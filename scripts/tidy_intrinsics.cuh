#pragma once

// Stores with cache hints, which nvcc has built in and clang lacks.
template <class T>
__device__ void __stcs(T* address, T value);
template <class T>
__device__ void __stcg(T* address, T value);
