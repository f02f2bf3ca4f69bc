#include "expr/vm/operators.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::expr {
namespace {

constexpr std::size_t kSpellingCost = 8;
constexpr std::size_t kSpeltByteCost = 2;
/// Of adding a member to an object, or of asking the house for one.
constexpr std::size_t kMemberCost = 16;

std::string with_article(const Value& value) {
  if (value.is_absent()) return std::string{type_name(value)};
  const bool vowel = value.is_container() || value.is_entity();
  return fmt::format("{} {}", vowel ? "an" : "a", type_name(value));
}

/// The position that a number, or the usual text of one, stands for.
std::optional<std::size_t> position_from(const Value& index) {
  if (index.is_number()) {
    const double number = index.as_number();
    if (number >= 0 && number == std::trunc(number)) return static_cast<std::size_t>(std::min(number, 4e9));
  } else if (index.is_string()) {
    const std::string_view text = index.as_text();
    std::uint32_t position = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), position);
    if (problem == std::errc{} && end == text.data() + text.size() && (text[0] != '0' || text.size() == 1)) {
      return position;
    }
  }
  return std::nullopt;
}

bool loosely_equal(const Value& left, const Value& right, Budget& budget) {
  if (left.type() == right.type()) return strictly_equal(left, right);
  return !left.is_null() && !right.is_null() && number_of(left, budget) == number_of(right, budget);
}

Value join_text(const Value& left, const Value& right, Host& host, Budget& budget) {
  if (left.is_string() && right.is_string()) return Value::joined(left.as_string(), right.as_string());
  const Value& other = left.is_string() ? right : left;
  NumberBuffer digits;
  const std::string spelt =
      other.is_null() || other.is_number() ? std::string{} : to_text(settle_deeply(other, host, budget));
  const std::string_view text = other.is_number() ? spell_number(other.as_number(), digits) : spelt;
  budget.spend(kSpellingCost + (text.size() * kSpeltByteCost));
  return left.is_string() ? Value::joined(left.as_text(), text) : Value::joined(text, right.as_text());
}

std::int32_t int32_of(double number, Budget& budget) {
  return to_int32(std::abs(number) > 0x1p53 ? remainder_of(number, 0x1p32, budget) : number);
}

Value bitwise(Op op, std::int32_t left, std::int32_t right) {
  const auto bits = static_cast<std::uint32_t>(left);
  const std::uint32_t count = static_cast<std::uint32_t>(right) & 31U;
  switch (op) {
    case Op::shift_left: return static_cast<std::int32_t>(bits << count);
    case Op::shift_right: return left >> count;
    case Op::shift_unsigned: return bits >> count;
    case Op::bit_and: return left & right;
    case Op::bit_xor: return left ^ right;
    default: return left | right;
  }
}

Value numeric(Op op, double left, double right, Budget& budget) {
  switch (op) {
    case Op::add: return left + right;
    case Op::subtract: return left - right;
    case Op::multiply: return left * right;
    case Op::divide: return left / right;
    case Op::remainder: return remainder_of(left, right, budget);
    case Op::power: budget.spend(10); return power(left, right);
    case Op::less: return left < right;
    case Op::less_equal: return left <= right;
    case Op::greater: return left > right;
    case Op::greater_equal: return left >= right;
    default: return bitwise(op, int32_of(left, budget), int32_of(right, budget));
  }
}

Value make_range(const Value& from, const Value& to, Budget& budget) {
  const auto [first, last] = range_ends(from, to);
  const auto count = static_cast<std::size_t>(std::abs(last - first)) + 1;
  budget.spend(count);
  Items items;
  items.reserve(count);
  for (std::size_t at = 0; at < count; ++at) {
    items.emplace_back(first + std::copysign(static_cast<double>(at), last - first));
  }
  return Value::array(std::move(items));
}

bool has_key(const Value& key, const Value& container) {
  if (container.is_object()) return container.as_object().find(to_text(key)) != nullptr;
  if (!container.is_array()) {
    throw Error{"`in` looks for a key of an object or array, not of " + with_article(container), 0,
                "to look for a value or a piece of text, use contains()"};
  }
  const std::optional<std::size_t> position = position_from(key.is_number() ? key : Value{to_text(key)});
  return position && *position < container.as_array().size();
}

