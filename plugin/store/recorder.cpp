#include "store/recorder.hpp"

#include <algorithm>

#include "engine/entity_view.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::store {
namespace {

using engine::kNone;
using engine::Note;
using engine::Outcome;
using engine::Reading;
namespace input = engine::input;

constexpr engine::Millis kBetweenSnapshots = 6 * expr::kHour;
/// The journal is dropped in pieces of at most this share of its size.
constexpr std::size_t kPieces = 16;
constexpr std::size_t kLargestPage = 1U << 20U;
/// If the store does not keep up, entries are dropped, and a snapshot follows the gap.
constexpr std::size_t kMostUnwritten = 32U << 20U;
/// In one batch: of one subject and kind, and of all. Past the second, tracing stops until the next.
constexpr std::size_t kMostAlike = 100;
constexpr std::size_t kMostStories = 2'000;

}  // namespace

Entry Recorder::begin_entry(Entry::Kind kind, engine::Now now) const {
  return {.kind = kind,
          .now = now,
          .late = std::max<engine::Millis>(now.steady - engine_.wake_at().value_or(now.steady), 0)};
}

void Recorder::note_house() {
  const config::House& house = engine_.house();
  house_print_ = fingerprint_of(house);
  reads_raw_ = std::ranges::any_of(
      house.sources.files(), [](const config::SourceFile& file) { return file.text.find("raw") != std::string::npos; });
  engine_.set_tracing(is_on());
}

const Outcome& Recorder::start(engine::Now now, std::vector<engine::Record> saved) {
  note_house();
  const std::uint64_t seed = engine_.core().state.counters.random.state;
  const Outcome& outcome = engine_.start(now, saved);
  if (!is_on()) return outcome;
  add({.kind = Entry::Kind::start, .now = now, .random = seed, .records = std::move(saved)}, seed);
  tell_stories();
  return outcome;
}

const Outcome& Recorder::reload(engine::Now now, std::shared_ptr<const config::House> house) {
  Entry entry = begin_entry(Entry::Kind::reload, now);
  const std::uint64_t random = engine_.core().state.counters.random.state;
  has_gap_ |= !is_on();
  const Outcome& outcome = engine_.reload(now, std::move(house));
  note_house();
  if (!is_on()) return outcome;
  add(std::move(entry), random);
  tell_stories();
  return outcome;
}

bool Recorder::is_off_record(const engine::Input& given) {
  const config::House& house = engine_.house();
  const auto is_unrecorded = [&](const std::string& name) {
    const engine::VariableId variable = config::id_in(house.variable_ids, name);
    const engine::EntityId entity = config::id_in(house.entity_ids, name);
    return variable != kNone ? !house.variables[variable].is_journaled
                             : entity != kNone && !house.entities[entity].is_journaled;
  };
  if (const auto* request = std::get_if<input::Request>(&given)) {
    const auto route = house.routes.find(expr::to_text(request->details["path"]));
    return route == house.routes.end() || !house.rules[route->second].persist;
  }
  if (const auto* hangup = std::get_if<input::Hangup>(&given)) {
    const auto holder = engine_.core().request_holders.find(hangup->request);
    return holder == engine_.core().request_holders.end() || !engine_.core().rule_of(holder->second).persist;
  }
  if (const auto* write = std::get_if<input::Write>(&given))
    return std::ranges::all_of(write->values, is_unrecorded, [](const auto& each) { return each.first; });
  if (const auto* emit = std::get_if<input::Emit>(&given); emit != nullptr && emit->name.find('.') != std::string::npos)
    return std::ranges::any_of(house.rules, [&](const config::Rule& rule) {
      return !rule.persist && !rule.prefix.empty() && emit->name.starts_with(rule.prefix);
    });
  const auto* perform = std::get_if<input::Perform>(&given);
  return perform != nullptr && is_unrecorded(perform->entity);
}

const Outcome& Recorder::step(engine::Now now, const engine::Input& given) {
  if (!is_on()) return engine_.step(now, given);
  const engine::Core& core = engine_.core();
  Entry entry = begin_entry(Entry::Kind::input, now);
  const std::uint64_t random = core.state.counters.random.state;
  const bool was_starting = core.starting;
  const engine::Millis skew = core.clock.wall_at(0);
  const bool is_off = is_off_record(given);
  std::vector<std::pair<std::size_t, engine::Facts>> unused;
  if (const auto* report = std::get_if<input::Report>(&given)) {
    for (std::size_t at = 0; at < report->readings.size(); ++at) {
      const engine::EntityId id = core.find_entity(report->readings[at].id);
      if (id == kNone || !engine::is_in_use(core, id))
        unused.emplace_back(at, id == kNone ? engine::Facts{} : core.facts(id));
    }
  }
  const Outcome& outcome = engine_.step(now, given);
  if (!is_off) entry.input = given;
  trim(entry, unused);
  // A timer is left for the replay to find, unless something that is recorded came of it.
  const bool had_result =
      std::ranges::any_of(outcome.rules, [&](engine::RuleId id) { return core.house->rules[id].persist; }) ||
      std::ranges::any_of(outcome.notes, [](const Note& note) { return note.kind != Note::Kind::link; }) ||
      (core.outcome.rules.empty() && !outputs_of(core, outcome.effects).empty()) || was_starting != core.starting ||
      skew != core.clock.wall_at(0);
  if (!std::holds_alternative<input::Tick>(entry.input) || (had_result && (!is_off || entry.late > 0)))
    add(std::move(entry), random);
  tell_stories();
  return outcome;
}

