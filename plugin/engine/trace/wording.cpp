#include "engine/trace/wording.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/time/time_text.hpp"
#include "model/attributes.hpp"

namespace lamplighter::engine {
namespace {

using NoteKind = Note::Kind;

constexpr std::size_t kLargestShown = 1'000;

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (std::size_t at = 0; at < parts.size(); ++at)
    text += (at == 0 ? "" : at + 1 == parts.size() ? " and " : ", ") + parts[at];
  return text;
}

/// Empty if nothing that matters has changed.
std::string change_in_words(const Entities& entities, const Facts& before, const Facts& after) {
  if (!after.available) return before.available ? "became unknown" : "";
  const std::string now = in_words(entities, after.value);
  if (before.value.is_unknown()) return "was first known as " + now;
  if (!before.available) return "came back as " + now;
  if (!same_data(before.value, after.value, true))
    return after.value.is_bool() ? "went " + now
                                 : fmt::format("changed from {} to {}", in_words(entities, before.value), now);
  if (after.attributes.is_null()) return {};
  for (const std::string_view name : config::kSettableAttributes) {
    if (!after.attributes[name].is_null() && !same_data(before.attributes[name], after.attributes[name]))
      return fmt::format("changed its {} to {}", name, in_words(entities, after.attributes[name]));
  }
  return {};
}

/// How a change in a device became known, and who made it.
std::string source_in_words(const std::string& hub, const Occurrence& change) {
  if (!change.after.available)
    return change.after.is_stateless ? ": " + hub + " can reach it, but does not know its state"
                                     : ": to " + hub + " it is offline, silent or unreadable";
  std::string text = ", as " + hub + " reported";
  if (change.is_found && !change.before.value.is_unknown()) text += " after Lamplighter started";
  if (!change.is_attested || !change.uncommanded) return text;
  if (!change.who.empty()) return text + ", by " + change.who;
  return text + (change.by == Actor::automation ? ", by one of its automations"
                 : change.by == Actor::call     ? ", through something that this house sent"
                                                : ", by a person");
}

const char* tag_of_change(const Facts& before, const Facts& after) {
  if (!after.available) return kAwayTag;
  if (!before.available && !before.value.is_unknown() && !settings_differ(before, after)) return kBackTag;
  return !after.value.is_bool() ? "" : after.value.as_bool() ? kOnTag : kOffTag;
}

Note worded(NoteKind kind, std::string_view words, std::string_view detail = {}) {
  return {.kind = kind, .text = std::string{words}.append(detail)};
}

struct CauseWriter {
  const Entities& entities;
  const House& house;

  Note operator()(cause::Binding each) const {
    const config::Entity& spec = entities.spec(each.virtual_switch);
    return {.text = "it is bound to " + spec.name, .place = spec.place};
  }
  Note operator()(cause::OffAfter each) const {
    const config::Entity& spec = entities.spec(each.entity);
    return {.text = spec.name + " had been on for its off_after of " + expr::format_duration(spec.off_after),
            .place = spec.place};
  }
  Note operator()(cause::Repair each) const {
    const config::Group& group = house.groups[each.group];
    return {.text = "the group " + group.name + " was put right", .place = group.place};
  }
  Note operator()(cause::Leader each) const {
    const config::Group& group = house.groups[each.group];
    return {.text = "the group " + group.name + " follows " + entities.name_of(each.leader), .place = group.place};
  }
  Note operator()(cause::PutBack each) const {
    return {.text = fmt::format("{} was put back, since the rule {} no longer will", entities.name_of(each.entity),
                                each.rule)};
  }
  Note operator()(cause::Tie each) const {
    return {.text = fmt::format("a group or a binding ties it to {}{}",
                                each.entity == kNone ? "a variable" : entities.name_of(each.entity),
                                each.is_from_outside ? ", which was set from outside" : "")};
  }
  Note operator()(cause::Hub each) const {
    const std::string& hub = house.adapters[each.adapter].name;
    return {.text = each.state == cause::Hub::State::never_connected ? hub + " did not connect after the start"
                    : each.state == cause::Hub::State::lacks_device  ? hub + " connected, and did not have it"
                                                                     : "the connection to " + hub + " was lost"};
  }
};

}  // namespace

