#pragma once

#include <vector>

#include "engine/devices/commands.hpp"

namespace lamplighter::engine {

/// What a rule has done to an entity, and has not undone yet.
struct Change {
  enum class Fate : std::uint8_t {
    own,        ///< What becomes of it is the rule's business.
    inherited,  ///< The rule has been edited or disabled since, and may no longer undo it.
    abandoned,  ///< Its run is gone.
  };

  EntityId entity = kNone;
  /// What the rule last asked for, and the state or setting that would undo it.
  Value setting;
  Value back;
  /// The entity's `decided` after that write. A later decision is not undone.
  Sequence decided = 0;
  Sequence run = 0;
  /// The rule was going to undo it.
  bool is_temporary = false;
  Fate fate = Fate::own;
};

struct ChangesUses {
  const Startup& startup_;
  const Entities& entities_;
  const Instances& instances_;
  const Commands& commands_;
  UndoLog& undo_;
  Unsaved& unsaved_;
  Step& step_;
  Scheduler& scheduler_;
};

/// What each rule has switched and has yet to switch back. It says which writes undo something, and so are owed, and
/// what to put back when an edit takes the rule's own undoing away.
class Changes : Uses<ChangesUses> {
 public:
  using Uses::Uses;

  /// What an instance's runs are doing.
  enum class Activity : std::uint8_t { idle, busy, in_finally };

  const std::vector<Change>& operator[](InstanceId id) const { return rows_[id]; }
  /// After an instance has been added.
  void grow() { rows_.grow_to(instances_.size()); }
  /// Whether nobody has decided about its entity since.
  [[nodiscard]] bool stands(const Change& change) const { return commands_[change.entity].decided == change.decided; }

  /// Before a rule's write is made, and once it is the entity's latest decision; `earlier` was the one before. Returns
  /// whether it undoes a change of the same instance.
  bool note(InstanceId id, Sequence run, EntityId entity, const Value& setting, Sequence earlier);
  /// Gives all of an instance's changes this fate, unless they have a worse one.
  void mark(InstanceId id, Change::Fate fate);
  /// The instance's runs have been stopped for good, so what they would have switched back is to be put back.
  void abandon_temporary(InstanceId id);

  /// Whether take_finished() would forget any.
  [[nodiscard]] bool has_finished(InstanceId id, Activity activity) const;
  /// Forgets the changes that the instance is done with. Returns those that an edit has left undone.
  std::vector<Change> take_finished(InstanceId id, Activity activity);
  /// Forgets all those of an instance that is going. Returns the abandoned ones.
  std::vector<Change> take_all(InstanceId id);

  void restore(InstanceId id, std::vector<Change> changes) { rows_.edit(id) = std::move(changes); }
  void digest(Digest& digest, InstanceId id) const;
  void check() const;

 private:
  /// What the things that a setting sets were last known, or asked, to be. Null if it changes nothing.
  [[nodiscard]] Value setting_before(EntityId entity, const Value& setting) const;
  /// Sets the change's `back`, which stays null if the write leaves nothing to put back.
  void find_way_back(const config::Rule& rule, Change& change) const;
  [[nodiscard]] bool is_finished(InstanceId id, const Change& change, Activity activity) const;

  Table<std::vector<Change>> rows_{undo_, instances_.size(), &unsaved_.instances};
};

}  // namespace lamplighter::engine
