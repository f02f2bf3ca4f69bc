#include "host/data/journal_keeper.hpp"

#include <cstdlib>

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;

/// Each subject's stories make a row, so they do not go with every one of many commits.
constexpr auto kStoriesWait = 1s;
constexpr engine::Millis kBetweenPrunings = expr::kHour;
/// More than these are written at once, so that they need not wait in memory.
constexpr std::size_t kMostWaitingBytes = 250U << 10U;
constexpr std::size_t kMostWaitingStories = 4'000;

}  // namespace

JournalKeeper::JournalKeeper(Saver& saver, engine::Engine& engine, store::Recorder& recorder)
    : saver_{saver}, engine_{engine}, recorder_{recorder} {
  saver.add_to_commits([this] { return take(); });
}

void JournalKeeper::write_if_large() {
  if (recorder_.unwritten_stories() > kMostWaitingStories) take_all_next();
  if (recorder_.unwritten_bytes() > kMostWaitingBytes || recorder_.unwritten_stories() > kMostWaitingStories)
    saver_.stage();
}

Saver::Job JournalKeeper::take() {
  const bool tells = recorder_.unwritten_stories() > 0 && Clock::now() - told_at_ >= kStoriesWait;
  if (tells) told_at_ = Clock::now();
  const auto batch = std::make_shared<const store::Batch>(recorder_.take(tells));
  recorder_.note_compressed(writer_->take_spared());
  bytes_since_pruning_ += writer_->take_stored();
  const engine::HouseView& view = engine_.core();
  const config::Journal limits = view.house().journal;
  if (view.is_clock_set() &&
      (std::abs(view.now().wall - pruned_at_) > kBetweenPrunings || bytes_since_pruning_ > limits.most_bytes / 32) &&
      (!batch->empty() || pruned_at_ == 0)) {
    pruned_at_ = view.now().wall;
    bytes_since_pruning_ = 0;
    saver_.in_background([writer = writer_, limits, now = pruned_at_](store::Database& database) {
      writer->prune(database, limits, now);
    });
  }
  if (batch->empty()) return {};
  return [writer = writer_, batch](store::Database& database) { writer->append(database, *batch); };
}

void JournalKeeper::ask(const store::Question& question, std::function<void(const std::vector<store::Story>&)> done,
                        const engine::OnProblem& failed) {
  const auto read = [this, question, done = std::move(done), failed](const std::string& /*error*/) {
    const auto stories = std::make_shared<std::vector<store::Story>>();
    saver_.in_background(
        [stories, question](store::Database& database) { *stories = store::answer(database, question); },
        [stories, done, failed](const std::string& error) {
          error.empty() ? done(*stories) : failed("the journal cannot be read: " + error);
        });
  };
  take_all_next();
  saver_.when_saved(read);
}

}  // namespace lamplighter::host
