#include "config/analysis/expression_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "config/analysis/comparisons.hpp"
#include "expr/builtins/builtins.hpp"
#include "expr/convert.hpp"
#include "expr/text/habits.hpp"
#include "expr/text/suggest.hpp"
#include "expr/text/unicode.hpp"
#include "expr/time/time_text.hpp"
#include "model/attributes.hpp"
#include "model/keys.hpp"
#include "model/readings.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;
using expr::Op;
using SyntaxNode = expr::Node;
using NodeKind = SyntaxNode::Kind;

bool is_equality(Op op) { return op >= Op::equal && op <= Op::not_same; }
bool is_ordering(Op op) { return op >= Op::less && op <= Op::greater_equal; }
bool is_logical(const SyntaxNode& node) {
  return node.kind == NodeKind::lazy && (node.op == Op::and_left || node.op == Op::or_left);
}

/// A literal, perhaps with a minus sign; otherwise unknown.
Value constant_of(const SyntaxNode& node) {
  if (node.kind == NodeKind::unary && node.op == Op::negate && node.child(0).value.is_number())
    return -node.child(0).value.as_number();
  return node.kind == NodeKind::literal ? node.value : Value::unknown();
}

/// A comparison of something with a constant, turned so that the constant is on the right.
struct Comparison {
  const SyntaxNode* subject;
  Op op;
  Value constant;
  std::uint32_t offset;
};

std::optional<Comparison> comparison_of(const SyntaxNode& node) {
  if (node.kind != NodeKind::binary || (!is_equality(node.op) && !is_ordering(node.op))) return std::nullopt;
  const Value left = constant_of(node.child(0));
  const Value right = constant_of(node.child(1));
  if (left.is_unknown() == right.is_unknown()) return std::nullopt;
  if (left.is_unknown()) return Comparison{node.children[0], node.op, right, node.child(1).offset};
  const Op turned = node.op == Op::less            ? Op::greater
                    : node.op == Op::greater       ? Op::less
                    : node.op == Op::less_equal    ? Op::greater_equal
                    : node.op == Op::greater_equal ? Op::less_equal
                                                   : node.op;
  return Comparison{node.children[1], turned, left, node.child(0).offset};
}

bool is_entity(const Type& type) {
  return type.role == Type::Role::some_entity || (type.entity != kNone && type.role == Type::Role::none);
}

/// `attributes` are by capability, as in Multi-System Reactor, and not as in Home Assistant.
std::optional<Objection> check_capability(std::string_view name) {
  std::vector<std::string> known;
  for (const std::string_view each : words_of("motion_sensor door_sensor presence_sensor binary_sensor lock cover "
                                              "hvac_control button power_switch toggle value_sensor string_sensor"))
    known.emplace_back(each);
  for (const Attribute& each : kAttributes) known.emplace_back(each.capability);
  if (std::ranges::count(known, name) > 0) return std::nullopt;
  const std::string meant = slip_among(name, known);
  return Objection{"`attributes` has capabilities such as power_switch, and none is called " + in_quotes(name),
                   meant.empty() ? fmt::format("write x.{0}, or for the hub's own attribute x.raw.{0}", name)
                                 : hint_among(name, {meant})};
}

class ExpressionChecker {
 public:
  ExpressionChecker(const Known& known, ProgramId id, const Surroundings& surroundings, Findings& findings)
      : known_{known},
        id_{id},
        source_{known.house.programs[id].source},
        surroundings_{surroundings},
        findings_{findings},
        typed_{known, id, surroundings} {}

  void run(Purpose purpose, Conjunction* conjunction) {
    for (const auto& [node, parent] : typed_.nodes()) {
      const bool is_test = parent == nullptr ? purpose == Purpose::test : is_tested(*node, *parent);
      if (is_test) tested_.insert(node);
      if (is_test && !is_logical(*node)) test(*node, parent);
      if (parent == nullptr && purpose == Purpose::effect)
        last_statement(node->kind == NodeKind::list ? *node->children.back() : *node);
      if (node->kind == NodeKind::list) list(*node);
      if (node->kind == NodeKind::binary) binary(*node);
      if (parent == nullptr && conjunction != nullptr && node->op != Op::or_left) {
        chain(*node, Op::and_left, *conjunction);
      } else if (is_logical(*node) && (parent == nullptr || parent->kind != node->kind || parent->op != node->op)) {
        Conjunction own;
        chain(*node, node->op, own);
      }
      if (node->kind == NodeKind::assign) assignment(*node);
      if (node->kind == NodeKind::literal && node->value.is_number()) number(*node);
      if (node->is_member() && !typed_.is_part_of_name(*node) && node->child(1).is_text()) member(*node);
      if (typed_.is_builtin(*node) && !node->children.empty()) call(*node);
    }
  }

