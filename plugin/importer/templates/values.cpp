// Conversions, numbers, defaults, maps, and the tests of types and order.

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "expr/convert.hpp"
#include "importer/templates/library.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;

/// `name` without a default, and `name_or` with one.
Term converted(Arguments& given, const std::string& name, Type type) {
  const Term subject = as_data(given.get(0));
  const std::optional<Term> otherwise = given.find(1, "default");
  if (subject.is_numeric() && subject.type != Type::truth && type != Type::truth)
    return type == Type::decimal || subject.type == Type::integer ? typed(subject, type)
                                                                  : call("trunc", {subject}, type);
  if (!otherwise) return call(name, {subject}, type);
  const bool is_number = otherwise->is_numeric() && otherwise->type != Type::truth && type != Type::truth;
  Term result = call(name + "_or", {subject, as_data(*otherwise)},
                     otherwise->type == type ? type
                     : is_number             ? Type::number
                                             : Type::any);
  result.may_be_undefined = otherwise->may_be_undefined;
  result.is_mostly_decimal = type == Type::decimal && is_number;
  return result;
}

Term rounded(Arguments& given) {
  const Term subject = as_data(given.get(0));
  const Value digits = given.constant(1, "precision", 0);
  const std::string method = expr::to_text(given.constant(2, "method", "common"));
  const std::optional<Term> otherwise = given.find(3, "default");
  if (!digits.is_number() || digits.as_number() < 0 || digits.as_number() > 15 || method == "half")
    throw Unsupported{"a template rounds in a rare way"};
  const Type type = digits.as_number() == 0 ? Type::integer : Type::decimal;
  const Term number = subject.is_numeric() ? subject : call("ha_float", {subject}, Type::decimal);
  Term result = call("ha_round", {number, constant_term(digits)}, type);
  if (method == "floor" || method == "ceil") {
    const Term unit = constant_term(std::pow(10, digits.as_number()));
    result = type == Type::integer ? call(method, {number}, type)
                                   : infix(call(method, {infix(number, "*", unit, type)}, type), "/", unit, type);
  }
  return otherwise && !subject.is_numeric() ? choice(call("ha_is_number", {subject}, Type::truth), result, *otherwise)
                                            : result;
}

Term or_default(Arguments& given) {
  Term subject = given.get(0);
  Term otherwise = given.get(1, "default_value", "");
  const bool takes_false = expr::to_truth(given.constant(2, "boolean", false));
  if (!takes_false && !subject.may_be_undefined) return subject;
  if (subject.code == undefined_term().code) return otherwise;
  // The choice says what is known of the result.
  Term defined = subject;
  defined.may_be_undefined = false;
  if (!defined.is_data() && defined.type != Type::moment) throw Unsupported{"a template gives a default for a state"};
  defined.member = {};
  return renamed(choice({"_", Type::truth}, defined, otherwise),
                 call(takes_false ? "ha_or" : "ha_default", {subject, otherwise}, Type::any).code);
}

Term from_json(Arguments& given) {
  const Term text = as_string(given.get(0));
  const Term parsed = call("parseJSON", {text}, Type::any);
  const std::optional<Term> otherwise = given.find(1, "default");
  return otherwise ? choice(call("isJSON", {text}, Type::truth), parsed, *otherwise) : parsed;
}

Term to_json(Arguments& given) {
  const Term subject = as_data(given.get(0));
  if (!subject.is_text() && subject.item != Type::text) given.setting.differences.insert(kWholeDecimal);
  Term json = call("toJSON", {subject}, Type::json);
  json.is_trimmed = true;
  return json;
}

Term as_map(const Term& term) {
  if (term.type == Type::json) return as_map(call("parseJSON", {term}, Type::any));
  return term.type == Type::map && !term.may_be_undefined ? Term{term.code, Type::map, term.grip}
                                                          : call("ha_map", {as_data(term)}, Type::map);
}

Term new_map(Arguments& given) {
  std::vector<std::string> members;
  for (const auto& [key, value] : given.take_named())
    members.push_back(fmt::format("{}: {}", constant_term(key).code, as_data(value).code));
  const Term own{fmt::format("{{{}}}", fmt::join(members, ", ")), Type::map};
  return given.size() == 0 ? own : call("merge", {as_map(given.get(0)), own}, Type::map);
}

Term get(Arguments& given) {
  const Term found = item_of(as_map(given.get(0)), given.get(1));
  return call("ha_default", {found, as_data(given.get(2, {}, {}))}, Type::any);
}

Term pairs(Arguments& given) {
  const std::string map = given.setting.new_name("map");
  const std::string key = given.setting.new_name("key");
  Term all = after(fmt::format("local {} = {}", map, as_map(given.get(0)).code),
                   {fmt::format("each {0} in keys({1}): [{0}, {1}[{0}]]", key, map), Type::list});
  all.item = Type::list;
  return all;
}

Term keys(Arguments& given) {
  Term all = call("keys", {as_map(given.get(0))}, Type::list);
  all.item = Type::text;
  return all;
}

