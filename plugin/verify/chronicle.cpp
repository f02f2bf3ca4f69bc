#include "verify/chronicle.hpp"

#include <fmt/core.h>

#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::verify {
namespace {

using engine::Reading;
namespace input = engine::input;

/// A longer timeline has its middle left out.
constexpr std::size_t kMostMoments = 60;

std::string value_in_words(const Value& value) {
  return value.is_bool() ? (value.as_bool() ? "on" : "off") : expr::describe(value);
}

}  // namespace

std::string setting_in_words(const Value& setting) {
  std::string words;
  for (const auto& [key, value] : setting.members()) {
    if (value.is_null()) continue;
    words += fmt::format("{}{}{}", words.empty() ? "" : ", ",
                         key.as_text() == "state" ? "" : std::string{key.as_text()} + ' ', value_in_words(value));
  }
  return words;
}

Chronicle::Chronicle(const Stage& stage, const Path& path, std::size_t checked_from)
    : end{path.front().wall}, stage_{stage}, house_{*stage.cone.house} {
  note(Moment::Kind::start, "Lamplighter starts");
  World world{stage, end, this};
  world_ = &world;
  try {
    play(world, path, checked_from);
  } catch (const expr::Error&) {
    note(Moment::Kind::fault, "(and so on, without end)");
  }
  end = now();
  for (const Sent& each : open_) beats[each.beat].habits[stage.cone.inputs[each.input].name] = "deaf";
  while (!errands_.empty()) settle_errand(true, end + expr::kSecond);
  world_ = nullptr;
}

void Chronicle::play(World& world, const Path& path, std::size_t checked_from) {
  for (std::size_t at = 1; at < path.size() && !world.is_broken(); ++at) {
    const Step& step = path[at];
    is_first_ = world.is_new();
    const bool is_checked = at == checked_from;
    if (is_checked && step.move.kind == Move::Kind::wait) beats.push_back({Beat::Kind::check});
    if (const Millis wait = step.wall - step.down - now(); wait > 0) {
      const std::size_t own = beats.size();
      beats.emplace_back();
      world.advance(wait);
      beats[own].wall = now();
    }
    if (world.is_broken()) break;
    if (is_checked && step.move.kind != Move::Kind::wait) beats.push_back({Beat::Kind::check});
    begin(step);
    world.make(step.move, step.down);
  }
}

void Chronicle::note(Moment::Kind kind, std::string text) {
  if (timeline.size() == kMostMoments) {
    timeline.erase(timeline.begin() + (kMostMoments / 2));
    timeline[kMostMoments / 2].text = "(more of the same)";
  }
  timeline.push_back({now(), kind, std::move(text)});
}

void Chronicle::begin(const Step& step) {
  is_connecting_ = step.move.kind == Move::Kind::connect && !step.move.changes.empty();
  if (step.move.kind == Move::Kind::restart) {
    beats.push_back({.kind = Beat::Kind::restart, .wall = step.wall, .down = step.down});
    restarted_ = step.wall;
    if (step.down > 0) note(Moment::Kind::fault, "Lamplighter stops");
    note(Moment::Kind::fault, step.down > 0 ? "Lamplighter starts again, after " + expr::format_duration(step.down)
                                            : "Lamplighter restarts");
    timeline.back().wall = step.wall;
  }
  if (step.move.kind != Move::Kind::connect || is_first_) return;
  if (restarted_ < now())
    note(Moment::Kind::fault, house_.adapters[stage_.hubs[step.move.subject].adapters.front()].name + " is back");
  beats.push_back({.kind = Beat::Kind::connect, .wall = now(), .hub = step.move.subject});
}

bool Chronicle::is_news(const Reading& reading) const {
  const engine::Facts& facts = world_->view().facts(config::id_in(house_.entity_ids, reading.id));
  if (reading.state.is_unknown()) return facts.available || facts.is_stateless != reading.is_reachable;
  const auto differs = [&](const expr::Member& each) {
    return !same_data(facts.attributes[each.key.as_text()], each.value);
  };
  return !facts.available || !same_data(facts.value, reading.state) ||
         std::ranges::any_of(reading.attributes.members(), differs);
}

void Chronicle::note_reading(const Reading& reading) {
  const EntityId entity = config::id_in(house_.entity_ids, reading.id);
  const std::string& name = house_.entities[entity].name;
  if (reading.state.is_unknown())
    return note(Moment::Kind::fault, name + (reading.is_reachable ? " has no state" : " is unavailable"));
  Value setting = Value::object({{"state", reading.state}});
  for (const auto& [key, value] : reading.attributes.members()) {
    if (!same_data(world_->view().facts(entity).attributes[key.as_text()], value)) setting.as_object().set(key, value);
  }
  const char* manner = is_first_                             ? "is"
                       : reading.kind == Reading::Kind::live ? "reports"
                       : reading.kind == Reading::Kind::sync ? "turns out to be"
                                                             : "is, by an old message,";
  const char* by = !reading.by                               ? ""
                   : reading.by == config::Actor::automation ? ", by an automation"
                   : reading.by == config::Actor::call       ? ", by the call"
                                                             : ", by a person";
  note(is_first_ ? Moment::Kind::start : Moment::Kind::input,
       fmt::format("{} {} {}{}", name, manner, setting_in_words(setting), by));
}