 private:
  [[nodiscard]] Place place_at(std::uint32_t offset) const {
    return known_.house.sources.within(known_.house.origins[id_], source_, offset);
  }
  void report(std::uint32_t offset, std::optional<Objection> objection) {
    if (objection) findings_.add(place_at(offset), std::move(objection));
  }

  [[nodiscard]] bool is_tested(const SyntaxNode& node, const SyntaxNode& parent) const {
    if (parent.kind == NodeKind::unary) return parent.op == Op::logical_not;
    if (is_logical(parent)) return tested_.contains(&parent);
    if (parent.kind != NodeKind::choice || &node == parent.children.back()) return false;
    // A long `case` is left alone after its first arms.
    constexpr std::ptrdiff_t kMostArms = 200;
    const auto end = parent.children.begin() + std::min(std::ssize(parent.children), kMostArms);
    const auto found = std::find(parent.children.begin(), end, &node);
    return found != end && (found - parent.children.begin()) % 2 == 0;
  }

  void test(const SyntaxNode& node, const SyntaxNode* parent) {
    if (node.kind == NodeKind::literal && node.value.is_number() && parent != nullptr && is_logical(*parent))
      report(node.offset, Objection{"a number by itself tests nothing",
                                    "each side of `and` and `or` needs a comparison of its own"});
    if (node.kind == NodeKind::binary && node.op >= Op::shift_left && node.op <= Op::shift_unsigned)
      report(node.offset, Objection{"this shifts bits, and compares nothing", "write < or >"});
    report(node.offset, check_truth(typed_.type_of(node)));
  }

  /// A built-in that only gives a value. One that reads text or looks up a name may be a statement by itself, to see
  /// whether it fails.
  [[nodiscard]] bool is_idle_call(const SyntaxNode& node, bool is_by_itself) const {
    static const std::vector<std::string_view> probes = words_of("getEntity getRule parseJSON duration atob urldecode");
    const std::optional<std::uint32_t> found = typed_.is_builtin(node) ? expr::find_builtin(node.name) : std::nullopt;
    return found && expr::builtins()[*found].trait != expr::Builtin::Trait::changes && node.name != "err" &&
           node.name != "alarm" && !(is_by_itself && std::ranges::count(probes, node.name) > 0);
  }

  void number(const SyntaxNode& node) {
    const std::string_view rest = std::string_view{source_}.substr(node.offset);
    const std::string_view spelt = rest.substr(0, rest.find_first_not_of("0123456789."));
    if (spelt.ends_with(".000") && node.value.as_number() >= 1)
      report(node.offset, Objection{fmt::format("this is {}, and not {} thousand", expr::to_text(node.value),
                                                expr::to_text(node.value)),
                                    "leave out the point", true});
  }

  void assignment(const SyntaxNode& node) {
    const VariableId id = typed_.variable_at(node);
    const SyntaxNode& value = node.child(0);
    if (id != kNone && known_.house.variables[id].type == VariableType::any &&
        known_.house.variables[id].initial.is_bool() && value.is_text() && parse_switch_word(value.value.as_text()))
      report(value.offset, Objection{"this is text, which as a test is always true", "write true or false"});
    if (value.kind == NodeKind::unary && value.op == Op::to_number && value.child(0).kind == NodeKind::literal &&
        value.offset > 0 && source_[value.offset - 1] == '=')
      report(value.offset - 1, Objection{"this assigns, and adds nothing", "write +="});
  }

  /// Its value goes nowhere.
  void statement(const SyntaxNode& node) {
    bool has_effect = false;
    for_each_node(node, [&](const SyntaxNode& each, const SyntaxNode* /*parent*/) {
      has_effect |= (each.kind == NodeKind::call && !is_idle_call(each, &each == &node)) ||
                    (each.kind >= NodeKind::assign && each.kind <= NodeKind::assign_member) ||
                    each.kind >= NodeKind::loop;
    });
    if (has_effect || node.kind == NodeKind::literal) return;
    const bool compares = node.kind == NodeKind::binary && node.op == Op::equal;
    report(node.offset,
           Objection{"the result of this is thrown away",
                     compares                      ? "to join tests, write `and`; to assign, write ="
                     : node.kind == NodeKind::call ? node.name + "() changes nothing, so assign its result"
                                                   : "a comma starts another statement; to join tests, write `and`"});
  }

