lamplighter_layer(store
  backups.cpp changes.cpp database.cpp format.cpp history.cpp house_copy.cpp log_check.cpp salvage.cpp store.cpp
  journal/entry.cpp journal/journal.cpp journal/recorder.cpp journal/secret_marks.cpp journal/story.cpp
  why/explanation.cpp why/question.cpp why/why.cpp)
target_link_libraries(lamplighter_store PUBLIC Lamplighter::engine PRIVATE Boost::headers SQLite::SQLite3)
