lamplighter_layer(store database.cpp history.cpp store.cpp)
target_link_libraries(lamplighter_store PUBLIC Lamplighter::engine PRIVATE SQLite::SQLite3)
