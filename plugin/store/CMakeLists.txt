lamplighter_layer(store
  backups.cpp changes.cpp compression.cpp database.cpp format.cpp history.cpp house_copy.cpp log_check.cpp salvage.cpp
  save_request.cpp state_writer.cpp store.cpp
  journal/entry.cpp journal/pages.cpp journal/recorder.cpp journal/secret_marks.cpp journal/stories.cpp journal/story.cpp
  journal/writer.cpp
  why/explanation.cpp why/question.cpp why/why.cpp)
target_link_libraries(lamplighter_store PUBLIC Lamplighter::engine PRIVATE Boost::headers PkgConfig::ZSTD SQLite::SQLite3)
