#pragma once

#include <memory>
#include <string>

#include "engine/schedule/scheduler.hpp"
#include "engine/state/memories.hpp"
#include "engine/step/counters.hpp"
#include "engine/step/flat_map.hpp"

namespace lamplighter::engine {

struct EntityState {
  std::string id;
  AdapterId adapter = kNone;
  /// False for a device that the house does not name and its hub no longer has.
  bool exists = true;
  /// Its `off_after` has been acted on since it went on.
  bool timed_out = false;
  Facts facts;
  /// Wall time.
  Millis reported_at = 0;
  /// Since when it has been out of reach, or has not been heard from after a start; otherwise kNever.
  Millis lost_at = kNever;
  /// Startup::loads() at that time. It is not saved.
  std::uint64_t lost_in = 0;
};

/// Whether both have an attribute, with different values.
bool attribute_differs(const Facts& before, const Facts& after, std::string_view name);
/// Whether the state differs, or an attribute that a command can set.
bool settings_differ(const Facts& before, const Facts& after);

/// The cell that changes when an entity comes or goes, or gains or loses an attribute.
inline constexpr const char* kEntityListCell = "entities";

struct EntitiesUses {
  const House& house_;
  const Clock& clock_;
  UndoLog& undo_;
  Unsaved& unsaved_;
  Counters& counters_;
  Step& step_;
  Scheduler& scheduler_;
};

/// What is known of the house's entities, and after them of the devices that adapters have found. What has been
/// asked of them belongs to Commands.
class Entities : Uses<EntitiesUses> {
 public:
  explicit Entities(const EntitiesUses& uses);

  [[nodiscard]] const House& house() const { return house_; }
  [[nodiscard]] EntityId size() const { return rows_.size(); }
  const EntityState& operator[](EntityId id) const { return rows_[id]; }
  [[nodiscard]] const Facts& facts(EntityId id) const { return rows_[id].facts; }
  [[nodiscard]] bool is_named(EntityId id) const { return id < house_.entities.size(); }
  /// The house's description of an entity, or a plain one for a device that it does not name.
  [[nodiscard]] const config::Entity& spec(EntityId id) const { return is_named(id) ? house_.entities[id] : unnamed(); }
  [[nodiscard]] const std::string& name_of(EntityId id) const {
    return is_named(id) ? house_.entities[id].name : rows_[id].id;
  }
  /// By name or id; kNone if there is none.
  [[nodiscard]] EntityId find(std::string_view name) const;
  /// The device of a reading; likewise.
  [[nodiscard]] EntityId find(const Reading& reading) const {
    const EntityId handle = reading.handle;
    return handle < size() && rows_[handle].exists && rows_[handle].id == reading.id ? handle : find(reading.id);
  }
  /// By name or id, but also a device that its hub no longer has.
  [[nodiscard]] EntityId find_even_removed(std::string_view name) const;

  /// What the house says, or else the hub. It does not turn unknown with the device.
  [[nodiscard]] const Value& detail(EntityId id, std::string_view name) const;
  [[nodiscard]] bool is_of_class(EntityId id, std::string_view device_class) const;
  /// It has no state to confirm, and takes every command.
  [[nodiscard]] bool is_button(EntityId id) const;
  /// The device that a switch is bound to; otherwise the entity itself.
  [[nodiscard]] EntityId device_behind(EntityId id) const;
  /// What the house says an entity takes. A device of no stated kind whose state is text takes `off` as text.
  [[nodiscard]] const config::Domain& domain_for_writes(EntityId id) const;
  /// When its `off_after` is over; kNever if that is not counting.
  [[nodiscard]] Millis off_after_deadline(EntityId id) const;

  /// Finds or adds a device. Returns kNone if its adapter is unknown, or if is_full().
  EntityId add_device(const std::string& id);
  [[nodiscard]] bool is_full() const;
  /// What a reading makes of a device's facts. They take effect with commit().
  Occurrence report(EntityId id, const Reading& reading);
  /// Stamps `occurrence.after` with when and by whom it changed, stores it, and wakes its readers. `changed_at` is
  /// the hub's own time for it, or 0.
  void commit(Occurrence& occurrence, Millis changed_at = 0);
  /// A command is on its way.
  void touch(EntityId id, Actor by);
  /// It is out of reach, unless it has been so already.
  void note_lost(EntityId id, std::uint64_t loads);
  void note_back(EntityId id) { rows_.edit(id, &unsaved_.switchings).lost_at = kNever; }
  void note_timed_out(EntityId id) { rows_.edit(id).timed_out = true; }
  /// A write that turns it on overrules an `off_after` that has been acted on, which then counts afresh.
  void overrule_off_after(EntityId id);
  /// An entity that is on from the first has been so since now.
  void start_off_after(EntityId id);
  void release_button(EntityId id);
  /// Before the start: gives a switch another first setting.
  void preset(EntityId id, const Value& setting);

  void restore(EntityId id, EntityState state) { rows_.edit(id) = std::move(state); }
  /// Nothing has been heard from any device since `last_seen`.
  void begin_after_outage(Millis last_seen);
  void age(const Ageing& ageing);
  void digest(Digest& digest, EntityId id) const;
  void check() const;

 private:
  struct Hash : std::hash<std::string_view> {
    using is_transparent = void;
  };

  class NameIndex;

  static const config::Entity& unnamed();
  /// The set of the unsaved in which a change belongs.
  IdSet* unsaved_for(const Occurrence& change);
  void changed(EntityId id);
  void listing_changed();

  Table<EntityState> rows_{undo_, 0, &unsaved_.entities};
  /// Copies of an engine share it.
  std::shared_ptr<const NameIndex> named_;
  FlatMap<std::string, EntityId, Hash, std::equal_to<>> found_;
};

}  // namespace lamplighter::engine
