#include "verify/analysis/operations.hpp"

#include <fmt/core.h>

#include <cmath>

#include "expr/convert.hpp"
#include "model/keys.hpp"
#include "verify/analysis/members.hpp"

namespace lamplighter::verify {
namespace {

using config::lists_word;
using expr::Op;

bool is_comparison(Op op) { return op >= Op::less && op <= Op::not_same; }
Op mirrored(Op op) {
  return op == Op::less            ? Op::greater
         : op == Op::greater       ? Op::less
         : op == Op::less_equal    ? Op::greater_equal
         : op == Op::greater_equal ? Op::less_equal
                                   : op;
}
bool is_unlisted(const Flow& flow) { return flow.is_other || flow.has_container || flow.is_trigger || flow.is_result; }

/// Whether `term op constant`, or the reverse, only rises or only falls with the term.
bool keeps_order(Op op, const Term& term, const Value& constant, bool is_term_left) {
  if (op == Op::add) return !term.may_be_text && !constant.is_string();
  return op == Op::subtract || op == Op::multiply ||
         (op == Op::divide && is_term_left && expr::to_number(constant) != 0);
}

void combine_term(Ledger& ledger, Op op, const Term& term, const Value& constant, bool is_term_left, Flow& result) {
  if (constant.is_unknown()) return;
  const bool is_ordering = op >= Op::less && op <= Op::greater_equal;
  if (is_comparison(op) && !(is_ordering && term.may_be_text && constant.is_string()))
    return ledger.compare(term, is_term_left ? op : mirrored(op), constant);
  ledger.usages[term.source].as_number |= constant.is_number();
  ledger.usages[term.source].as_word |= constant.is_string() && is_ordering;
  Flow own;
  if (keeps_order(op, term, constant, is_term_left)) {
    own.terms = {extended(term, fmt::format("{} {} {}", static_cast<int>(op), is_term_left, expr::to_number(constant)),
                          [=](const Value& each) {
                            return is_term_left ? Ledger::apply(op, each, constant) : Ledger::apply(op, constant, each);
                          })};
  } else {
    own.terms = {term};
    if (constant.is_string()) ledger.compare(term, is_comparison(op) ? op : Op::equal, constant);
    own = ledger.exactly(own, "a calculation");
  }
  result.add(own);
}

/// One side's terms with all that the other side can be.
void combine_terms(Ledger& ledger, Op op, const Flow& side, const Flow& other, bool is_left, Flow& result) {
  if (side.terms.empty()) return;
  Flow constants = other;
  if (!other.terms.empty() || is_unlisted(other)) {
    const bool is_equality = op >= Op::equal && op <= Op::not_same;
    result.add(ledger.exactly(side, "a calculation with another value that varies", is_equality));
    for (const Term& term : side.terms) {
      ledger.usages[term.source].is_equated |= is_equality;
      ledger.usages[term.source].meets_input |= !other.terms.empty();
      ledger.usages[term.source].as_number |= op < Op::equal;
    }
    // There will be no proof, but a typical value of the other gives thresholds that are worth trying.
    constants.add(20);
  }
  for (const Term& term : side.terms) {
    const Usage usage = ledger.usages[term.source];
    for (const Value& constant : constants.constants) combine_term(ledger, op, term, constant, is_left, result);
    if (!other.terms.empty()) ledger.usages[term.source] = usage;
  }
}

/// Notes the words that an entity is compared with. Returns whether there are any.
bool note_words(Ledger& ledger, const Flow& entities, const Flow& words) {
  bool has_any = false;
  for (const Value& entity : entities.constants) {
    if (!entity.is_entity()) continue;
    Interest& interest = ledger.conduct().interests[{{Part::Kind::entity, entity.as_entity()}}];
    for (const Value& word : words.constants) {
      if (!word.is_string()) continue;
      has_any = true;
      interest.words.emplace(word.as_text());
      interest.minds_absence |= config::is_absence_word(word.as_text());
    }
  }
  return has_any;
}

/// Being unavailable is no sign that a device's state is text.
Flow without_absences(Flow words, const Flow& entities) {
  if (std::ranges::any_of(entities.constants, &Value::is_entity))
    std::erase_if(words.constants,
                  [](const Value& each) { return each.is_string() && config::is_absence_word(each.as_text()); });
  return words;
}

/// For a built-in whose result rises or falls with its first argument.
Flow ordered_builtin(Ledger& ledger, const std::string& name, std::vector<Flow> arguments) {
  const auto function = ledger.builtin(name, arguments.size());
  for (Flow& more : std::span{arguments}.subspan(1)) more = ledger.exactly(more, name + "()");
  const Value* second = arguments.size() == 2 ? arguments[1].only() : nullptr;
  if (arguments.size() > 1 && (second == nullptr || name != "round"))
    arguments[0] = ledger.exactly(arguments[0], name + "()");
  Flow result = fold(arguments, function);
  result.is_other |= std::ranges::any_of(arguments, is_unlisted);
  for (const Term& term : arguments[0].terms) {
    ledger.usages[term.source].as_number = true;
    Flow own;
    own.terms = {extended(
        term, name + (second != nullptr ? expr::to_text(*second) : ""),
        [function, digits = second != nullptr ? *second : Value{}, count = arguments.size()](const Value& each) {
          return function(std::span<const Value>{std::array{each, digits}}.first(count));
        })};
    result.add(own);
  }
  return result;
}

/// `min`, `max` and `constrain` give one of their arguments, and which side of a constant that is on follows from which
/// side each of them is on.
Flow extreme(Ledger& ledger, std::span<const Flow> arguments) {
  Flow result{Value{}, Value::unknown()};
  for (const Flow& each : arguments) {
    Flow scalars = each;
    std::erase_if(scalars.constants, [](const Value& value) { return value.is_container(); });
    scalars.has_container = false;
    scalars.add(each.content());
    Flow numbers = unary_flow(ledger, Op::to_number, scalars);
    for (Term& term : numbers.terms) {
      ledger.ask(term, "nan", [](const Value& value) { return value.is_number() && std::isnan(value.as_number()); });
      term.formula += "|rival";
      term.has_rival = true;
    }
    result.add(numbers);
  }
  return result;
}

/// For a built-in that says what sort of value it has.
Flow classified(Ledger& ledger, const std::string& name, const Flow& given) {
  const auto function = ledger.builtin(name, 1);
  const Flow value = ledger.settled(given);
  for (const Term& term : value.terms)
    ledger.ask(term, name, [function](const Value& each) { return function({&each, 1}); });
  if (name == "bool") ledger.truth(given);
  const bool is_exact = value.is_listed() &&
                        (name != "typeof" || std::ranges::none_of(given.constants, &Value::is_entity)) &&
                        (name != "bool" || std::ranges::none_of(given.constants, &Value::is_entity));
  return is_exact ? fold({&value, 1}, function) : name == "typeof" ? Flow::other() : any_truth();
}

/// For a built-in that gives the same text in another spelling.
Flow respelt(Ledger& ledger, const std::string& name, const Flow& value) {
  const auto function = ledger.builtin(name, 1);
  Flow result = fold({&value, 1}, function);
  result.is_other |= is_unlisted(value);
  for (const Term& term : value.terms) {
    ledger.usages[term.source].as_word |= name != "str";
    result.terms.push_back(extended(term, name, [function](const Value& each) { return function({&each, 1}); }));
    result.terms.back().may_be_text = true;
  }
  return result;
}

Flow any_builtin(Ledger& ledger, const std::string& name, std::span<const Flow> arguments) {
  std::vector<Flow> exact;
  for (const Flow& each : arguments) exact.push_back(ledger.exactly(each, name + "()"));
  const auto has_entities = [](const Flow& each) {
    return std::ranges::any_of(each.constants, &Value::is_entity) ||
           std::ranges::any_of(each.content().constants, &Value::is_entity);
  };
  const bool rearranges = lists_word(
      "values clone list slice concat arrayConcat reverse sort sortBy merge filled "
      "arrayIntersection arrayDifference arrayUnion arrayExclusive",
      name);
  if (std::ranges::all_of(exact, &Flow::is_listed) && !(rearranges && std::ranges::any_of(arguments, has_entities)))
    return fold(exact, ledger.builtin(name, exact.size()));
  if (lists_word("contains equal startsWith endsWith", name)) return any_truth();
  Flow result = rearranges ? Flow{Value{}, Value::unknown()} : Flow::other();
  for (std::size_t at = 0; rearranges && at < exact.size(); ++at) {
    result.add_container_of(arguments[at]);
    result.add_container_of(exact[at]);
    // These take text too.
    result.is_other |=
        std::ranges::any_of(exact[at].constants, &Value::is_string) && lists_word("slice reverse clone", name);
  }
  return result;
}

}  // namespace

Flow unary_flow(Ledger& ledger, Op op, const Flow& operand) {
  const auto function = [op](std::span<const Value> each) { return Ledger::apply(op, each[0]); };
  const Flow value = op == Op::logical_not ? ledger.truth(operand)
                     : op == Op::bit_not   ? ledger.exactly(operand, "a calculation")
                                           : ledger.settled_deeply(operand);
  Flow result = fold({&value, 1}, function);
  result.is_other |= is_unlisted(value);
  for (const Term& term : value.terms) {
    ledger.usages[term.source].as_number = true;
    result.terms.push_back(
        extended(term, op == Op::negate ? "-" : "+", [op](const Value& each) { return Ledger::apply(op, each); }));
  }
  return result;
}

Flow binary_flow(Ledger& ledger, Op op, const Flow& left, const Flow& right) {
  const bool is_equality = op >= Op::equal && op <= Op::not_same;
  const bool has_left_words = is_equality && note_words(ledger, left, right);
  const bool has_words = (is_equality && note_words(ledger, right, left)) || has_left_words;
  const std::array sides{ledger.settled_deeply(has_words ? without_absences(left, right) : left),
                         ledger.settled_deeply(has_words ? without_absences(right, left) : right)};
  // Two lists or objects are equal only if they are the very same one, which their text does not tell.
  const auto may_be_container = [](const Flow& side) {
    return std::ranges::any_of(side.constants, &Value::is_container);
  };
  const bool may_be_itself = is_equality && std::ranges::all_of(sides, may_be_container);
  Flow result = may_be_itself
                    ? any_truth()
                    : fold(sides, [op](std::span<const Value> each) { return Ledger::apply(op, each[0], each[1]); });
  combine_terms(ledger, op, sides[0], sides[1], true, result);
  combine_terms(ledger, op, sides[1], sides[0], false, result);
  if (sides[0].is_listed() && sides[1].is_listed() && !has_words) return result;
  if (is_comparison(op) || op == Op::contains) return any_truth();
  result.add(Value::unknown());
  result.is_other |= is_unlisted(sides[0]) || is_unlisted(sides[1]);
  return result;
}

Flow builtin_flow(Ledger& ledger, const std::string& name, std::span<const Flow> arguments) {
  if (arguments.empty()) return any_builtin(ledger, name, arguments);
  std::vector<Flow> values;
  const auto has_terms = [&] {
    for (const Flow& each : arguments) values.push_back(ledger.settled(each));
    return std::ranges::any_of(
        values, [&](const Flow& each) { return !each.terms.empty() || !ledger.settled(each.content()).terms.empty(); });
  };
  if (name == "len" && arguments[0].is_listed() && std::ranges::all_of(arguments[0].constants, &Value::is_container))
    return fold(arguments.first(1),
                [](std::span<const Value> each) { return each[0].items().size() + each[0].members().size(); });
  if (lists_word("any all", name) && arguments.size() == 1) {
    ledger.truth(arguments[0]);
    ledger.truth(arguments[0].content());
    return any_truth();
  }
  if (lists_word("isnull isvalue isNaN isInfinity isArray isObject typeof bool", name) && arguments.size() == 1)
    return classified(ledger, name, arguments[0]);
  if (name == "contains" && arguments.size() == 2 && arguments[0].is_listed() &&
      std::ranges::all_of(arguments[0].constants, &Value::is_array)) {
    for (const Op op : {Op::same, Op::equal})
      binary_flow(ledger, op, ledger.settled(arguments[1]), ledger.settled(items_of(arguments[0])));
    return any_truth();
  }
  if (lists_word("lower upper trim str", name) && arguments.size() == 1 && has_terms())
    return respelt(ledger, name, values[0]);
  values.clear();
  if (!lists_word("min max constrain abs float int round floor ceil trunc sign", name) || !has_terms())
    return any_builtin(ledger, name, arguments);
  if (lists_word("min max constrain", name)) return extreme(ledger, values);
  if (name != "abs") return ordered_builtin(ledger, name, std::move(values));
  Flow both = unary_flow(ledger, Op::to_number, values[0]);
  for (const Term& term : both.terms) ledger.compare(term, Op::less, 0);
  both.add(unary_flow(ledger, Op::negate, values[0]));
  return both;
}

}  // namespace lamplighter::verify
