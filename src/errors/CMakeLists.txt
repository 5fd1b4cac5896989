# Separate from the rest of the runtime, so that every part can throw, in libfalx and in its own unit tests.
falx_add_part(falx_errors)
# The exported constructors that nothing inside libfalx calls are in the one object file that it does use.
target_link_libraries(falx PRIVATE falx_errors)
