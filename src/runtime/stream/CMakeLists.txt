target_sources(falx PRIVATE stream.cpp)
