#include "store/journal/recorder.hpp"

#include <algorithm>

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
/// Past so many stories in one second, tracing stops until the next.
constexpr std::size_t kMostStories = 2'000;
/// After a second that was full. A flood cannot be told whole, so it is not worth the disk's wear.
constexpr std::size_t kMostStoriesInFlood = 400;
/// The same, while the store does not keep up.
constexpr std::size_t kMostUnwrittenStories = 20'000;

}  // namespace

Entry Recorder::begin_entry(Entry::Kind kind, engine::Now now) const {
  return {.kind = kind,
          .now = now,
          .late = std::max<engine::Millis>(now.steady - engine_.wake_at().value_or(now.steady), 0)};
}

void Recorder::note_house() {
  writer_.attach(engine_.house());
  engine_.set_tracing(is_on());
}

const Outcome& Recorder::start(engine::Now now, std::vector<engine::Record> saved) {
  note_house();
  pace_tracing(now);
  const std::uint64_t seed = engine_.core().random_state();
  const Outcome& outcome = engine_.start(now, saved);
  if (!is_on()) return outcome;
  if (!saved.empty())
    tell_of_service(now, "Lamplighter started again; what happened while it was down is not recorded");
  add({.kind = Entry::Kind::start, .now = now, .random = seed, .records = std::move(saved)}, seed);
  tell_stories();
  return outcome;
}

const Outcome& Recorder::reload(engine::Now now, std::shared_ptr<const config::House> house) {
  pace_tracing(now);
  Entry entry = begin_entry(Entry::Kind::reload, now);
  const std::uint64_t random = engine_.core().random_state();
  // After an edit the state is written afresh, since replaying what went before no longer leads to it.
  if (fingerprint_of(*house) != fingerprint_of(engine_.house())) opened_at_ = 0;
  has_gap_ |= !is_on();
  const Outcome& outcome = engine_.reload(now, std::move(house));
  note_house();
  if (!is_on()) return outcome;
  add(std::move(entry), random);
  tell_stories();
  return outcome;
}

void Recorder::stop(engine::Now now) {
  if (!is_on()) return;
  add({.kind = Entry::Kind::stop, .now = now}, engine_.core().random_state());
  tell_of_service(now, kStopWords);
}

