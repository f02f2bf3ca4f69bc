lamplighter_layer(api
  access.cpp api.cpp metrics.cpp openapi.cpp rest.cpp throttle.cpp viewer.cpp views.cpp
  dashboard/action_outline.cpp dashboard/dashboard_routes.cpp dashboard/files.cpp dashboard/moving_routes.cpp
  dashboard/pages.cpp dashboard/sample_house.cpp dashboard/setup_routes.cpp dashboard/versions.cpp
  dashboard/vocabulary.cpp
  live/entity_snapshot.cpp live/live.cpp live/live_views.cpp live/subscriptions.cpp)
target_link_libraries(lamplighter_api PUBLIC Lamplighter::net Lamplighter::store)
