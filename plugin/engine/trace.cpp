#include "engine/trace.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "config/footprint.hpp"
#include "engine/entity_view.hpp"
#include "engine/inspect.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/time_text.hpp"
#include "expr/unicode.hpp"

namespace lamplighter::engine {
namespace {

using config::Test;
using NoteKind = Note::Kind;

constexpr std::size_t kMostNotes = 20'000;
constexpr std::size_t kMostFindings = 8;
constexpr std::size_t kLargestShown = 1'000;
constexpr std::size_t kLongestQuoted = 120;

std::uint64_t key_of(Cell cell) { return (std::uint64_t{cell.index} << 8U) | static_cast<std::uint64_t>(cell.kind); }
std::string command_key(const Value& setting) { return "command " + expr::describe(setting); }

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (std::size_t at = 0; at < parts.size(); ++at)
    text += (at == 0 ? "" : at + 1 == parts.size() ? " and " : ", ") + parts[at];
  return text;
}

/// Empty if nothing that matters has changed.
std::string change_in_words(const Core& core, const Facts& before, const Facts& after) {
  if (!after.available) return before.available ? "became unknown" : "";
  const std::string now = in_words(core, after.value);
  if (before.value.is_unknown()) return "was first known as " + now;
  if (!before.available) return "came back as " + now;
  if (!same_data(before.value, after.value, true))
    return after.value.is_bool() ? "went " + now
                                 : fmt::format("changed from {} to {}", in_words(core, before.value), now);
  for (const std::string_view name :
       after.attributes.is_null() ? std::span<const std::string_view>{} : settable_attributes()) {
    if (!after.attributes[name].is_null() && !same_data(before.attributes[name], after.attributes[name]))
      return fmt::format("changed its {} to {}", name, in_words(core, after.attributes[name]));
  }
  return {};
}

Note entity_note(const Core& core, const Occurrence& occurrence) {
  const EntityId id = occurrence.subject;
  const config::Entity& spec = core.spec(id);
  const std::string& name = core.name_of(id);
  Note note{.kind = NoteKind::changed, .subject = name};
  const bool is_button = spec.domain->kind == config::EntityKind::button || is_of_class(core, id, "button");
  const bool is_command = occurrence.written && !spec.is_virtual();
  std::string what = is_command ? "" : change_in_words(core, occurrence.before, occurrence.after);
  if (is_command) {
    note.kind = NoteKind::commanded;
    note.key = command_key(occurrence.data);
    what = is_button ? "was told to run"
                     : (occurrence.data["state"].is_bool() ? "was told to go " : "was told to take ") +
                           setting_in_words(core, occurrence.data);
  } else if (is_button && occurrence.reported) {
    what = occurrence.after.value.is_string() ? fmt::format("was pressed ({})", occurrence.after.value.as_text())
                                              : "was pressed";
  } else if (what.empty()) {
    note.kind = NoteKind::link;
    what = occurrence.written ? "was set to what it was" : "reported";
  }
  note.text = name + ' ' + what;
  if (!occurrence.echoed.is_null()) {
    note.earlier = command_key(occurrence.echoed);
  } else if (core.cause == kNone && !occurrence.written && !spec.is_virtual()) {
    const std::string& hub = core.house->adapters[core.state.entities[id].adapter].name;
    note.text += occurrence.after.available ? ", as " + hub + " reported"
                                            : ": to " + hub + " it is offline, silent or unreadable";
  }
  if (!spec.is_journaled || (id >= core.house->entities.size() && !is_command && !is_in_use(core, id)))
    note.kind = NoteKind::link;
  return note;
}

Note variable_note(const Core& core, const Occurrence& occurrence) {
  const config::Variable& variable = core.house->variables[occurrence.subject];
  const std::string what =
      variable.is_value() ? change_in_words(core, occurrence.before, occurrence.after) : "changed its members";
  const bool is_kept = variable.is_value() && variable.is_journaled && (!what.empty() || core.cause == kNone);
  return {.kind = is_kept ? NoteKind::changed : NoteKind::link,
          .subject = variable.name,
          .text = variable.name + ' ' +
                  (what.empty() ? "was set to " + in_words(core, occurrence.after.value) + " again" : what),
          .is_private = variable.is_private};
}

/// `lux 12 below 30` for `lux < 30`; empty for any other shape.
std::string comparison_in_words(std::string_view source, const std::string& subject, bool holds) {
  constexpr auto kWords = std::to_array<std::array<std::string_view, 3>>({{"<=", "at most", "above"},
                                                                          {">=", "at least", "below"},
                                                                          {"<", "below", "not below"},
                                                                          {">", "above", "not above"}});
  for (const auto& [sign, yes, no] : kWords) {
    const std::size_t at = source.find(sign);
    if (at == std::string_view::npos) continue;
    const std::string_view left = expr::trim(source.substr(0, at));
    const std::string_view right = expr::trim(source.substr(at + sign.size()));
    const bool is_plain = left.find_first_of(" (+-*/") == std::string_view::npos && expr::parse_decimal(right);
    return is_plain ? fmt::format("{} {} {}", subject, holds ? yes : no, right) : "";
  }
  return {};
}

class Finder {
 public:
  Finder(const Core& core, const Trail& trail, bool looks_behind = true)
      : core_{core}, trail_{trail}, looks_behind_{looks_behind} {}

