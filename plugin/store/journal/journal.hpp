#pragma once

#include <functional>
#include <string>
#include <vector>

#include "store/database.hpp"
#include "store/journal/recorder.hpp"

/// The journal's tables: the pages of entries, for replay, and the stories, for `why`.
namespace lamplighter::store {

inline constexpr const char* kJournalDamage = "a part of the journal is not as it was written";

/// Within the caller's transaction. Each subject keeps its own last 500 stories of each kind.
void append(Database& database, const Batch& batch);
/// Drops what is too old, and then the oldest of what is too much.
void prune(Database& database, const config::Journal& limits, engine::Millis now);

/// Hands over each line, from the last whole state at or before `since`, until `visit` returns false.
void read_entries(Database& database, engine::Millis since, const std::function<bool(std::string_view line)>& visit);

/// The latest stories of a subject up to a time, newest first, each with its whole chain. They may be of one kind or
/// key.
std::vector<Story> read_stories(Database& database, const std::string& subject, engine::Millis until, std::size_t count,
                                std::optional<engine::Note::Kind> kind = {}, std::string_view key = {});

}  // namespace lamplighter::store
