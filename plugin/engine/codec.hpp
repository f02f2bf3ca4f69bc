#pragma once

#include "engine/core.hpp"

/// The pieces of state as JSON values. Everything is named, never numbered, so that a record stays
/// valid when the house is edited. docs/storage.md describes the format, which every later release
/// must go on reading: add keys, and give absent ones a default.
namespace lamplighter::engine {

class Encoder {
 public:
  explicit Encoder(const Core& core) : core_{core} {}

  /// Any value. What JSON lacks becomes an object with the key `$`.
  [[nodiscard]] Value value(const Value& given) const;
  [[nodiscard]] Value facts(const Facts& facts) const;
  [[nodiscard]] Value pending(const std::vector<Pending>& list) const;
  [[nodiscard]] Value firing(const Firing& firing) const;
  [[nodiscard]] Value run(const Run& run) const;

 private:
  [[nodiscard]] Value task(const Task& task) const;

  const Core& core_;
};

/// Throws expr::Error if a record is not what Encoder writes.
class Decoder {
 public:
  explicit Decoder(Core& core);

  Value value(const Value& saved);
  Facts facts(const Value& saved);
  std::vector<Pending> pending(const Value& saved);
  Firing firing(const Value& saved);
  Run run(const Value& saved, RuleId rule);

 private:
  Value thawed(const Value& saved);
  Task task(const Value& saved, RuleId rule);

  Core& core_;
  /// By owner and path. Filled when the first run is read.
  std::unordered_map<std::string, BlockId> blocks_;
};

Value encode_memories(const Memories& memories);
/// Exactly `count` of them.
Memories decode_memories(const Value& saved, std::size_t count);
Value encode_truth(Truth truth);
Truth decode_truth(const Value& saved);
/// kNever and kLongAgo become null, which is read back as `otherwise`.
Value encode_time(Millis time);
Millis decode_time(const Value& saved, Millis otherwise);
/// In hexadecimal, since a JSON number holds only 53 bits.
Value encode_bits(std::uint64_t bits);
std::uint64_t decode_bits(const Value& saved);
std::uint64_t decode_count(const Value& saved);
std::string decode_text(const Value& saved);

}  // namespace lamplighter::engine
