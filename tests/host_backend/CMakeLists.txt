falx_add_unit_test(host_backend_tests SOURCES lanes.cpp machine.cpp LIBRARIES falx_backend_host)