Value apply_settled(Op op, const Value& left, const Value& right, Host& host, Budget& budget) {
  if (left.is_unknown() || right.is_unknown()) return Value::unknown();
  if (left.is_string()) budget.spend_on_text(left.as_text().size());
  if (right.is_string()) budget.spend_on_text(right.as_text().size());
  switch (op) {
    case Op::equal: return loosely_equal(left, right, budget);
    case Op::not_equal: return !loosely_equal(left, right, budget);
    case Op::same: return strictly_equal(left, right);
    case Op::not_same: return !strictly_equal(left, right);
    case Op::range: return left.is_missing() || right.is_missing() ? Value::unknown() : make_range(left, right, budget);
    case Op::contains: return has_key(left.is_container() ? text_of(left, host, budget) : left, right);
    default: break;
  }
  if (op == Op::add && (left.is_string() || right.is_string())) return join_text(left, right, host, budget);
  if (left.is_missing() || right.is_missing()) return Value::unknown();
  if (op >= Op::less && left.is_string() && right.is_string()) {
    return numeric(op, compare_text(left.as_text(), right.as_text()), 0, budget);
  }
  return numeric(op, number_of(left, budget), number_of(right, budget), budget);
}

Value settle_nested(const Value& value, Host& host, Budget& budget, int depth) {
  if (value.is_string()) budget.spend_on_text(value.as_text().size());
  if (!value.is_container()) return settle(value, host);
  const Container& container = value.as_container();
  if (container.unfilled) return settle_nested(container.original, host, budget, depth);
  if (container.frozen && !container.holds_entities) {
    budget.spend(container.weight / 8);
    return value;
  }
  check_depth(depth);
  budget.spend((value.items().size() * 4) + (value.members().size() * kMemberCost) + 1);
  Value result = value.is_array() ? Value::array() : Value::object();
  for (const Value& item : value.items()) {
    result.as_array().edit().push_back(settle_nested(item, host, budget, depth + 1));
  }
  for (const auto& [key, member] : value.members()) {
    budget.spend_on_text(key.as_text().size());
    result.as_object().set(key, settle_nested(member, host, budget, depth + 1));
  }
  return result;
}

}  // namespace

Value settle_deeply(const Value& value, Host& host, Budget& budget) { return settle_nested(value, host, budget, 1); }

Value text_of(const Value& value, Host& host, Budget& budget) {
  Value text = settle_deeply(value, host, budget);
  if (text.is_string()) return text;
  text = to_text(text);
  budget.spend(kSpellingCost + (text.as_text().size() * kSpeltByteCost));
  return text;
}

double number_of(const Value& value, Budget& budget) {
  if (value.is_string()) budget.spend(kSpellingCost + (value.as_text().size() * kSpeltByteCost));
  return to_number(value);
}

double float_of(const Value& value, Budget& budget) {
  if (value.is_string()) budget.spend(kSpellingCost + (value.as_text().size() * kSpeltByteCost));
  return to_float(value);
}

Truth truth_of_other(const Value& value, Host& host) {
  if (value.is_entity()) return truth_of(host.verdict_of(value.as_entity()), host);
  return value.is_unknown() ? Truth::unknown : truth_from(to_truth(value));
}

double power(double base, double exponent) {
  if (std::isnan(exponent) || (std::abs(base) == 1 && std::isinf(exponent))) return std::nan("");
  return std::pow(base, exponent);
}

bool strictly_equal(const Value& left, const Value& right) {
  if (left.type() != right.type()) return false;
  if (left.is_number()) return left.as_number() == right.as_number();
  if (!left.is_container()) return same_data(left, right);
  if (&left.as_container() != &right.as_container()) return false;
  // Two stored values may share memory without being one array to the user.
  if (left.as_container().frozen) throw NeedsWorkingCopies{};
  return true;
}

int compare_text(std::string_view left, std::string_view right) {
  const auto [a, b] = std::ranges::mismatch(left, right);
  if (a == left.end() || b == right.end()) return (a != left.end() ? 1 : 0) - (b != right.end() ? 1 : 0);
  // UTF-8 order differs only in this: U+E000 to U+FFFF come after the surrogate pairs.
  const auto rank = [](char byte) {
    const int code = static_cast<unsigned char>(byte);
    return code == 0xEE || code == 0xEF ? code + 0x100 : code;
  };
  return rank(*a) - rank(*b);
}

