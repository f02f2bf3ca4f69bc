#pragma once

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

  /// `on_problem` hears when saving starts to fail, and with "", when it works again.
  Saver(net::Loop& loop, store::Store& store, engine::Engine& engine, OnSaved on_problem);
  Saver(const Saver&) = delete;
  Saver& operator=(const Saver&) = delete;
  ~Saver();

  /// Whatever is unsaved will be on disk within a second.
  void save_soon();
  /// Saves at once, and then calls `done` on the loop, in the order of asking.
  void when_saved(OnSaved done);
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
  /// Why the last commit failed; empty if it did not.
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  void commit();
  void gather(bool is_last);
  void committed(const std::string& error);
  std::string write(const Job& also);
  std::string run(const Job& job);
  /// What has not been staged yet, and then what the source has.
  Job take_journal();
  void lose_journal(const std::exception& error);
  void work();
  void stop_worker();

  net::Loop& loop_;
  store::Store& store_;
  engine::Engine& engine_;
  OnSaved on_problem_;
  std::function<Job()> source_;
  net::Timer timer_;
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
