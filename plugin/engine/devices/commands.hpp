#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/trace/publisher.hpp"

namespace lamplighter::engine {

/// A write to an entity that has not come true yet.
struct Pending {
  Value setting;
  Actor by = Actor::rule;
  Millis expires = 0;
  int retries = 0;
  bool force = false;
  /// Those who wait for it.
  std::vector<std::uint64_t> tickets;
  Delivery delivery = Delivery::perishable;
  Origin origin = Origin::live;
  /// It comes from the entity's own `keep`.
  bool is_kept = false;
  /// It is from before an outage, and too old to be sent, or sent again.
  bool is_stale = false;
  /// The hub has carried it out, so a device that is as it asks has nothing more to say.
  bool is_answered = false;

  /// The last moment at which it may be sent after being held up; kNever if it is owed.
  [[nodiscard]] Millis perishes_at() const;
};

/// An owed command that has not been delivered. It is tried again, less and less often, until the device obeys or
/// somebody decides otherwise.
struct OwedCommand {
  /// The pause after a try doubles this often, and then stays the same.
  static constexpr int kTriesThatBackOff = 7;

  Value setting;
  Actor by = Actor::rule;
  bool is_kept = false;
  /// It would have been guarded, and its action overruled that.
  bool was_guarded = false;
  Millis since = 0;
  Millis next_try = kNever;
  int tries = 0;
  /// How often a report has brought the next try forward.
  int reminders = 0;
};

struct Snapshot {
  std::string name;
  Value setting;
  Sequence taken = 0;
};

/// The latest command to a device that takes time to obey. What the device does on its way is that command's doing,
/// even after a bridge's instant echo has confirmed it.
struct Aftermath {
  Value setting;
  /// The state and levels from which it set out, and those from which the command before did if that was not over.
  Value from;
  Value earlier;
  Actor by = Actor::rule;
  Origin origin = Origin::live;
  /// The end of its `transition`.
  Millis arrives_at = 0;
  /// It has settled by then, unless it reports again.
  Millis until = 0;
  bool has_moved = false;
  bool has_arrived = false;
  /// Its last report was not what was asked, so `until` has a timer.
  bool is_astray = false;
  // These two are kept only for a bound device, whose switch would pass a mistaken change on to rules.
  /// It has been reported a second time, as a device does after its bridge's echo.
  bool is_repeated = false;
  /// It reverses a command whose second report may yet come.
  bool overtakes = false;
};

/// How often in a row a device has undone what a `keep` or a binding told it.
struct Corrections {
  /// A correction that lasts this long has worked.
  static constexpr Millis kLasting = 2 * expr::kMinute;
  int count = 0;
  Millis latest = kLongAgo;
  /// When the next one is due, if it has been put off.
  Millis due = kNever;
};

/// All that has been asked of one entity.
struct CommandState {
  /// A command has gone unconfirmed since its last report, so it may not be as it said.
  bool in_doubt = false;
  /// Until this time, a change in it may be the work of a `call` that followed from an outage or a load.
  Millis called_until = kLongAgo;
  Origin call_origin = Origin::live;
  /// The latest write to it, or change by a person.
  Sequence decided = 0;
  /// Sent, oldest first, and waiting for their echoes.
  std::vector<Pending> unconfirmed;
  /// Not sent yet, because a group or the adapter is not ready. At most one.
  std::vector<Pending> deferred;
  /// At most one.
  std::vector<OwedCommand> owed;
  /// What a `restore` will ask.
  std::vector<Snapshot> snapshots;
  /// At most one.
  std::vector<Aftermath> aftermath;
  Corrections corrections;
  /// If it comes to rest by this time, a `stop` has done that. It is not saved.
  Millis stops_until = kLongAgo;

  [[nodiscard]] bool is_moving() const { return !unconfirmed.empty() || !deferred.empty(); }
};

struct CommandsUses {
  const House& house_;
  const Clock& clock_;
  const Startup& startup_;
  UndoLog& undo_;
  Unsaved& unsaved_;
  Counters& counters_;
  Step& step_;
  Scheduler& scheduler_;
  Entities& entities_;
  Tracer& tracer_;
  Alerts& alerts_;
  Publisher& publisher_;
};

/// The life of a command, once the write pipeline has allowed it: deferred, sent, confirmed, tried again or owed.
/// It also sets each entity's timer.
class Commands : Uses<CommandsUses> {
 public:
  explicit Commands(const CommandsUses& uses) : Uses{uses} {
    // As in Entities.
    rows_.reserve(entities_.size() + house_.adapters.size());
    grow();
  }

  const CommandState& operator[](EntityId id) const { return rows_[id]; }
  /// After a device has been added.
  void grow() { rows_.grow_to(entities_.size()); }

  // Where entities are heading, by the commands that are on their way. See intent.cpp.
  [[nodiscard]] Value intended(EntityId entity, std::string_view attribute = "state") const;
  [[nodiscard]] bool is_heading_for(EntityId entity, const Value& setting) const;
  /// Whether an entity is on, or may be until a command is confirmed.
  [[nodiscard]] bool may_be_on(EntityId entity) const;
  /// Whether its hub vouches that it is at rest with just this setting, so that a command would do nothing.
  [[nodiscard]] bool is_surely_so(EntityId entity, const Value& setting) const;
  /// The other way from where it is heading. Throws expr::Error if it has no other way.
  [[nodiscard]] Value toggled(EntityId entity) const;

