falx_add_part(falx_support ${CMAKE_DL_LIBS})
