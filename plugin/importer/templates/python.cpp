#include "importer/templates/python.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "expr/convert.hpp"
#include "expr/json.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;
using Grip = Term::Grip;

/// For where undefined and null come to the same.
Term leniently(const Term& term) { return term.lenient_code.empty() ? term : Term{term.lenient_code}; }

bool is_time(const Term& term) { return term.type >= Type::moment && term.type <= Type::span; }

Type common_number(const Term& left, const Term& right) {
  if (left.type == Type::decimal || right.type == Type::decimal) return Type::decimal;
  const auto is_whole = [](const Term& each) { return each.type == Type::integer || each.type == Type::truth; };
  return is_whole(left) && is_whole(right) ? Type::integer : Type::number;
}

Term divisor(const Term& number) {
  return number.constant && expr::to_truth(*number.constant) ? number : call("ha_divisor", {number}, number.type);
}

Term time_operation(std::string_view name, const Term& left, const Term& right) {
  if (name == "+" && left.type == Type::span && right.type != Type::span) return time_operation(name, right, left);
  const bool shifts = right.type == Type::span && (name == "+" || name == "-");
  if (shifts && left.type == Type::span) return infix(left, name, right, Type::span);
  if (shifts && left.type != Type::clock) {
    const Term from = left.type == Type::date ? left : as_moment(left);
    const Term by = name == "+" ? right : Term{'-' + right.within(Grip::prefix), Type::span, Grip::prefix};
    Term shifted = from.is_local ? call("ha_later", {from, by}, from.type) : infix(from, name, right, from.type);
    shifted.is_local = from.is_local;
    return shifted;
  }
  const bool is_order = name.starts_with('<') || name.starts_with('>');
  const bool is_same_kind = left.type == right.type && left.type != Type::moment;
  if (is_order)
    return is_same_kind ? infix(left, name, right, Type::truth)
                        : infix(as_moment(left), name, as_moment(right), Type::truth);
  if (name == "-" && left.is_local && right.is_local && left.type == right.type)
    return infix(call("ha_wall", {left}, Type::span), name, call("ha_wall", {right}, Type::span), Type::span);
  if (name == "-") return infix(as_moment(left), name, as_moment(right), Type::span);
  throw Unsupported{fmt::format("a template uses {} on a time", name)};
}

Term order(std::string_view name, const Term& left, const Term& right) {
  if (left.is_text() && right.is_text()) return infix(left, name, right, Type::truth);
  if (left.is_numeric() || right.is_numeric()) return infix(as_number(left), name, as_number(right), Type::truth);
  return infix(call("ha_compare", {as_data(left), as_data(right)}, Type::number), name, constant_term(0), Type::truth);
}

Term addition(const Term& left, const Term& right) {
  if (left.is_text() || right.is_text()) return infix(as_string(left), "+", as_string(right), Type::text);

  if (left.type != Type::list || right.type != Type::list || left.may_be_undefined || right.may_be_undefined)
    return call("ha_add", {as_data(left), as_data(right)},
                left.type == Type::list || right.type == Type::list ? Type::list : Type::any);
  Term both = call("concat", {left, right}, Type::list);
  both.item = left.item == right.item ? left.item : Type::any;
  if (left.item != right.item && (!left.is_data() || !right.is_data()))
    throw Unsupported{"a template mixes states with other things in a list"};
  return both;
}

}  // namespace

Term as_data(const Term& term) {
  if (!term.is_data()) throw Unsupported{"a template passes on a time, a state or the trigger as a whole"};
  return term;
}

Term as_truth(const Term& term) {
  if (term.constant)
    return constant_term(term.constant->is_container()
                             ? !term.constant->items().empty() || !term.constant->members().empty()
                             : expr::to_truth(*term.constant));
  if (term.type == Type::record || term.type == Type::state || term.type == Type::moment)
    return term.may_be_undefined ? call("ha_true", {term}, Type::truth) : negation(is_none(term));
  if (term.may_be_undefined || term.type == Type::any || term.type == Type::map)
    return call("ha_true", {leniently(term)}, Type::truth);
  if (term.type == Type::truth) return term;
  if (term.type == Type::list) return infix(call("len", {term}, Type::integer), ">", constant_term(0), Type::truth);
  return infix(term, "!=", term.is_text() ? constant_term("") : constant_term(0), Type::truth);
}

Term as_number(const Term& term) {
  return term.is_numeric() ? term : call("ha_number", {leniently(as_data(term))}, Type::number);
}

Term as_string(const Term& term) {
  return term.is_text() ? term : call("ha_string", {leniently(as_data(term))}, Type::text);
}

Term as_moment(const Term& term) {
  if (term.type != Type::moment && term.type != Type::any)
    throw Unsupported{"a template mixes a date and time with something else"};
  // The hub's own times reach us as text. Only a moment of no known zone can be null.
  if (term.type == Type::any) return call("ha_moment", {leniently(term)}, Type::moment);
  return term.is_local ? term : call("ha_number", {term}, Type::moment);
}

Term as_items(const Term& term) {
  if (term.type == Type::list && !term.may_be_undefined) return term;
  if (term.type == Type::record) throw Unsupported{"a template goes through " + term.code};
  return call("ha_items", {as_data(term)}, Type::list);
}