Note describe(WriteEvent event, std::string_view detail) {
  switch (event) {
    case WriteEvent::owed: return worded(NoteKind::commanded, "is owed, since it is unavailable");
    case WriteEvent::waits_for_device: return worded(NoteKind::commanded, "had to wait, since it is unavailable");
    case WriteEvent::waits: return worded(NoteKind::commanded, "had to wait for ", detail);
    case WriteEvent::retried: return worded(NoteKind::link, "was tried again");
    case WriteEvent::still_owed: return worded(NoteKind::link, "was still owed");
    case WriteEvent::released: return worded(NoteKind::link, "no longer had to wait");
    case WriteEvent::failed: return worded(NoteKind::failed, "failed: ", detail);
    case WriteEvent::unconfirmed:
      return worded(NoteKind::failed, "was never confirmed: no report came within ", detail);
    case WriteEvent::became_owed: return worded(NoteKind::failed, "is owed, since it is unavailable");
    case WriteEvent::given_up: return worded(NoteKind::failed, "was given up: ", detail);
  }
  return {};
}

Note describe(RuleEvent event, std::string_view detail) {
  switch (event) {
    case RuleEvent::fired: return worded(NoteKind::fired, "fired");
    case RuleEvent::fired_on_time: return worded(NoteKind::fired, "fired at its time");
    case RuleEvent::ran: return worded(NoteKind::fired, "ran");
    case RuleEvent::reset: return worded(NoteKind::fired, "reset");
    case RuleEvent::applied_line: return worded(NoteKind::fired, "applied its line");
    case RuleEvent::chose: return worded(NoteKind::fired, "chose ", detail);
    case RuleEvent::started_routine: return worded(NoteKind::fired, "started a routine");
    case RuleEvent::left_queue: return worded(NoteKind::fired, "began a run that had waited its turn");
    case RuleEvent::if_not_met: return worded(NoteKind::blocked, "did not fire: its `if` was not met");
    case RuleEvent::if_not_met_on_time:
      return worded(NoteKind::blocked, "did not fire at its time: its `if` was not met");
    case RuleEvent::when_not_met: return worded(NoteKind::blocked, "did not fire: its `when` was not met");
    case RuleEvent::left_to_person:
      return worded(NoteKind::blocked, "left it to whoever changed it last, by its `manual` line");
    case RuleEvent::left_alone: return worded(NoteKind::blocked, "left it alone");
    case RuleEvent::still_chooses: return worded(NoteKind::blocked, "still chose ", detail);
    case RuleEvent::stays_set: return worded(NoteKind::counting, "stayed as it was");
    case RuleEvent::manual_ended: return worded(NoteKind::link, "had waited out its `manual` line");
    case RuleEvent::filtered: return worded(NoteKind::blocked, "did not fire: the `if` of its event was not met");
    case RuleEvent::began_wait: return worded(NoteKind::counting, "began to wait", detail);
    case RuleEvent::skipped: return worded(NoteKind::blocked, "skipped some actions");
    case RuleEvent::lost_count: return worded(NoteKind::blocked, "lost its count: ", detail);
    case RuleEvent::began_count: return worded(NoteKind::counting, "began to count ", detail);
    case RuleEvent::missed_time: return worded(NoteKind::blocked, "missed its time of ", detail);
    case RuleEvent::stopped: return worded(NoteKind::blocked, "was stopped", detail);
    case RuleEvent::called: return worded(NoteKind::commanded, "called ", detail);
    case RuleEvent::sent: return worded(NoteKind::commanded, fmt::format("sent its `{}`", detail));
    case RuleEvent::withheld: return worded(NoteKind::blocked, "was in shadow, and withheld its ", detail);
    case RuleEvent::saw_goal: return worded(NoteKind::link, "saw what it was waiting for");
    case RuleEvent::timed_out: return worded(NoteKind::link, "had waited until its `timeout`");
    case RuleEvent::continued: return worded(NoteKind::link, "continued after waiting");
    case RuleEvent::computed: return worded(NoteKind::link, "was worked out");
  }
  return {};
}

