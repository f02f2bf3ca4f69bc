lamplighter_layer(model
  action_keys.cpp actions.cpp
  address.cpp
  calendar.cpp
  field.cpp
  footprint.cpp
  keys.cpp
  patterns.cpp
  readings.cpp
  schedule.cpp
  source.cpp
  statistics.cpp
  sun.cpp
  topics.cpp
  values.cpp)
target_link_libraries(lamplighter_model PUBLIC Lamplighter::expr)
