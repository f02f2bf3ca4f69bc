#pragma once

#include "verify/analysis/triggers.hpp"

namespace lamplighter::verify {

/// Follows the actions of one rule or routine.
class Actions {
 public:
  Actions(Ledger& ledger, Expressions& expressions, Setting setting)
      : ledger_{ledger}, expressions_{expressions}, triggers_{ledger, expressions}, setting_{std::move(setting)} {}

  void block(config::BlockId id);

 private:
  void take(const config::action::Write& write);
  void take(const config::action::Fade& fade);
  void take(const config::action::Snapshot& snapshot);
  void take(const config::action::Script& script);
  void take(const config::action::Let& let);
  void take(const config::action::Choose& choose);
  void take(const config::action::Repeat& repeat);
  void take(const config::action::Parallel& parallel);
  void take(const config::action::Delay& delay);
  void take(const config::action::Wait& wait);
  void take(const config::action::Run& run);
  void take(const config::action::Control& control);
  void take(const config::action::Send& send);

  void call(const config::action::Send& send);
  void emit(const config::action::Send& send);
  /// Notes what a field reads, where its value goes nowhere that a rule could see.
  void only_read(const config::Field& field);
  Flow exactly(const config::Field& field, std::string_view use);
  Targets targets(const config::Field& field);
  void read(const Targets& targets);
  void set_local(std::uint32_t local, const Flow& value);

  Ledger& ledger_;
  Expressions& expressions_;
  Triggers triggers_;
  Setting setting_;
  const config::Action* action_ = nullptr;
};

/// What `for_each` makes of a value.
Flow members_of(Ledger& ledger, const Flow& collection);

}  // namespace lamplighter::verify
