lamplighter_layer(store backups.cpp changes.cpp database.cpp entry.cpp format.cpp history.cpp house_copy.cpp
  journal.cpp log_check.cpp recorder.cpp salvage.cpp secret_marks.cpp store.cpp story.cpp why.cpp question.cpp explanation.cpp)
target_link_libraries(lamplighter_store PUBLIC Lamplighter::engine PRIVATE Boost::headers SQLite::SQLite3)
