#pragma once

#include <unordered_map>

#include "engine/parts.hpp"
#include "expr/record.hpp"

/// The pieces of state as JSON. Everything is named, never numbered, so that a record stays valid when the house is
/// edited. docs/storage.md describes the format, which every later release must go on reading: add keys, and give
/// absent ones a default. Rows are taken apart with structured bindings, so a new field cannot go unsaved unnoticed.
namespace lamplighter::engine {

using expr::decode_bits;
using expr::decode_count;
using expr::decode_text;
using expr::decode_time;

/// Each writes members of the object that is open, and leaves out those that have their defaults.
class Encoder : public expr::RecordWriter {
 public:
  explicit Encoder(const Entities& entities);

  /// kNever and kLongAgo are the defaults.
  void time(std::string_view name, Millis time) {
    if (time != kNever && time != kLongAgo) key(name).integer(time);
  }
  void verdict(std::string_view name, Truth verdict) {
    if (verdict != Truth::unknown) key(name).truth(verdict == Truth::yes);
  }
  void origin(Origin origin);
  void facts(const Facts& facts);
  void pending(std::string_view name, const std::vector<Pending>& writes);
  void owed(const std::vector<OwedCommand>& commands);
  void aftermath(const std::vector<Aftermath>& latest);
  void corrections(const Corrections& corrections);
  void changes(const std::vector<Change>& changes);
  void memories(const Memories& memories);
  void history(const config::ValueHistory& history);
  void firing(const Firing& firing);
  void run(const Run& run);

 private:
  void actor(std::string_view name, Actor by);
  void task(const Task& task);

  const House& house_;
};

/// Throws expr::Error if a record is not what Encoder writes. A device that a record names is added.
class Decoder {
 public:
  Decoder(const Entities& entities, Reports& reports)
      : house_{entities.house()}, entities_{entities}, reports_{reports} {}

  Value value(const Value& saved);
  Facts facts(const Value& saved);
  /// `entity` must have its facts.
  CommandState commands(const Value& saved, EntityId entity);
  /// Without those to entities that the house no longer has.
  std::vector<Change> changes(const Value& saved);
  Firing firing(const Value& saved);
  Run run(const Value& saved, RuleId rule);
  /// The block of a rule or routine that saved runs call so; kNone if there is none.
  BlockId block_named(const std::string& name, RuleId rule);

 private:
  std::vector<Pending> pending(const Value& saved, EntityId entity);
  Task task(const Value& saved, RuleId rule);

  const House& house_;
  const Entities& entities_;
  Reports& reports_;
  /// By owner and path. Filled when the first run is read.
  std::unordered_map<std::string, BlockId> blocks_;
};

/// Exactly `count` of them.
Memories decode_memories(const Value& saved, std::size_t count);
/// Null for null.
std::shared_ptr<const config::ValueHistory> decode_history(const Value& saved);
Truth decode_truth(const Value& saved);

std::string variable_record_key(const config::Variable& variable);
/// Says which action of a block this is, in terms that outlast edits to the others: its `hash`, and which of how
/// many with that hash it is.
std::string anchor_of(const config::Block& block, std::uint32_t at, std::uint32_t config::Action::* hash);
/// Changes with the kinds and the order of a condition's parts, but not with its expressions or durations.
std::uint64_t outline_of(const config::Condition& condition);

}  // namespace lamplighter::engine