  std::string text() {
    std::vector<std::string> parts;
    for (const Trail::Verdict& verdict : trail_.verdicts) {
      std::string part = parts.size() < kMostFindings ? finding(verdict) : "";
      if (!part.empty() && std::ranges::find(parts, part) == parts.end()) parts.push_back(std::move(part));
    }
    if (trail_.verdicts.empty()) parts = values(0, trail_.reads.size());
    return joined(parts);
  }

  bool is_private = false;

 private:
  std::vector<std::string> values(std::size_t first, std::size_t last) {
    std::vector<std::string> parts;
    for (std::size_t at = first; at < last && parts.size() < kMostFindings; ++at) {
      const auto& [cell, member] = trail_.reads[at];
      std::string part;
      if (cell.kind == Cell::Kind::entity) {
        part = fmt::format("{}{}{} {}", core_.name_of(cell.index), member.empty() ? "" : ".", member,
                           in_words(core_, entity_member(core_, cell.index, member.empty() ? "state" : member)));
      } else if (const config::Variable& variable = core_.house->variables[cell.index]; variable.is_value()) {
        is_private |= variable.is_private;
        const Value& value = core_.state.variables[cell.index].facts.current();
        part = variable.name + ' ' + in_words(core_, value) + behind(variable, value);
      }
      if (!part.empty() && std::ranges::find(parts, part) == parts.end()) parts.push_back(std::move(part));
    }
    return parts;
  }

  /// ` (lux 12 below 30)` after `dark on`, if that is worked out by a short expression.
  std::string behind(const config::Variable& variable, const Value& value) {
    Test test{.kind = Test::Kind::expression, .index = variable.source.program};
    if (variable.test && variable.test->kind == Test::Kind::expression) test.index = variable.test->index;
    if (!looks_behind_ || !value.is_bool() || test.index == kNone || variable.kind == config::Variable::Kind::stored ||
        core_.house->programs[test.index].source.size() > kLongestQuoted)
      return {};
    Trail own;
    for (const config::Mention& each : config::footprint_of_program(*core_.house, test.index).mentions) {
      const bool is_entity = each.thing.kind == config::Thing::Kind::entity;
      own.read({is_entity ? Cell::Kind::entity : Cell::Kind::variable, each.thing.index}, each.member);
    }
    own.verdicts.push_back({&test, expr::truth_from(value.as_bool()), 0, own.reads.size()});
    Finder inner{core_, own, false};
    const std::string found = inner.text();
    is_private |= inner.is_private;
    return own.reads.empty() ? "" : " (" + found + ')';
  }