Note describe(const Entities& entities, const Cause& cause) {
  return std::visit(CauseWriter{entities, entities.house()}, cause);
}

Note describe_entity_change(const Entities& entities, const Occurrence& occurrence, bool is_first_cause) {
  const EntityId id = occurrence.subject;
  const config::Entity& spec = entities.spec(id);
  const std::string& name = entities.name_of(id);
  Note note{.kind = NoteKind::changed, .subject = name};
  const bool is_button = spec.domain->kind == config::EntityKind::button || entities.is_of_class(id, "button");
  const bool is_command = occurrence.written && !spec.is_virtual();
  std::string what = is_command ? "" : change_in_words(entities, occurrence.before, occurrence.after);
  if (is_command) {
    note.kind = NoteKind::commanded;
    note.key = command_key(occurrence.data);
    what = is_button ? "was told to run"
                     : (occurrence.data["state"].is_bool() ? "was told to go " : "was told to take ") +
                           setting_in_words(entities, occurrence.data);
  } else if (is_button && occurrence.reported) {
    what = occurrence.after.value.is_string() ? fmt::format("was pressed ({})", occurrence.after.value.as_text())
                                              : "was pressed";
  } else if (what.empty()) {
    note.kind = NoteKind::link;
    what = occurrence.written ? "was set to what it was" : "reported";
  }
  note.text = name + ' ' + what;
  if (note.kind == NoteKind::changed) note.tag = tag_of_change(occurrence.before, occurrence.after);
  if (!occurrence.echoed.is_null()) {
    note.earlier = command_key(occurrence.echoed);
  } else if (is_first_cause && !occurrence.written && !spec.is_virtual()) {
    note.text += source_in_words(entities.house().adapters[entities[id].adapter].name, occurrence);
  }
  if (!spec.is_journaled) note.kind = NoteKind::link;
  return note;
}

Note describe_variable_change(const Entities& entities, const Occurrence& occurrence, bool is_first_cause) {
  const config::Variable& variable = entities.house().variables[occurrence.subject];
  const std::string what =
      variable.is_value() ? change_in_words(entities, occurrence.before, occurrence.after) : "changed its members";
  const bool is_kept = variable.is_value() && variable.is_journaled && (!what.empty() || is_first_cause);
  return {.kind = is_kept ? NoteKind::changed : NoteKind::link,
          .subject = variable.name,
          .text = variable.name + ' ' +
                  (what.empty() ? "was set to " + in_words(entities, occurrence.after.value) + " again" : what),
          .is_private = variable.is_private};
}

std::string in_words(const Grounds& grounds) { return joined(grounds.facts); }

std::string command_key(const Value& setting) { return "command " + expr::describe(setting); }

std::string in_words(const Entities& entities, const Value& value) {
  if (value.is_bool()) return value.as_bool() ? "on" : "off";
  if (value.is_entity()) return entities.name_of(value.as_entity());
  if (value.is_container() && (value.as_container().holds_entities || expr::weight_of(value) > kLargestShown))
    return value.is_array() ? "a list" : "an object";
  return expr::describe(value);
}

std::string setting_in_words(const Entities& entities, const Value& setting) {
  if (!setting.is_object()) return in_words(entities, setting);
  std::vector<std::string> parts;
  for (const auto& [name, value] : setting.members()) {
    if (name.as_text() != "state") parts.push_back(fmt::format("{} {}", name.as_text(), in_words(entities, value)));
  }
  if (setting["state"].is_null()) return joined(parts);
  return in_words(entities, setting["state"]) + (parts.empty() ? "" : " with " + joined(parts));
}

}  // namespace lamplighter::engine
