#pragma once

#include <map>

#include "engine/conditions/evaluation.hpp"
#include "engine/conditions/member_list.hpp"

namespace lamplighter::engine {

struct DerivedUses {
  const House& house_;
  const Entities& entities_;
  const Evaluator& evaluator_;
  const Clock& clock_;
  const Step& step_;
  Startup& startup_;
  Scheduler& scheduler_;
  Variables& variables_;
  Tracer& tracer_;
  Alerts& alerts_;
  Publisher& publisher_;
};

/// Keeps derived variables, named conditions, selections and `for_each` lists up to date.
class Derived : Uses<DerivedUses> {
 public:
  using Uses::Uses;

  /// Works out again all whose inputs changed, inputs first.
  void refresh();
  /// Null unless these are the last two lists of a `select` group.
  [[nodiscard]] const std::vector<MemberList::Edit>* edits_between(const Value& former, const Value& present) const;

 private:
  void refresh(VariableId id, Inbox inbox);
  Value select(Evaluation& evaluation, VariableId id, Inbox inbox);
  Value evaluate_statistic(Evaluation& evaluation, VariableId id);
  Value evaluate_condition(Evaluation& evaluation, VariableId id, const Inbox& inbox);

  std::map<VariableId, MemberList> member_lists_;
};

}  // namespace lamplighter::engine