  std::string expression(const Trail::Verdict& verdict, const char* truth) {
    const std::string_view source = expr::trim(core_.house->programs[verdict.test->index].source);
    const std::vector<std::string> read = values(verdict.first, verdict.last);
    // Names joined by and, or and not speak for themselves.
    if (!read.empty() && source.find_first_of("<>=!(+-*/?[") == std::string_view::npos) return joined(read);
    if (read.size() == 1 && verdict.truth != Truth::unknown) {
      if (std::string words = comparison_in_words(source, read[0], verdict.truth == Truth::yes); !words.empty())
        return words;
    }
    std::string shown{source.substr(0, expr::byte_of_character(source, kLongestQuoted))};
    std::ranges::replace(shown, '\n', ' ');
    return fmt::format("`{}` {}{}", shown, truth, read.empty() ? "" : " (" + joined(read) + ')');
  }

  std::string finding(const Trail::Verdict& verdict) {
    const Test& test = *verdict.test;
    const bool holds = verdict.truth == Truth::yes;
    const char* truth = holds ? "true" : verdict.truth == Truth::no ? "false" : "unknown";
    const auto duration = [&] {
      return test.duration.value.is_number() ? expr::format_duration(expr::to_integer(test.duration.value.as_number()))
                                             : "long enough";
    };
    switch (test.kind) {
      case Test::Kind::expression: return expression(verdict, truth);
      case Test::Kind::window: return fmt::format("`{}` {}", source_text(*core_.house, test.place), truth);
      case Test::Kind::rule:
        return fmt::format("the rule {} {}", core_.house->rules[test.index].name, holds ? "set" : "not set");
      case Test::Kind::tracked: return fmt::format("the timed test of its `if` {}", truth);
      case Test::Kind::held: return holds ? "its `for` of " + duration() + " complete" : "";
      case Test::Kind::count: return fmt::format("its `count` {}", holds ? "reached" : "not reached");
      case Test::Kind::after: return holds ? "" : "its `after` not met";
      default: return {};
    }
  }

  const Core& core_;
  const Trail& trail_;
  bool looks_behind_;
};

}  // namespace

std::string in_words(const Core& core, const Value& value) {
  if (value.is_bool()) return value.as_bool() ? "on" : "off";
  if (value.is_entity()) return core.name_of(value.as_entity());
  if (value.is_container() && (value.as_container().holds_entities || expr::weight_of(value) > kLargestShown))
    return value.is_array() ? "a list" : "an object";
  return expr::describe(value);
}

std::string setting_in_words(const Core& core, const Value& setting) {
  if (!setting.is_object()) return in_words(core, setting);
  std::vector<std::string> parts;
  for (const auto& [name, value] : setting.members()) {
    if (name.as_text() != "state") parts.push_back(fmt::format("{} {}", name.as_text(), in_words(core, value)));
  }
  if (setting["state"].is_null()) return joined(parts);
  return in_words(core, setting["state"]) + (parts.empty() ? "" : " with " + joined(parts));
}

NoteId add_note(Core& core, Note note) {
  std::vector<Note>& notes = core.outcome.notes;
  if (!core.is_tracing || notes.size() >= kMostNotes) return kNone;
  note.at = core.wall();
  notes.push_back(std::move(note));
  return static_cast<NoteId>(notes.size() - 1);
}

void trace_fault(Core& core, Place place, std::string_view owner, const std::string& problem) {
  if (!core.is_tracing) return;
  const RuleId rule = id_in(core.house->rule_ids, owner);
  const VariableId variable = id_in(core.house->variable_ids, owner);
  if (rule != kNone ? !core.house->rules[rule].persist
                    : variable == kNone || !core.house->variables[variable].is_journaled)
    return;
  const EntityId kept = rule != kNone ? core.house->rules[rule].keeps : kNone;
  const std::string subject = kept != kNone ? core.name_of(kept) : std::string{owner};
  add_note(core, {.kind = NoteKind::failed,
                  .subject = subject,
                  .text = fmt::format("{}{} failed: {}", kept != kNone ? "the keep of " : "", subject,
                                      problem.substr(0, expr::byte_of_character(problem, kLargestShown))),
                  .place = place,
                  .cause = core.cause,
                  .is_private = has_private_values(core) || (rule != kNone && core.house->rules[rule].is_private)});
}

