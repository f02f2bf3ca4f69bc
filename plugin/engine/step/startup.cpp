#include "engine/step/startup.hpp"

namespace lamplighter::engine {
namespace {

constexpr std::size_t kMostHeldFirings = 10'000;

}  // namespace

void Startup::begin(Sequence latest) { phase_ = {true, clock_.now(), latest}; }

void Startup::await_all(std::size_t entities) {
  awaited_.edit().assign(house_.adapters.size(), true);
  unheard_.edit().assign(entities, true);
}

Millis Startup::deadline() const { return is_starting() ? phase_.started_at + kCatchUp : kNever; }

bool Startup::is_ready() const {
  return is_starting() && (clock_.now() >= deadline() || std::ranges::none_of(*awaited_, std::identity{}));
}

std::vector<bool> Startup::finish() {
  phase_.is_starting = false;
  return std::exchange(awaited_.edit(), std::vector<bool>(house_.adapters.size()));
}

bool Startup::hold(InstanceId instance, const Value& trigger) {
  if (held_->size() >= kMostHeldFirings) return false;
  held_.edit().emplace_back(instance, trigger);
  return true;
}

std::vector<Value> Startup::release(InstanceId instance) {
  std::vector<Value> triggers;
  if (held_->empty()) return triggers;
  std::erase_if(held_.edit(), [&](const auto& held) {
    if (held.first == instance) triggers.push_back(held.second);
    return held.first == instance;
  });
  return triggers;
}

/// What is stale, and the count of loads, begin afresh.
void Startup::carry_over(const Startup& old, const Renumbering& renumbering) {
  phase_ = old.phase_;
  for (AdapterId id = 0; id < old.awaited_->size(); ++id) {
    if (const AdapterId same = renumbering.adapter(id); same != kNone) awaited_.edit()[same] = old.awaits(id);
  }
  for (EntityId id = 0; id < old.unheard_->size(); ++id) {
    const EntityId same = old.is_unheard(id) ? renumbering.entity(id) : kNone;
    if (same == kNone) continue;
    if (same >= unheard_->size()) unheard_.edit().resize(same + 1);
    unheard_.edit()[same] = true;
  }
  for (const auto& [instance, trigger] : old.held()) {
    if (const InstanceId same = renumbering.instance(instance); same != kNone) hold(same, renumbering.value(trigger));
  }
}

void Startup::check() const {
  ensure(is_starting() || (held_->empty() && std::ranges::none_of(*awaited_, std::identity{})),
         "nothing waits for a hub once the start is over");
}

}  // namespace lamplighter::engine
