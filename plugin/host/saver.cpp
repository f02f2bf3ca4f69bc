#include "host/saver.hpp"

#include "host/log.hpp"

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;

/// Changes that nobody waits for are gathered this long, which spares an SD card.
constexpr auto kGathering = 750ms;
constexpr auto kRetry = 2s;
constexpr std::size_t kMostWaitingForDisk = 50'000;

}  // namespace

Saver::Saver(net::Loop& loop, store::Store& store, engine::Engine& engine, OnSaved on_problem)
    : loop_{loop}, store_{store}, engine_{engine}, on_problem_{std::move(on_problem)}, timer_{loop}, worker_{[this] {
        work();
      }} {}

Saver::~Saver() { stop_worker(); }

void Saver::stop_worker() {
  {
    const std::lock_guard lock{mutex_};
    stopping_ = true;
  }
  wake_.notify_one();
  if (worker_.joinable()) worker_.join();
  *alive_ = false;
}

void Saver::save_soon() {
  if (!timer_.is_running() && (engine_.has_unsaved() || has_staged_)) timer_.start(kGathering, [this] { commit(); });
}

void Saver::when_saved(OnSaved done) {
  waiting_.push_back(std::move(done));
  if (waiting_.size() > 1 || busy_) return;
  // Not at once: the other requests that are ready to be read can join this commit.
  loop_.post([this, alive = alive_] {
    if (*alive) commit();
  });
}

bool Saver::is_swamped() const { return busy_ && waiting_.size() >= kMostWaitingForDisk; }

void Saver::gather(bool is_last) {
  const bool has_failed = unwritten_.count() > 0;
  engine_.take_unsaved(
      !is_last, [&](std::string_view key, std::string_view json, bool /*transient*/) { unwritten_.add(key, json); });
  // Or it would grow for as long as saving fails.
  if (has_failed) unwritten_.compact();
}

void Saver::stage() {
  {
    const std::lock_guard lock{mutex_};
    if (to_stage_ || !problem_.empty()) return;
  }
  Job job = source_();
  has_staged_ = true;
  save_soon();
  {
    const std::lock_guard lock{mutex_};
    to_stage_ = std::move(job);
  }
  wake_.notify_one();
}

Saver::Job Saver::take_journal() {
  Job latest = source_ ? source_() : Job{};
  if (!std::exchange(has_staged_, false)) return latest;
  const std::lock_guard lock{mutex_};
  return [earlier = std::exchange(to_stage_, {}), latest = std::move(latest)](store::Database& database) {
    if (earlier) earlier(database);
    if (latest) latest(database);
  };
}

void Saver::lose_journal(const std::exception& error) {
  if (!std::exchange(has_lost_journal_, true))
    log(engine::Severity::warning, std::string{"part of the journal is lost: "} + error.what());
}

void Saver::commit() {
  if (busy_) return;
  timer_.cancel();
  committing_ = std::exchange(waiting_, {});
  gather(false);
  Job also = take_journal();
  busy_ = true;
  if (unwritten_.count() == 0 && !also && proven_) {
    committed({});
    return;
  }
  {
    const std::lock_guard lock{mutex_};
    has_batch_ = true;
    with_batch_ = std::move(also);
  }
  wake_.notify_one();
}

void Saver::committed(const std::string& error) {
  proven_ = error.empty();
  if (proven_) unwritten_ = {};
  if (std::exchange(problem_, error).empty() != error.empty()) on_problem_(error);
  for (const OnSaved& done : std::exchange(committing_, {})) done(error);
  busy_ = false;
  if (!waiting_.empty()) {
    timer_.start({}, [this] { commit(); });
  } else if (!error.empty()) {
    timer_.start(kRetry, [this] { commit(); });
  } else {
    save_soon();
  }
}

std::string Saver::write(const Job& also) {
  // A damaged journal must not keep the state from being saved.
  if (also) {
    try {
      store_.write(unwritten_, also);
      return {};
    } catch (const std::exception& error) {
      lose_journal(error);
    }
  }
  try {
    store_.write(unwritten_);
    return {};
  } catch (const std::exception& error) {
    return error.what();
  }
}

std::string Saver::run(const Job& job) {
  try {
    store_.use(job);
    return {};
  } catch (const std::exception& error) {
    return error.what();
  }
}

void Saver::in_background(Job job, OnSaved done) {
  after_jobs_.push_back(std::move(done));
  {
    const std::lock_guard lock{mutex_};
    jobs_.push_back(std::move(job));
  }
  wake_.notify_one();
}

void Saver::work() {
  std::unique_lock lock{mutex_};
  while (true) {
    wake_.wait(lock, [this] { return stopping_ || has_batch_ || to_stage_ || !jobs_.empty(); });
    if (stopping_) return;
    if (!has_batch_ && to_stage_ && jobs_.empty()) {
      const Job job = std::exchange(to_stage_, {});
      lock.unlock();
      try {
        store_.stage(job);
      } catch (const std::exception& error) {
        lose_journal(error);
      }
      lock.lock();
      continue;
    }
    if (!std::exchange(has_batch_, false)) {
      const Job job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      loop_.post([this, alive = alive_, error = run(job)] {
        if (!*alive) return;
        const OnSaved done = std::move(after_jobs_.front());
        after_jobs_.pop_front();
        if (done) done(error);
      });
      lock.lock();
      continue;
    }
    const Job also = std::exchange(with_batch_, {});
    lock.unlock();
    loop_.post([this, alive = alive_, error = write(also)] {
      if (*alive) committed(error);
    });
    lock.lock();
  }
}

void Saver::finish() {
  stop_worker();
  timer_.cancel();
  busy_ = true;
  gather(true);
  if (with_batch_) write(std::exchange(with_batch_, {}));
  const Job also = take_journal();
  problem_ = unwritten_.count() == 0 && !also ? "" : write(also);
  if (unwritten_.count() == 0) problem_.clear();
  for (const Job& job : std::exchange(jobs_, {})) run(job);
  for (std::vector<OnSaved>* list : {&committing_, &waiting_}) {
    for (const OnSaved& done : std::exchange(*list, {})) done(problem_);
  }
}

}  // namespace lamplighter::host