Term as_text(const Term& term, Differences& differences) {
  if (term.is_text()) return typed(term, Type::text);
  if (term.code == undefined_term().code) return constant_term("");
  Term text = call("ha_text", {term}, Type::text);
  if (term.type == Type::moment && term.is_local) {
    text = call("ha_iso", {term, constant_term(" ")}, Type::text);
  } else if (term.type == Type::date) {
    text = call("strftime", {constant_term("%F"), term}, Type::text);
  } else if (as_data(term).is_numeric() && term.type != Type::truth) {
    text = call(term.type == Type::decimal || term.is_mostly_decimal ? "ha_decimal" : "str", {term}, Type::text);
  }
  const bool is_sure = term.constant || term.type == Type::text || term.item == Type::text ||
                       (term.type >= Type::none && term.type <= Type::decimal);
  if (!is_sure && term.is_data()) differences.insert(kWholeDecimal);
  text.is_trimmed = term.type != Type::any && term.type != Type::text;
  return text;
}

Term is_defined(const Term& term) {
  if (term.code == undefined_term().code) return constant_term(false);
  return term.may_be_undefined ? call("ha_defined", {term}, Type::truth) : constant_term(true);
}

Term is_none(const Term& term) {
  if (term.constant) return constant_term(term.constant->is_null());
  if (term.is_text() || term.is_numeric() || term.code == undefined_term().code) return constant_term(false);
  if (term.type == Type::state && !term.member)
    return call("isnull", {call("ha_entity", {term}, Type::any)}, Type::truth);
  return infix(term, "===", constant_term({}), Type::truth);
}

Term equality(const Term& left, const Term& right, bool is_negated) {
  if (left.type == Type::none || right.type == Type::none) {
    const Term verdict = is_none(left.type == Type::none ? right : left);
    return is_negated ? negation(verdict) : verdict;
  }
  if ((left.is_text() && right.is_text()) || (left.is_numeric() && right.is_numeric()) ||
      (is_time(left) && left.type == right.type))
    return infix(left, is_negated ? "!=" : "==", right, Type::truth);
  // Only 0 and 1 equal something of another type.
  const auto is_unmistakable = [](const Term& each) {
    return each.is_text() || (each.constant && each.constant->is_number() && each.constant->as_number() != 0 &&
                              each.constant->as_number() != 1);
  };
  if (is_unmistakable(as_data(left)) || is_unmistakable(as_data(right))) {
    const auto loose = [](const Term& each) { return each.is_text() || each.is_numeric(); };
    if (!loose(left) || !loose(right))
      return infix(leniently(as_data(left)), is_negated ? "!==" : "===", leniently(as_data(right)), Type::truth);
  }
  const Term verdict = call("ha_equal", {left, right}, Type::truth);
  return is_negated ? negation(verdict) : verdict;
}

Term membership(const Term& part, const Term& whole) {
  if (whole.is_text()) return call("contains", {whole, as_string(part)}, Type::truth);
  if (whole.type == Type::list && !whole.may_be_undefined && whole.item != Type::state &&
      (whole.item == Type::text || part.is_text()))
    return call("contains", {whole, as_data(part)}, Type::truth);
  return call("ha_in", {as_data(part), as_data(whole)}, Type::truth);
}

Term operation(std::string_view name, const Term& left, const Term& right, Differences& differences) {
  if (name == "==" || name == "!=") return equality(left, right, name == "!=");
  if (name == "in") return membership(left, right);
  if (name == "not in") return negation(membership(left, right));
  if (name == "~") {
    if (left.is_constant_text() && right.is_constant_text())
      return constant_term(Value::joined(left.constant->as_text(), right.constant->as_text()));
    return infix(as_text(left, differences), "+", as_text(right, differences), Type::text);
  }
  if (is_time(left) || is_time(right)) return time_operation(name, left, right);
  if (name.starts_with('<') || name.starts_with('>')) return order(name, left, right);
  if (name == "+" && !left.is_numeric() && !right.is_numeric()) return addition(left, right);
  if (left.is_text() || left.type == Type::list || (name == "*" && (right.is_text() || right.type == Type::list))) {
    if (name == "*" || name == "%") throw Unsupported{fmt::format("a template uses {} on text or a list", name)};
  }
  const Term one = as_number(left);
  const Term other = as_number(right);
  const Type type = common_number(one, other);
  if (name == "/") return infix(one, name, divisor(other), Type::decimal);
  if (name == "//") return call("floor", {infix(one, "/", divisor(other), type)}, type);
  if (name == "%") return call("ha_modulo", {one, other}, type);
  if (name == "**") return call("pow", {one, other}, type == Type::decimal ? type : Type::number);
  Term result = infix(one, name, other, type);
  result.is_mostly_decimal = one.is_mostly_decimal || other.is_mostly_decimal;
  return result;
}

Term item_of(const Term& base, const Term& key) {
  if (base.constant && base.constant->is_object() && key.is_constant_text()) {
    const Value* found = base.constant->as_object().find(key.constant->as_text());
    if (found == nullptr) return undefined_term();
    return renamed(constant_term(*found), plain_member(base, key.constant->as_text()).code);
  }
  const Term whole = base.type == Type::json ? call("parseJSON", {base}, Type::any) : as_data(base);
  Term found = call("ha_get", {whole, as_data(key)},
                    whole.is_text()            ? Type::text
                    : whole.item == Type::text ? Type::text
                                               : Type::any);
  // A path is one call.
  if (key.constant && whole.path) {
    found.path = {whole.path->first, whole.path->second + ", " + key.code};
    found.code = fmt::format("ha_get({}, [{}])", found.path->first, found.path->second);
  } else if (key.constant) {
    found.path = {whole.code, key.code};
  }
  found.may_be_undefined = true;
  if (whole.type == Type::map && !whole.may_be_undefined && key.is_constant_text())
    found.lenient_code = plain_member(whole, key.constant->as_text()).code;
  return found;
}

}  // namespace lamplighter::importer