  /// Reading a member fails if there is none, which a script may count on.
  void last_statement(const SyntaxNode& node) {
    if (!node.is_member()) statement(node);
  }

  void list(const SyntaxNode& node) {
    for (std::size_t at = 0; at + 1 < node.children.size(); ++at) {
      const SyntaxNode* next = node.children[at + 1];
      while (next->kind == NodeKind::binary || next->kind == NodeKind::lazy || next->kind == NodeKind::choice)
        next = next->children[0];
      const std::uint32_t start = next->offset;
      if (next->value.is_number() && start >= 2 && source_[start - 1] == ',' && expr::is_digit(source_[start - 2])) {
        report(start - 1, Objection{"this comma ends the expression, and starts another",
                                    "a decimal has a point, as in 21.5, and a thousand has no comma"});
      } else if (node.child(at).kind < NodeKind::choice) {
        statement(node.child(at));
      }
    }
  }

  void meet(const Type& type, const Value& constant, std::uint32_t offset) {
    report(offset, check_equality(type, constant));
    if (constant.is_string() && !type.has_all_words && !type.name.empty() && !type.name.starts_with("trigger"))
      findings_.note_word(type.name, constant.as_text(), place_at(offset));
  }

  void binary(const SyntaxNode& node) {
    const SyntaxNode& right = node.child(1);
    if (node.op == Op::add && right.kind == NodeKind::unary && right.op == Op::to_number && right.offset >= 2 &&
        source_.compare(right.offset - 1, 3, " + ") == 0)
      report(right.offset, Objection{"there is nothing between these two signs", "text needs quotes, even a space"});
    if (node.op == Op::bit_or) {
      const SyntaxNode* filter = &right;
      while (filter->kind == NodeKind::binary) filter = filter->children[0];
      if (filter->kind == NodeKind::call && expr::is_jinja_filter(filter->name))
        report(node.offset, Objection{"there are no filters here: | joins the bits of two numbers",
                                      fmt::format("write {}(x), and for a default, x ?? 0", filter->name)});
    }
    if (node.op == Op::contains &&
        (right.kind == NodeKind::array || right.op == Op::range ||
         (typed_.type_of(right).is_only(Type::list) && !typed_.type_of(node.child(0)).may_be(Type::number))))
      report(node.offset,
             Objection{"`in` looks for a position in a list, not for a value", "write contains(list, value)"});
    if (node.op >= Op::shift_left && node.op <= Op::bit_or && right.is_text() &&
        !expr::parse_decimal(right.value.as_text()))
      report(node.offset,
             Objection{"this works on the bits of two numbers, and here is text", "for a default, write `or` or ??"});
    if ((node.op == Op::add || node.op == Op::subtract) && typed_.type_of(node.child(0)).role == Type::Role::time) {
      if (right.value.is_number()) report(right.offset, check_milliseconds(right.value.as_number()));
      if (right.is_text() && node.op == Op::subtract)
        report(right.offset, Objection{"text cannot be taken from a time",
                                       fmt::format("write duration({})", in_quotes(right.value.as_text()))});
    }
    const std::optional<Comparison> found = comparison_of(node);
    if (!found) return between_values(node);
    const Type& type = typed_.type_of(*found->subject);
    const bool is_negated = found->subject->kind == NodeKind::unary && found->subject->op == Op::logical_not;
    if (is_negated && !found->constant.is_bool())
      return report(node.offset,
                    Objection{"`not` applies only to what stands right after it", "put the comparison in brackets"});
    if (is_equality(node.op)) return meet(type, found->constant, found->offset);
    report(found->offset, check_order(type, found->op, found->constant));
  }

