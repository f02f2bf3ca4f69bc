#pragma once

#include <string>

#include "config/read/condition_reader.hpp"

namespace lamplighter::config {

/// Reads the actions of one rule or routine into blocks of the house. Flow is in actions.cpp,
/// and the actions that write or send something in effects.cpp.
class ActionReader {
 public:
  /// `reader.names.locals` must be set. `rule` is null for a routine.
  ActionReader(const Reader& reader, Rule* rule, RoutineId routine, Linker::Calls& calls)
      : reader_{reader}, rule_{rule}, routine_{routine}, calls_{calls} {}

  /// kNone if there are no actions.
  BlockId block(const Node* node, const std::string& path);
  /// A rule's own `let`, as a block of one action.
  BlockId rule_let(const Fields& rule);

 private:
  using What = decltype(Action::what);

  Action action(const Node& node, const std::string& path);
  const Shape* shape_of(const Node& node);
  const Node& flatten(const Node& node, const Shape& shape);
  What what(const Fields& fields, const std::string& path);
  std::uint32_t local(const Node& name);
  Condition constraint(const Node& node) { return ConditionReader{reader_, rule_}.test(node); }

  What choose(const Fields& fields, const std::string& path);
  What repeat(const Fields& fields, const std::string& path);
  What parallel(const Fields& fields, const std::string& path);
  What wait(const Fields& fields, const std::string& path);
  What let(const Fields& fields);
  What run(const Fields& fields);
  What stop(const Fields& fields);
  [[nodiscard]] RoutineId routine_named(std::string_view name) const;
  /// Sets the rule or routine that a name means.
  void find_runnable(const Node& node, action::Control& control);

  What write(const Fields& fields);
  What switch_on_hub(const Fields& fields, const Node& target);
  action::Write::Part assignment(const Node::Entry& entry);
  void check_setting(const Node& node, const action::Write::Part& part);
  What fade(const Fields& fields);
  What send(const Fields& fields, action::Send::Kind kind);
  Field send_field(const Fields& fields, const Key& key);
  /// kNone if it goes to no adapter, or to that of its entity.
  AdapterId adapter_of(const Fields& fields, action::Send::Kind kind);
  void check_send(const Fields& fields, const action::Send& send);

  Reader reader_;
  Rule* rule_;
  RoutineId routine_;
  Linker::Calls& calls_;
};

}  // namespace lamplighter::config
