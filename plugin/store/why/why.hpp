#pragma once

#include <string>
#include <vector>

#include "store/journal/stories.hpp"

/// Answers "why?" about an entity, a variable or a rule, from the journal's stories.
namespace lamplighter::store {

/// It holds no expr::Value, so it may go to another thread.
struct Question {
  struct Writer {
    std::string rule;
    /// `file:line`.
    std::string source;
    /// It is disabled unless the saved state says otherwise.
    bool is_disabled_in_file = false;
    /// If it has a copy for the subject: that one's key.
    std::string instance = {};
    /// What firing asks of the subject, if that is plainly on or off.
    std::optional<bool> state = {};
  };
  std::string subject;
  /// The rules that can write it, which may have something to say if it did not change. For a rule, just that.
  std::vector<Writer> writers;
  /// It is a device that the house does not name, and of which not all is recorded.
  bool is_unnamed = false;
  engine::Millis asked_at = 0;
  /// The moment that is asked about, from its start to its end: a whole minute for `10:03`.
  engine::Millis from = engine::kNever;
  engine::Millis until = engine::kNever;
  /// For a timeline: this many of the latest stories, instead of those that explain the moment.
  std::size_t count = 0;
  bool with_private = true;
  /// Instead of all that: the latest run of each of the `writers`.
  bool wants_last_runs = false;
};

/// Throws expr::Error if the house has no such name. `at` may be empty, for now.
Question make_question(const config::House& house, const std::string& name, const std::string& at, engine::Millis now,
                       bool with_private);

/// Oldest first.
std::vector<Story> answer(Database& database, const Question& question);

expr::Value story_as_value(const Story& story);
/// Each line ends with a line break, and starts with `indent`.
std::string story_as_text(const Story& story, const expr::Zone& zone, const std::string& indent = {});

/// `7d` ago, `18:00` today or else yesterday, or a date and time. Gives its first and last millisecond. Throws
/// expr::Error.
std::pair<engine::Millis, engine::Millis> parse_moment(const std::string& text, engine::Millis now,
                                                       const expr::Zone& zone);

}  // namespace lamplighter::store
