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
  state_print.cpp
  thresholds.cpp
  verify.cpp
  world.cpp)
target_link_libraries(lamplighter_rehearse PUBLIC Lamplighter::simulated Lamplighter::store)
