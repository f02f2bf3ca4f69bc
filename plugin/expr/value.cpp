#include "expr/value.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <new>

#include "expr/error.hpp"
#include "expr/freeze.hpp"
#include "expr/limits.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

template <class T>
T* create() {
  return new (Metered<T>{}.allocate(1)) T{};
}

template <class T>
void dispose(Counted* counted) {
  auto* container = static_cast<T*>(counted);
  container->~T();
  Metered<T>{}.deallocate(container, 1);
}

constexpr std::size_t kShortKey = 16;

/// Keys are short, and most differ in size or at once, so a loop beats a call to memcmp.
[[gnu::always_inline]] inline bool is_key(const Value& key, std::string_view wanted) {
  const std::string_view own = key.as_text();
  if (own.size() != wanted.size()) return false;
  if (wanted.size() > kShortKey) return own == wanted;

  std::size_t at = 0;
  while (at < own.size() && own[at] == wanted[at]) ++at;
  return at == own.size();
}

}  // namespace

constinit const Value Value::kNull;

Value::Value(std::string_view left, std::string_view right)
    : Value{left, right, count_characters(left) + (right.empty() ? 0 : count_characters(right))} {}

Value::Value(std::string_view left, std::string_view right, std::size_t characters) {
  const std::size_t size = left.size() + right.size();
  if (size > limits::kTextBytes) throw Error{"text is longer than 8 MiB"};
  char* memory = Metered<char>{}.allocate(sizeof(String) + size);
  std::copy_n(right.data(), right.size(), std::copy_n(left.data(), left.size(), memory + sizeof(String)));
  auto* string = new (memory) String{};
  string->size = static_cast<std::uint32_t>(size);
  string->characters = static_cast<std::uint32_t>(characters);
  type_ = Type::string;
  as_.counted = string;
}

Value Value::array(Items items) {
  auto* array = create<Array>();
  array->edit() = std::move(items);
  return Value{Type::array, {.counted = array}};
}

Value Value::object(std::initializer_list<std::pair<std::string_view, Value>> members) {
  Value result{Type::object, {.counted = create<Object>()}};
  result.as_object().edit().reserve(members.size());
  for (const auto& [key, value] : members) result.as_object().set(key, value);
  return result;
}

void Value::destroy(Type type, Counted* counted) noexcept {
  if (type == Type::string) {
    auto* string = static_cast<String*>(counted);
    Metered<char>{}.deallocate(reinterpret_cast<char*>(string), sizeof(String) + string->size);
    return;
  }
  // A script can nest arrays far deeper than the stack allows, so deep ones wait in a list.
  thread_local int depth = 0;
  thread_local std::vector<Value>* waiting = nullptr;
  if (depth >= limits::kValueDepth) {
    counted->references = 1;
    waiting->push_back(Value{type, {.counted = counted}});
    return;
  }
  std::vector<Value> deferred;
  if (depth++ == 0) waiting = &deferred;
  if (type == Type::array) {
    dispose<Array>(counted);
  } else {
    dispose<Object>(counted);
  }
  while (!deferred.empty()) {
    const Value next = std::move(deferred.back());
    deferred.pop_back();
  }
  if (--depth == 0) waiting = nullptr;
}

const Value& Value::look_up(std::string_view key) const {
  const Object& object = as_object();
  if (object.unfilled || object.size() > Object::kScanLimit || key.size() > kShortKey) [[unlikely]] {
    const Value* found = object.find(key);
    return found != nullptr ? *found : kNull;
  }
  for (const Member& member : object.members()) {
    if (is_key(member.key, key)) return member.value;
  }
  return kNull;
}

void Array::fill() const {
  const Items& source = original.as_array().items_;
  items_.reserve(source.size());
  for (const Value& item : source) items_.push_back(working_copy(item));
  unfilled = false;
}

void Object::fill() const {
  const Object& source = original.as_object();
  members_.reserve(source.members_.size());
  for (const auto& [key, value] : source.members_) members_.push_back({key, working_copy(value)});
  buckets_ = source.buckets_;
  unfilled = false;
}

std::uint32_t& Object::bucket_of(std::string_view key) const {
  const std::size_t mask = buckets_.size() - 1;
  std::size_t at = std::hash<std::string_view>{}(key)&mask;
  while (buckets_[at] != 0 && members_[buckets_[at] - 1].key.as_text() != key) at = (at + 1) & mask;
  return buckets_[at];
}

std::size_t Object::position_of(std::string_view key) const {
  if (members_.size() <= kScanLimit) {
    std::size_t at = 0;
    while (at < members_.size() && !is_key(members_[at].key, key)) ++at;
    return at;
  }
  if (buckets_.size() < members_.size() * 2) {
    buckets_.assign(std::bit_ceil(members_.size() * 4), 0);
    std::uint32_t count = 0;
    for (const Member& member : members_) bucket_of(member.key.as_text()) = ++count;
  }
  const std::uint32_t bucket = bucket_of(key);
  return bucket == 0 ? members_.size() : bucket - 1;
}

const Value* Object::find(std::string_view key) const {
  const Object& source = stored();
  const std::size_t at = source.position_of(key);
  if (at == source.members_.size()) return nullptr;
  const Value& value = source.members_[at].value;
  return unfilled && value.is_container() ? &members()[at].value : &value;
}

Members& Object::edit() {
  if (frozen) throw NeedsWorkingCopies{};
  if (unfilled) fill();
  return members_;
}

void Object::set(Value key, Value value) {
  Members& members = edit();
  const std::size_t at = position_of(key.as_text());
  if (at < members.size()) {
    members[at].value = std::move(value);
    return;
  }
  if (at >= limits::kElements) throw Error{"an object holds at most 1,000,000 keys"};
  if (!buckets_.empty()) bucket_of(key.as_text()) = static_cast<std::uint32_t>(at + 1);
  members.push_back({std::move(key), std::move(value)});
}

Value Object::erase(std::string_view key) {
  Members& members = edit();
  const std::size_t at = position_of(key);
  if (at == members.size()) return {};
  Value removed = std::move(members[at].value);
  members.erase(members.begin() + static_cast<std::ptrdiff_t>(at));
  buckets_.clear();
  return removed;
}

std::string_view type_name(const Value& value) {
  switch (value.type()) {
    case Type::unknown: return "unknown";
    case Type::boolean: return "boolean";
    case Type::number: return "number";
    case Type::entity: return "entity";
    case Type::string: return "string";
    case Type::array: return "array";
    case Type::object: return "object";
    default: return "null";
  }
}

bool same_data(const Value& left, const Value& right, bool ordered) {
  if (left.type() != right.type()) return false;
  if (left.is_container() && &left.as_container() == &right.as_container()) return true;
  const auto same = [ordered](const Value& a, const Value& b) { return same_data(a, b, ordered); };
  switch (left.type()) {
    case Type::boolean: return left.as_bool() == right.as_bool();
    case Type::number:
      return left.as_number() == right.as_number() || (std::isnan(left.as_number()) && std::isnan(right.as_number()));
    case Type::entity: return left.as_entity() == right.as_entity();
    case Type::string: return left.as_text() == right.as_text();
    case Type::array: return std::ranges::equal(left.items(), right.items(), same);
    case Type::object:
      return std::ranges::equal(left.members(), right.members(), [&](const Member& a, const Member& b) {
        if (a.key.as_text() == b.key.as_text()) return same(a.value, b.value);
        const Value* other = ordered ? nullptr : right.as_object().find(a.key.as_text());
        return other != nullptr && same(a.value, *other);
      });
    default: return true;
  }
}

}  // namespace lamplighter::expr
