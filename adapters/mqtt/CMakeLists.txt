lamplighter_layer(mqtt
  announcing.cpp
  client.cpp
  device.cpp
  device_state.cpp
  devices.cpp
  filters.cpp
  library.cpp
  mirror.cpp
  mqtt.cpp
  session.cpp
  supervisor.cpp
  devices/shelly.cpp
  devices/shelly_first.cpp
  devices/shelly_rpc.cpp
  devices/tasmota.cpp
  devices/topic_device.cpp
  devices/zigbee_bridge.cpp
  devices/zigbee_device.cpp
  devices/zigbee_detectors.cpp
  devices/zigbee_network.cpp
  discovered/announced_device.cpp
  discovered/announcements.cpp
  discovered/components.cpp
  discovered/lights.cpp
  discovered/settings.cpp)
target_link_libraries(lamplighter_mqtt PUBLIC Lamplighter::kit
  PRIVATE Lamplighter::jinja OpenSSL::SSL PkgConfig::MOSQUITTO Threads::Threads)