void Recorder::tell_of_service(engine::Now now, std::string text) {
  serial_ = std::max(serial_ + 1, now.wall * 1'000);
  batch_.stories[{kStartSubject, Note::Kind::blocked}].push_back({.subject = kStartSubject,
                                                                  .kind = Note::Kind::blocked,
                                                                  .serial = serial_,
                                                                  .chain = {{now.wall, std::move(text)}}});
  ++unwritten_stories_;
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
    const engine::RuleId server = engine_.core().rule_serving(hangup->request);
    return server == kNone || !house.rules[server].persist;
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
  const engine::HouseView& view = engine_.core();
  pace_tracing(now);
  Entry entry = begin_entry(Entry::Kind::input, now);
  const std::uint64_t random = view.random_state();
  const bool was_starting = view.is_starting();
  const auto clock_offset = [&] { return view.now().wall - view.now().steady; };
  const engine::Millis offset = clock_offset();
  const bool was_clock_set = view.is_clock_set();
  const bool is_off = is_off_record(given);
  std::vector<std::pair<std::size_t, engine::Facts>> unused;
  if (const auto* report = std::get_if<input::Report>(&given)) {
    for (std::size_t at = 0; at < report->readings.size(); ++at) {
      const engine::EntityId id = view.find_entity(report->readings[at]);
      if (id == kNone || !view.is_in_use(id)) unused.emplace_back(at, id == kNone ? engine::Facts{} : view.facts(id));
    }
  }
  const Outcome& outcome = engine_.step(now, given);
  if (!unused.empty()) entry.input = trimmed(entry, std::get<input::Report>(given), unused);
  const engine::Input& recorded = is_off || !unused.empty() ? entry.input : given;
  // A timer is left for the replay to find, unless something that is recorded came of it.
  const auto had_result = [&] {
    return std::ranges::any_of(outcome.rules, [&](engine::RuleId id) { return view.house().rules[id].persist; }) ||
           std::ranges::any_of(outcome.entities, [&](engine::EntityId id) { return view.spec(id).is_journaled; }) ||
           std::ranges::any_of(outcome.notes, [](const Note& note) { return note.kind != Note::Kind::link; }) ||
           (view.outcome().rules.empty() && !outputs_of(view, outcome.effects).empty()) ||
           was_starting != view.is_starting() || offset != clock_offset() || was_clock_set != view.is_clock_set();
  };
  if (!std::holds_alternative<input::Tick>(recorded) || (had_result() && (!is_off || entry.late > 0)))
    add(entry, random, &recorded);
  tell_stories();
  return outcome;
}

engine::Input Recorder::trimmed(const Entry& entry, input::Report report,
                                const std::vector<std::pair<std::size_t, engine::Facts>>& unused) {
  const engine::HouseView& view = engine_.core();
  input::Report unseen;
  for (const auto& [at, before] : unused) {
    Reading& reading = report.readings[at];
    const engine::EntityId id = view.find_entity(reading.id);
    if (id == kNone || !view.is_in_use(id)) {
      reading.id.clear();
    } else if (!before.value.is_unknown()) {
      unseen.readings.push_back({reading.id, Reading::Kind::retained, before.current(), before.attributes});
    }
  }
  std::erase_if(report.readings, [](const Reading& each) { return each.id.empty(); });
  // A device that has just come into use was not being recorded, and what it was before matters now.
  if (!unseen.readings.empty()) {
    const Entry earlier{.now = {entry.now.wall - entry.late, entry.now.steady - entry.late - 1, entry.now.synchronised},
                        .input = std::move(unseen)};
    batch_.pages.push_back({entry.now.wall, entry.now.wall, false,
                            std::string{writer_.line(engine_, earlier, &earlier.input, nullptr)} + '\n'});
  }
  if (report.readings.empty()) return input::Tick{};
  return report;
}

void Recorder::add(Entry entry, std::uint64_t random, const engine::Input* input) {
  const engine::HouseView& view = engine_.core();
  if (view.random_state() != random) entry.random = random;
  const engine::Millis wall = entry.now.wall;
  const bool opens = entry.kind == Entry::Kind::start || entry.kind == Entry::Kind::snapshot;
  if (opens) {
    opened_at_ = wall;
    bytes_since_opening_ = 0;
    has_gap_ = false;
  }
  has_gap_ |= unwritten_bytes_ > kMostUnwritten && !opens;
  if (!has_gap_) {
    if (opens || batch_.pages.empty() || batch_.pages.back().is_opening ||
        batch_.pages.back().lines.size() > kLargestPage)
      batch_.pages.push_back({wall, wall, opens});
    const std::string_view line =
        writer_.line(engine_, entry, input, entry.kind >= Entry::Kind::snapshot ? nullptr : &view.outcome());
    Page& page = batch_.pages.back();
    // Grown by doubling, a page with the whole state would take twice its size.
    if (opens) page.lines.reserve(line.size() + 1);
    (page.lines += line) += '\n';
    page.last_at = wall;
    unwritten_bytes_ += line.size();
    bytes_since_opening_ += opens ? 0 : line.size();
  }
  const bool is_due = has_gap_ || wall - opened_at_ > kBetweenSnapshots ||
                      bytes_since_opening_ > view.house().journal.most_bytes / kPieces;
  if (opens || entry.kind == Entry::Kind::stop || !is_due || view.is_starting() || !view.is_clock_set() ||
      unwritten_bytes_ > kMostUnwritten)
    return;
  add({.kind = Entry::Kind::snapshot, .now = view.now()}, view.random_state());
}

bool Recorder::is_full() const { return story_count_ >= (is_flooded_ ? kMostStoriesInFlood : kMostStories); }

void Recorder::pace_tracing(engine::Now now) {
  if (now.steady < second_began_ + expr::kSecond) return;
  is_flooded_ = is_full() && now.steady < second_began_ + (2 * expr::kSecond);
  second_began_ = now.steady;
  story_count_ = 0;
  engine_.set_tracing(is_on() && unwritten_stories_ < kMostUnwrittenStories);
}

void Recorder::tell_stories() {
  const std::vector<Note>& notes = engine_.core().outcome().notes;
  if (std::ranges::all_of(notes, [](const Note& note) { return note.kind == Note::Kind::link; })) return;
  story_builder_.begin(engine_.core());
  for (engine::NoteId id = 0; id < notes.size(); ++id) {
    if (notes[id].kind == Note::Kind::link) continue;
    std::vector<Story>& alike = batch_.stories[{notes[id].subject, notes[id].kind}];
    if (alike.size() == 2 * kMostAlike) {
      alike.erase(alike.begin(), alike.begin() + kMostAlike);
      unwritten_stories_ -= kMostAlike;
    }
    ++story_count_;
    ++unwritten_stories_;
    alike.push_back(story_builder_.story(id));
    alike.back().serial = serial_ = std::max(serial_ + 1, notes[id].at * 1'000);
  }
  if (is_full()) engine_.set_tracing(false);
}

Batch Recorder::take(bool with_stories) {
  Batch taken{std::exchange(batch_.pages, {})};
  unwritten_bytes_ = 0;
  if (!with_stories) return taken;
  taken.stories = std::exchange(batch_.stories, {});
  unwritten_stories_ = 0;
  return taken;
}

}  // namespace lamplighter::store
