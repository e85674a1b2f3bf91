find_package(PkgConfig REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2)
pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_search_module(LAPACKE REQUIRED IMPORTED_TARGET lapacke openblas flexiblas)
# The BLAS must have the C interface, which some systems keep in a library of its own.
pkg_search_module(BLAS REQUIRED IMPORTED_TARGET cblas blas openblas flexiblas)
pkg_check_modules(muParser REQUIRED IMPORTED_TARGET muparser)

set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C HL)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "Vlasta needs a parallel HDF5, but the one in ${HDF5_INCLUDE_DIRS} is serial. "
    "Install libhdf5-openmpi-dev, or set HDF5_ROOT to a parallel build.")
endif()

find_package(fmt REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

if(VLASTA_CUDA)
  find_package(CUDAToolkit 12.1 REQUIRED)
endif()
