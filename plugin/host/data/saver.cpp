#include "host/data/saver.hpp"

#include "host/system/log.hpp"

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;
using engine::Worth;

/// Changes that nobody waits for are gathered this long, which spares an SD card.
constexpr auto kGathering = 750ms;
constexpr auto kBetweenSwitchings = 30s;
constexpr auto kRetry = 2s;
/// An SD card pauses for a second or two now and then.
constexpr auto kSlow = 3s;
constexpr auto kBetweenProbes = 10s;
constexpr auto kUrgentWait = 1s;
constexpr auto kRestAfterEarlySave = 5s;
constexpr int kMostEarlySaves = 10;
constexpr const char* kSlowProblem = "the disk takes more than three seconds to save";
constexpr std::size_t kMostWaitingForDisk = 50'000;

}  // namespace

Saver::Saver(net::Loop& loop, store::Store& store, engine::Engine& engine, Hooks hooks)
    : loop_{loop},
      store_{store},
      engine_{engine},
      hooks_{std::move(hooks)},
      timer_{loop},
      switching_timer_{loop},
      slow_timer_{loop},
      urgent_timer_{loop} {
  tell_of_repair();
  worker_ = std::thread{[this] { work(); }};
}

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
  if (!timer_.is_running() && (engine_.has_unsaved(Worth::state) || has_staged_ || are_kept_unsaved_))
    timer_.start(kGathering, [this] { commit(); });
  if (switching_timer_.is_running() || !engine_.has_unsaved(Worth::switching)) return;
  const auto wait = std::chrono::ceil<std::chrono::milliseconds>(next_for_switchings_ - Clock::now());
  switching_timer_.start(std::max(wait, kGathering), [this] {
    due_ = Worth::switching;
    commit();
  });
}

void Saver::save_now() {
  const Clock::time_point now = Clock::now();
  if (rested_at_ - now >= kRestAfterEarlySave * kMostEarlySaves) return;
  rested_at_ = std::max(rested_at_, now) + kRestAfterEarlySave;
  when_saved([](const std::string& /*error*/) {});
}

void Saver::when_saved(OnSaved done) {
  waiting_.push_back(std::move(done));
  if (is_slow_ && !slow_timer_.is_running()) slow_timer_.start({}, [this] { give_up_waiting(); });
  if (waiting_.size() > 1 || busy_) return;
  // Not at once: the other requests that are ready to be read can join this commit.
  loop_.post([this, alive = alive_] {
    if (*alive) commit();
  });
}

void Saver::when_saved_or_soon(std::function<void()> action) {
  urgent_.push_back({++urgent_count_, Clock::now() + kUrgentWait, std::move(action)});
  when_saved([this, number = urgent_count_](const std::string& /*error*/) { release_urgent(number); });
  if (!urgent_timer_.is_running()) urgent_timer_.start(kUrgentWait, [this] { release_urgent(0); });
}

void Saver::release_urgent(std::uint64_t up_to) {
  while (!urgent_.empty() && (urgent_.front().number <= up_to || urgent_.front().deadline <= Clock::now())) {
    const std::function<void()> action = std::move(urgent_.front().action);
    urgent_.pop_front();
    action();
  }
  if (urgent_.empty()) return urgent_timer_.cancel();
  if (urgent_timer_.is_running()) return;
  urgent_timer_.start(std::chrono::ceil<std::chrono::milliseconds>(urgent_.front().deadline - Clock::now()),
                      [this] { release_urgent(0); });
}

void Saver::give_up_waiting() {
  is_slow_ = true;
  if (problem_.empty()) set_problem(kSlowProblem);
  for (std::vector<OnSaved>* list : {&committing_, &waiting_}) {
    for (const OnSaved& done : std::exchange(*list, {})) done(problem_);
  }
}

void Saver::set_problem(const std::string& problem) {
  if (std::exchange(problem_, problem) != problem) hooks_.on_problem(problem);
}

void Saver::keep(const std::string& key, const std::string& json) {
  kept_[key] = json;
  are_kept_unsaved_ = true;
  save_soon();
}

std::function<void(const std::string&)> Saver::damage_reporter() {
  return [this, repairs = store_.repairs()](const std::string& cause) {
    in_background([this, repairs, cause](store::Database& /*database*/) {
      if (store_.repairs() == repairs) throw store::Error{cause, true};
    });
  };
}

void Saver::tell_of_repair() {
  std::optional<store::Store::Repair> repair = store_.take_repair();
  if (!repair) return;
  loop_.post([this, alive = alive_, repair = std::move(*repair)] {
    if (!*alive) return;
    needs_whole_state_ |= repair.needs_whole_state;
    if (repair.needs_whole_state) hooks_.on_gap();
    hooks_.on_repair(repair.report);
    when_saved([](const std::string& /*error*/) {});
  });
}

bool Saver::is_swamped() const { return busy_ && waiting_.size() >= kMostWaitingForDisk; }

