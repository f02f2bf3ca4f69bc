#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "expr/vm/memory.hpp"

/// On a method whose result points into the object. Clang then reports a result that outlives a temporary.
#if __has_cpp_attribute(clang::lifetimebound)
#define LAMPLIGHTER_LIFETIMEBOUND [[clang::lifetimebound]]
#else
#define LAMPLIGHTER_LIFETIMEBOUND
#endif

namespace lamplighter::expr {

/// `unset` marks a variable that does not exist yet and never leaves the machine.
/// `unknown` is the state of an unavailable entity.
enum class Type : std::uint8_t { unset, null, unknown, boolean, number, entity, string, array, object };

using EntityId = std::uint32_t;

class Array;
class Container;
class Object;
class Value;
struct Member;
using Items = std::vector<Value, Metered<Value>>;
using Members = std::vector<Member, Metered<Member>>;

/// The start of every string, array and object. The count is not atomic: a value and all its
/// copies belong to one thread.
struct Counted {
  std::uint32_t references = 1;
};

/// Text that never changes. Its UTF-8 bytes follow it in the same allocation.
struct String : Counted {
  std::uint32_t size = 0;
  std::uint32_t characters = 0;

  [[nodiscard]] std::string_view view() const { return {reinterpret_cast<const char*>(this + 1), size}; }
};

/// Any value of the language. Copying one shares its string, array or object.
class Value {
 public:
  Value() = default;
  Value(bool truth) : type_{Type::boolean}, as_{.index = truth ? 1U : 0U} {}
  Value(double number) : type_{Type::number}, as_{.number = number} {}
  template <std::integral Integer>
  Value(Integer number) : Value{static_cast<double>(number)} {}
  Value(std::string_view text) : Value{text, {}} {}
  Value(const std::string& text) : Value{std::string_view{text}} {}
  Value(const char* text) : Value{std::string_view{text}} {}

  static Value unset() { return Value{Type::unset, {}}; }
  static Value unknown() { return Value{Type::unknown, {}}; }
  /// The null that stands for an attribute which a device lacks. It is unknown wherever a number is needed.
  static Value missing() { return Value{Type::null, {.index = kMissing}}; }
  static Value entity(EntityId id) { return Value{Type::entity, {.index = id}}; }
  static Value joined(std::string_view left, std::string_view right) { return Value{left, right}; }
  /// The same for two strings, whose characters need not be counted again.
  static Value joined(const String& left, const String& right) {
    return Value{left.view(), right.view(), std::size_t{left.characters} + right.characters};
  }
  static Value array(Items items = {});
  static Value object(std::initializer_list<std::pair<std::string_view, Value>> members = {});

  Value(const Value& other) : type_{other.type_}, as_{other.as_} { retain(); }
  Value(Value&& other) noexcept : type_{other.type_}, as_{other.as_} { other.type_ = Type::null; }
  // The source may be owned by this value, so both assignments take it before they let go.
  Value& operator=(const Value& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    other.retain();
    adopt(other.type_, other.as_);
    return *this;
  }
  Value& operator=(Value&& other) noexcept {
    adopt(std::exchange(other.type_, Type::null), other.as_);
    return *this;
  }
  ~Value() { release(); }

  [[nodiscard]] Type type() const { return type_; }
  [[nodiscard]] bool is_unset() const { return type_ == Type::unset; }
  [[nodiscard]] bool is_null() const { return type_ == Type::null; }
  [[nodiscard]] bool is_missing() const { return type_ == Type::null && as_.index == kMissing; }
  [[nodiscard]] bool is_unknown() const { return type_ == Type::unknown; }
  [[nodiscard]] bool is_bool() const { return type_ == Type::boolean; }
  [[nodiscard]] bool is_number() const { return type_ == Type::number; }
  [[nodiscard]] bool is_entity() const { return type_ == Type::entity; }
  [[nodiscard]] bool is_string() const { return type_ == Type::string; }
  [[nodiscard]] bool is_array() const { return type_ == Type::array; }
  [[nodiscard]] bool is_object() const { return type_ == Type::object; }
  [[nodiscard]] bool is_container() const { return type_ >= Type::array; }
  /// Null or unknown.
  [[nodiscard]] bool is_absent() const { return type_ <= Type::unknown; }

  // Each of these needs the matching type.
  [[nodiscard]] bool as_bool() const { return as_.index != 0; }
  [[nodiscard]] double as_number() const { return as_.number; }
  [[nodiscard]] EntityId as_entity() const { return static_cast<EntityId>(as_.index); }
  [[nodiscard]] const String& as_string() const LAMPLIGHTER_LIFETIMEBOUND { return *static_cast<String*>(as_.counted); }
  [[nodiscard]] std::string_view as_text() const LAMPLIGHTER_LIFETIMEBOUND { return as_string().view(); }
  [[nodiscard]] Container& as_container() const;
  [[nodiscard]] Array& as_array() const;
  [[nodiscard]] Object& as_object() const;

  /// The member of an object; null for an absent key and for every other type.
  [[nodiscard]] [[gnu::always_inline]] inline const Value& operator[](std::string_view key) const
      LAMPLIGHTER_LIFETIMEBOUND;
  /// The elements of an array; none for every other type.
  [[nodiscard]] const Items& items() const LAMPLIGHTER_LIFETIMEBOUND;
  /// The members of an object; none for every other type.
  [[nodiscard]] const Members& members() const LAMPLIGHTER_LIFETIMEBOUND;

