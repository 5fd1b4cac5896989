falx_add_part(falx_lowering_host falx_lowering falx_support)
file(GLOB vector_sources CONFIGURE_DEPENDS vector/*.cpp)
target_sources(falx_lowering_host PRIVATE ${vector_sources})