void Saver::gather(Worth least) {
  const bool has_failed = unwritten_.count() > 0;
  if (std::exchange(needs_whole_state_, false)) {
    unwritten_ = {};
    unwritten_.is_whole = are_kept_unsaved_ = true;
    engine_.forget_saved();
  }
  for (const auto& [key, json] : std::exchange(are_kept_unsaved_, false) ? kept_ : store::RecordMap{})
    unwritten_.add(key, json);
  engine_.take_unsaved(
      unwritten_.count() > 0 ? std::min(least, Worth::reading) : least,
      [&](std::string_view key, std::string_view json, bool /*transient*/) { unwritten_.add(key, json); });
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
  loop_.post([this, alive = alive_] {
    if (*alive) hooks_.on_gap();
  });
  if (!std::exchange(has_lost_journal_, true))
    log(engine::Severity::warning, std::string{"part of the journal is lost: "} + error.what());
}

void Saver::commit() {
  if (busy_) return;
  timer_.cancel();
  committing_ = std::exchange(waiting_, {});
  const Worth due = std::exchange(due_, Worth::state);
  const bool is_wanted = !committing_.empty() || has_staged_ || !proven_ || is_probing_;
  gather(is_wanted ? Worth::reading : due);
  if (due == Worth::switching && unwritten_.count() > 0) next_for_switchings_ = Clock::now() + kBetweenSwitchings;
  Job also = is_wanted || unwritten_.count() > 0 ? take_journal() : Job{};
  if (std::exchange(is_probing_, false) && !also)
    also = [](store::Database& database) {
      database.execute("PRAGMA user_version = " + database.ask("PRAGMA user_version"));
    };
  busy_ = true;
  if (unwritten_.count() == 0 && !also && proven_) {
    for (const OnSaved& done : std::exchange(committing_, {})) done({});
    return commit_again(false);
  }
  slow_timer_.start(kSlow, [this] { give_up_waiting(); });
  {
    const std::lock_guard lock{mutex_};
    has_batch_ = true;
    with_batch_ = std::move(also);
  }
  wake_.notify_one();
}

void Saver::committed(const std::string& error) {
  slow_timer_.cancel();
  proven_ = error.empty();
  if (proven_) unwritten_ = {};
  // A slow disk has recovered only once a commit has been quick.
  const bool was_slow = std::exchange(is_slow_, false);
  set_problem(proven_ && was_slow ? kSlowProblem : error);
  for (const OnSaved& done : std::exchange(committing_, {})) done(error);
  if (proven_) hooks_.on_commit();
  if (proven_ && was_slow) slow_timer_.start(kBetweenProbes, [this] { probe(); });
  commit_again(!proven_);
}

void Saver::probe() {
  is_probing_ = true;
  commit();
}

void Saver::commit_again(bool has_failed) {
  busy_ = false;
  if (!waiting_.empty() || (due_ != Worth::state && !has_failed)) {
    timer_.start({}, [this] { commit(); });
  } else if (has_failed) {
    timer_.start(kRetry, [this] { commit(); });
  } else {
    timer_.cancel();
    save_soon();
  }
}

std::string Saver::write(const Job& also) {
  // A damaged journal must not keep the state from being saved.
  for (int tries = also ? 2 : 0; tries > 0; --tries) {
    try {
      store_.write(unwritten_, also);
      return {};
    } catch (const std::exception& error) {
      // The next try replaces a damaged database first.
      const auto* refusal = dynamic_cast<const store::Error*>(&error);
      if (tries > 1 && refusal != nullptr && refusal->damaged) continue;
      lose_journal(error);
      break;
    }
  }
  try {
    store_.write(unwritten_);
    return {};
  } catch (const std::exception& error) {
    return std::string{"cannot save to the data folder: "} + error.what();
  }
}

std::string Saver::run(const Job& job, bool may_repair) {
  try {
    store_.use(job);
    return {};
  } catch (const store::Error& error) {
    // The next use replaces a damaged database, and an idle house might make none for days.
    if (error.damaged && may_repair) run([](store::Database& /*database*/) {}, false);
    return error.what();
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
      tell_of_repair();
      lock.lock();
      continue;
    }
    const Job also = std::exchange(with_batch_, {});
    lock.unlock();
    loop_.post([this, alive = alive_, error = write(also)] {
      if (*alive) committed(error);
    });
    tell_of_repair();
    lock.lock();
  }
}

void Saver::finish() {
  stop_worker();
  for (net::Timer* timer : {&timer_, &switching_timer_, &slow_timer_}) timer->cancel();
  is_slow_ = false;
  busy_ = true;
  gather(Worth::unused);
  if (with_batch_) write(std::exchange(with_batch_, {}));
  // With nothing to write, a database that has been deleted would go unnoticed, and the state with it.
  if (proven_) run([](store::Database& /*database*/) {});
  const Job also = take_journal();
  problem_ = unwritten_.count() == 0 && !also ? "" : write(also);
  if (const std::optional<store::Store::Repair> repair = store_.take_repair()) {
    log(engine::Severity::error, repair->report);
    needs_whole_state_ = true;
    gather(Worth::unused);
    problem_ = write({});
  }
  if (unwritten_.count() == 0) problem_.clear();
  for (const Job& job : std::exchange(jobs_, {})) run(job);
  for (std::vector<OnSaved>* list : {&committing_, &waiting_}) {
    for (const OnSaved& done : std::exchange(*list, {})) done(problem_);
  }
}

}  // namespace lamplighter::host
