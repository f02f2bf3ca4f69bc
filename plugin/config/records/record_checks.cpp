#include "config/records/record_checks.hpp"

#include "config/analysis/variable_types.hpp"
#include "config/records/record_fit.hpp"
#include "config/records/type_flow.hpp"

namespace lamplighter::config {
namespace {

void check_constant(RecordFit& fit, const Value& constant, const DeclaredType& wanted) {
  fit.check(fit.type_of(constant, 0), wanted, 0);
  for (const Value& item : constant.items()) check_constant(fit, item, wanted.element().or_null());
  for (const auto& [key, member] : constant.members()) {
    if (member.is_container()) check_constant(fit, member, fit.field(wanted, key.as_text(), 0));
  }
}

/// Goes through actions in their order, so that a `let` or a `for_each` hands its type on to what follows.
class RecordChecker final : ActionVisitor {
 public:
  explicit RecordChecker(const House& house)
      : house_{house}, known_{house, {house, {}}}, is_checked_(house.programs.size()) {}

  std::vector<Diagnostic> run() {
    find_variable_types(known_);
    for (const auto& [id, type] : house_.declarations.holds) {
      const Variable& variable = house_.variables[id];
      if (!variable.statistic)
        gives(variable.is_computed() ? variable.source : Field{.value = variable.initial}, id, variable.place);
    }
    for (const Rule& rule : house_.rules) {
      for (const BlockId block : {rule.let, rule.then, rule.reset, rule.finally}) enters(block);
      locals_.clear();
    }
    for (const Routine& routine : house_.routines) {
      enters(routine.body);
      locals_.clear();
    }
    for (ProgramId id = 0; id < house_.programs.size(); ++id) follow(id);
    return findings_.take();
  }

 private:
  DeclaredType follow(ProgramId id, const DeclaredType& wanted = {}) {
    if (id == kNone || is_checked_[id] || !house_.programs[id].bytecode) return {};
    is_checked_[id] = true;
    return follow_types(known_, id, wanted, locals_, findings_);
  }

  void gives(const Field& value, VariableId variable, Place place) {
    const auto held = house_.declarations.holds.find(variable);
    if (held == house_.declarations.holds.end()) return;
    if (value.kind == Field::Kind::expression) follow(value.program, held->second.or_null());
    RecordFit fit{house_.declarations,
                  [&](std::uint32_t, Objection objection) { findings_.add(place, std::move(objection)); }};
    if (value.is_constant()) check_constant(fit, value.value, held->second.or_null());
  }

  /// One name may be given values of several types.
  void note_local(std::uint32_t local, const DeclaredType& type) {
    if (local == kNone) return;
    const auto [known, is_new] = locals_.try_emplace(local, type);
    if (!is_new) known->second = RecordFit{house_.declarations, {}}.joined(known->second, type);
  }

  void reads(const Field& field) override {
    follow(field.program);
    for (const Field& part : field.parts) reads(part);
  }
  void evaluates(ProgramId id) override { follow(id); }
  void sends(const action::Send& send) override { reads(send.fields); }
  void tests(const Condition& condition) override {
    if (condition.kind == Condition::Kind::expression) follow(condition.index);
    for (const Condition& part : condition.parts) tests(part);
  }

  void enters(BlockId block) override {
    if (block == kNone) return;
    for (const Action& each : house_.blocks[block].actions) {
      if (const auto* write = std::get_if<action::Write>(&each.what)) {
        for (const auto& [target, value] : write->parts) gives(value, target.variable, each.place);
      } else if (const auto* let = std::get_if<action::Let>(&each.what)) {
        for (const auto& [local, program] : let->locals) note_local(local, follow(program));
      } else if (const auto* repeat = std::get_if<action::Repeat>(&each.what)) {
        note_local(repeat->loop->local, follow(repeat->loop->items.program).element());
      }
      each.accept(*this);
      note_local(each.result, {});
      enters(each.otherwise);
    }
  }

  const House& house_;
  Known known_;
  Findings findings_;
  LocalTypes locals_;
  std::vector<bool> is_checked_;
};

}  // namespace

std::vector<Diagnostic> check_records(const House& house) {
  return house.declarations.empty() ? std::vector<Diagnostic>{} : RecordChecker{house}.run();
}

}  // namespace lamplighter::config
