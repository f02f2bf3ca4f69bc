lamplighter_layer(net crypto.cpp http.cpp http_client.cpp http_reader.cpp http_server.cpp loop.cpp stream.cpp
  websocket.cpp)
target_link_libraries(lamplighter_net
  PUBLIC Lamplighter::expr
  PRIVATE Boost::headers Boost::url OpenSSL::SSL Threads::Threads)
