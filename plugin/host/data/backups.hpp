#pragma once

#include <atomic>
#include <chrono>
#include <filesystem>

#include "host/system/worker.hpp"
#include "store/backups.hpp"

namespace lamplighter::host {

/// Takes a backup after the start, every hour in which something was saved, and at a clean stop. At the start and once
/// a day, it also reads the whole database, to find damage before its data is needed.
class Backups {
 public:
  struct Hooks {
    /// The files of the house that runs.
    std::function<store::HouseCopy()> files;
    /// Why a backup failed; with "", one has been taken.
    std::function<void(const std::string& problem)> on_problem;
    /// See Saver::damage_reporter.
    std::function<std::function<void(const std::string& cause)>()> damage_reporter;
  };

  Backups(net::Loop& loop, std::filesystem::path folder, Hooks hooks)
      : folder_{std::move(folder)}, hooks_{std::move(hooks)}, timer_{loop}, worker_{loop} {}
  Backups(const Backups&) = delete;
  Backups& operator=(const Backups&) = delete;
  ~Backups() { is_stopping_ = true; }

  void note_commit();
  void note_edit();
  /// Takes the last one, on the calling thread. Nothing may follow it.
  void finish();

 private:
  using Clock = std::chrono::steady_clock;

  void take();

  std::filesystem::path folder_;
  Hooks hooks_;
  net::Timer timer_;
  bool has_begun_ = false;
  Clock::time_point next_check_;
  std::atomic<bool> is_stopping_ = false;
  Worker worker_;
};

}  // namespace lamplighter::host
