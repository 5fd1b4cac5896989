falx_add_part(falx_lowering_host falx_lowering falx_support)
file(GLOB nested_sources CONFIGURE_DEPENDS */*.cpp)
target_sources(falx_lowering_host PRIVATE ${nested_sources})
