lamplighter_layer(rehearse checks.cpp play.cpp scenario_keys.cpp scenarios.cpp simulation.cpp)
target_link_libraries(lamplighter_rehearse PUBLIC Lamplighter::simulated)
