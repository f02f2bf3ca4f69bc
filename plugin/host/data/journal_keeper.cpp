#include "host/data/journal_keeper.hpp"

#include <cstdlib>

namespace lamplighter::host {
namespace {

using namespace std::chrono_literals;

/// Each subject's stories are on another page of the database, so they are gathered longer than entries.
constexpr auto kStoriesWait = 1s;
constexpr auto kEntriesWait = 60s;
constexpr engine::Millis kBetweenPrunings = expr::kHour;
constexpr std::size_t kStoryBytes = 400;
constexpr std::size_t kMostWaiting = 120U << 10U;

}  // namespace

JournalKeeper::JournalKeeper(net::Loop& loop, Saver& saver, engine::Engine& engine, store::Recorder& recorder)
    : saver_{saver}, engine_{engine}, recorder_{recorder}, timer_{loop} {
  saver.add_to_commits([this] { return take(); });
}

void JournalKeeper::save_soon() {
  if (recorder_.unwritten_bytes() > kMostWaiting) saver_.stage();
  const bool has_stories = recorder_.has_stories();
  if ((!has_stories && !recorder_.has_pages()) || (timer_.is_running() && !(is_waiting_long_ && has_stories))) return;
  is_waiting_long_ = !has_stories;
  timer_.start(has_stories ? kStoriesWait : kEntriesWait, [this] {
    if (!recorder_.has_stories() && !recorder_.has_pages()) return;
    take_all_next();
    saver_.when_saved([](const std::string& /*error*/) {});
  });
}

Saver::Job JournalKeeper::take() {
  const bool tells = recorder_.has_stories() && Clock::now() - told_at_ >= kStoriesWait;
  if (tells) told_at_ = Clock::now();
  const auto batch = std::make_shared<const store::Batch>(recorder_.take(tells));
  for (const store::Page& page : batch->pages) bytes_since_pruning_ += page.lines.size();
  for (const auto& [whose, stories] : batch->stories) bytes_since_pruning_ += stories.size() * kStoryBytes;
  const engine::HouseView& view = engine_.core();
  const config::Journal limits = view.house().journal;
  if (view.is_clock_set() &&
      (std::abs(view.now().wall - pruned_at_) > kBetweenPrunings || bytes_since_pruning_ > limits.most_bytes / 16) &&
      (!batch->empty() || pruned_at_ == 0)) {
    pruned_at_ = view.now().wall;
    bytes_since_pruning_ = 0;
    saver_.in_background(
        [limits, now = pruned_at_](store::Database& database) { store::prune(database, limits, now); });
  }
  if (batch->empty()) return {};
  return [batch](store::Database& database) { store::append(database, *batch); };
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