NoteId trace_occurrence(Core& core, const Occurrence& occurrence) {
  using Happened = Occurrence::Kind;
  Note note;
  switch (occurrence.kind) {
    case Happened::entity: note = entity_note(core, occurrence); break;
    case Happened::variable:
      // A game's many private moves are not worth their words.
      if (!core.house->variables[occurrence.subject].is_journaled &&
          core.house->variables[occurrence.subject].is_private)
        return core.cause;
      note = variable_note(core, occurrence);
      break;
    case Happened::named: note.text = fmt::format("the event {} came", expr::in_quotes(occurrence.name)); break;
    case Happened::message: note.text = "a message came on " + occurrence.name; break;
    case Happened::request: note.text = "a request came for " + occurrence.name; break;
    case Happened::start: note.text = "the engine started"; break;
    case Happened::run:
    case Happened::run_reset: note.text = core.house->rules[occurrence.subject].name + " was ordered to run"; break;
    default: return core.cause;
  }
  if (core.cause == kNone && occurrence.written && occurrence.by == Actor::outside) note.text += ", from outside";
  note.cause = core.cause;
  note.place = core.acting_at;
  const NoteId id = add_note(core, std::move(note));
  const bool is_command =
      occurrence.kind == Happened::entity && occurrence.written && !core.spec(occurrence.subject).is_virtual();
  if (occurrence.kind <= Happened::variable && !is_command)
    core.latest_notes[key_of(
        {occurrence.kind == Happened::entity ? Cell::Kind::entity : Cell::Kind::variable, occurrence.subject})] = id;
  return id;
}

NoteId trace_write(Core& core, EntityId entity, const Value& setting, NoteKind kind, const std::string& fate,
                   bool of_command) {
  if (!core.is_tracing) return kNone;
  const std::string& name = core.name_of(entity);
  return add_note(core, {.kind = core.spec(entity).is_journaled ? kind : NoteKind::link,
                         .subject = name,
                         .text = fmt::format("setting {} to {} {}", name, setting_in_words(core, setting), fate),
                         .place = core.acting_at,
                         .cause = of_command ? kNone : core.cause,
                         .key = kind == NoteKind::commanded ? command_key(setting) : "",
                         .earlier = of_command ? command_key(setting) : ""});
}

void trace_refusal(Core& core, const std::string& name, bool is_private, const Value& value,
                   const std::string& reason) {
  add_note(core, {.kind = NoteKind::failed,
                  .subject = name,
                  .text = fmt::format("setting {} to {}{} was {}{}", name, setting_in_words(core, value),
                                      core.cause == kNone ? " from outside" : "",
                                      reason.starts_with("refused") ? "" : "refused: ", reason),
                  .place = core.acting_at,
                  .cause = core.cause,
                  .is_private = is_private});
}

NoteId trace_enabling(Core& core, RuleId id) {
  if (!core.is_tracing) return kNone;
  const config::Rule& rule = core.house->rules[id];
  const bool is_enabled = core.state.rules[id].enabled;
  const Speaker speaker = speaker_of(core, rule);
  const NoteId note =
      add_note(core, {.kind = !speaker.is_journaled ? NoteKind::link
                              : is_enabled          ? NoteKind::changed
                                                    : NoteKind::blocked,
                      .subject = speaker.subject,
                      .text = fmt::format("{} was {}{}", speaker.name, is_enabled ? "enabled" : "disabled",
                                          core.cause == kNone ? ", from outside" : ""),
                      .place = core.acting_at,
                      .cause = core.cause,
                      .key = is_enabled ? "" : kDisabledKey,
                      .is_private = speaker.is_private});
  core.latest_notes[key_of({Cell::Kind::rule, id})] = note;
  return note;
}

