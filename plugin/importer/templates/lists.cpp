// Lists, and the filters that go through them.

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/split.hpp>

#include "expr/convert.hpp"
#include "importer/templates/library.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

Term with_items_of(Term result, const Term& list) {
  result.item = list.item;
  return result;
}

/// `path` is like `attributes.friendly_name`.
Term attribute_of(Term item, const Value& path, Setting& setting) {
  std::vector<std::string> names;
  boost::split(names, expr::to_text(path), [](char each) { return each == '.'; });
  for (const std::string& name : names) {
    const std::optional<double> index = expr::parse_decimal(name);
    item = member_of(item, index ? constant_term(*index) : constant_term(name), setting);
  }
  return item;
}

/// Applies the filter or test that the argument at `at` names, with the arguments after that.
Term applied(Arguments& given, std::size_t at, const char* prefix, const Term& subject) {
  Arguments inner{prefix + expr::to_text(given.constant(at, {}, {})), given.setting};
  inner.add(subject);
  for (Term& each : given.rest(at + 1)) inner.add(std::move(each));
  for (auto& [keyword, each] : given.take_named()) inner.add(keyword, std::move(each));
  return apply(std::move(inner));
}

Term mapped(Arguments& given) {
  const Term list = as_items(given.get(0));
  const std::string name = given.setting.new_name("item");
  if (given.size() > 1) return each_of(name, list, {}, applied(given, 1, "", item_named(name, list)));
  Term body = attribute_of(item_named(name, list), given.constant(1, "attribute", {}), given.setting);
  if (const std::optional<Term> otherwise = given.find(2, "default"))
    body = call("ha_default", {as_data(body), as_data(*otherwise)}, Type::any);
  return each_of(name, list, {}, body);
}

Term selected(Arguments& given) {
  const Term list = as_items(given.get(0));
  const std::string name = given.setting.new_name("item");
  const bool has_attribute = given.name().ends_with("attr");
  const Term subject = has_attribute ? attribute_of(item_named(name, list), given.constant(1, {}, {}), given.setting)
                                     : item_named(name, list);
  const std::size_t at = has_attribute ? 2 : 1;
  const Term test = as_truth(given.size() > at ? applied(given, at, "is ", subject) : subject);
  return each_of(name, list, given.name().starts_with("reject") ? negation(test) : test, {});
}

/// The items themselves, or one attribute of each.
Term items_or_attribute(Arguments& given, std::size_t at) {
  const Term list = as_items(given.get(0));
  const Value path = given.constant(at, "attribute", {});
  if (path.is_null()) return as_data(list);
  const std::string name = given.setting.new_name("item");
  return each_of(name, list, {}, as_data(attribute_of(item_named(name, list), path, given.setting)));
}

Term joined(Arguments& given) {
  const Term separator = as_text(given.get(1, "d", ""), given.setting.differences);
  const Term list = items_or_attribute(given, 2);
  if (list.item != Type::text && list.item != Type::integer) given.setting.differences.insert(kWholeDecimal);
  return call(list.item == Type::text ? "join" : "ha_join", {list, separator}, Type::text);
}

Term extreme(Arguments& given) {
  const std::vector<Term> all = given.rest(0);
  if (all.empty()) throw Unsupported{"a template uses `" + given.name() + "` with too few arguments"};
  const Term list = all.size() == 1 ? as_data(as_items(all[0])) : list_of(all);
  const bool is_numeric = list.item >= Type::integer && list.item <= Type::number;
  if (is_numeric && list.code.starts_with('[')) return call(given.name(), {list}, list.item);
  Term found = call("ha_extreme", {list, constant_term(given.name() == "max" ? 1 : -1)}, Type::any);
  found.may_be_undefined = true;
  return found;
}

Term total(Arguments& given) {
  Term list = items_or_attribute(given, 1);
  const std::string name = given.setting.new_name("item");
  if (list.item < Type::integer || list.item > Type::number)
    list = each_of(name, list, {}, as_number(item_named(name, list)));
  // The sum of no decimals is a whole 0.
  Term sum = call("sum", {list}, list.item == Type::integer ? Type::integer : Type::number);
  sum.is_mostly_decimal = list.item == Type::decimal;
  return sum;
}

Term sorted(Arguments& given) {
  const Term list = as_data(as_items(given.get(0)));
  const Term upwards = with_items_of(call("ha_sort", {list}, Type::list), list);
  return expr::to_truth(given.constant(1, "reverse", false))
             ? with_items_of(call("reverse", {upwards}, Type::list), list)
             : upwards;
}

Term drawn(Arguments& given) {
  given.setting.differences.insert(kDrawsAtRandom);
  const Term list = as_data(as_items(given.get(0)));
  return call("ha_random", {list}, list.item);
}

Term range(Arguments& given) {
  Term all = given.size() == 1 ? call("ha_range", {constant_term(0), as_number(given.get(0))}, Type::list)
                               : call("ha_range", {as_number(given.get(0)), as_number(given.get(1))}, Type::list);
  all.item = Type::integer;
  return all;
}

Term length(Arguments& given) {
  const Term subject = given.get(0);
  return call("len", {subject.is_text() ? subject : as_items(subject)}, Type::integer);
}

// clang-format off
constexpr auto kListBuiltins = std::to_array<Builtin>({
    {"list", [](Arguments& given) { return as_items(given.get(0)); }},
    {"length", length}, {"count", length}, {"map", mapped}, {"join", joined}, {"sum", total}, {"sort", sorted},
    {"select", selected}, {"reject", selected}, {"selectattr", selected}, {"rejectattr", selected},
    {"min", extreme}, {"max", extreme}, {"random", drawn}, {"range", range},
    {"first", [](Arguments& given) { return member_of(as_items(given.get(0)), constant_term(0), given.setting); }},
    {"last", [](Arguments& given) { return member_of(as_items(given.get(0)), constant_term(-1), given.setting); }},
    {"unique", [](Arguments& given) {
       return with_items_of(call("ha_unique", {as_data(as_items(given.get(0)))}, Type::list), given.get(0)); }},
    {".index", [](Arguments& given) { return call("ha_index", {as_data(given.get(0)), as_data(given.get(1))}, Type::integer); }},
});
// clang-format on

}  // namespace

Term list_of(const std::vector<Term>& items) {
  expr::Items constants;
  std::vector<std::string> parts;
  Term common = items.empty() ? Term{} : items[0];
  for (const Term& each : items) {
    if (each.constant && each.code == constant_term(*each.constant).code) constants.push_back(*each.constant);
    parts.push_back((each.type == Type::state && !each.member ? each : as_data(each)).code);
    common.member = {};
    common =
        renamed(choice({"_", Type::truth}, common, {"_", each.type, Term::Grip::atom, each.may_be_undefined}), "_");
  }
  Term list = constants.size() == items.size() ? constant_term(Value::array(constants))
                                               : Term{fmt::format("[{}]", fmt::join(parts, ", ")), Type::list};
  list.item = common.may_be_undefined ? Type::any : common.type;
  return list;
}

std::span<const Builtin> list_builtins() { return kListBuiltins; }

}  // namespace lamplighter::importer