  void reset() { adopt(Type::null, {}); }
  /// The same as assigning, for a value that is known to be no string, array or object.
  void overwrite(double number) {
    type_ = Type::number;
    as_.number = number;
  }
  void overwrite(bool truth) {
    type_ = Type::boolean;
    as_.index = truth ? 1U : 0U;
  }

 private:
  /// A value that has been moved from is null with any payload, so this is one that no number or pointer has.
  static constexpr std::uint64_t kMissing = 0xFFF4'0000'0000'0001;

  union Payload {
    std::uint64_t index = 0;
    double number;
    Counted* counted;
  };

  Value(Type type, Payload payload) : type_{type}, as_{payload} {}
  Value(std::string_view left, std::string_view right);
  Value(std::string_view left, std::string_view right, std::size_t characters);

  void retain() const {
    if (type_ >= Type::string) ++as_.counted->references;
  }
  [[gnu::always_inline]] void release() {
    if (type_ >= Type::string && --as_.counted->references == 0) destroy(type_, as_.counted);
  }
  void adopt(Type type, Payload payload) {
    release();
    type_ = type;
    as_ = payload;
  }
  [[nodiscard]] const Value& look_up(std::string_view key) const;
  static const Value kNull;
  static void destroy(Type type, Counted* counted) noexcept;

  Type type_ = Type::null;
  Payload as_{};
};

struct Member {
  Value key;
  Value value;
};

/// Thrown when an evaluation that reads frozen values directly turns out to need its own copies.
/// The machine catches it and starts again.
struct NeedsWorkingCopies {};

/// What arrays and objects have in common. One is either frozen, and then shared freely, or
/// belongs to a single evaluation. See freeze.hpp.
class Container : public Counted {
 public:
  bool frozen = false;
  /// A working copy takes its contents from `original` on first use.
  mutable bool unfilled = false;
  // These three describe the whole tree, and are set when it is frozen.
  bool holds_entities = false;
  std::uint16_t depth = 0;
  std::uint32_t weight = 0;
  Value original;
};

class Array : public Container {
 public:
  [[nodiscard]] std::size_t size() const { return stored().size(); }
  [[nodiscard]] const Items& items() const {
    if (unfilled) fill();
    return items_;
  }
  /// Reading a plain element leaves a working copy unfilled.
  [[nodiscard]] const Value& at(std::size_t index) const {
    const Value& item = stored()[index];
    return unfilled && item.is_container() ? items()[index] : item;
  }
  Items& edit() {
    if (frozen) throw NeedsWorkingCopies{};
    if (unfilled) fill();
    return items_;
  }

 private:
  [[nodiscard]] const Items& stored() const { return unfilled ? original.as_array().items_ : items_; }
  void fill() const;

  mutable Items items_;
};

/// Keeps its keys in insertion order.
class Object : public Container {
 public:
  [[nodiscard]] std::size_t size() const { return stored().members_.size(); }
  [[nodiscard]] const Members& members() const {
    if (unfilled) fill();
    return members_;
  }
  [[nodiscard]] const Value* find(std::string_view key) const;
  /// `key` must be a string.
  void set(Value key, Value value);
  /// Returns the removed value, or null.
  Value erase(std::string_view key);
  /// For changing values in place; keys must be left alone.
  Members& edit();

  /// Each key stands for one of 64 bits, which for a literal is known when compiling. Most attributes that the engine
  /// asks for are absent, and a frozen object can tell so by its bits alone.
  static constexpr std::uint64_t bit_of(std::string_view key) {
    if (key.empty()) return 1;
    const auto byte = [&](std::size_t at) -> std::size_t { return static_cast<unsigned char>(key[at]); };
    return std::uint64_t{1} << ((key.size() * 13 + byte(0) * 7 + byte(key.size() / 2) * 3 + byte(key.size() - 1)) % 64);
  }
  /// All are set until it is frozen.
  std::uint64_t key_bits = UINT64_MAX;

  /// Up to this many keys, a scan beats hashing.
  static constexpr std::size_t kScanLimit = 12;

 private:
  [[nodiscard]] const Object& stored() const { return unfilled ? original.as_object() : *this; }
  [[nodiscard]] std::size_t position_of(std::string_view key) const;
  [[nodiscard]] std::uint32_t& bucket_of(std::string_view key) const;
  void fill() const;

  mutable Members members_;
  /// Open addressing; each bucket holds a position plus one. Built on the first look-up.
  mutable std::vector<std::uint32_t, Metered<std::uint32_t>> buckets_;
};

inline Container& Value::as_container() const { return *static_cast<Container*>(as_.counted); }
inline Array& Value::as_array() const { return *static_cast<Array*>(as_.counted); }
inline Object& Value::as_object() const { return *static_cast<Object*>(as_.counted); }

inline const Value& Value::operator[](std::string_view key) const {
  return is_object() && (as_object().key_bits & Object::bit_of(key)) != 0 ? look_up(key) : kNull;
}

inline const Items& Value::items() const {
  static constinit const Items none;
  return is_array() ? as_array().items() : none;
}

inline const Members& Value::members() const {
  static constinit const Members none;
  return is_object() ? as_object().members() : none;
}

/// The name that `typeof` gives.
std::string_view type_name(const Value& value);

/// Whether two values hold the same data, at any depth. NaN equals NaN, and key order counts
/// only if `ordered`.
bool same_data(const Value& left, const Value& right, bool ordered = false);

}  // namespace lamplighter::expr