  void between_values(const SyntaxNode& node) {
    if (!is_equality(node.op) && !is_ordering(node.op)) return;
    const Type& left = typed_.type_of(node.child(0));
    const Type& right = typed_.type_of(node.child(1));
    const auto is_words = [](const Type& type) {
      return type.is_only(Type::text) && type.has_all_words &&
             std::ranges::none_of(type.words,
                                  [](const std::string& word) { return expr::parse_decimal(word).has_value(); });
    };
    const auto clashes = [&](const Type& one, const Type& other) {
      return other.is_only(Type::number) && (is_words(one) || one.is_only(Type::list | Type::object));
    };
    if (clashes(left, right) || clashes(right, left))
      report(node.offset, Objection{"one side of this is a number, and the other never is"});
    const auto is_truth = [](const Type& type) { return type.is_only(Type::truth); };
    const auto is_choice = [&](const Type& type) {
      return is_words(type) && type.words.size() > 1 && std::ranges::none_of(type.words, [](const std::string& word) {
               return parse_state_word(word).has_value();
             });
    };
    const auto is_plain_text = [&](const Type& type) {
      return is_choice(type) || (type.is_only(Type::text) && !type.has_all_words) ||
             (is_words(type) && type.entity != kNone);
    };
    if ((is_truth(right) && is_plain_text(left) && !left.name.empty()) ||
        (is_truth(left) && left.entity == kNone && is_choice(right)))
      report(node.child(1).offset,
             Objection{"one side of this is true or false, and the other is text", "a word needs quotes"});
    const SyntaxNode& second = node.child(1);
    if (is_ordering(node.op)) {
      if (node.child(0).kind == NodeKind::unary && node.child(0).op == Op::logical_not)
        report(node.offset,
               Objection{"`not` applies only to what stands right after it", "put the comparison in brackets"});
      if (left.role == Type::Role::time && typed_.is_builtin(second) && second.name == "duration")
        report(node.offset, Objection{"this compares a time with a length of time", "for an age, write time() - x"});
    } else if (second.kind == NodeKind::array || second.kind == NodeKind::object) {
      report(second.offset,
             Objection{"a list or object equals only itself",
                       "write contains(list, value) for any of several, len(x) == 0 for empty, or equal(a, b)"});
    } else if (is_logical(second) && second.child(0).is_text()) {
      report(second.offset, Objection{"this is just one of these words", "write contains([...], value)"});
    } else if (second.kind == NodeKind::name && second.name == "unknown" && typed_.is_constant(second)) {
      report(second.offset, Objection{"any comparison with unknown is unknown",
                                      R"(write isvalue(x), or for an entity x == "unavailable")"});
    }
  }

  /// A chain of `or` always holds where the chain of `and` of its opposites never does.
  void chain(const SyntaxNode& top, Op op, Conjunction& demands) {
    const bool is_or = op == Op::or_left;
    for (std::vector<const SyntaxNode*> open{&top}; !open.empty();) {
      const SyntaxNode& node = *open.back();
      open.pop_back();
      if (node.kind == NodeKind::lazy && node.op == op) open.insert(open.end(), {node.children[1], node.children[0]});
      const std::optional<Comparison> found = comparison_of(node);
      const Type* type = found ? &typed_.type_of(*found->subject) : nullptr;
      // A state can go by two words at once, as `on` and `playing`.
      if (type == nullptr || type->name.empty() ||
          (found->constant.is_string() && type->entity != kNone && type->may_be(Type::truth) &&
           (parse_switch_word(found->constant.as_text()) || parse_switch_word(demands[type->name].word.value_or("")))))
        continue;
      const bool differs = found->op == Op::not_equal || found->op == Op::not_same;
      if ((is_or && !differs) || demands[type->name].add(is_or ? Op::equal : found->op, found->constant)) continue;
      return report(
          node.offset,
          is_or
              ? Objection{"this is always true: " + type->name + " always differs from one of these", "write `and`"}
              : Objection{"this is never true: " + type->name + " cannot be both", "write `or` for either of the two"});
    }
  }

  void member(const SyntaxNode& node) {
    const Type& base = typed_.type_of(node.child(0));
    const std::string_view name = node.child(1).value.as_text();
    const std::uint32_t offset = node.child(1).offset;
    if (base.entity != kNone) {
      report(offset, base.role == Type::Role::raw ? known_.devices.check_raw_member(base.entity, name)
                                                  : known_.devices.check_member(base.entity, name));
      // A hub's own attributes are often alike, and so are the usual ones.
      if (base.role != Type::Role::raw && !is_usual_attribute(name))
        findings_.note_word(base.name + '.', name, place_at(offset));
    } else if (base.role == Type::Role::some_entity) {
      report(offset, check_any_member(name, known_.attributes));
    } else if (base.role == Type::Role::entities && !expr::parse_decimal(name) && name != "length") {
      report(offset, Objection{fmt::format("{} is a list of entities, and has no {}", base.name, in_quotes(name)),
                               "go through it with `each`, or name one of its members"});
    } else if (const SyntaxNode& inner = node.child(0); inner.is_member() && inner.child(1).is_text() &&
                                                        inner.child(1).value.as_text() == "attributes" &&
                                                        is_entity(typed_.type_of(inner.child(0)))) {
      report(offset, check_capability(name));
    } else if (base.role == Type::Role::trigger) {
      if (surroundings_.has_when && typed_.type_of(node).kinds == Type::null)
        return report(offset, Objection{"the trigger of a `when` has only a kind and a time",
                                        "use `on` for an event, or read the entity itself"});
      if (!surroundings_.events.empty() && typed_.type_of(node).kinds == Type::null)
        report(offset, Objection{name == "id" ? "none of this rule's events has an id"
                                              : fmt::format("none of this rule's events gives a trigger with {}",
                                                            in_quotes(name)),
                                 name == "id" ? ""
                                              : fmt::format("its first has: kind at {}",
                                                            trigger_members_of(surroundings_.events.front()))});
    } else if (base.sample.is_object() && base.sample.as_object().find(name) == nullptr) {
      // A table may well be asked for what it lacks.
      const bool is_table = base.kinds == Type::object;
      if (!is_table || !slip_among(name, names_of(base.sample)).empty())
        report(offset, Objection{fmt::format("{} has no {}", base.name.empty() ? "this" : base.name, in_quotes(name)),
                                 hint_among(name, names_of(base.sample))});
    } else if (base.is_only(Type::truth | Type::number | Type::text) && !base.name.empty() &&
               node.kind == NodeKind::member) {
      report(offset, Objection{fmt::format("{} is a plain value, and has no {}", base.name, in_quotes(name))});
    }
  }

