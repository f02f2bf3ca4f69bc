#include "config/analysis/variable_types.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "expr/convert.hpp"
#include "model/footprint.hpp"
#include "model/keys.hpp"
#include "model/readings.hpp"

namespace lamplighter::config {
namespace {

using expr::Op;

/// What the house does with a stored variable.
struct Handling {
  /// Its `initial` and what is written to it, as far as their types are known.
  Type written;
  bool has_other_writes = false;
  bool meets_text = false;

  void write(const Type& type) {
    const bool is_known = type.entity == kNone && std::popcount(type.kinds & ~unsigned{Type::null}) <= 1;
    has_other_writes |= !is_known;
    if (is_known) written = written.joined(type);
  }
};

bool touches_stored(const House& house, const expr::Program& program) {
  return std::ranges::any_of(program.code(), [&](const expr::Instruction& step) {
    const Slot slot = Slot::unpack(step.c);
    return (step.op == Op::load_host || step.op == Op::store_host) && slot.kind == Slot::Kind::variable &&
           house.variables[slot.index].kind == Variable::Kind::stored &&
           house.variables[slot.index].type == VariableType::any;
  });
}

/// A word that would be no slip beside a truth or a number.
bool is_plain_word(const Value& value) {
  return value.is_string() && !parse_switch_word(value.as_text()) && !expr::parse_decimal(value.as_text()) &&
         !is_absence_word(value.as_text());
}

bool takes_text(const expr::Node& node) {
  static const std::vector<std::string_view> functions =
      words_of("typeof lower upper trim split match find replace substr startsWith endsWith parseJSON isNaN");
  if (node.kind == expr::Node::Kind::call) return std::ranges::count(functions, node.name) > 0;
  return node.kind == expr::Node::Kind::binary && node.op >= Op::equal && node.op <= Op::not_same &&
         (is_plain_word(node.child(0).value) || is_plain_word(node.child(1).value));
}

void note_expressions(const Known& known, std::vector<Handling>& all) {
  for (ProgramId id = 0; id < known.house.programs.size(); ++id) {
    if (!touches_stored(known.house, known.house.programs[id])) continue;
    const TypedExpression expression{known, id};
    for (const auto& [node, parent] : expression.nodes()) {
      const VariableId variable = expression.variable_at(*node);
      if (variable == kNone) continue;
      if (node->kind == expr::Node::Kind::name || node->is_member()) {
        all[variable].meets_text |= parent != nullptr && takes_text(*parent);
      } else {
        all[variable].write(node->op == Op::constant ? expression.type_of(node->child(0)) : Type{});
      }
    }
  }
}

Type type_of_field(const Known& known, const Field& field) {
  if (field.is_constant()) return Type::of(field.value);
  if (field.kind == Field::Kind::expression) return TypedExpression{known, field.program}.result();
  return field.kind == Field::Kind::text ? Type{Type::text} : Type{};
}

void note_actions(const Known& known, std::vector<Handling>& all) {
  for (const Block& block : known.house.blocks) {
    for (const Action& each : block.actions) {
      const auto* write = std::get_if<action::Write>(&each.what);
      if (write == nullptr) continue;
      for (const auto& [target, value] : write->parts) {
        if (target.variable != kNone) all[target.variable].write(type_of_field(known, value));
      }
    }
  }
}

void note_events(const Known& known, std::vector<Handling>& all) {
  for (const Rule& rule : known.house.rules) {
    for (const Event& event : rule.on) {
      const bool has_word =
          event.to && (is_plain_word(event.to->value) || std::ranges::any_of(event.to->value.items(), is_plain_word));
      for (const Subject& subject : event.subjects) {
        if (subject.variable != kNone) all[subject.variable].meets_text |= has_word;
      }
    }
  }
}

std::vector<Handling> handling_of(Known& known) {
  known.variables.assign(known.house.variables.size(), {});
  std::vector<Handling> all;
  all.reserve(known.variables.size());
  for (const Variable& variable : known.house.variables) all.push_back({Type::of(variable.initial)});
  note_expressions(known, all);
  note_actions(known, all);
  note_events(known, all);
  return all;
}

Type type_of_stated(VariableType type) {
  constexpr std::array<unsigned, 6> kKinds{Type::any, Type::text, Type::number, Type::truth, Type::list, Type::object};
  return {kKinds[static_cast<std::size_t>(type)] | Type::null};
}

Type type_of_stored(const Variable& variable, const Handling& handling) {
  const bool is_plain = variable.plain_type != VariableType::any && !handling.has_other_writes;
  Type type = is_plain ? Type{handling.written.kinds} : type_of_stated(variable.type);
  if (variable.type == VariableType::any && !handling.has_other_writes && variable.initial.is_string() &&
      handling.written.is_only(Type::text))
    type = {handling.written.kinds};
  // Anybody may write other words to it.
  if (type.may_be(Type::text)) type.words = handling.written.words;
  return type;
}

Type type_of_computed(const Known& known, const Variable& variable) {
  if (variable.kind == Variable::Kind::condition) return {Type::truth};
  if (variable.is_entity_list()) return {.kinds = Type::list, .role = Type::Role::entities};
  if (variable.kind == Variable::Kind::constant)
    return variable.initial.is_container() ? Type::of(variable.initial) : Type{};
  if (variable.kind != Variable::Kind::derived || variable.type != VariableType::any)
    return type_of_stated(variable.type);
  if (variable.statistic) return {Type::number};
  const TypedExpression expression{known, variable.source.program};
  const Type& found = expression.result();
  // A number that is just written out is there to be changed.
  const bool has_role = found.role == Type::Role::time || found.role == Type::Role::span;
  return {.kinds = found.kinds,
          .words = found.words,
          .has_all_words = found.has_all_words && (found.words.size() > 1),
          .role = has_role ? found.role : Type::Role::none};
}

}  // namespace

void find_variable_types(Known& known) {
  const std::vector<Variable>& variables = known.house.variables;
  std::set<std::string> attributes;
  for (const Entity& entity : known.house.entities) {
    for (const expr::Member& each : entity.details.members()) attributes.emplace(each.key.as_text());
  }
  known.attributes = {attributes.begin(), attributes.end()};
  const std::vector<Handling> handling = handling_of(known);
  std::vector<VariableId> order(variables.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](VariableId id) { return variables[id].rank; });
  for (const VariableId id : order) {
    known.variables[id] = variables[id].kind == Variable::Kind::stored ? type_of_stored(variables[id], handling[id])
                                                                       : type_of_computed(known, variables[id]);
    known.variables[id].name = variables[id].name;
  }
}

void find_plain_types(House& house) {
  Known known{house, {house, {}}};
  const std::vector<Handling> handling = handling_of(known);
  for (VariableId id = 0; id < house.variables.size(); ++id) {
    Variable& variable = house.variables[id];
    if (variable.kind != Variable::Kind::stored || variable.type != VariableType::any || variable.initial.is_null() ||
        handling[id].meets_text)
      continue;
    for (const VariableType type :
         {VariableType::boolean, VariableType::number, VariableType::list, VariableType::object}) {
      if (handling[id].written.is_only(type_of_stated(type).kinds & ~unsigned{Type::null})) variable.plain_type = type;
    }
  }
}

}  // namespace lamplighter::config
