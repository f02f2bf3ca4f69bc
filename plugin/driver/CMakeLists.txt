lamplighter_layer(driver step_loop.cpp)
target_link_libraries(lamplighter_driver PUBLIC Lamplighter::engine)
