falx_add_lowering(host falx_support)
file(GLOB nested_sources CONFIGURE_DEPENDS */*.cpp)
target_sources(falx_lowering_host PRIVATE ${nested_sources})
