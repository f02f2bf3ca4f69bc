lamplighter_layer(vera actions.cpp categories.cpp hub.cpp session.cpp vera.cpp)
target_link_libraries(lamplighter_vera PUBLIC Lamplighter::kit)
