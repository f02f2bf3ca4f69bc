lamplighter_layer(kit colour.cpp uplink.cpp values.cpp)
target_link_libraries(lamplighter_kit PUBLIC lamplighter_adapter)
