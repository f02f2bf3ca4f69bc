#pragma once

#include <map>

#include "expr/machine.hpp"
#include "model/time/schedule.hpp"
#include "verify/analysis/ranges.hpp"

namespace lamplighter::verify {

/// What one part of a house does with one source.
struct Interest {
  /// All that is asked about it, by formula. Two values that get the same answers are alike.
  std::map<std::string, ValueFunction> questions;
  /// Each changes at most once as the source's number rises. Between those places, no answer changes.
  std::map<std::string, ValueFunction> thresholds;
  /// The texts that it is compared with.
  std::set<std::string> words;
  /// A change counts, even between two values that are alike.
  bool is_followed = false;
  /// A report counts, even if it changes nothing.
  bool is_heard = false;
  /// It matters who has changed it, or that it has been written.
  bool minds_actor = false;
  bool minds_writes = false;
  /// It matters whether it is unavailable or only has no state.
  bool minds_absence = false;
};

/// A schedule or a time window that is always the same.
struct Timetable {
  const config::Timing* timing = nullptr;
  config::Schedule schedule;
  bool is_window = false;
  /// How late a time may be, and still count.
  Millis late = 0;
};

/// What one part of a house can do.
struct Conduct {
  void add(const Conduct& other);

  std::set<Part> reads;
  std::set<Part> writes;
  /// It can refuse writes to these.
  std::set<Part> vetoes;
  /// A `call` of its that does not name its targets may turn these off.
  std::set<EntityId> may_turn_off;
  /// It may write any entity.
  bool aims_anywhere = false;
  std::map<Source, Interest> interests;
  /// What keeps it from being proved, in words; and what does so if one of these parts matters.
  std::set<std::string> doubts;
  std::set<std::pair<Part, std::string>> doubts_about;
  std::set<const config::Event*> events;
  std::map<const config::Timing*, Timetable> timetables;
  /// See engine::Scope.
  std::map<const config::Field*, Millis> lengths;
  /// It reads who last changed an entity.
  bool reads_actor = false;
  bool minds_all_actors = false;
  bool has_guarded_actions = false;

  /// It acts on how something that it sent went.
  bool checks_results = false;
};

/// What is known so far of a whole house: what each variable, local and parameter can be, and what each part does.
/// Going through the house again and again makes it grow, until it is true.
class Ledger {
 public:
  /// Where values are kept: in a source, or in a numbered or named place of a part's own.
  using Cell = Source;

  /// `pause` is called between parts, and may throw.
  Ledger(const House& house, const Ranges& ranges, std::function<void()> pause)
      : house{house}, ranges{ranges}, pause_{std::move(pause)} {}

  /// What follows is the doing of this part, at this place.
  void begin(const Part& part) {
    pause_();
    conduct_ = &conducts[part];
  }
  Conduct& conduct() { return *conduct_; }
  /// The house does something that the analysis cannot follow.
  void doubt(std::string_view what) { conduct().doubts.insert(cited(what)); }
  [[nodiscard]] std::string cited(std::string_view what) const;

  [[nodiscard]] Flow load(const Cell& cell) const;
  void store(const Cell& cell, const Flow& flow);
  /// Ends a pass through the house. Returns whether another is needed.
  bool end_pass();

  /// Of a variable or an entity. Notes that it is read.
  Flow read(const Source& source);
  /// With each entity replaced by its state.
  Flow settled(const Flow& flow);
  /// What is in its lists and objects too.
  Flow settled_deeply(const Flow& flow);
  /// The same where each value matters, so that no term will do. `is_passed_on` says that it is only copied or equated.
  Flow exactly(const Flow& flow, std::string_view use, bool is_passed_on = false);

  /// Notes that something is only taken for true or false, and gives which it can be.
  Flow truth(const Flow& flow);
  void ask(const Term& term, const std::string& text, const ValueFunction& question);
  /// Notes `term op constant`.
  void compare(const Term& term, expr::Op op, const Value& constant);
  /// Notes that some answer may change where a term passes this number.
  void cut(const Term& term, double number);

  /// The real operators and built-ins, for values with no entity in them. They throw expr::Error.
  static Value apply(expr::Op op, const Value& left, const Value& right);
  static Value apply(expr::Op op, const Value& operand);
  [[nodiscard]] std::function<Value(std::span<const Value>)> builtin(const std::string& name, std::size_t arguments);

  const House& house;
  const Ranges& ranges;
  config::Place place;
  std::map<Part, Conduct> conducts;
  Usages usages;

 private:
  std::function<void()> pause_;
  Conduct* conduct_ = nullptr;
  std::map<Cell, Flow> cells_;
  std::map<Source, Flow> from_world_;
  std::map<std::string, std::shared_ptr<const expr::Program>> builtins_;
  std::map<Cell, int> growths_;
  std::set<Cell> grown_;
};

/// A term that goes on from another.
Term extended(const Term& term, const std::string& step, const ValueFunction& function);

}  // namespace lamplighter::verify
