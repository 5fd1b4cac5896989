falx_add_part(falx_lowering falx_llvm falx_targets)
file(GLOB shared_sources CONFIGURE_DEPENDS analysis/*.cpp transforms/*.cpp)
target_sources(falx_lowering PRIVATE ${shared_sources})
falx_add_folders(.)
