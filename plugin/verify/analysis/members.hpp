#pragma once

#include "verify/analysis/ledger.hpp"

namespace lamplighter::verify {

/// What `base[index]` can be.
Flow member_flow(Ledger& ledger, const Flow& base, const Flow& index);
/// What `each` and `for_each` go through.
Flow items_of(const Flow& collection);

struct Targets {
  std::set<EntityId> entities;
  /// It may be any entity at all.
  bool is_open = false;
};
/// The entities that a value names, with names taken in a pack with this prefix.
Targets targets_of(Ledger& ledger, const Flow& flow, std::string_view prefix);

/// What an event's subjects are, once it has been listened for. With `values`, what they follow.
Flow subjects_of(Ledger& ledger, const config::Event& event);
Flow values_of(Ledger& ledger, const config::Event& event);
/// Notes that it matters who has changed its subjects.
void mind_actors(Ledger& ledger, const config::Event& event);
/// Where the ledger keeps the entities that a subject stands for, and the data of an event that rules emit.
Ledger::Cell cell_of(const config::Subject& subject);
Part part_of(const config::Event& event);

}  // namespace lamplighter::verify
