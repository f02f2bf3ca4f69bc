#include "moving/recording.hpp"

#include <algorithm>

#include "adapters/kit/values.hpp"
#include "expr/freeze.hpp"
#include "expr/time/time_text.hpp"
#include "moving/hub_client.hpp"

namespace lamplighter::moving {
namespace {

using adapters::is_text;
using adapters::text_of;
using Kind = Recorded::Kind;

constexpr Millis kPiece = 6 * expr::kHour;
constexpr Millis kRecorderLag = expr::kMinute;
/// As the hub starts, its automations appear at most so long after its first entities, and so long before they work.
constexpr Millis kStartBefore = 5 * expr::kMinute;
constexpr Millis kStartAfter = 15 * expr::kMinute;

Value as_list(const std::set<std::string>& ids) { return Value::array({ids.begin(), ids.end()}); }
double seconds_of(Millis time) { return static_cast<double>(time) / expr::kSecond; }
bool is_earlier(const Recorded& one, const Recorded& other) { return one.seconds < other.seconds; }

}  // namespace

Recording::Recording(AskHub ask, const std::set<std::string>& automations, Millis from, Millis to)
    : ask_{std::move(ask)}, from_{from}, to_{to} {
  // To the hub, an empty list stands for all entities.
  if (automations.empty()) return;
  try {
    to_ = saved_until();
    read_interruptions(automations);
    for (Millis at = from; at < to_; at += kPiece) read_runs(automations, at, std::min(at + kPiece, to_));
  } catch (const Refusal& refusal) {
    if (refusal.code != "unknown_command") throw;
    throw std::runtime_error{
        "a back-test needs Home Assistant's `history` and `logbook`, which are part of its `default_config`"};
  }
  try {
    for (Millis at = from; at < to_; at += kPiece) read_calls(at, std::min(at + kPiece, to_));
  } catch (const Refusal& refusal) {
    if (refusal.code != "unknown_command") throw;
  }
  std::ranges::stable_sort(acts_, is_earlier);
}

Value Recording::ask_about(const char* type, Millis from, Millis to, const Value& details) const {
  const auto written = [](Millis time) { return expr::format_time("%FT%T.%f+00:00", time, expr::Zone{}); };
  const Value command = Value::object({{"type", type}, {"start_time", written(from)}, {"end_time", written(to)}});
  for (const auto& [key, value] : details.members()) command.as_object().set(key, value);
  return ask_(command);
}

/// The recorder saves in order, but late. If the record grew while it was read, its parts would not fit together.
Millis Recording::saved_until() const {
  const Value latest = ask_about("logbook/get_events", to_ - kRecorderLag, to_, {});
  Millis end = to_ - kRecorderLag;
  for (const Value& entry : latest.items()) end = std::max(end, Recorded{expr::to_number(entry["when"])}.at() + 1);
  return end;
}

void Recording::read_runs(const std::set<std::string>& automations, Millis from, Millis to) {
  const Value entries =
      ask_about("logbook/get_events", from, to, Value::object({{"entity_ids", as_list(automations)}}));
  for (const Value& entry : entries.items()) {
    // One with no source was started by hand, or by `automation.trigger`.
    if (!is_text(entry["domain"], "automation") || !entry["source"].is_string()) continue;
    const std::string context = text_of(entry["context_id"]);
    runs_[context] = text_of(entry["entity_id"]);
    acts_.push_back({expr::to_number(entry["when"]), Kind::run, runs_[context], {}, context});
  }
}

void Recording::read_calls(Millis from, Millis to) {
  const Value entries = ask_about("logbook/get_action_calls", from, to, {});
  for (const Value& entry : entries.items()) {
    has_calls_ = true;
    if (const auto run = runs_.find(text_of(entry["context_id"])); run != runs_.end())
      acts_.push_back({expr::to_number(entry["when"]), Kind::call, run->second, entry, run->first});
  }
}

/// An automation's state begins anew when the hub starts, and is gone for a moment when an edit is loaded. Only then is
/// the whole logbook asked, which is slow.
void Recording::read_interruptions(const std::set<std::string>& automations) {
  const Value history = ask_about("history/history_during_period", from_, to_,
                                  Value::object({{"entity_ids", as_list(automations)}, {"no_attributes", true}}));
  std::set<Millis> suspects;
  for (const auto& [id, rows] : history.members()) {
    Value last;
    for (const Value& row : rows.items()) {
      const Recorded edit{expr::to_number(row["lu"]), Kind::edit, std::string{id.as_text()}};
      const auto is_there = [](const Value& state) { return is_text(state, "on") || is_text(state, "off"); };
      if (!row["lc"].is_null()) continue;
      if (edit.at() > from_ && (!is_there(last) || same_data(last, row["s"]))) suspects.insert(edit.at());
      if (!is_there(row["s"])) acts_.push_back(edit);
      last = row["s"];
    }
  }
  Millis covered = 0;
  for (const Millis suspect : suspects) {
    if (suspect <= covered) continue;
    covered = std::min(suspect + kStartAfter, to_);
    const Value entries = ask_about("logbook/get_events", suspect, covered, {});
    const auto start = std::ranges::find_if(entries.items(), [](const Value& entry) {
      return is_text(entry["domain"], "homeassistant") && is_text(entry["message"], "started");
    });
    if (start == entries.items().end()) continue;
    const Recorded started{expr::to_number((*start)["when"]), Kind::start};
    acts_.insert(acts_.end(), {{seconds_of(suspect - kStartBefore), Kind::gap}, started});
    covered = started.at();
  }
}

void Recording::play(const std::set<std::string>& entities, const std::function<void(const Recorded&)>& take) const {
  auto next_act = acts_.begin();
  for (Millis from = from_; from < to_; from += kPiece) {
    const Millis to = std::min(from + kPiece, to_);
    const Value history = ask_about("history/history_during_period", from, to,
                                    Value::object({{"entity_ids", as_list(entities)},
                                                   {"significant_changes_only", false},
                                                   {"include_start_time_state", from == from_}}));
    std::vector<Recorded> piece;
    for (const auto& [id, rows] : history.members()) {
      for (const Value& row : rows.items())
        piece.push_back({expr::to_number(row["lu"]), Kind::state, std::string{id.as_text()}, row});
    }
    for (; next_act != acts_.end() && next_act->at() < to; ++next_act) piece.push_back(*next_act);
    std::ranges::stable_sort(piece, is_earlier);
    std::ranges::for_each(piece, take);
  }
}

}  // namespace lamplighter::moving
