# A wheel holds the component "program" alone.
# The folders are fixed, not GNUInstallDirs: the program finds share/ and lib/ from its own place.
include(CMakePackageConfigHelpers)

install(TARGETS vlasta DESTINATION bin COMPONENT program)
install(DIRECTORY configs DESTINATION share/vlasta COMPONENT program)
install(DIRECTORY examples DESTINATION share/vlasta)
install(DIRECTORY docs DESTINATION share/doc/vlasta)
install(FILES README.md DESTINATION share/doc/vlasta OPTIONAL)

# StarPU, unless it is the system's.
set(starpu_libraries ${StarPU_LINK_LIBRARIES})
list(FILTER starpu_libraries INCLUDE REGEX "/libstarpu[^/]*$")
list(REMOVE_DUPLICATES starpu_libraries)
set(installed_starpu "")
foreach(library ${starpu_libraries})
  cmake_path(GET library PARENT_PATH folder)
  cmake_path(GET library FILENAME name)
  if(folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND installed_starpu ${library})
    continue()
  endif()
  set(bundles_starpu ON)
  list(APPEND installed_starpu "\${PACKAGE_PREFIX_DIR}/lib/vlasta/${name}")
  file(GLOB names_of_library ${library}*)
  install(FILES ${names_of_library} DESTINATION lib/vlasta COMPONENT program)
  # Its own search path leads back to where it was built.
  file(REAL_PATH ${library} real_file)
  cmake_path(GET real_file FILENAME real_name)
  install(CODE
    "file(RPATH_REMOVE FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/vlasta/${real_name}\")"
    COMPONENT program)
endforeach()
if(bundles_starpu)
  set_property(TARGET vlasta PROPERTY INSTALL_RPATH "$ORIGIN/../lib/vlasta" ${CMAKE_INSTALL_RPATH})
  set(starpu_version ${StarPU_starpu-1.4_VERSION})
  configure_file(cmake/StarPU-notice.txt.in StarPU-notice.txt @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/StarPU-notice.txt scripts/build-starpu.sh
    DESTINATION share/doc/vlasta COMPONENT program)
endif()

# The CMake package.
foreach(library runtime codelets solver program)
  set_target_properties(vlasta_${library} PROPERTIES EXPORT_NAME ${library})
  install(TARGETS vlasta_${library} EXPORT VlastaTargets
    DESTINATION lib INCLUDES DESTINATION include/vlasta)
endforeach()
install(DIRECTORY runtime codelets solver DESTINATION include/vlasta
  FILES_MATCHING PATTERN *.hpp PATTERN *.cuh PATTERN page EXCLUDE)
install(EXPORT VlastaTargets NAMESPACE Vlasta:: DESTINATION lib/cmake/Vlasta)
configure_package_config_file(cmake/VlastaConfig.cmake.in package/VlastaConfig.cmake
  INSTALL_DESTINATION lib/cmake/Vlasta)
write_basic_package_version_file(package/VlastaConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION lib/cmake/Vlasta)
