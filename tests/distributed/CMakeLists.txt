# dr::mp under mpirun. The tests of dr::sp are in the device suite.
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  add_test(NAME mp COMMAND "${CMAKE_COMMAND}" -E echo "skipped: no MPI was found")
  set_tests_properties(mp PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

falx_add_sycl_program(mpi_job mpi_job.cpp)
target_include_directories(mpi_job PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_link_libraries(mpi_job PRIVATE MPI::MPI_CXX GTest::gmock)

# Open MPI refuses to run as root, or with more ranks than cores, unless it is told to.
set(open_mpi_settings
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)

function(add_mpi_test name ranks program)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} $<TARGET_FILE:${program}> ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${open_mpi_settings}" LABELS mpi PROCESSORS ${ranks} TIMEOUT 120)
endfunction()

foreach(ranks 1 2 3)
  add_mpi_test(mp_on_${ranks}_ranks ${ranks} mpi_job)
endforeach()

function(add_failing_job how message)
  add_mpi_test(mp_ends_when_a_rank_must_${how} 3 mpi_job ${how})
  set_tests_properties(mp_ends_when_a_rank_must_${how} PROPERTIES PASS_REGULAR_EXPRESSION "${message}")
endfunction()
add_failing_job(throw "the user's own error")
add_failing_job(leave "rank 1 has left")
add_failing_job(starve "rank 1 ends the job: .* has no room for")
add_failing_job(exit "rank 1 ends the job: it exits with status 3")
add_failing_job(return "rank 1 ends the job: it exits with status 4")
add_mpi_test(mp_frees_its_windows_when_the_program_ends_mpi 2 mpi_job own_mpi)

add_mpi_test(mp_makes_gpu_windows_only_where_mpi_has_them 2 mpi_job gpu_window)
set_property(TEST mp_makes_gpu_windows_only_where_mpi_has_them APPEND PROPERTY ENVIRONMENT
  "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:stand_in_cuda>")
add_dependencies(mpi_job stand_in_cuda)

if(TARGET heat)
  add_mpi_test(example_heat 3 heat)
endif()
