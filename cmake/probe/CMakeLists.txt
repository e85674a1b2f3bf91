# Configures if the compiler and all libraries but StarPU are there.
cmake_minimum_required(VERSION 3.25)
project(Probe LANGUAGES C CXX)
set(CMAKE_CUDA_COMPILER NOTFOUND)
include(../Compilers.cmake)
include(../Dependencies.cmake)
