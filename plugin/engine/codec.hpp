#pragma once

#include "engine/core.hpp"
#include "expr/json_writer.hpp"

/// The pieces of state as JSON values. Everything is named, never numbered, so that a record stays
/// valid when the house is edited. docs/storage.md describes the format, which every later release
/// must go on reading: add keys, and give absent ones a default.
namespace lamplighter::engine {

/// Room for a record's own levels around a value that is nested as deeply as values may be.
inline constexpr int kRecordDepth = expr::limits::kValueDepth + 20;

/// The functions that take a key write a member, and leave it out if it has its default.
class Encoder {
 public:
  Encoder(const Core& core, expr::JsonWriter& out) : core_{core}, out_{out} {}

  /// Any value, perhaps without one of its members. What JSON lacks becomes an object with the key `$`.
  void value(const Value& given, std::optional<std::string_view> without = {}) const;
  void firing(const Firing& firing) const;
  void run(const Run& run) const;

  void member(std::string_view key, const Value& given) const {
    if (given.is_null()) return;
    out_.key(key);
    value(given);
  }
  void flag(std::string_view key, bool is_set) const {
    if (is_set) out_.key(key).truth(true);
  }
  void count(std::string_view key, std::integral auto number) const {
    if (number != 0) out_.key(key).integer(static_cast<std::int64_t>(number));
  }
  /// kNever and kLongAgo are the defaults.
  void time(std::string_view key, Millis time) const {
    if (time != kNever && time != kLongAgo) out_.key(key).integer(time);
  }
  void truth(std::string_view key, Truth truth) const {
    if (truth != Truth::unknown) out_.key(key).truth(truth == Truth::yes);
  }
  /// In hexadecimal, since a JSON number holds only 53 bits.
  void bits(std::string_view key, std::uint64_t bits) const;
  template <class Items, class Write>
  void list(std::string_view key, const Items& items, Write write) const {
    if (items.empty()) return;
    out_.key(key).open('[');
    for (const auto& item : items) write(item);
    out_.close(']');
  }
  void facts(const Facts& facts) const;
  void pending(std::string_view key, const std::vector<Pending>& writes) const;
  void debts(const std::vector<Debt>& owed) const;
  void changes(const std::vector<Change>& changes) const;
  void memories(const Memories& memories) const;
  void origin(Origin origin) const;

 private:
  void special(std::string_view kind, const Value& content) const;
  void task(const Task& task) const;

  const Core& core_;
  expr::JsonWriter& out_;
};

/// Throws expr::Error if a record is not what Encoder writes.
class Decoder {
 public:
  explicit Decoder(Core& core);

  Value value(const Value& saved);
  Facts facts(const Value& saved);
  /// `entity` must have its facts.
  std::vector<Pending> pending(const Value& saved, EntityId entity);
  std::vector<Debt> debts(const Value& saved);
  /// Without those to entities that the house no longer has.
  std::vector<Change> changes(const Value& saved);
  Firing firing(const Value& saved);
  Run run(const Value& saved, RuleId rule);
  /// The block of a rule or routine that saved runs call so; kNone if there is none.
  BlockId block_named(const std::string& name, RuleId rule);

 private:
  Value thawed(const Value& saved);
  Task task(const Value& saved, RuleId rule);

  Core& core_;
  /// By owner and path. Filled when the first run is read.
  std::unordered_map<std::string, BlockId> blocks_;
};

/// A value of one engine, with its entities numbered for another.
Value carry_over(const Value& value, const Core& from, Core& to);

/// Exactly `count` of them.
Memories decode_memories(const Value& saved, std::size_t count);
Origin decode_origin(const Value& saved);
Truth decode_truth(const Value& saved);
Millis decode_time(const Value& saved, Millis otherwise);
std::uint64_t decode_bits(const Value& saved);
std::uint64_t decode_count(const Value& saved);
std::string decode_text(const Value& saved);

}  // namespace lamplighter::engine
