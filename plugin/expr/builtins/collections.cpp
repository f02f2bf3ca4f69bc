#include <array>
#include <bit>
#include <cmath>

#include "expr/builtins/builtins.hpp"
#include "expr/freeze.hpp"
#include "expr/text/unicode.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::expr {
namespace {

using Trait = Builtin::Trait;

std::ptrdiff_t offset(std::size_t position) { return static_cast<std::ptrdiff_t>(position); }

/// The keys or the values of an object, or of an array or text taken as one.
Value entries(Call& call, bool want_keys) {
  const Value given = call.value(0);
  if (given.is_null()) call.needs("an object or an array", 0);
  Items result;
  const auto add = [&](const Value& value) {
    call.check_count(result.size() + 1);
    call.budget().spend(8);
    result.push_back(want_keys ? Value{std::to_string(result.size())} : value);
  };
  for (const Member& member : given.members()) result.push_back(want_keys ? member.key : member.value);
  call.budget().spend(result.size());
  for (const Value& item : given.items()) add(item);
  for (std::string_view rest = given.is_string() ? given.as_text() : ""; !rest.empty();) {
    add(rest.substr(0, byte_of_character(rest, 1)));
    rest.remove_prefix(byte_of_character(rest, 1));
  }
  return Value::array(std::move(result));
}

void put(const Call& call, const Value& object, const Value& key, Value member) {
  call.budget().spend(20 + (key.as_text().size() / 4));
  object.as_object().set(key, std::move(member));
}

Value copy_deeply(Call& call, const Value& value, int depth) {
  if (!value.is_container()) return value;
  if (value.as_container().unfilled) return working_copy(value.as_container().original);
  check_depth(depth);
  call.budget().spend((value.items().size() * 4) + 8);
  Value copy = value.is_array() ? Value::array() : Value::object();
  for (const Value& item : value.items()) copy.as_array().edit().push_back(copy_deeply(call, item, depth + 1));
  for (const auto& [key, member] : value.members()) put(call, copy, key, copy_deeply(call, member, depth + 1));
  return copy;
}

Value list(Call& call) {
  Items items;
  for (std::size_t at = 0; at < call.size(); ++at) items.push_back(call.raw(at));
  return Value::array(std::move(items));
}

Value filled(Call& call) {
  const auto count = static_cast<std::size_t>(std::clamp<std::int64_t>(call.integer(0), 0, limits::kElements + 1));
  call.check_count(count);
  call.budget().spend(count);
  Items items(count);
  for (Value& item : items) item = copy_deeply(call, call.raw(1), 1);
  return Value::array(std::move(items));
}

Value join(Call& call) {
  call.array(0);
  const Value given = call.data(0);
  const Value separator = call.has(1) ? call.text(1) : Value{","};
  std::string out;
  for (const Value& item : given.items()) {
    if (&item != given.items().data()) out += separator.as_text();
    const std::size_t before = out.size();
    if (!item.is_null()) append_text(out, item);
    if (!item.is_string()) call.budget().spend(4 + ((out.size() - before) * 2));
    call.check_text_size(out.size());
  }
  return out;
}

/// Two entities match if they are the same one; an entity matches anything else by its state.
std::ptrdiff_t position_in(Call& call, const Items& items, const Value& wanted) {
  const auto found = std::ranges::find_if(items, [&](const Value& item) {
    call.budget().spend(2 + (item.is_string() ? item.as_text().size() / 32 : 0));
    if (item.is_entity() == wanted.is_entity()) return strictly_equal(item, wanted);
    return strictly_equal(call.known(item), call.known(wanted));
  });
  return found == items.end() ? -1 : found - items.begin();
}

/// The first of some words that an entity's state goes by.
std::ptrdiff_t position_of_state(Call& call, const Items& words) {
  call.budget().spend(words.size() * 30);
  const auto is_state = [&](const Value& word) {
    return apply_binary(Op::same, call.raw(1), word, call.host(), call.budget());
  };
  const auto found = std::ranges::find_if(words, [&](const Value& word) { return to_truth(is_state(word)); });
  if (found != words.end()) return found - words.begin();
  for (const Value& word : words) call.known(is_state(word));
  return -1;
}

std::ptrdiff_t index_of(Call& call) {
  if (call.raw(1).is_unknown()) call.value(1);
  const Items& words = call.raw(0).items();
  if (call.raw(1).is_entity() && !words.empty() && std::ranges::all_of(words, &Value::is_string))
    return position_of_state(call, words);
  if (!call.value(0).is_string()) return position_in(call, call.array(0).items(), call.raw(1));
  const Value text = call.text(0);
  const std::size_t at = find_text(text.as_text(), call.text(1).as_text(), call.budget());
  return at == std::string_view::npos ? -1 : offset(count_characters(text.as_text().substr(0, at)));
}

Value count_present(Call& call) {
  if (!call.value(0).is_array()) return 0;
  return std::ranges::count_if(call.items(0),
                               [&](const Value& item) { return !settle(item, call.host()).is_absent(); });
}

/// `any` and `all`, three-valued like `or` and `and`.
Value quantify(Call& call, Truth deciding) {
  bool unsure = false;
  for (const Value& item : call.items(0)) {
    const Truth truth = truth_of(item, call.host());
    if (truth == deciding) return deciding == Truth::yes;
    unsure |= truth == Truth::unknown;
  }
  return unsure ? Value::unknown() : Value{deciding != Truth::yes};
}

Value slice(Call& call) {
  const Value given = call.value(0);
  if (given.is_null()) return Value::array();
  const std::size_t size = given.is_string() ? call.text(0).as_string().characters : call.array(0).size();
  const std::size_t from = clamp_position(call.integer(1), size);
  const std::size_t to = std::max(from, call.has(2) ? clamp_position(call.integer(2), size) : size);
  if (given.is_string()) return cut_text(given, from, to);
  call.budget().spend(to - from);
  return Value::array(Items{given.items().begin() + offset(from), given.items().begin() + offset(to)});
}

Value concatenate(Call& call, bool null_is_empty) {
  Items items = null_is_empty && !call.has(0) ? Items{} : call.items(0);
  if (call.raw(1).is_array()) {
    const Items& more = call.items(1);
    items.insert(items.end(), more.begin(), more.end());
  } else if (call.has(1) || !null_is_empty) {
    items.push_back(call.raw(1));
  }
  call.check_count(items.size());
  return Value::array(std::move(items));
}

Value range(Call& call) {
  const auto whole = [&](std::size_t index) {
    const Value given = call.value(index);
    return given.is_number() ? std::trunc(given.as_number()) : leading_integer(call.letters(index, 2).as_text(), 0);
  };
  const double from = whole(0);
  const double to = std::isnan(whole(1)) ? from : whole(1);
  const double step = std::isnan(whole(2)) ? std::copysign(1.0, to - from) : whole(2);
  const double steps = (to - from) / step;
  Items items;
  if (step == 0 || !(steps >= 0)) return Value::array();
  const auto count = static_cast<std::size_t>(std::min<double>(steps, limits::kElements)) + 1;
  call.check_count(count);
  call.budget().spend(count * 2);
  items.reserve(count);
  for (std::size_t at = 0; at < count; ++at) items.emplace_back(from + (static_cast<double>(at) * step));
  return Value::array(std::move(items));
}

Value add_at_end(Call& call, bool back) {
  if (call.has(0)) call.array(0);
  Value target = call.has(0) ? call.raw(0) : Value::array();
  const std::int64_t most = call.integer(2);
  if (call.met_unknown()) return {};
  call.admit(target.as_array(), call.raw(1));
  Items& items = target.as_array().edit();
  call.check_count(items.size() + 1);
  if (!back || most > 0) call.budget().spend(items.size() / 2);
  items.insert(back ? items.end() : items.begin(), call.raw(1));
  if (most > 0 && std::ssize(items) > most) {
    const auto excess = static_cast<std::ptrdiff_t>(std::ssize(items) - most);
    const auto first = back ? items.begin() : items.end() - excess;
    items.erase(first, first + excess);
  }
  return target;
}

Value take_from_end(Call& call, bool back) {
  Items& items = call.array(0).edit();
  if (items.empty()) return {};
  if (!back) call.budget().spend(items.size() / 2);
  const auto at = back ? items.end() - 1 : items.begin();
  Value taken = std::move(*at);
  items.erase(at);
  return taken;
}

Value insert(Call& call) {
  const std::size_t at = clamp_position(call.integer(1), call.items(0).size());
  if (call.met_unknown()) return {};
  Items added;
  for (std::size_t index = 2; index < call.size(); ++index) {
    call.admit(call.array(0), call.raw(index));
    added.push_back(call.raw(index));
  }
  Items& items = call.array(0).edit();
  call.check_count(items.size() + added.size());
  items.insert(items.begin() + offset(at), added.begin(), added.end());
  return call.raw(0);
}

Value remove(Call& call) {
  const std::size_t size = call.items(0).size();
  const std::size_t at = clamp_position(call.integer(1), size);
  const std::size_t count = clamp_position(call.has(2) ? std::max<std::int64_t>(call.integer(2), 0) : 1, size - at);
  if (call.met_unknown()) return {};
  Items& items = call.array(0).edit();
  items.erase(items.begin() + offset(at), items.begin() + offset(at + count));
  return call.raw(0);
}

Value delete_key(Call& call) {
  if (!call.value(0).is_object()) call.needs("an object", 0);
  const Value key = call.text(1);
  // The keys that are left are indexed anew.
  for (const Member& member : call.raw(0).members()) call.budget().spend(8 + (member.key.as_text().size() / 4));
  return call.met_unknown() ? Value{} : call.raw(0).as_object().erase(key.as_text());
}

Value merge(Call& call) {
  Value merged = Value::object();
  for (std::size_t at = 0; at < call.size(); ++at) {
    if (call.has(at) && !call.value(at).is_object()) call.needs("objects", at);
    for (const auto& [key, value] : call.raw(at).members()) put(call, merged, key, value);
  }
  return merged;
}

/// Appends the elements of argument `from` that are, or are not, in the other argument.
void sift(Call& call, std::size_t from, bool shared, Items& out) {
  const Items& other = call.items(1 - from);
  for (const Value& item : call.items(from)) {
    if ((position_in(call, other, item) >= 0) == shared) out.push_back(item);
  }
  call.check_count(out.size());
}

Value sifted(Call& call, bool shared) {
  Items out;
  sift(call, 0, shared, out);
  return Value::array(std::move(out));
}

Value combined(Call& call, bool keep_shared) {
  Value result = keep_shared ? Value::array(call.items(0)) : sifted(call, false);
  sift(call, 1, false, result.as_array().edit());
  return result;
}

/// For one of `count` keys.
void spend_on_sorting(const Call& call, const Value& key, std::size_t count) {
  call.budget().spend(std::bit_width(count) * (6 + (key.is_string() ? key.as_text().size() / 4 : 0)));
}

Value sort_as_text(Call& call) {
  std::vector<std::pair<Value, Value>> keyed;
  for (const Value& item : call.items(0)) {
    keyed.emplace_back(text_of(item, call.host(), call.budget()), item);
    spend_on_sorting(call, keyed.back().first, call.raw(0).items().size());
  }
  merge_sort(keyed,
             [](const auto& a, const auto& b) { return compare_text(a.first.as_text(), b.first.as_text()) > 0; });
  Items sorted;
  for (auto& [text, item] : keyed) sorted.push_back(std::move(item));
  return Value::array(std::move(sorted));
}

/// Numbers come first, in order; then the rest, as text; then what is absent.
int compare_keys(const Value& left, const Value& right) {
  const auto rank = [](const Value& key) { return key.is_number() ? 0 : key.is_string() ? 1 : 2; };
  if (rank(left) != rank(right)) return rank(left) - rank(right);
  if (left.is_number())
    return (left.as_number() > right.as_number() ? 1 : 0) - (left.as_number() < right.as_number() ? 1 : 0);
  return left.is_string() ? compare_text(left.as_text(), right.as_text()) : 0;
}

Value sort_by_members(Call& call) {
  Items items = call.items(0);
  // The sort is stable, so sorting by the last name first leaves the first deciding.
  for (std::size_t at = call.size(); at-- > 1;) {
    const Value given = call.text(at);
    const bool downwards = given.as_text().starts_with('-');
    const Value name = given.as_text().substr(downwards ? 1 : 0);
    std::vector<std::pair<Value, Value>> keyed;
    for (Value& item : items) {
      Value key = settle_deeply(read_member(item, name, call.host(), call.budget()), call.host(), call.budget());
      if (key.is_bool() || key.is_container()) key = text_of(key, call.host(), call.budget());
      if (key.is_string()) call.budget().spend(key.as_text().size());
      // Hubs often send numbers as text.
      if (const auto number = key.is_string() ? parse_decimal(key.as_text()) : std::nullopt) key = *number;
      spend_on_sorting(call, key, items.size());
      keyed.emplace_back(std::move(key), std::move(item));
    }
    merge_sort(keyed, [&](const auto& a, const auto& b) {
      const bool flips = downwards && !a.first.is_absent() && !b.first.is_absent();
      return compare_keys(a.first, b.first) * (flips ? -1 : 1) > 0;
    });
    for (std::size_t index = 0; index < items.size(); ++index) items[index] = std::move(keyed[index].second);
  }
  return Value::array(std::move(items));
}

Value reverse(Call& call) {
  const Items& items = call.items(0);
  return Value::array(Items{items.rbegin(), items.rend()});
}

Value shuffle(Call& call) {
  Items items = call.items(0);
  call.budget().spend(items.size() * 4);
  Random seeded;
  if (call.size() > 1) {
    const Value seed = call.letters(1, 1);
    for (const char byte : seed.as_text()) seeded.state = seeded.next() ^ static_cast<unsigned char>(byte);
  }
  Random& random = call.size() > 1 ? seeded : call.host().random();
  for (std::size_t left = items.size(); left > 1; --left) std::swap(items[left - 1], items[random.next() % left]);
  return Value::array(std::move(items));
}

constexpr auto kCollectionBuiltins = std::to_array<Builtin>({
    {"keys", [](Call& call) { return entries(call, true); }},
    {"values", [](Call& call) { return entries(call, false); }},
    {"clone", [](Call& call) { return copy_deeply(call, call.raw(0), 1); }},
    {"equal", [](Call& call) -> Value { return same_data(call.data(0), call.data(1)); }},
    {"list", list},
    {"filled", filled},
    {"join", join},
    {"indexOf", [](Call& call) -> Value { return index_of(call); }},
    {"contains", [](Call& call) -> Value { return index_of(call) >= 0; }},
    {"count", count_present},
    {"any", [](Call& call) { return quantify(call, Truth::yes); }},
    {"all", [](Call& call) { return quantify(call, Truth::no); }},
    {"slice", slice},
    {"concat", [](Call& call) { return concatenate(call, true); }},
    {"arrayConcat", [](Call& call) { return concatenate(call, false); }},
    {"range", range},
    {"push", [](Call& call) { return add_at_end(call, true); }, Trait::changes},
    {"unshift", [](Call& call) { return add_at_end(call, false); }, Trait::changes},
    {"pop", [](Call& call) { return take_from_end(call, true); }, Trait::changes},
    {"shift", [](Call& call) { return take_from_end(call, false); }, Trait::changes},
    {"insert", insert, Trait::changes},
    {"remove", remove, Trait::changes},
    {"delete", delete_key, Trait::changes},
    {"merge", merge},
    {"arrayIntersection", [](Call& call) { return sifted(call, true); }},
    {"arrayDifference", [](Call& call) { return sifted(call, false); }},
    {"arrayUnion", [](Call& call) { return combined(call, true); }},
    {"arrayExclusive", [](Call& call) { return combined(call, false); }},
    {"sort", sort_as_text},
    {"sortBy", sort_by_members},
    {"reverse", reverse},
    {"shuffle", shuffle, Trait::draws},
});

}  // namespace

std::span<const Builtin> collection_builtins() { return kCollectionBuiltins; }

}  // namespace lamplighter::expr
