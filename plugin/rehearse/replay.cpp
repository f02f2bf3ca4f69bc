#include "rehearse/replay.hpp"

#include <algorithm>

#include "expr/freeze.hpp"
#include "model/attributes.hpp"
#include "model/footprint.hpp"

namespace lamplighter::rehearse {
namespace {

using engine::kNone;
using engine::Reading;
using expr::Value;
using store::Entry;
namespace input = engine::input;

/// A timer never fires on the very millisecond, so the same output this near is the same.
constexpr Millis kSameMoment = 250;
constexpr std::size_t kMostLoose = 2'000;
constexpr std::size_t kMostSilent = 5;
constexpr std::size_t kMostKeyedStories = 200'000;

bool is_same(const Entry::Output& left, const Entry::Output& right) {
  return left.what == right.what && same_data(left.value, right.value);
}

/// The keys of an action that are written out.
Value constant_keys(const config::Field& fields) {
  if (fields.is_constant()) return fields.value;
  Value keys = Value::object();
  for (std::size_t at = 0; at < fields.parts.size(); ++at) {
    if (fields.parts[at].is_constant()) keys.as_object().set(fields.value.items()[at], fields.parts[at].value);
  }
  return keys;
}

}  // namespace

Replay::Replay(HouseFor house_for, Millis since) : house_for_{std::move(house_for)}, since_{since} {}

void Replay::compare_with(Replay& baseline) {
  baseline.follower_ = this;
  has_baseline_ = true;
}

void Replay::open(const Entry& entry) {
  const std::shared_ptr<const config::House> house = house_for_(entry.house);
  const bool is_first = !engine_;
  if (!is_first && entry.kind == Entry::Kind::snapshot && has_differed_) return;
  std::vector<engine::Record> own;
  if (!is_first && has_differed_) {
    for (engine::Record& record : engine_->take_unsaved()) disk_[record.key] = std::move(record.json);
    std::erase_if(disk_, [](const auto& each) { return each.second.empty(); });
    for (const auto& [key, json] : disk_) own.push_back({key, json});
  } else {
    disk_.clear();
    for (const engine::Record& record : entry.records) disk_[record.key] = record.json;
  }
  const std::vector<engine::Record>& records = is_first || !has_differed_ ? entry.records : own;
  engine_ = std::make_unique<engine::Engine>(house, engine::Engine::Options{entry.random.value_or(0)});
  engine_->set_tracing(true);
  has_differed_ |= store::fingerprint_of(*house) != entry.house;
  now_ = entry.now;
  if (entry.kind == Entry::Kind::start) {
    tickets_.clear();
    engine_->start(now_, records);
  } else {
    engine_->resume(now_, records);
  }
  const engine::HouseView& view = stepped();
  for (engine::EntityId id = 0; is_first && id < view.entity_count(); ++id) {
    Real& real =
        real_[view.id_of(id)] = {.state = view.facts(id).value, .is_recorded = !view.facts(id).value.is_unknown()};
    for (const std::string_view name : config::kSettableAttributes) {
      if (!view.facts(id).attributes[name].is_null())
        real.settings[std::string{name}] = view.facts(id).attributes[name];
    }
  }
  compare(entry.outputs);
}

void Replay::feed(const Entry& entry) {
  if (!engine_ && entry.kind != Entry::Kind::start && entry.kind != Entry::Kind::snapshot) return;
  if (engine_ && entry.kind != Entry::Kind::start) run_timers(entry.now.steady, entry.late);
  note_edits(entry);
  if (entry.now.wall >= since_) {
    if (summary_.first_at == 0) summary_.first_at = entry.now.wall;
    summary_.last_at = entry.now.wall;
    summary_.inputs += entry.kind == Entry::Kind::input ? 1 : 0;
    summary_.outputs += entry.outputs.size();
  }
  if (entry.kind == Entry::Kind::start || entry.kind == Entry::Kind::snapshot) return open(entry);
  now_ = entry.now;
  if (entry.kind == Entry::Kind::stop) return;
  if (entry.random) engine_->set_random(*entry.random);
  if (entry.kind == Entry::Kind::reload) {
    const std::shared_ptr<const config::House> house = house_for_(entry.house);
    has_differed_ |= store::fingerprint_of(*house) != entry.house;
    engine_->reload(now_, house);
    writers_.clear();
  } else {
    const std::optional<engine::Input> changed = adapted(entry);
    engine_->step(now_, changed ? *changed : entry.input);
  }
  compare(entry.outputs);
}

void Replay::note_edits(const Entry& entry) {
  const auto* control = std::get_if<input::Control>(&entry.input);
  if (control != nullptr && engine_ && !engine_->house().rule_ids.contains(control->rule))
    summary_.lost_rules.insert(control->rule);
  if (entry.kind == Entry::Kind::input) return;
  if (std::exchange(print_, entry.house) != entry.house && engine_ && entry.now.wall >= since_)
    summary_.edits.push_back(entry.now.wall);
  if (entry.devices.is_null()) return;
  if (entry.now.wall <= since_) {
    summary_.reread.clear();
    summary_.lacks_raw = false;
  }
  const std::shared_ptr<const config::House> house = house_for_(entry.house);
  const Value now = store::device_prints(*house);
  summary_.lacks_raw |= now["raw"].as_bool() && !expr::to_truth(entry.devices["raw"]);
  for (const config::Entity& each : house->entities) {
    if (!same_data(now[each.id], entry.devices[each.id])) summary_.reread.insert(each.name);
  }
}

void Replay::run_until(Millis wall) {
  if (!engine_ || wall <= now_.wall) return;
  const engine::Now end{wall, now_.steady + (wall - now_.wall), now_.synchronised};
  run_timers(end.steady, 0);
  if (wall >= since_ && summary_.first_at == 0) summary_.first_at = since_;
  summary_.last_at = wall;
}

/// Those that the recorded engine did not have, or had without any recorded result. A step at `steady` is to come.
void Replay::run_timers(Millis steady, Millis late) {
  for (;;) {
    const Millis wake = std::min(engine_->wake_at().value_or(engine::kNever),
                                 expected_.empty() ? engine::kNever : expected_.front().at.steady);
    const Millis passed = std::max<Millis>(wake - now_.steady, 1);
    if (wake >= steady - late || now_.steady + passed >= steady) return;
    now_.wall += passed;
    now_.steady += passed;
    engine_->step(now_, input::Tick{});
    compare({});
  }
}

std::optional<engine::Input> Replay::adapted(const Entry& entry) {
  if (const auto* report = std::get_if<input::Report>(&entry.input)) {
    input::Report own;
    for (const Reading& reading : report->readings) {
      const bool is_echo = std::ranges::find(entry.echoes, reading.id) != entry.echoes.end();
      Reading kept = adapted(reading, is_echo);
      if (!kept.state.is_null() || !kept.attributes.members().empty() || !is_echo)
        own.readings.push_back(std::move(kept));
    }
    return own;
  }
  if (const auto* result = std::get_if<input::Result>(&entry.input)) {
    input::Result own = *result;
    // One that is not listed was asked for before the replay began, or is no longer asked for.
    auto ticket = tickets_.extract(result->ticket);
    if (ticket) own.ticket = ticket.mapped();
    return own;
  }
  const auto* failure = std::get_if<input::Failure>(&entry.input);
  return failure != nullptr && real_[failure->id].has_diverged ? std::optional<engine::Input>{input::Tick{}}
                                                               : std::nullopt;
}

Reading Replay::adapted(Reading reading, bool is_echo) {
  const engine::HouseView& view = stepped();
  const engine::EntityId id = view.find_entity(reading.id);
  Real& real = real_[reading.id];
  real.is_recorded = true;
  if (id != kNone && is_echo && view.unconfirmed(id).empty()) real.has_diverged = true;
  const bool is_filtered = real.has_diverged && id != kNone;
  if (!reading.state.is_absent()) {
    const bool is_old_news = same_data(std::exchange(real.state, reading.state), reading.state) || is_echo;
    if (is_filtered && is_old_news && !view.facts(id).value.is_unknown())
      reading.state = is_echo && view.facts(id).available ? Value{} : view.facts(id).value;
  }
  Value attributes = reading.attributes.is_null() || !is_filtered ? Value{} : expr::working_copy(reading.attributes);
  for (const std::string_view name : config::kSettableAttributes) {
    const Value& given = reading.attributes[name];
    const bool is_old_news =
        !given.is_null() && (same_data(std::exchange(real.settings[std::string{name}], given), given) || is_echo);
    if (is_filtered && is_old_news) attributes.as_object().erase(name);
  }
  if (!is_filtered) return reading;
  reading.attributes = expr::freeze(std::move(attributes));
  // An answer to an old command is no report of the simulated device's.
  if (is_echo) reading.kind = Reading::Kind::sync;
  const engine::Facts& facts = view.facts(id);
  const auto agrees = [&](const auto& setting) {
    return same_data(reading.attributes[setting.first].is_null() ? facts.attributes[setting.first] : setting.second,
                     setting.second);
  };
  real.has_diverged = !same_data(reading.state.is_absent() ? facts.value : reading.state, real.state) ||
                      !std::ranges::all_of(real.settings, agrees);
  return reading;
}

std::optional<Entry::Output> Replay::take_twin(const Entry::Output& output) {
  const auto twin = std::ranges::find_if(recorded_, [&](const Entry::Output& each) { return is_same(each, output); });
  if (twin == recorded_.end()) return std::nullopt;
  Entry::Output taken = std::move(*twin);
  recorded_.erase(twin);
  return taken;
}

void Replay::deliver(const engine::Command& command, const std::string& id) {
  const Entry::Output output{id, command.setting};
  const bool was_recorded = take_twin(output).has_value();
  if (!was_recorded || real_[id].has_diverged) diverge(id);
  sent(output, command.note);
}

void Replay::deliver(const engine::Outgoing& outgoing) {
  const Entry::Output output{std::string{config::name_of(outgoing.kind)}, outgoing.fields, outgoing.ticket};
  const std::optional<Entry::Output> twin = take_twin(output);
  if (twin && twin->ticket != 0) {
    tickets_[twin->ticket] = output.ticket;
  } else if (output.ticket != 0) {
    enqueue(input::Result{output.ticket});
  }
  has_differed_ |= !twin;
  sent(output, outgoing.note);
}

void Replay::sent(const Entry::Output& output, engine::NoteId note) {
  if (follower_ != nullptr) follower_->expected_.push_back({now_, output});
  const auto twin = std::ranges::find_if(
      expected_, [&](const Expected& each) { return each.at.steady <= now_.steady && is_same(each.output, output); });
  twin != expected_.end() ? void(expected_.erase(twin)) : add_loose(output, true, note);
}

void Replay::observe(const engine::Outcome& /*outcome*/) {
  for (const Entry::Output& missed : std::exchange(recorded_, {})) {
    has_differed_ = true;
    if (missed.is_command()) diverge(missed.what);
    if (missed.ticket != 0) tickets_[missed.ticket] = 0;
  }
}

const engine::Outcome& Replay::step(const engine::Input& input) {
  const engine::Outcome& outcome = engine_->step(now_, input);
  note_stories();
  return outcome;
}

void Replay::compare(std::vector<Entry::Output> recorded) {
  settle(now_.wall - kSameMoment);
  for (const Entry::Output& each : has_baseline_ ? std::span<const Entry::Output>{} : recorded)
    expected_.push_back({now_, each});
  recorded_ = std::move(recorded);
  note_stories();
  release(stepped().outcome());
  drain();
  for (; !expected_.empty() && expected_.front().at.steady <= now_.steady; expected_.pop_front())
    add_loose(std::move(expected_.front().output), false, kNone);
}

/// From here on the device obeys at once, beginning with what it has been sent already.
void Replay::diverge(const std::string& id) {
  real_[id].has_diverged = has_differed_ = true;
  const engine::EntityId entity = stepped().find_entity(id);
  if (entity == kNone) return;
  drop_from_backlog([&](const engine::Input& each) {
    const auto* report = std::get_if<input::Report>(&each);
    return report != nullptr && report->readings.front().id == id;
  });
  for (const Value& setting : stepped().unconfirmed(entity)) enqueue(driver::echo_of(id, setting));
}

void Replay::note_stories() {
  const std::vector<engine::Note>& notes = stepped().outcome().notes;
  if (notes.empty() || differences_.size() >= kMostListed) return;
  story_builder_.begin(stepped());
  if (latest_.size() > kMostKeyedStories) latest_.clear();
  for (engine::NoteId id = 0; id < notes.size(); ++id) {
    const engine::Note& note = notes[id];
    if (note.kind == engine::Note::Kind::link || note.kind == engine::Note::Kind::changed) continue;
    store::Story& story = latest_[note.subject] = completed(story_builder_.story(id));
    story.results.clear();
    if (!story.key.empty()) latest_[note.subject + '\n' + story.key] = story;
  }
}

store::Story Replay::completed(store::Story story) const {
  store::complete(story, [&](const std::string& subject, const std::string& key, std::int64_t /*before*/) {
    const auto found = latest_.find(subject + '\n' + key);
    return found == latest_.end() ? std::nullopt : std::optional{found->second};
  });
  return story;
}

const std::vector<Replay::Writer>& Replay::writers_of(const std::string& what) {
  const auto [writers, is_new] = writers_.try_emplace(what);
  if (!is_new) return writers->second;
  const config::House& house = engine_->house();
  const config::EntityId entity = config::id_in(house.entity_ids, what);
  const config::EntityId partner = entity == kNone ? kNone : house.entities[entity].partner;
  if (entity != kNone) writers->second.push_back({house.entities[entity].name});
  for (const auto& [name, id] : house.rule_ids) {
    const config::Footprint found = config::footprint_of_rule(house, id);
    if (found.writes.contains({config::Thing::Kind::entity, entity}) ||
        found.writes.contains({config::Thing::Kind::entity, partner}))
      writers->second.push_back({name, house.rules[id].place});
    for (const config::Action* action : found.actions) {
      const auto* send = std::get_if<config::action::Send>(&action->what);
      if (send != nullptr && config::name_of(send->kind) == what)
        writers->second.push_back({name, house.rules[id].place, constant_keys(send->fields)});
    }
  }
  return writers->second;
}

std::vector<store::Story> Replay::why_not(const Entry::Output& output) {
  std::vector<store::Story> stories;
  std::vector<store::Story> silent;
  std::set<std::string> told;
  story_builder_.begin(stepped());
  for (const Writer& writer : writers_of(output.what)) {
    const auto differs = [&](const expr::Member& key) {
      return output.value[key.key.as_text()].is_string() && !same_data(key.value, output.value[key.key.as_text()]);
    };
    if (std::ranges::any_of(writer.keys.members(), differs) || !told.insert(writer.subject).second) continue;
    const config::RuleId rule = config::id_in(engine_->house().rule_ids, writer.subject);
    const bool is_disabled = rule != kNone && !stepped().rule(rule).is_enabled;
    if (const auto last = latest_.find(writer.subject);
        last != latest_.end() && (!is_disabled || last->second.key == engine::kDisabledKey)) {
      stories.push_back(last->second);
    } else if (writer.place.file != kNone && silent.size() < kMostSilent) {
      const engine::Note note{
          .text = is_disabled ? writer.subject + " is disabled" : "nothing set off " + writer.subject,
          .place = writer.place,
          .at = now_.wall};
      silent.push_back(
          {.subject = writer.subject, .kind = engine::Note::Kind::blocked, .chain = {story_builder_.line(note)}});
    }
  }
  if (stories.empty() && silent.empty())
    silent.push_back({.kind = engine::Note::Kind::blocked, .chain = {{now_.wall, "no rule sends it any more"}}});
  if (stories.empty()) return silent;
  // Of several, the latest are the answer.
  const Millis newest = std::ranges::max_element(stories, {}, &store::Story::at)->at();
  std::erase_if(stories, [&](const store::Story& story) { return story.at() < newest; });
  return stories;
}

void Replay::add_loose(Entry::Output output, bool is_new, engine::NoteId note) {
  const auto twin = std::ranges::find_if(
      loose_, [&](const Loose& each) { return each.difference.is_new != is_new && is_same(each.output, output); });
  if (twin != loose_.end()) {
    loose_.erase(twin);
    return;
  }
  const engine::EntityId entity = output.is_command() ? stepped().find_entity(output.what) : kNone;
  Difference difference{now_.wall, is_new, entity == kNone ? output.what : stepped().name_of(entity), output.value};
  if (differences_.size() < kMostListed && note != kNone)
    difference.why.push_back(completed(story_builder_.story(note)));
  if (differences_.size() < kMostListed && !is_new) difference.why = why_not(output);
  loose_.push_back({std::move(difference), std::move(output)});
}

void Replay::settle(Millis before) {
  for (; !loose_.empty() && (loose_.front().difference.at < before || loose_.size() > kMostLoose); loose_.pop_front()) {
    if (loose_.front().difference.at < since_) continue;
    ++summary_.differences;
    if (differences_.size() < kMostListed) differences_.push_back(std::move(loose_.front().difference));
  }
}

std::vector<Replay::Difference> Replay::finish() {
  settle(engine::kNever);
  for (engine::EntityId id = 0; engine_ && id < stepped().entity_count(); ++id) {
    const config::Entity& spec = stepped().spec(id);
    if (spec.is_virtual() || !spec.is_journaled || !stepped().is_in_use(id) || real_[stepped().id_of(id)].is_recorded ||
        stepped().facts(id).available)
      continue;
    summary_.unrecorded.insert(stepped().name_of(id));
    summary_.reread.erase(stepped().name_of(id));
  }
  return std::move(differences_);
}

}  // namespace lamplighter::rehearse
