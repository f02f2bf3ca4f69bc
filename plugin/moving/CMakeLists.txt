lamplighter_layer(moving comparison.cpp evidence.cpp hub_client.cpp)
target_link_libraries(lamplighter_moving PUBLIC Lamplighter::home_assistant Lamplighter::driver)