  /// Makes this moment the latest decision about an entity.
  void decide(EntityId entity) { rows_.edit(entity).decided = counters_.next(); }
  /// Sets a switch, or commands a device unless it is there already. Returns whether that is still to come true.
  bool apply(EntityId entity, Pending pending, Sequence write);
  /// After a report has been committed. `is_back` says that the device had been out of reach.
  void hear(const Occurrence& report, bool has_state, bool is_back);
  /// A person or a `call` has changed the device, so what the rules still meant to do to it lapses.
  void yield(EntityId entity);
  /// The command that it was carrying out will not come true.
  void give_up_oldest(EntityId entity, const std::string& reason);
  /// What has been sent is no longer owed if it fails.
  void make_perishable(EntityId entity);
  /// The entity's `keep` wants something else now.
  void disown_kept(EntityId entity, const Value& wanted, bool is_new_setting);
  /// An adapter says that a command will not come true. With no reason, a later one took its place.
  void give_up(EntityId entity, const Value& setting, const std::string& reason);
  /// Retries or gives up the commands whose time is over. One that would add to a broken constraint is not retried.
  void expire(EntityId entity, bool is_in_breach);
  /// What a `call` does to its devices goes back to whatever this step does.
  void expect_work_of_call(AdapterId adapter, const Value& fields);
  /// Sets an entity's timer for the first of its deadlines and `also`.
  void schedule(EntityId entity, Millis also = kNever);

  // Whose doing a report is. See echoes.cpp.
  /// Matches a report with the commands that are not over, and says in it who is behind it.
  void match_echo(Occurrence& report);
  /// The hub has carried out a command. See Reading::answered.
  void note_answer(EntityId entity, const Value& setting, bool is_result);
  /// Ends an aftermath whose time is over. If the device was left somewhere else, a person did that.
  void settle(EntityId entity);

  // See corrections.cpp.
  /// Whether a `keep` or a binding may now undo what a device has done. If not, the entity's timer says when.
  bool may_correct(const Occurrence& change);
  bool take_due_correction(EntityId entity);
  /// The house wants something new of it.
  void forget_corrections(EntityId entity);

  // Writes that wait.
  [[nodiscard]] const std::set<EntityId>& deferring() const { return *deferring_; }
  void defer(EntityId entity, Pending pending);
  Pending take_deferred(EntityId entity);
  /// `pending` takes the place of the entity's deferred write, if it has one.
  void replace_deferred(EntityId entity, Pending& pending);

  // Owed commands. See owed.cpp.
  /// Null if nothing is owed, or if the device seems to be there already.
  [[nodiscard]] const OwedCommand* owed(EntityId entity) const;
  void owe(EntityId entity, const Pending& command);
  /// A later write has taken the place of what was owed, as far as it sets the same things.
  void supersede_owed(EntityId entity, const Value& setting);
  void drop_owed(EntityId entity);
  /// What is owed, if it is time for another try.
  std::optional<OwedCommand> take_due(EntityId entity);

  /// Keeps what it would take to put an entity back as it is heading now.
  void take_snapshot(EntityId entity, const std::string& name);
  void drop_snapshot(EntityId entity, const std::string& name);

  void restore(EntityId entity, CommandState state);
  /// Marks the writes that the outage has made too old.
  void begin_after_outage();
  void digest(Digest& digest, EntityId entity) const;
  void check() const;

 private:
  static constexpr const char* kOwedWords = "; the command is owed, and is sent again until it takes effect";

  void set_switch(EntityId entity, const Pending& pending, Sequence write);
  bool send(EntityId entity, Pending pending, Sequence write);
  [[nodiscard]] Millis patience_with(EntityId entity, const Value& setting) const;
  void begin_aftermath(EntityId entity, const Pending& sent);
  bool match_unconfirmed(Occurrence& report, bool differs);
  void note_repeat(const Occurrence& report);
  /// `is_answer` says that the report has been matched with an unconfirmed command.
  void follow_aftermath(Occurrence& report, bool differs, bool is_answer);
  /// Ends the wait of an unconfirmed command that has come true, and of those before it.
  void confirm(EntityId entity, std::size_t position);
  /// Confirms the oldest commands, as long as they have been answered and the device is as they ask.
  void confirm_answered(EntityId entity, const Facts& facts);
  /// Whether the hub has answered the latest command, and the device is as that asks.
  [[nodiscard]] bool is_done_with_all(EntityId entity, const Facts& facts) const;
  /// Ends the wait of the oldest unconfirmed command.
  void drop_oldest(EntityId entity, const std::string& error = {});
  void drop_fulfilled(EntityId entity);
  /// Tells those who read where the entity is heading.
  void publish_change_of_course(EntityId entity);
  void drop_overruled(EntityId entity);
  void update_owed(const Occurrence& report, bool is_back);
  OwedCommand& edit_owed(EntityId entity);
  void digest_pending(Digest& digest, const Pending& pending) const;

  Table<CommandState> rows_{undo_, 0, &unsaved_.entities};
  Undoable<std::set<EntityId>> deferring_{undo_};
};

}  // namespace lamplighter::engine
