#pragma once

#include <map>
#include <span>
#include <string>
#include <unordered_map>

#include "engine/state/instances.hpp"
#include "engine/trace/wording.hpp"

namespace lamplighter::engine {

/// Whose notes: a rule's instance, or a variable.
struct Author {
  std::string subject;
  std::string name;
  /// Tells the instances of one rule apart.
  std::string key;
  Place place;
  bool is_private = false;
  bool is_journaled = true;
};

struct TracerUses {
  const House& house_;
  const Clock& clock_;
  const Scheduler& scheduler_;
  const Entities& entities_;
  const Variables& variables_;
  const Instances& instances_;
  UndoLog& undo_;
  Step& step_;
};

/// Notes why things happen. The notes go out with the Outcome and are no part of the state, so tracing changes
/// nothing that the engine does. Each call that adds one returns it, or kNone if tracing is off or there are too many.
class Tracer : Uses<TracerUses> {
 public:
  using Uses::Uses;

  /// While it lives, what happens has this cause, and is done by the action at this place.
  class Because {
   public:
    Because(Tracer& tracer, NoteId cause, Place place = {})
        : tracer_{tracer}, cause_{std::exchange(tracer.cause_, cause)}, place_{std::exchange(tracer.place_, place)} {}
    Because(const Because&) = delete;
    Because& operator=(const Because&) = delete;
    ~Because() {
      tracer_.cause_ = cause_;
      tracer_.place_ = place_;
    }

   private:
    Tracer& tracer_;
    NoteId cause_;
    Place place_;
  };

  [[nodiscard]] bool is_on() const { return is_on_; }
  void set_on(bool is_on) { is_on_ = is_on; }
  void begin_attempt();
  [[nodiscard]] NoteId cause() const { return cause_; }
  [[nodiscard]] Place place() const { return place_; }
  Because because(const Cause& cause);

  /// A device that no rule uses is noted only as a cause.
  NoteId occurred(const Occurrence& occurrence, bool is_unused);
  NoteId write(EntityId entity, const Value& setting, WriteEvent event, std::string_view detail = {},
               Actor by = Actor::rule);
  /// A write is not carried out.
  void refusal(const std::string& name, bool is_private, const Value& value, const std::string& reason);
  /// An error in the rule or variable of this name.
  void fault(Place place, std::string_view owner, const std::string& problem);
  void was_so_already(NoteId command) { append(command, ", but was so already"); }
  void was_busy(NoteId firing) {
    append(firing, ", but was still busy");
    if (firing != kNone) note(firing).tag = "0 busy";
  }

  /// Who is behind this step's input, if it is from outside.
  void set_who(const std::string& who) { who_ = who; }
  /// Lets the changes that a `call` makes be traced back to it.
  void called(NoteId call, std::span<const EntityId> targets);
  /// An instance's runs are about to be stopped.
  NoteId stopping(InstanceId id);
  void misses(Author author, const Evidence& evidence);
  /// A rule has just been enabled or disabled.
  NoteId enabling(RuleId id);
  /// With no `cause`, a count that ran out is the cause.
  NoteId rule(const Author& author, RuleEvent event, NoteId cause, const Evidence& evidence = {},
              std::string_view detail = {});
  void counts(const Author& author, const Evidence& evidence, NoteId cause);
  /// The firing follows from the hold with this key, which began in an earlier step.
  void follows_hold(NoteId firing, const std::string& key) {
    if (firing != kNone) note(firing).earlier = key;
  }
  /// If a run waits, what it does later is traced back to its start.
  NoteId run_started(InstanceId id, Sequence run, bool is_background);
  NoteId run_resumed(const Author& author, Sequence run, RuleEvent event, NoteId cause);
  /// Whether an instance's conditions stand otherwise than when this was last asked. A sensor may report every second.
  bool is_news(InstanceId id, const Evidence& evidence, bool is_manual);
  /// Whether other parts of an instance's conditions decide than when this was last asked.
  bool has_new_grounds(InstanceId id, const Grounds& grounds);
  /// A named condition has been evaluated. If it stands otherwise inside, the rules that read it have other grounds.
  void evaluated(VariableId id, const Evidence& evidence, NoteId cause);
  /// Those conditions, each with its cause, since the last call.
  std::vector<std::pair<VariableId, NoteId>> take_stirred() { return std::exchange(stirred_, {}); }
  /// An `if` or a `choose` among the actions has taken one of several ways.
  void branched(const Author& author, const Grounds& grounds);
  /// The end of a `keep`'s `manual` time, which follows from its beginning.
  NoteId manual_ended(InstanceId id);

  /// The latest note of this step about anything that was read or heard, or else about enabling `rule`; kNone if
  /// only time has passed.
  [[nodiscard]] NoteId latest_cause(const Evidence& evidence, std::span<const std::uint32_t> inbox,
                                    RuleId rule = kNone) const;
  /// By default its place is the rule's.
  [[nodiscard]] Author author_of(InstanceId id, std::optional<Place> place = {}) const;
  [[nodiscard]] static Author author_of(const config::Variable& variable);

 private:
  [[nodiscard]] Author author_of(const config::Rule& rule) const;
  [[nodiscard]] std::string from_outside() const;
  [[nodiscard]] std::uint64_t print_of(const Evidence& evidence) const;
  void follow_call(EntityId entity, Note& change) const;
  NoteId add(Note note);
  Note& note(NoteId id) { return step_.outcome().notes[id]; }
  void append(NoteId id, std::string_view words);
  [[nodiscard]] NoteId latest_about(Cell cell) const;

  bool is_on_ = false;
  NoteId cause_ = kNone;
  Place place_;
  std::string who_;
  /// When each entity was last called on; under kNone, when a call that may change any was made.
  std::map<EntityId, Millis> calls_;
  /// Of this step, by cell.
  std::unordered_map<std::uint64_t, NoteId> latest_;
  /// For is_news().
  Table<std::uint64_t> verdicts_{undo_, 0};
  Table<std::uint64_t> grounds_{undo_, 0};
  Table<std::uint64_t> conditions_{undo_, 0};
  std::vector<std::pair<VariableId, NoteId>> stirred_;
};

}  // namespace lamplighter::engine
