#pragma once

#include <span>
#include <string>

#include "engine/core.hpp"
#include "engine/trail.hpp"

/// The notes that say why things happened. They go out with the Outcome and are no part of the
/// state, so tracing changes nothing that the engine does. With it off, these do nothing.
namespace lamplighter::engine {

/// Returns its position; kNone if there are too many in this step.
NoteId add_note(Core& core, Note note);

/// While it lives, what happens has this cause.
class Because {
 public:
  Because(Core& core, NoteId cause, Place place = {})
      : core_{core}, outer_{std::exchange(core.cause, cause)}, outer_place_{std::exchange(core.acting_at, place)} {}
  Because(const Because&) = delete;
  Because& operator=(const Because&) = delete;
  ~Because() {
    core_.cause = outer_;
    core_.acting_at = outer_place_;
  }

 private:
  Core& core_;
  NoteId outer_;
  Place outer_place_;
};

/// A link in a chain, such as "the binding of pump followed", which is not kept by itself.
template <class Text>
NoteId trace_link(Core& core, Place place, Text text) {
  return core.is_tracing ? add_note(core, {.text = text(), .place = place, .cause = core.cause}) : kNone;
}

NoteId trace_occurrence(Core& core, const Occurrence& occurrence);
/// Something about a write to an entity. With `of_command`, its cause is that earlier command.
NoteId trace_write(Core& core, EntityId entity, const Value& setting, Note::Kind kind, const std::string& fate,
                   bool of_command = false);
/// An error in the rule or variable of this name.
void trace_fault(Core& core, Place place, std::string_view owner, const std::string& problem);
/// The write that is being made, or has waited until now, is not carried out.
void trace_refusal(Core& core, const std::string& name, bool is_private, const Value& value, const std::string& reason);

/// A rule has just been enabled or disabled.
NoteId trace_enabling(Core& core, RuleId id);
/// That note, if it is from this step; otherwise kNone.
NoteId enabling_note(const Core& core, RuleId id);

/// Whose notes: a rule's instance, or a variable.
struct Speaker {
  std::string subject;
  std::string name;
  /// Tells the instances of one rule apart.
  std::string key;
  Place place;
  bool is_private = false;
  bool is_journaled = true;
};
Speaker speaker_of(const Core& core, const config::Rule& rule);
Speaker speaker_of(const Core& core, InstanceId id);
Speaker speaker_of(const config::Variable& variable);

/// The latest note of this step about anything that was read or heard; kNone if only time has passed.
NoteId latest_cause(const Core& core, const Trail& trail, std::span<const std::uint32_t> inbox = {});
/// `text`, followed by what the trail found. With no `cause`, a countdown that ran out is the cause.
NoteId trace_finding(Core& core, const Speaker& speaker, Note::Kind kind, const std::string& text, const Trail& trail,
                     NoteId cause);
void trace_counts(Core& core, const Speaker& speaker, const Trail& trail, NoteId cause);

/// `on`, `off`, a number, or text in quotes.
std::string in_words(const Core& core, const Value& value);
std::string setting_in_words(const Core& core, const Value& setting);

}  // namespace lamplighter::engine
