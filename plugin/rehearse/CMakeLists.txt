lamplighter_layer(rehearse
  checks.cpp
  export.cpp
  exporter.cpp
  hub_words.cpp
  play.cpp
  preview.cpp replay.cpp
  scenario_keys.cpp
  scenarios.cpp
  script_writer.cpp
  simulation.cpp)
target_link_libraries(lamplighter_rehearse PUBLIC Lamplighter::driver Lamplighter::simulated Lamplighter::store)
