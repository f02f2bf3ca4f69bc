lamplighter_layer(host adapter_set.cpp backups.cpp draft_checker.cpp evidence_keeper.cpp history.cpp home.cpp host.cpp house_source.cpp hub_checks.cpp
  journal_keeper.cpp last_good.cpp log.cpp log_writer.cpp outbox.cpp persistence.cpp process.cpp saver.cpp service_manager.cpp
  survey.cpp system.cpp worker.cpp)
target_link_libraries(lamplighter_host
  PUBLIC Lamplighter::adapters Lamplighter::api Lamplighter::moving Lamplighter::rehearse Lamplighter::store
  PRIVATE Boost::headers spdlog::spdlog Threads::Threads)
