lamplighter_layer(api
  access.cpp
  api.cpp
  dashboard_routes.cpp
  files.cpp
  live.cpp
  live_views.cpp
  metrics.cpp
  moving_routes.cpp
  openapi.cpp
  pages.cpp
  rest.cpp
  subscriptions.cpp
  throttle.cpp
  viewer.cpp
  views.cpp)
target_link_libraries(lamplighter_api PUBLIC Lamplighter::net Lamplighter::store)
