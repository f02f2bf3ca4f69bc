#pragma once

#include <functional>
#include <string>

#include "host/data/backups.hpp"
#include "host/data/history.hpp"
#include "host/data/journal_keeper.hpp"
#include "host/data/save_requests.hpp"
#include "host/data/saver.hpp"
#include "host/options.hpp"

namespace lamplighter::host {

/// All that a running house keeps in its data folder: the state, the journal, history, backups and the last good copy.
class Persistence {
 public:
  /// With no message, it clears the alert.
  using OnAlert = std::function<void(const std::string& key, std::string message)>;

  /// Opens the store. Throws std::runtime_error.
  Persistence(net::Loop& loop, const Options& options, engine::Engine& engine, OnAlert alert);

  /// Once, at the start.
  std::vector<engine::Record> take_records() { return store_.take_records(); }
  /// Calls to the engine go through this, so that they are journaled.
  store::Recorder& recorder() { return recorder_; }
  Saver& saver() { return saver_; }
  [[nodiscard]] const Saver& saver() const { return saver_; }

  /// The engine has started, or has a new house.
  void attach() { history_.attach(engine_.core()); }
  void observe(const engine::Outcome& outcome);
  /// After a run of steps.
  void save_soon();
  void keep_last_good();
  /// The house's files have been loaded again.
  void note_edit();
  /// Saves all that is left. Nothing may follow it.
  void finish(engine::Now now);

  void read_history(const engine::SeriesQuery& query, engine::Millis now, const engine::OnSamples& done,
                    const engine::OnProblem& failed);
  void ask(const store::Question& question, const std::function<void(const std::vector<store::Story>&)>& done,
           const engine::OnProblem& failed);
  /// Why no more should be read just now; otherwise empty.
  [[nodiscard]] std::string reading_problem() const;

 private:
  /// Also what would wait for the next batch. `done` is called unless that fails.
  void save_all(const std::function<void()>& done);
  Saver::Hooks saver_hooks();
  Backups::Hooks backup_hooks();

  const Options& options_;
  engine::Engine& engine_;
  OnAlert alert_;
  store::Recorder recorder_;
  store::Store store_;
  Saver saver_;
  Backups backups_;
  JournalKeeper journal_;
  History history_;
  net::Timer batch_timer_;
  SaveRequests save_requests_;
  /// Of history and of the journal. A client may leave, but its read stays in the queue.
  std::size_t reads_waiting_ = 0;
};

}  // namespace lamplighter::host
