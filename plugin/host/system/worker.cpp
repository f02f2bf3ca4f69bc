#include "host/system/worker.hpp"

namespace lamplighter::host {

void Worker::run(std::function<void()> job, std::function<void()> done) {
  if (!*alive_) return;
  after_jobs_.push_back(std::move(done));
  {
    const std::lock_guard lock{mutex_};
    jobs_.push_back(std::move(job));
  }
  wake_.notify_one();
  if (!thread_.joinable()) thread_ = std::thread{[this] { work(); }};
}

void Worker::finish() {
  {
    const std::lock_guard lock{mutex_};
    is_finishing_ = true;
  }
  wake_.notify_one();
  if (thread_.joinable()) thread_.join();
  *alive_ = false;
}

void Worker::work() {
  for (std::unique_lock lock{mutex_};; lock.lock()) {
    wake_.wait(lock, [this] { return is_finishing_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    const std::function<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
    loop_.post([this, alive = alive_] {
      if (!*alive) return;
      const std::function<void()> done = std::move(after_jobs_.front());
      after_jobs_.pop_front();
      done();
    });
  }
}

}  // namespace lamplighter::host
