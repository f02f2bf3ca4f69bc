#include "importer/templates/term.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "expr/json.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;
using Grip = Term::Grip;

constexpr std::string_view kReserved =
    "true false null NaN Infinity pi and or not in if then elif elsif elseif else endif case when end each first with "
    "do done define local global while break continue return unknown trigger MAXINT MININT MAXFLOAT MINFLOAT";
/// A term that is used twice is written twice, so nesting could double the code again and again.
constexpr std::size_t kLongestCode = 60'000;

bool is_word_byte(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_'; }

bool is_plain_key(std::string_view key) {
  return !key.empty() && std::isdigit(static_cast<unsigned char>(key[0])) == 0 &&
         std::ranges::all_of(key, is_word_byte) && !key.starts_with("__") && !config::lists_word(kReserved, key);
}

Term checked(Term term) {
  if (term.code.size() > kLongestCode) throw Unsupported{"a template is too long"};
  return term;
}

std::string source_of(const Value& value) {
  std::vector<std::string> parts;
  for (const Value& item : value.items()) parts.push_back(source_of(item));
  for (const auto& [key, member] : value.members())
    parts.push_back(fmt::format("{}: {}", is_plain_key(key.as_text()) ? std::string{key.as_text()} : expr::to_json(key),
                                source_of(member)));
  if (value.is_container())
    return fmt::format("{}{}{}", value.is_array() ? '[' : '{', fmt::join(parts, ", "), value.is_array() ? ']' : '}');
  return expr::to_json(value, {}, SIZE_MAX);
}

Type type_of(const Value& value) {
  if (value.is_number()) return value.as_number() == std::trunc(value.as_number()) ? Type::integer : Type::decimal;
  if (value.is_container()) return value.is_array() ? Type::list : Type::map;
  return value.is_string() ? Type::text : value.is_bool() ? Type::truth : Type::none;
}

Grip grip_of(std::string_view operation) {
  if (operation == "??") return Grip::otherwise;
  if (operation == "or" || operation == "and") return operation == "or" ? Grip::either : Grip::both;
  if (operation == "+" || operation == "-") return Grip::sum;
  return operation == "*" || operation == "/" || operation == "%" ? Grip::product : Grip::comparison;
}

}  // namespace

Term constant_term(const Value& value) {
  Term term{source_of(value), type_of(value), value.is_number() && value.as_number() < 0 ? Grip::prefix : Grip::atom};
  term.constant = value;
  const expr::Items& items = value.items();
  if (!items.empty() &&
      std::ranges::all_of(items, [&](const Value& each) { return type_of(each) == type_of(items[0]); }))
    term.item = type_of(items[0]);
  return term;
}

Term undefined_term() { return {.code = "NaN", .may_be_undefined = true, .lenient_code = "null"}; }

Term call(std::string_view function, const std::vector<Term>& arguments, Type type) {
  std::vector<std::string> parts;
  parts.reserve(arguments.size());
  for (const Term& each : arguments) parts.push_back(each.code);
  return checked({fmt::format("{}({})", function, fmt::join(parts, ", ")), type});
}

Term infix(const Term& left, std::string_view operation, const Term& right, Type type) {
  const Grip grip = grip_of(operation);
  const auto tighter = static_cast<Grip>(static_cast<int>(grip) + 1);
  return checked({fmt::format("{} {} {}", left.within(grip == Grip::comparison ? tighter : grip), operation,
                              right.within(tighter)),
                  type, grip});
}

Term negation(const Term& truth) {
  if (truth.constant) return constant_term(!truth.constant->as_bool());
  return {"not " + truth.within(Grip::prefix), Type::truth, Grip::prefix};
}

Term choice(const Term& test, const Term& then, const Term& otherwise) {
  if (test.constant) return test.constant->as_bool() ? then : otherwise;
  const bool is_same = then.type == otherwise.type && then.item == otherwise.item;
  if (then.member || otherwise.member || (!is_same && (!then.is_data() || !otherwise.is_data())))
    throw Unsupported{"a template chooses between values of very different kinds"};
  const auto is_number = [](const Term& each) { return each.type >= Type::integer && each.type <= Type::number; };
  Term result{fmt::format("{} ? {} : {}", test.within(Grip::otherwise), then.within(Grip::otherwise),
                          otherwise.within(Grip::choice)),
              is_same || then.type == otherwise.type    ? then.type
              : is_number(then) && is_number(otherwise) ? Type::number
                                                        : Type::any,
              Grip::choice, then.may_be_undefined || otherwise.may_be_undefined};
  result.item = is_same ? then.item : Type::any;
  result.is_local = then.is_local && otherwise.is_local;
  return checked(result);
}

Term plain_member(const Term& base, std::string_view key, Type type) {
  const bool is_plain = is_plain_key(key) && key != "length";
  return {base.within(Grip::atom) + (is_plain ? '.' + std::string{key} : '[' + expr::to_json(key) + ']'), type};
}

Term after(const std::string& statement, const Term& rest) {
  const bool is_block = rest.grip == Grip::statement && rest.code.starts_with("do ") && rest.code.ends_with(" done");
  Term block = renamed(rest, is_block ? fmt::format("do {}; {}", statement, rest.code.substr(3))
                                      : fmt::format("do {}; {} done", statement, rest.code));
  block.grip = Grip::statement;
  block.constant.reset();
  block.entity.clear();
  return checked(block);
}

Term renamed(Term term, std::string code) {
  term.code = std::move(code);
  term.grip = Grip::atom;
  term.lenient_code.clear();
  term.path.reset();
  return term;
}

Term typed(Term term, Type type) {
  term.type = type;
  return term;
}

std::string free_name(std::string_view name) {
  std::string plain{name};
  std::ranges::replace_if(plain, [](char byte) { return !is_word_byte(byte); }, '_');
  if (plain.empty() || std::isdigit(static_cast<unsigned char>(plain[0])) != 0 || plain.starts_with("__"))
    plain.insert(0, "n");
  return is_plain_key(plain) ? plain : plain + '_';
}

}  // namespace lamplighter::importer
