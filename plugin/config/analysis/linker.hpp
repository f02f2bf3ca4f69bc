#pragma once

#include <set>

#include "expr/compiler.hpp"
#include "model/house.hpp"

namespace lamplighter::config {

/// What an expression may do, which depends on when it runs.
enum class Purity : std::uint8_t {
  watched,    ///< Run again whenever what it read changes: no writes, no clock, no chance.
  read_only,  ///< Run when it is reached: no writes.
  script,
};

/// Collects what each expression, rule and routine uses. Once all are read, it makes the checks and the indexes that
/// need the whole house.
class Linker {
 public:
  struct Usage {
    std::vector<expr::Use> uses;
    Purity purity = Purity::script;
    /// The variable or rule that it belongs to, if any.
    VariableId variable = kNone;
    RuleId rule = kNone;
    /// The name of a rule's derived variable.
    std::string computes;
    RoutineId routine = kNone;
  };
  /// What a rule's or routine's actions amount to.
  struct Calls {
    std::uint64_t hash = 0;
    std::set<RoutineId> routines;
    bool refuses = false;
    /// It calls `refuse()`, which is known only after linking.
    bool refuses_in_script = false;
  };

  Linker(House& house, Diagnostics& diagnostics) : house_{house}, diagnostics_{diagnostics} {}

  /// Adds an empty program to the house, or takes the latest away.
  ProgramId reserve_program();
  void drop_last_program();
  /// The first that was equal to this one.
  std::shared_ptr<const expr::Bytecode> pooled(const std::shared_ptr<const expr::Bytecode>& bytecode) {
    return bytecode ? *pool_.insert(bytecode).first : nullptr;
  }
  Usage& usage_of(ProgramId id) { return usages_[id]; }
  /// In the order of the house's rules and routines.
  void add_rule(std::uint64_t hash) { rule_calls_.push_back({hash}); }
  void add_routine(std::uint64_t hash) { routine_calls_.push_back({hash}); }
  Calls& calls_of_rule(RuleId id) { return rule_calls_[id]; }
  Calls& calls_of_routine(RoutineId id) { return routine_calls_[id]; }
  /// It stays public whatever it is derived from.
  void make_public(VariableId id) { public_variables_.insert(id); }

  void link();

 private:
  struct ByContent {
    bool operator()(const auto& left, const auto& right) const { return *left < *right; }
  };

  [[nodiscard]] std::vector<expr::Use> reach(ProgramId id) const;
  void spread_need_for_copies();
  void link_program(ProgramId id);
  void check_use(ProgramId id, const expr::Use& use, bool uses_alarm);
  void rank_variables();
  void index_never(GroupId id);
  void link_rule(RuleId id);

  House& house_;
  Diagnostics& diagnostics_;
  std::vector<Usage> usages_;
  std::set<std::shared_ptr<const expr::Bytecode>, ByContent> pool_;
  std::vector<Calls> rule_calls_;
  std::vector<Calls> routine_calls_;
  std::set<VariableId> public_variables_;
  /// For each variable, all that its expressions use.
  std::vector<std::vector<expr::Use>> inputs_;
};

}  // namespace lamplighter::config