void Recorder::trim(Entry& entry, const std::vector<std::pair<std::size_t, engine::Facts>>& unused) {
  auto* report = std::get_if<input::Report>(&entry.input);
  if (report == nullptr) return;
  const engine::Core& core = engine_.core();
  input::Report unseen;
  for (const auto& [at, before] : unused) {
    Reading& reading = report->readings[at];
    const engine::EntityId id = core.find_entity(reading.id);
    if (id == kNone || !engine::is_in_use(core, id)) {
      reading.id.clear();
    } else if (!before.value.is_unknown()) {
      unseen.readings.push_back({reading.id, Reading::Kind::retained, before.current(), before.attributes});
    }
  }
  std::erase_if(report->readings, [](const Reading& each) { return each.id.empty(); });
  for (input::Report* list : {&unseen, report}) {
    for (Reading& reading : list->readings) {
      if (reads_raw_ || reading.attributes["raw"].is_null()) continue;
      expr::Value slim = expr::working_copy(reading.attributes);
      slim.as_object().erase("raw");
      reading.attributes = slim.members().empty() ? expr::Value{} : expr::freeze(std::move(slim));
    }
  }
  for (const engine::EntityId id : core.outcome.echoes) entry.echoes.push_back(core.state.entities[id].id);
  // A device that has just come into use was not being recorded, and what it was before matters now.
  if (!unseen.readings.empty())
    batch_.pages.push_back(
        {entry.now.wall, entry.now.wall, false,
         encode(core, {.now = {entry.now.wall - entry.late, entry.now.steady - entry.late - 1, entry.now.synchronised},
                       .input = std::move(unseen)}) +
             '\n'});
  if (report->readings.empty()) entry.input = input::Tick{};
}

void Recorder::add(Entry entry, std::uint64_t random) {
  const engine::Core& core = engine_.core();
  if (entry.kind != Entry::Kind::snapshot) entry.outputs = outputs_of(core, core.outcome.effects);
  if (core.state.counters.random.state != random) entry.random = random;
  entry.house = house_print_;
  const engine::Millis wall = entry.now.wall;
  const bool opens = entry.kind == Entry::Kind::start || entry.kind == Entry::Kind::snapshot;
  if (opens) {
    opened_at_ = wall;
    bytes_since_opening_ = 0;
    has_gap_ = false;
  }
  has_gap_ |= unwritten_bytes_ > kMostUnwritten && !opens;
  if (!has_gap_) {
    if (opens || batch_.pages.empty() || batch_.pages.back().lines.size() > kLargestPage)
      batch_.pages.push_back({wall, wall, opens});
    const std::string line = encode(core, entry);
    Page& page = batch_.pages.back();
    (page.lines += line) += '\n';
    page.last_at = wall;
    unwritten_bytes_ += line.size();
    bytes_since_opening_ += opens ? 0 : line.size();
  }
  const bool is_due = has_gap_ || wall - opened_at_ > kBetweenSnapshots ||
                      bytes_since_opening_ > core.house->journal.most_bytes / kPieces;
  if (opens || !is_due || core.starting || !core.clock.is_set() || unwritten_bytes_ > kMostUnwritten) return;
  add({.kind = Entry::Kind::snapshot,
       .now = {core.wall(), core.clock.steady_at(core.now())},
       .records = engine_.snapshot()},
      core.state.counters.random.state);
}

void Recorder::tell_stories() {
  const std::vector<Note>& notes = engine_.core().outcome.notes;
  if (std::ranges::all_of(notes, [](const Note& note) { return note.kind == Note::Kind::link; })) return;
  narrator_.begin(engine_.core());
  for (engine::NoteId id = 0; id < notes.size(); ++id) {
    if (notes[id].kind == Note::Kind::link) continue;
    std::deque<Story>& alike = batch_.stories[{notes[id].subject, notes[id].kind}];
    if (alike.size() == kMostAlike) {
      alike.pop_front();
    } else {
      ++story_count_;
    }
    alike.push_back(narrator_.story(id));
    alike.back().serial = serial_ = std::max(serial_ + 1, notes[id].at * 1'000);
  }
  if (story_count_ >= kMostStories) engine_.set_tracing(false);
}

Batch Recorder::take(bool with_stories) {
  Batch taken{std::exchange(batch_.pages, {})};
  unwritten_bytes_ = 0;
  if (!with_stories) return taken;
  taken.stories = std::exchange(batch_.stories, {});
  story_count_ = 0;
  engine_.set_tracing(is_on());
  return taken;
}

}  // namespace lamplighter::store
