lamplighter_layer(store changes.cpp database.cpp entry.cpp history.cpp house_copy.cpp journal.cpp recorder.cpp
  secret_marks.cpp store.cpp story.cpp why.cpp)
target_link_libraries(lamplighter_store PUBLIC Lamplighter::engine PRIVATE SQLite::SQLite3)
