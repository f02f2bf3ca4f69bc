#include "engine/state/memories.hpp"

namespace lamplighter::engine {

namespace {

/// Set apart from the names of an owner's other deadlines.
std::uint64_t name_of(const void* spec) { return std::bit_cast<std::uintptr_t>(spec); }

class OptionDigest final : public config::Progress {
 public:
  explicit OptionDigest(Digest& digest) : digest_{digest} {}

  void counts(const Millis& since, const config::Field& duration) override {
    digest_.deadline(since, std::max<Millis>(digest_.length_of(duration), 1), {.name = name_of(&duration)});
  }
  void lapses(const Millis& since, const config::Field& duration, Millis more) override {
    digest_.deadline(since, digest_.length_of(duration) + more, {.name = name_of(&duration), .wakes = false});
  }
  void number(Millis value) override { digest_.add(value); }

 private:
  Digest& digest_;
};

}  // namespace

void restart_counts(const config::Condition& condition, Millis now, Memories& memories) {
  for (const config::Condition& part : condition.parts) restart_counts(part, now, memories);
  if (dynamic_cast<const config::Sustain*>(condition.option.get()) != nullptr) memories[condition.memory].since = now;
}

void digest_memories(Digest& digest, const config::Condition& condition, const Memories& memories) {
  for (const config::Condition& part : condition.parts) digest_memories(digest, part, memories);
  if (condition.kind == config::Condition::Kind::window) digest.window();
  if (condition.event) digest_event(digest, *condition.event, memories);
  if (condition.memory >= memories.size()) return;
  const Memory& memory = memories[condition.memory];
  digest.add(memory.input, memory.other, memory.output, memory.active);
  if (!condition.option) return;
  OptionDigest progress{digest};
  condition.option->tell_progress(memory, progress);
  digest.origin(memory.origin);
}

void digest_event(Digest& digest, const config::Event& event, const Memories& memories) {
  if (event.memory >= memories.size()) return;
  const Memory& memory = memories[event.memory];
  if (event.timing) return digest.schedule(*event.timing, memory);
  digest.add(memory.input, memory.active, memory.holds.size());
  const config::Field& duration = event.options().duration;
  for (const auto& [subject, entity, change, since, begun, origin] : memory.holds) {
    digest.add(subject, config::fingerprint(entity));
    digest.timeless(change);
    digest.deadline(since, std::max<Millis>(digest.length_of(duration), 1), {.name = name_of(&duration)});
    digest.origin(origin);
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
