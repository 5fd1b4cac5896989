file(GLOB sources CONFIGURE_DEPENDS *.cpp)
target_sources(falx PRIVATE ${sources})
target_link_libraries(falx PRIVATE falx_image)

falx_add_folders(.)
