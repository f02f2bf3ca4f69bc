#pragma once

#include <map>

#include "expr/syntax/tree.hpp"
#include "verify/analysis/members.hpp"

namespace lamplighter::verify {

/// Where an expression stands.
struct Setting {
  /// The rule or routine whose locals, `item` and `trigger` it sees.
  Part owner;
  std::string_view prefix = {};
};

/// The cell of one of an owner's slots.
Ledger::Cell cell_of(const Part& owner, config::Slot slot);

/// Follows the house's expressions through their syntax trees.
class Expressions {
 public:
  explicit Expressions(Ledger& ledger) : ledger_{ledger} {}

  Flow of(config::ProgramId program, const Setting& setting);
  /// Entities stay entities.
  Flow of(const config::Field& field, const Setting& setting);
  /// Follows the functions that have been called, each as a part of its own.
  void follow_functions();

  /// Notes a write of `value` to these entities, or to a variable.
  void write(const Targets& targets, const Flow& given, const std::string& attribute = {});
  void write(VariableId variable, const Flow& given);

 private:
  class Walk;
  struct Parsed {
    expr::Syntax syntax;
    /// By their place in the source.
    std::multimap<std::uint32_t, expr::Instruction> instructions;
  };

  const Parsed& parsed(config::ProgramId id);
  /// A written value must stand apart from the input's own, as the engine compares the two.
  void store(const Source& source, const Flow& value);

  Ledger& ledger_;
  std::map<config::ProgramId, Parsed> parsed_;
  /// With the prefix of the pack that each is called in.
  std::map<config::ProgramId, std::string_view> functions_;
};

}  // namespace lamplighter::verify
