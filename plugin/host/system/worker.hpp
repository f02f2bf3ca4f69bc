#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

#include "net/loop.hpp"

namespace lamplighter::host {

/// A thread for work that waits on the disk, which the loop must never do. It is started by the first job.
class Worker {
 public:
  explicit Worker(net::Loop& loop) : loop_{loop} {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { finish(); }

  /// Runs `job` after those before it, and then `done` on the loop. The job may hold no expr::Value, and throw nothing.
  void run(std::function<void()> job, std::function<void()> done);
  /// Waits for the jobs that it has. Their `done` is not called.
  void finish();

 private:
  void work();

  net::Loop& loop_;
  std::deque<std::function<void()>> after_jobs_;
  /// What has been posted to the loop must not run after finish().
  std::shared_ptr<bool> alive_ = std::make_shared<bool>(true);
  std::mutex mutex_;
  std::condition_variable wake_;
  std::deque<std::function<void()>> jobs_;
  bool is_finishing_ = false;
  std::thread thread_;
};

}  // namespace lamplighter::host
