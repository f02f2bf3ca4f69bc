lamplighter_layer(imperihome actions.cpp imperihome.cpp types.cpp)
target_link_libraries(lamplighter_imperihome PUBLIC Lamplighter::kit)
