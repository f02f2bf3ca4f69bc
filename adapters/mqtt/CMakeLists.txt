lamplighter_layer(mqtt
  client.cpp
  device.cpp
  devices.cpp
  discovery.cpp
  filters.cpp
  library.cpp
  mirror.cpp
  mqtt.cpp
  session.cpp
  shelly.cpp
  tasmota.cpp
  topic_device.cpp
  zigbee_device.cpp
  zigbee_network.cpp)
target_link_libraries(lamplighter_mqtt PUBLIC Lamplighter::kit PRIVATE OpenSSL::SSL PkgConfig::MOSQUITTO Threads::Threads)
