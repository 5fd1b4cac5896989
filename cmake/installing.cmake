# Installs the files that belong to no single source folder.
# Every file finds the others by relative paths, so an installation can be moved.

include(CMakePackageConfigHelpers)

# Makes `target` depend on every target at or under `folder`.
function(falx_depend_on_folder target folder)
  get_directory_property(members DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  foreach(member IN LISTS members)
    get_target_property(excluded ${member} EXCLUDE_FROM_ALL)
    if(NOT excluded)
      add_dependencies(${target} ${member})
    endif()
  endforeach()
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    falx_depend_on_folder(${target} "${child}")
  endforeach()
endfunction()

# Builds all that is installed.
add_custom_target(falx_product ALL)
add_dependencies(falx_product falx_compiler)
falx_depend_on_folder(falx_product "${PROJECT_SOURCE_DIR}/src")

install(TARGETS falx LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_COMPONENT compiler)
install(DIRECTORY cmake/package/notices/ DESTINATION share/doc/falx COMPONENT runtime)
install(DIRECTORY include DESTINATION ${FALX_RESOURCE_DIR})

# Generate the CMake and pkg-config packages in the build folder, so that it can be used as an installation too.
set(package "${PROJECT_BINARY_DIR}/lib/cmake/Falx")
configure_file(cmake/package/FalxConfig.cmake "${package}/FalxConfig.cmake" COPYONLY)
configure_file(cmake/package/FalxTargets.cmake "${package}/FalxTargets.cmake" COPYONLY)
write_basic_package_version_file("${package}/FalxConfigVersion.cmake" COMPATIBILITY AnyNewerVersion)
configure_file(cmake/package/falx.pc.in lib/pkgconfig/falx.pc @ONLY)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/cmake" "${PROJECT_BINARY_DIR}/lib/pkgconfig" DESTINATION lib)

# Offer Falx under other implementations' names, in a folder that nothing searches until the user applies `falx env`.
set(compat "${FALX_BUILD_RESOURCE_DIR}/compat")
file(MAKE_DIRECTORY "${compat}/bin" "${compat}/lib")
foreach(name falx++ icpx dpcpp clang++ acpp syclcc icx clang)
  file(CREATE_LINK ../../../../bin/falx++ "${compat}/bin/${name}" SYMBOLIC)
endforeach()
file(CREATE_LINK ../../../libfalx.so "${compat}/lib/libsycl.so" SYMBOLIC)
file(CREATE_LINK ../../../libfalx.so.1 "${compat}/lib/libfalx.so.1" SYMBOLIC)
file(CREATE_LINK ../include "${compat}/include" SYMBOLIC)
# find_package finds a file named in lower case however the project capitalises the package's name.
foreach(name IntelSYCL AdaptiveCpp hipSYCL ComputeCpp MKL)
  string(TOLOWER "${name}" lower)
  configure_file(cmake/compat/${name}Config.cmake "${compat}/lib/cmake/${name}/${lower}-config.cmake" COPYONLY)
  configure_file(cmake/compat/ConfigVersion.cmake "${compat}/lib/cmake/${name}/${lower}-config-version.cmake" COPYONLY)
endforeach()
install(DIRECTORY "${compat}" DESTINATION ${FALX_RESOURCE_DIR})
