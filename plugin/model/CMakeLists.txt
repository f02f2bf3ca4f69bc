lamplighter_layer(model
  action_keys.cpp actions.cpp address.cpp declarations.cpp field.cpp footprint.cpp keys.cpp patterns.cpp readings.cpp
  source.cpp topics.cpp values.cpp
  time/calendar.cpp time/schedule.cpp time/statistics.cpp time/sun.cpp)
target_link_libraries(lamplighter_model PUBLIC Lamplighter::expr)
