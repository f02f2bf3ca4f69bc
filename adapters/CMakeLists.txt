# The interface, which each adapter's folder builds on.
add_library(lamplighter_adapter INTERFACE)
target_include_directories(lamplighter_adapter INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_link_libraries(lamplighter_adapter INTERFACE Lamplighter::engine Lamplighter::net)
lamplighter_export(adapter)

add_subdirectory(kit)
set(shipped home_assistant imperihome mqtt simulated vera)
foreach(adapter IN LISTS shipped)
  add_subdirectory(${adapter})
endforeach()

lamplighter_layer(adapters shipped.cpp)
list(TRANSFORM shipped PREPEND Lamplighter::)
target_link_libraries(lamplighter_adapters PUBLIC ${shipped})
