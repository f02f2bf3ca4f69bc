lamplighter_layer(rehearse
  checks.cpp
  cone.cpp
  exporter.cpp
  play.cpp
  replay.cpp
  scenario_keys.cpp
  scenarios.cpp
  script_writer.cpp
  simulation.cpp
  thresholds.cpp
  verify.cpp
  world.cpp)
target_link_libraries(lamplighter_rehearse PUBLIC Lamplighter::driver Lamplighter::simulated Lamplighter::store)
