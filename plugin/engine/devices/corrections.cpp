// A device that undoes every correction is corrected less and less often, so that nothing fights it for ever.

#include <fmt/core.h>

#include <algorithm>

#include "engine/devices/commands.hpp"

namespace lamplighter::engine {
namespace {

constexpr int kPromptCorrections = 5;
constexpr Millis kFirstCorrectionPause = 30 * expr::kSecond;
constexpr int kMostDoublings = 5;

}  // namespace

bool Commands::may_correct(const Occurrence& change) {
  const EntityId entity = change.subject;
  // Somebody who insists is no fault of the device's.
  if (change.is_attested && change.by == Actor::person) return true;
  if (rows_[entity].corrections.due != kNever) return false;
  if (clock_.now() - rows_[entity].corrections.latest > Corrections::kLasting) forget_corrections(entity);
  Corrections& own = rows_.edit(entity).corrections;
  own.latest = clock_.now();
  own.count = std::min(own.count + 1, kPromptCorrections + 1 + kMostDoublings);
  if (own.count <= kPromptCorrections) return true;
  own.due = clock_.now() + (kFirstCorrectionPause << (own.count - kPromptCorrections - 1));
  const std::string& name = entities_.name_of(entity);
  if (!alerts_.has("fight " + name)) {
    alerts_.warn("fight " + name, fmt::format("{} keeps undoing what it is told, so it is corrected less and less "
                                              "often; something else may be controlling it",
                                              name));
  }
  schedule(entity);
  return false;
}

bool Commands::take_due_correction(EntityId entity) {
  if (!startup_.has_reached(rows_[entity].corrections.due)) return false;
  Corrections& own = rows_.edit(entity).corrections;
  own = {own.count, clock_.now()};
  return true;
}

void Commands::forget_corrections(EntityId entity) {
  if (rows_[entity].corrections.count == 0) return;
  if (rows_[entity].corrections.count > kPromptCorrections) alerts_.clear("fight " + entities_.name_of(entity));
  rows_.edit(entity).corrections = {};
  schedule(entity);
}

}  // namespace lamplighter::engine
