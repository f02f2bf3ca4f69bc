# The interface, which each adapter's folder builds on.
add_library(lamplighter_adapter INTERFACE)
target_include_directories(lamplighter_adapter INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(lamplighter_adapter INTERFACE Lamplighter::engine Lamplighter::net)

add_subdirectory(simulated)

lamplighter_layer(adapters shipped.cpp)
target_link_libraries(lamplighter_adapters PUBLIC Lamplighter::simulated)