  void call(const SyntaxNode& node) {
    const SyntaxNode& first = node.child(0);
    const bool takes_one = std::ranges::count(words_of("abs floor ceil trunc sqrt float"), node.name) > 0;
    if (takes_one && node.children.size() > 1)
      report(node.child(1).offset,
             Objection{node.name + "() takes one argument", "a decimal has a point, and a default is written x ?? 0"});
    if (node.children.size() > 1 && node.child(1).is_text() && node.name == "sortBy" &&
        typed_.type_of(first).role == Type::Role::entities)
      report(node.child(1).offset, check_any_member(node.child(1).value.as_text(), known_.attributes));
    if (node.name == "contains" && node.children.size() > 1 && node.child(1).kind == NodeKind::array &&
        !typed_.type_of(first).may_be(Type::list))
      report(first.offset, Objection{"contains() takes the list first"});
    if ((node.name == "contains" || node.name == "indexOf") && first.kind == NodeKind::array &&
        node.children.size() > 1) {
      for (const SyntaxNode* item : first.children)
        meet(typed_.type_of(node.child(1)), constant_of(*item), item->offset);
    }
    if (const SyntaxNode* length = node.name == "duration"                               ? &first
                                   : node.name == "cheapest" && node.children.size() > 1 ? node.children[1]
                                                                                         : nullptr;
        length != nullptr && length->is_text()) {
      try {
        expr::parse_duration(length->value.as_text());
      } catch (const expr::Error& error) {
        report(length->offset, Objection{error.what(), error.hint});
      }
    }
    if (!first.is_text()) return;
    const std::string_view text = first.value.as_text();
    if (node.name == "time" && text != "now" && !expr::parse_time_of_day(text) &&
        !expr::parse_date_time(text, known_.house.zone))
      report(first.offset, Objection{in_quotes(text) + " is not a time, or a date and time",
                                     "write it like 18:30 or 2027-12-24 18:30"});
    if ((node.name == "getEntity" || node.name == "performAction") &&
        !known_.house.pack_files.contains(known_.house.origins[id_].place.file))
      report(first.offset, check_entity_name(text));
  }

  [[nodiscard]] std::optional<Objection> check_entity_name(std::string_view name) const {
    const House& house = known_.house;
    if (house.entity_ids.contains(name)) return std::nullopt;
    const auto [hub, native] = split_id(name);
    if (const AdapterId adapter = house.adapter_named(hub); adapter != kNone)
      return known_.devices.check_listed(adapter, native);
    expr::Suggestion suggestion{name};
    for (const auto& [known, id] : house.entity_ids) suggestion.consider(known);
    return Objection{"there is no entity " + in_quotes(name),
                     suggestion.hint("give a name of the house, or an id like hub>lamp")};
  }

  const Known& known_;
  ProgramId id_;
  const std::string& source_;
  const Surroundings& surroundings_;
  Findings& findings_;
  TypedExpression typed_;
  /// The nodes that are taken for true or false.
  std::set<const SyntaxNode*> tested_;
};

}  // namespace

void check_expression(const Known& known, ProgramId id, const Surroundings& surroundings, Purpose purpose,
                      Findings& findings, Conjunction* conjunction) {
  ExpressionChecker{known, id, surroundings, findings}.run(purpose, conjunction);
}

}  // namespace lamplighter::config
