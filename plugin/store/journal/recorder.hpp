#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/engine.hpp"
#include "store/journal/entry.hpp"
#include "store/journal/story.hpp"

namespace lamplighter::store {

/// Some lines of the journal, in order.
struct Page {
  engine::Millis first_at = 0;
  engine::Millis last_at = 0;
  /// Its first line has the whole state, so a replay can begin there.
  bool is_opening = false;
  std::string lines;
};

/// The subject of the stories of starts and stops. It is stored.
inline constexpr const char* kStartSubject = "(start)";
/// The text of the story of a stop. It is stored.
inline constexpr const char* kStopWords = "Lamplighter was stopped";
/// How many stories of one subject and kind are kept.
inline constexpr std::size_t kMostAlike = 500;

/// What is to be added to the journal. It holds no expr::Value.
struct Batch {
  /// By subject and kind, oldest first.
  using Stories = std::map<std::pair<std::string, engine::Note::Kind>, std::vector<Story>>;

  std::vector<Page> pages;
  Stories stories;

  [[nodiscard]] bool empty() const { return pages.empty() && stories.empty(); }
};

/// Makes the calls to an engine, and keeps the journal of them. It does no I/O.
class Recorder {
 public:
  explicit Recorder(engine::Engine& engine) : engine_{engine} {}

  const engine::Outcome& start(engine::Now now, std::vector<engine::Record> saved);
  const engine::Outcome& step(engine::Now now, const engine::Input& given);
  const engine::Outcome& reload(engine::Now now, std::shared_ptr<const config::House> house);

  /// Notes up to when the house has run.
  void stop(engine::Now now);

  [[nodiscard]] bool has_pages() const { return !batch_.pages.empty(); }
  [[nodiscard]] std::size_t unwritten_stories() const { return unwritten_stories_; }
  [[nodiscard]] std::size_t unwritten_bytes() const { return unwritten_bytes_; }
  /// Entries that were taken have not reached the disk, so the whole state must come next.
  void note_gap() { has_gap_ = true; }
  /// Entries that were taken have taken so much less room than their length.
  void note_compressed(std::size_t bytes) { bytes_since_opening_ -= std::min(bytes, bytes_since_opening_); }
  /// Stories can be left for a later batch.
  Batch take(bool with_stories = true);

 private:
  [[nodiscard]] bool is_on() const { return engine_.house().journal.is_on; }
  [[nodiscard]] Entry begin_entry(Entry::Kind kind, engine::Now now) const;
  /// Whether the input concerns nothing but packs with `journal: false`.
  [[nodiscard]] bool is_off_record(const engine::Input& given);
  /// A report without the devices that the house does not use. `unused` are the positions of those
  /// that it did not before the step, with what was known of them.
  engine::Input trimmed(const Entry& entry, engine::input::Report report,
                        const std::vector<std::pair<std::size_t, engine::Facts>>& unused);
  /// `random` is the generator's state before the call.
  void add(Entry entry, std::uint64_t random, const engine::Input* input = nullptr);
  [[nodiscard]] bool is_full() const;
  /// Before each call to the engine. A flood is traced only at the start of each second.
  void pace_tracing(engine::Now now);
  void tell_stories();
  void tell_of_service(engine::Now now, std::string text);
  void note_house();

  engine::Engine& engine_;
  StoryBuilder story_builder_;
  EntryWriter writer_;
  Batch batch_;
  std::size_t unwritten_stories_ = 0;
  /// The steady time at which the present second began, and its stories. Was the second before it full?
  engine::Millis second_began_ = config::kLongAgo;
  std::size_t story_count_ = 0;
  bool is_flooded_ = false;
  std::size_t unwritten_bytes_ = 0;
  std::int64_t serial_ = 0;

  /// The wall time of the latest opening page, and the bytes since; or a gap calls for a new one.
  engine::Millis opened_at_ = 0;
  std::size_t bytes_since_opening_ = 0;
  bool has_gap_ = true;
};

}  // namespace lamplighter::store