void Chronicle::hear_connection(const input::Report& report) {
  for (const Reading& each : report.readings) {
    // A simulated hub remembers that a value is an old one.
    has_retained_ |= each.kind == Reading::Kind::retained;
    if (is_first_ || is_news(each)) note_reading(each);
    if (is_first_) given.push_back(each);
    if (!is_first_ && (has_retained_ || is_news(each))) beats.back().changed.push_back(each);
  }
}

void Chronicle::note_input(const engine::Input& input) {
  const auto say = [this](std::string text) { note(Moment::Kind::input, std::move(text)); };
  if (const auto* report = std::get_if<input::Report>(&input)) {
    for (const Reading& each : report->readings) note_reading(each);
    has_retained_ |= report->readings.front().kind == Reading::Kind::retained;
  }
  if (const auto* write = std::get_if<input::Write>(&input)) {
    for (const auto& [name, value] : write->values)
      say(fmt::format("somebody sets {} to {}", name,
                      value.is_object() ? setting_in_words(value) : value_in_words(value)));
  }
  if (const auto* press = std::get_if<input::Perform>(&input)) say("somebody presses " + press->entity);
  if (const auto* event = std::get_if<input::Emit>(&input)) say("the event " + event->name + " comes");
  if (const auto* message = std::get_if<input::Message>(&input)) say("a message comes on " + message->topic);
}

void Chronicle::hears(const engine::Input& input, bool is_answer) {
  if (const auto* result = std::get_if<input::Result>(&input)) return settle_errand(result->ok, now());
  if (std::holds_alternative<input::Link>(input) || (is_answer && is_first_)) return;
  if (std::exchange(is_connecting_, false)) return hear_connection(std::get<input::Report>(input));
  if (!is_answer || is_late_) note_input(input);
  beats.push_back({is_answer ? Beat::Kind::answer : Beat::Kind::input, now(), input});
}

void Chronicle::settles(std::uint32_t input, bool is_reported) {
  const auto own = std::ranges::find(open_, input, &Sent::input);
  const std::string& name = stage_.cone.inputs[input].name;
  is_late_ = now() > own->wall || (beats.back().kind == Beat::Kind::input && own->beat + 1 < beats.size());
  beats[own->beat].habits[name] = !is_reported        ? "deaf"
                                  : now() > own->wall ? expr::format_duration(now() - own->wall)
                                                      : "obedient";
  open_.erase(own);
}

void Chronicle::settle_errand(bool is_ok, Millis wall) {
  if (errands_.empty()) return;
  const Sent sent = errands_.front();
  errands_.erase(errands_.begin());
  Value answer = Value::object();
  if (wall > sent.wall) answer.as_object().set("after", expr::format_duration(wall - sent.wall));
  if (!is_ok) answer.as_object().set("error", "it failed");
  if (!is_ok) note(Moment::Kind::fault, "the `" + sent.kind + "` fails");
  beats[sent.beat].answers[sent.kind] = answer;
}

void Chronicle::sees(const engine::HouseView& view, const engine::Outcome& outcome) {
  for (const engine::Note& each : outcome.notes) {
    const EntityId entity = view.find_entity(each.subject);
    const bool is_switch =
        entity != kNone && view.spec(entity).is_virtual() && stage_.cone.scope.entities.contains(entity);
    if (is_switch && each.kind == engine::Note::Kind::changed && view.facts(entity).changed_by == config::Actor::rule)
      note(Moment::Kind::command,
           fmt::format("{} is set to {}", each.subject, value_in_words(view.facts(entity).value)));
  }
  for (const engine::Effect& effect : outcome.effects) {
    if (const auto* command = std::get_if<engine::Command>(&effect))
      note(Moment::Kind::command,
           fmt::format("{} is told: {}", view.name_of(command->entity), setting_in_words(command->setting)));
    const auto* outgoing = std::get_if<engine::Outgoing>(&effect);
    if (outgoing == nullptr) continue;
    const std::string kind{config::name_of(outgoing->kind)};
    note(Moment::Kind::command, outgoing->fields["service"].is_string()
                                    ? expr::to_text(outgoing->fields["service"]) + " is called"
                                    : "a `" + kind + "` is sent");
    if (outgoing->ticket != 0 && world_ != nullptr && world_->errand() && world_->errand()->ticket == outgoing->ticket)
      errands_.push_back({0, beats.size() - 1, now(), kind});
  }
}

}  // namespace lamplighter::verify