std::pair<double, double> range_ends(const Value& from, const Value& to) {
  for (const Value* end : {&from, &to}) {
    if (!end->is_number()) throw Error{"`..` needs numbers, not " + with_article(*end)};
  }
  const double first = std::floor(from.as_number());
  const double last = std::floor(to.as_number());
  if (!(std::abs(last - first) < limits::kElements) || std::abs(first) > 0x1p53 || std::abs(last) > 0x1p53) {
    throw Error{"a range holds at most 1,000,000 whole numbers"};
  }
  return {first, last};
}

Value apply_unary(Op op, const Value& operand, Host& host, Budget& budget) {
  const Value value =
      op == Op::logical_not && operand.is_entity() ? host.verdict_of(operand.as_entity()) : settle(operand, host);
  if (value.is_unknown() || (value.is_missing() && op != Op::logical_not)) return Value::unknown();
  switch (op) {
    case Op::logical_not: return !to_truth(value);
    case Op::bit_not: return ~int32_of(number_of(value, budget), budget);
    case Op::negate: return -number_of(value, budget);
    default: return number_of(value, budget);
  }
}

Value apply_binary(Op op, const Value& left, const Value& right, Host& host, Budget& budget) {
  if (op == Op::index) return read_member(left, right, host, budget);
  if (left.is_string() && right.is_string() && (op == Op::add || op == Op::equal)) {
    budget.spend_on_text(left.as_text().size());
    budget.spend_on_text(right.as_text().size());
    return op == Op::add ? Value::joined(left.as_string(), right.as_string())
                         : Value{left.as_text() == right.as_text()};
  }
  if (!left.is_entity() && !right.is_entity()) return apply_settled(op, left, right, host, budget);
  if (op >= Op::equal && op <= Op::not_same && (left.is_string() || right.is_string())) {
    const auto [entity, word] = left.is_entity() ? std::tie(left, right) : std::tie(right, left);
    Value verdict = host.is_in_state(entity.as_entity(), word.as_text());
    if (verdict.is_bool()) return verdict.as_bool() == (op == Op::equal || op == Op::same);
    if (verdict.is_unknown()) return verdict;
  }
  const Value left_state = settle(left, host);
  return apply_settled(op, left_state, settle(right, host), host, budget);
}

Value read_member(const Value& base, const Value& index, Host& host, Budget& budget) {
  if (index.is_entity()) return read_member(base, settle(index, host), host, budget);
  if (base.is_unknown() || index.is_unknown()) return Value::unknown();
  if (!base.is_container() && !base.is_entity()) {
    throw Error{
        fmt::format("cannot read {} of {}", index.is_container() ? "a member" : describe(index), with_article(base)), 0,
        base.is_null() ? "use ?. where the value may be null" : ""};
  }
  if (index.is_null()) return {};
  if (!index.is_number() && !index.is_string()) throw Error{with_article(index) + " cannot be an index"};
  if (index.is_string()) budget.spend_on_text(index.as_text().size());
  if (base.is_array()) {
    const Array& array = base.as_array();
    if (const auto position = position_from(index)) return *position < array.size() ? array.at(*position) : Value{};
    return index.is_string() && index.as_text() == "length" ? Value{array.size()} : Value{};
  }
  const Value key = index.is_string() ? index : text_of(index, host, budget);
  if (base.is_entity()) budget.spend(kMemberCost);
  return base.is_entity() ? host.member_of(base.as_entity(), key.as_text()) : base[key.as_text()];
}

void write_member(const Value& base, const Value& index, const Value& value, Host& host, Budget& budget) {
  if (!base.is_container()) {
    throw Error{"cannot assign to a member of " + with_article(base), 0, base.is_entity() ? "use the set action" : ""};
  }
  const Value key = settle(index, host);
  budget.spend(refuse_cycle(base.as_container(), value));
  if (base.is_object()) {
    if (!key.is_number() && (!key.is_string() || key.as_text().empty())) {
      throw Error{"a key must be a number or some text, not " + (key.is_string() ? "empty text" : with_article(key))};
    }
    base.as_object().set(text_of(key, host, budget), value);
    return;
  }
  const std::optional<std::size_t> position = position_from(key);
  if (!position) {
    throw Error{"an array's index must be a whole number from 0, not " +
                (key.is_container() ? with_article(key) : describe(key))};
  }
  if (*position >= limits::kElements) throw Error{"an array holds at most 1,000,000 elements"};
  Items& items = base.as_array().edit();
  if (*position >= items.size()) {
    budget.spend(*position - items.size());
    items.resize(*position + 1);
  }
  items[*position] = value;
}

}  // namespace lamplighter::expr
