lamplighter_layer(api access.cpp api.cpp rest.cpp views.cpp)
target_link_libraries(lamplighter_api PUBLIC Lamplighter::engine Lamplighter::net)
