lamplighter_layer(host
  adapter_set.cpp draft_checker.cpp home.cpp host.cpp house_source.cpp hub_checks.cpp outbox.cpp survey.cpp
  data/backups.cpp data/evidence_keeper.cpp data/history.cpp data/journal_keeper.cpp data/last_good.cpp
  data/persistence.cpp data/save_requests.cpp data/saver.cpp
  system/log.cpp system/log_writer.cpp system/process.cpp system/service_manager.cpp system/system.cpp
  system/worker.cpp)
target_link_libraries(lamplighter_host
  PUBLIC Lamplighter::adapters Lamplighter::api Lamplighter::moving Lamplighter::rehearse Lamplighter::store
  PRIVATE Boost::headers spdlog::spdlog Threads::Threads)
