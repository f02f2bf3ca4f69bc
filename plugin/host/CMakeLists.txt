lamplighter_layer(host backups.cpp examiner.cpp history.cpp home.cpp host.cpp journal_keeper.cpp last_good.cpp log.cpp
  log_writer.cpp outbox.cpp process.cpp saver.cpp service_manager.cpp survey.cpp system.cpp worker.cpp)
target_link_libraries(lamplighter_host
  PUBLIC Lamplighter::adapters Lamplighter::api Lamplighter::store
  PRIVATE Boost::headers spdlog::spdlog Threads::Threads)
