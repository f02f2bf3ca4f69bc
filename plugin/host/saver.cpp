#include "host/saver.hpp"

#include "host/log.hpp"

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;

/// Changes that nobody waits for are gathered this long, which spares an SD card.
constexpr auto kGathering = 500ms;
constexpr auto kRetry = 2s;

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
  if (!timer_.is_running() && engine_.has_unsaved()) timer_.start(kGathering, [this] { commit(); });
}

void Saver::when_saved(OnSaved done) {
  waiting_.push_back(std::move(done));
  if (waiting_.size() > 1 || busy_) return;
  // Not at once: the other requests that are ready to be read can join this commit.
  loop_.post([this, alive = alive_] {
    if (*alive) commit();
  });
}

std::vector<engine::Record> Saver::gather(bool is_last) {
  for (engine::Record& record : is_last ? engine_.take_unsaved() : engine_.take_unsaved_in_use())
    unwritten_[std::move(record.key)] = std::move(record.json);
  std::vector<engine::Record> records;
  records.reserve(unwritten_.size());
  for (const auto& [key, json] : unwritten_) records.push_back({key, json});
  return records;
}

void Saver::commit() {
  if (busy_) return;
  timer_.cancel();
  committing_ = std::exchange(waiting_, {});
  std::vector<engine::Record> records = gather(false);
  Job also = source_ ? source_() : Job{};
  busy_ = true;
  if (records.empty() && !also && proven_) {
    committed({});
    return;
  }
  {
    const std::lock_guard lock{mutex_};
    batch_ = std::move(records);
    with_batch_ = std::move(also);
  }
  wake_.notify_one();
}

void Saver::committed(const std::string& error) {
  proven_ = error.empty();
  if (proven_) unwritten_.clear();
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

std::string Saver::write(const std::vector<engine::Record>& records, const Job& also) {
  // A damaged journal must not keep the state from being saved.
  if (also) {
    try {
      store_.write(records, also);
      return {};
    } catch (const std::exception& error) {
      if (!std::exchange(has_lost_journal_, true))
        log(engine::Severity::warning, std::string{"part of the journal is lost: "} + error.what());
    }
  }
  try {
    store_.write(records);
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
    wake_.wait(lock, [this] { return stopping_ || batch_ || !jobs_.empty(); });
    if (stopping_) return;
    if (!batch_) {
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
    const std::vector<engine::Record> records =
        std::exchange(batch_, std::nullopt).value_or(std::vector<engine::Record>{});
    const Job also = std::exchange(with_batch_, {});
    lock.unlock();
    loop_.post([this, alive = alive_, error = write(records, also)] {
      if (*alive) committed(error);
    });
    lock.lock();
  }
}

void Saver::finish() {
  stop_worker();
  timer_.cancel();
  busy_ = true;
  const std::vector<engine::Record> records = gather(true);
  if (with_batch_) write(records, std::exchange(with_batch_, {}));
  const Job also = source_ ? source_() : Job{};
  problem_ = records.empty() && !also ? "" : write(records, also);
  if (records.empty()) problem_.clear();
  for (const Job& job : std::exchange(jobs_, {})) run(job);
  for (std::vector<OnSaved>* list : {&committing_, &waiting_}) {
    for (const OnSaved& done : std::exchange(*list, {})) done(problem_);
  }
}

}  // namespace lamplighter::host
