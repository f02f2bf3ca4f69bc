#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/view.hpp"

namespace lamplighter::store {

/// One of the engine's notes, with what led to it and came of it in its step. It stands alone, so
/// that it stays whole when the stories of busier things have long been dropped. It holds no
/// expr::Value, so it may go to another thread.
struct Story {
  struct Line {
    engine::Millis at = 0;
    std::string text;
    /// `file:line`, from the house's folder.
    std::string source;
    bool is_private = false;
  };

  std::string subject;
  engine::Note::Kind kind = engine::Note::Kind::link;
  /// Puts stories in the order in which they happened.
  std::int64_t serial = 0;
  /// By which a later story may refer to this one.
  std::string key;
  /// The note itself, and then its causes, the nearest first.
  std::vector<Line> chain;
  /// The chain goes on in the latest story before this one that has this subject and key.
  std::string earlier_subject;
  std::string earlier_key;
  std::vector<Line> results;
  /// See engine::Note.
  std::string tag = {};
  std::string instance = {};

  [[nodiscard]] engine::Millis at() const { return chain.front().at; }
};

/// Tells the notes of one Outcome.
class StoryBuilder {
 public:
  /// Takes an engine's latest Outcome.
  void begin(const engine::HouseView& view);
  [[nodiscard]] Story story(engine::NoteId id) const;

  /// The note need not be of that Outcome.
  [[nodiscard]] Story::Line line(const engine::Note& note) const;

 private:
  std::shared_ptr<const config::House> house_;
  const std::vector<engine::Note>* notes_ = nullptr;
  /// For each note, the first few that follow from it.
  std::vector<std::vector<engine::NoteId>> results_;
};

using FindStory =
    std::function<std::optional<Story>(const std::string& subject, const std::string& key, std::int64_t before)>;
/// Follows a story's chain back through earlier ones, to its first cause.
void complete(Story& story, const FindStory& find);

/// Its lines, and what it refers to.
std::string encode_body(const Story& story);
/// Throws expr::Error.
void decode_body(std::string_view body, Story& story);

}  // namespace lamplighter::store