Term has_type(Arguments& given, const expr::Items& names) {
  const Term subject = as_data(given.get(0));
  const Term name = call("typeof", {subject}, Type::text);
  const Term verdict = names.size() == 1 ? equality(name, constant_term(names[0]), false)
                                         : membership(name, constant_term(Value::array(names)));
  return subject.may_be_undefined && same_data(names[0], "number")
             ? infix(verdict, "and", is_defined(subject), Type::truth)
             : verdict;
}

/// Jinja's `undefined` can be gone through too.
Term is_sequence(Arguments& given) {
  return infix(has_type(given, {"array", "string", "object"}), "or", negation(is_defined(given.get(0))), Type::truth);
}

Term compared(Arguments& given, std::string_view name) {
  return operation(name, given.get(0), given.get(1), given.setting.differences);
}

Term remainder_is(Arguments& given, const Term& divisor, int wanted) {
  return equality(operation("%", given.get(0), divisor, given.setting.differences), constant_term(wanted), false);
}

Term in_line_if(Arguments& given) {
  const Term subject = given.get(0);
  const Term plain = choice(as_truth(subject), given.get(1, "if_true", true), given.get(2, "if_false", false));
  const std::optional<Term> if_none = given.find(3, "if_none");
  return if_none ? choice(is_none(subject), *if_none, plain) : plain;
}

// clang-format off
constexpr auto kValueBuiltins = std::to_array<Builtin>({
    {"float", [](Arguments& given) { return converted(given, "ha_float", Type::decimal); }},
    {"int", [](Arguments& given) { return converted(given, "ha_int", Type::integer); }},
    {"bool", [](Arguments& given) { return converted(given, "ha_bool", Type::truth); }},
    {"is_number", [](Arguments& given) { return call("ha_is_number", {as_data(given.get(0))}, Type::truth); }},
    {"is is_number", [](Arguments& given) { return call("ha_is_number", {as_data(given.get(0))}, Type::truth); }},
    {"abs", [](Arguments& given) { return call("abs", {as_number(given.get(0))}, as_number(given.get(0)).type); }},
    {"sqrt", [](Arguments& given) { return call("sqrt", {converted(given, "ha_float", Type::decimal)}, Type::decimal); }},
    {"multiply", [](Arguments& given) {
       return infix(call("ha_float", {as_data(given.get(0))}, Type::decimal), "*", as_number(given.get(1)), Type::decimal); }},
    {"round", rounded}, {"default", or_default}, {"d", or_default}, {"iif", in_line_if},
    {"from_json", from_json}, {"to_json", to_json},
    {"dict", new_map}, {".get", get}, {".items", pairs}, {"items", pairs}, {".keys", keys},
    {".values", [](Arguments& given) { return call("values", {as_map(given.get(0))}, Type::list); }},
    {"is defined", [](Arguments& given) { return is_defined(given.get(0)); }},
    {"is undefined", [](Arguments& given) { return negation(is_defined(given.get(0))); }},
    {"is none", [](Arguments& given) { return is_none(given.get(0)); }},
    {"is true", [](Arguments& given) { return infix(as_data(given.get(0)), "===", constant_term(true), Type::truth); }},
    {"is false", [](Arguments& given) { return infix(as_data(given.get(0)), "===", constant_term(false), Type::truth); }},
    {"is string", [](Arguments& given) { return has_type(given, {"string"}); }},
    {"is boolean", [](Arguments& given) { return has_type(given, {"boolean"}); }},
    {"is number", [](Arguments& given) { return has_type(given, {"number", "boolean"}); }},
    {"is mapping", [](Arguments& given) { return has_type(given, {"object"}); }},
    {"is list", [](Arguments& given) { return has_type(given, {"array"}); }},
    {"is sequence", is_sequence}, {"is iterable", is_sequence},
    {"is odd", [](Arguments& given) { return remainder_is(given, constant_term(2), 1); }},
    {"is even", [](Arguments& given) { return remainder_is(given, constant_term(2), 0); }},
    {"is divisibleby", [](Arguments& given) { return remainder_is(given, given.get(1), 0); }},
    {"is eq", [](Arguments& given) { return compared(given, "=="); }},
    {"is equalto", [](Arguments& given) { return compared(given, "=="); }},
    {"is ==", [](Arguments& given) { return compared(given, "=="); }},
    {"is ne", [](Arguments& given) { return compared(given, "!="); }},
    {"is !=", [](Arguments& given) { return compared(given, "!="); }},
    {"is lt", [](Arguments& given) { return compared(given, "<"); }},
    {"is <", [](Arguments& given) { return compared(given, "<"); }},
    {"is le", [](Arguments& given) { return compared(given, "<="); }},
    {"is <=", [](Arguments& given) { return compared(given, "<="); }},
    {"is gt", [](Arguments& given) { return compared(given, ">"); }},
    {"is >", [](Arguments& given) { return compared(given, ">"); }},
    {"is ge", [](Arguments& given) { return compared(given, ">="); }},
    {"is >=", [](Arguments& given) { return compared(given, ">="); }},
    {"is in", [](Arguments& given) { return compared(given, "in"); }},
    {"is contains", [](Arguments& given) { return membership(given.get(1), given.get(0)); }},
    {"contains", [](Arguments& given) { return membership(given.get(1), given.get(0)); }},
});
// clang-format on

}  // namespace

std::span<const Builtin> value_builtins() { return kValueBuiltins; }

}  // namespace lamplighter::importer
