lamplighter_layer(moving backtest.cpp comparison.cpp evidence.cpp hindsight.cpp hub_client.cpp needs.cpp past_house.cpp
  past_states.cpp recording.cpp)
target_link_libraries(lamplighter_moving PUBLIC Lamplighter::home_assistant Lamplighter::driver)
