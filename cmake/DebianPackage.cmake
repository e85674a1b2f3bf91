set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME vlasta)
set(CPACK_PACKAGE_CONTACT "The Vlasta maintainers")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
set(CPACK_PACKAGE_DESCRIPTION
  "Solves the Vlasov equation by the semi-Lagrangian method, as a graph of tasks\non CPUs, GPUs and MPI ranks.")
set(CPACK_STRIP_FILES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# dpkg-shlibdeps adds the libraries.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS usr/lib/vlasta)
# It would settle for the reference BLAS, which is ten times slower.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "libopenblas0-openmp | libopenblas0-pthread, python3, python3-h5py, python3-matplotlib")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "openmpi-bin, python3-xarray")
# For find_package(Vlasta).
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
  "cmake, g++, libfftw3-dev, libfmt-dev, libhwloc-dev, liblapacke-dev, libopenmpi-dev, pkg-config")

include(CPack)