NoteId enabling_note(const Core& core, RuleId id) {
  const auto found = core.latest_notes.find(key_of({Cell::Kind::rule, id}));
  return found == core.latest_notes.end() ? kNone : found->second;
}

Speaker speaker_of(const Core& core, const config::Rule& rule) {
  Speaker speaker{rule.name, rule.name, {}, rule.place, rule.is_private, rule.persist};
  if (rule.keeps != kNone) {
    speaker.subject = core.name_of(rule.keeps);
    speaker.name = "the keep of " + speaker.subject;
  }
  return speaker;
}

Speaker speaker_of(const Core& core, InstanceId id) {
  const Instance& instance = core.state.instances[id];
  const config::Rule& rule = core.rule_of(id);
  Speaker speaker = speaker_of(core, rule);
  speaker.key = instance.key;
  if (rule.keeps == kNone && !instance.key.empty()) {
    speaker.name += " for " + in_words(core, instance.item);
    speaker.is_private |= !instance.item.is_entity() && has_private_values(core);
  }
  return speaker;
}

Speaker speaker_of(const config::Variable& variable) {
  return {variable.name, variable.name, {}, variable.place, variable.is_private, variable.is_journaled};
}

NoteId latest_cause(const Core& core, const Trail& trail, std::span<const std::uint32_t> inbox) {
  NoteId latest = kNone;
  const auto consider = [&](NoteId id) { latest = latest == kNone || (id != kNone && id > latest) ? id : latest; };
  for (const Trail::Read& read : trail.reads) {
    if (const auto found = core.latest_notes.find(key_of(read.cell)); found != core.latest_notes.end())
      consider(found->second);
  }
  for (const std::uint32_t position : inbox) consider(core.happened[position].note);
  return latest;
}

NoteId trace_finding(Core& core, const Speaker& speaker, NoteKind kind, const std::string& text, const Trail& trail,
                     NoteId cause) {
  Finder finder{core, trail};
  const std::string found = speaker.is_journaled ? finder.text() : "";
  const auto has = [&](auto is_kind) {
    return std::ranges::any_of(trail.verdicts, [&](const Trail::Verdict& each) { return is_kind(each.test->kind); });
  };
  // With a time window beside it, the timer that is due may as well be that one's.
  const bool counts = core.horizon != kNever && !core.replan &&
                      has([](Test::Kind each) { return each >= Test::Kind::held; }) &&
                      !has([](Test::Kind each) { return each == Test::Kind::window; });
  return add_note(core, {.kind = speaker.is_journaled ? kind : NoteKind::link,
                         .subject = speaker.subject,
                         .text = fmt::format("{} {}{}{}", speaker.name, text, found.empty() ? "" : ", with ", found),
                         .place = speaker.place,
                         .cause = cause,
                         .earlier = cause == kNone && counts ? "count " + speaker.key : "",
                         .is_private = speaker.is_private || finder.is_private});
}

void trace_counts(Core& core, const Speaker& speaker, const Trail& trail, NoteId cause) {
  if (trail.counts.empty() || !speaker.is_journaled) return;
  Trail leaves = trail;
  std::erase_if(leaves.verdicts, [](const Trail::Verdict& each) { return each.test->kind >= Test::Kind::count; });
  for (const Trail::Count& count : trail.counts) {
    const std::string needed = expr::format_duration(count.needed);
    const bool broke = count.broke_after >= 0;
    const char* option = count.test->kind == Test::Kind::held     ? "for"
                         : count.test->kind == Test::Kind::linger ? "linger"
                                                                  : "pulse";
    const std::string text = broke ? fmt::format("lost its count: the `for` broke after {} of {}",
                                                 expr::format_duration(count.broke_after), needed)
                                   : fmt::format("began to count the {} of its `{}`", needed, option);
    const NoteId id = trace_finding(core, speaker, broke ? NoteKind::blocked : NoteKind::counting, text, leaves, cause);
    if (id == kNone) return;
    core.outcome.notes[id].place = count.test->place;
    if (!broke) core.outcome.notes[id].key = "count " + speaker.key;
  }
}

}  // namespace lamplighter::engine
