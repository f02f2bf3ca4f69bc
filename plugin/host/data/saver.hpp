#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

#include "engine/engine.hpp"
#include "net/loop.hpp"
#include "store/store.hpp"

namespace lamplighter::host {

/// Writes the engine's changes on a thread of its own. While one commit is under way, all that
/// happens is gathered into the next, so many writers share one sync to disk.
class Saver {
 public:
  using OnSaved = std::function<void(const std::string& error)>;

  struct Hooks {
    /// Saving has begun to fail or to take too long; with "", it works again.
    OnSaved on_problem;
    /// The database was damaged. It hears what was lost.
    OnSaved on_repair;
    std::function<void()> on_commit;
    /// Entries of the journal that were taken have not been written.
    std::function<void()> on_gap;
  };

  Saver(net::Loop& loop, store::Store& store, engine::Engine& engine, Hooks hooks);
  Saver(const Saver&) = delete;
  Saver& operator=(const Saver&) = delete;
  ~Saver();

  /// Has what is unsaved written as soon as it is worth: see engine::Worth. Readings wait for some other commit.
  void save_soon();
  /// Saves at once. To spare an SD card, that is done for ten calls in a row, and then for one in five seconds.
  void save_now();
  /// Saves at once, and then calls `done` on the loop, in the order of asking.
  /// If the disk takes more than three seconds, `done` hears that instead.
  void when_saved(OnSaved done);
  /// Likewise, but after a second at most, saved or not.
  void when_saved_or_soon(std::function<void()> action);
  /// Saves a record that is not the engine's.
  void keep(const std::string& key, const std::string& json);
  /// For somebody who is about to read the database, to call if they meet damage. It has that file replaced, unless
  /// it has been by then.
  std::function<void(const std::string& cause)> damage_reporter();
  using Job = std::function<void(store::Database&)>;
  /// Runs `job` on the saver's thread, after those before it, and then `done` on the loop. The job may
  /// hold no expr::Value.
  void in_background(Job job, OnSaved done = {});
  /// Each commit asks `source` for a job, perhaps an empty one, to do in its own transaction.
  void add_to_commits(std::function<Job()> source) { source_ = std::move(source); }
  /// Has the source's job for the next commit done now, so that what it holds need not wait in memory.
  /// It does nothing while the last such job has not been begun.
  void stage();
  /// Saves what is left on the calling thread, and calls all who wait. Nothing may follow it.
  void finish();

  /// So many wait for a commit that is not coming that no more should.
  [[nodiscard]] bool is_swamped() const;
  /// Why the last commit failed, or that it was slow; otherwise empty.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  using Clock = std::chrono::steady_clock;
  struct Urgent {
    std::uint64_t number = 0;
    Clock::time_point deadline;
    std::function<void()> action;
  };

  /// It writes nothing unless somebody waits for it, or something has changed that is worth at least `due_`.
  void commit();
  void set_problem(const std::string& problem);
  /// Tells all who wait that the disk is slow.
  void give_up_waiting();
  void release_urgent(std::uint64_t up_to);
  /// On the thread that has just used the store.
  void tell_of_repair();
  void gather(engine::Worth least);
  void committed(const std::string& error);
  /// Makes a commit that changes nothing, to see whether a slow disk has recovered in a house that is idle.
  void probe();
  void commit_again(bool has_failed);
  std::string write(const Job& also);
  std::string run(const Job& job, bool may_repair = true);
  /// What has not been staged yet, and then what the source has.
  Job take_journal();
  void lose_journal(const std::exception& error);
  void work();
  void stop_worker();

  net::Loop& loop_;
  store::Store& store_;
  engine::Engine& engine_;
  Hooks hooks_;
  std::function<Job()> source_;
  net::Timer timer_;
  net::Timer switching_timer_;
  /// The earliest time for the next commit that is made for switchings alone.
  Clock::time_point next_for_switchings_;
  engine::Worth due_ = engine::Worth::state;
  net::Timer slow_timer_;
  net::Timer urgent_timer_;
  std::deque<Urgent> urgent_;
  std::uint64_t urgent_count_ = 0;
  /// When the calls of save_now() so far will have been made up for.
  Clock::time_point rested_at_;
  store::RecordMap kept_;
  bool are_kept_unsaved_ = false;
  /// The commit under way has taken too long.
  bool is_slow_ = false;
  bool is_probing_ = false;
  bool needs_whole_state_ = false;
  /// Taken from the engine, and not known to be on disk. The saver's thread reads it during a commit.
  store::Changes unwritten_;
  std::vector<OnSaved> waiting_;
  std::vector<OnSaved> committing_;
  /// One for each job that is not over.
  std::deque<OnSaved> after_jobs_;
  std::string problem_;
  bool busy_ = false;
  /// Something has been staged, so there must be a commit.
  bool has_staged_ = false;
  /// The first commit is made even if it is empty, to find out whether the folder can be written.
  bool proven_ = false;
  /// What has been posted to the loop must not run after this object.
  std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);

  std::mutex mutex_;
  std::condition_variable wake_;
  bool has_batch_ = false;
  std::deque<Job> jobs_;
  Job with_batch_;
  Job to_stage_;
  /// Belongs to whichever thread writes.
  bool has_lost_journal_ = false;
  bool stopping_ = false;
  std::thread worker_;
};

}  // namespace lamplighter::host
