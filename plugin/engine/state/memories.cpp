#include "engine/state/memories.hpp"

namespace lamplighter::engine {

void digest_memories(Digest& digest, const config::Condition& condition, const Memories& memories) {
  for (const config::Condition& part : condition.parts) digest_memories(digest, part, memories);
  if (condition.memory >= memories.size()) return;
  const Memory& memory = memories[condition.memory];
  digest.add(memory.input, memory.other, memory.output, memory.active);
  const std::vector<Millis> progress =
      condition.option ? condition.option->progress(memory, digest.now) : std::vector<Millis>{};
  for (const Millis each : progress) digest.add(each);
  if (!progress.empty()) digest.origin(memory.origin);
}

void digest_events(Digest& digest, const Memories& memories) {
  for (const Memory& memory : memories) {
    digest.add(memory.input, memory.holds.size());
    for (const auto& [subject, entity, change, since, begun, origin] : memory.holds) {
      digest.add(subject, config::fingerprint(entity));
      digest.value(change);
      digest.age(since);
      digest.origin(origin);
    }
  }
}

void Ageing::age_holds(Memories& memories) const {
  for (Memory& memory : memories) {
    for (Hold& hold : memory.holds) {
      if (startup.is_before_start(hold.begun)) age(hold.since);
    }
  }
}

void Ageing::age(const config::Condition& condition, Memories& memories) const {
  for (const config::Condition& part : condition.parts) age(part, memories);
  // A schedule or a window remembers wall times.
  if (!condition.option) return;
  Memory& memory = memories[condition.memory];
  if (startup.is_before_start(memory.begun)) age(memory.since);
  condition.option->age_marks(memory, startup.started_at(), by);
}

}  // namespace lamplighter::engine
