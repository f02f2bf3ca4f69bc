#include "verify/analysis/expressions.hpp"

#include <fmt/core.h>

#include "expr/builtins/builtins.hpp"
#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "model/attributes.hpp"
#include "model/keys.hpp"
#include "verify/analysis/operations.hpp"

namespace lamplighter::verify {

using config::Slot;
using expr::Node;
using expr::Op;

Ledger::Cell cell_of(const Part& owner, Slot slot) { return {owner, std::to_string(slot.pack())}; }

/// One pass through one program. A name of the program's own has one cell, in whatever scope it stands.
class Expressions::Walk {
 public:
  Walk(Expressions& all, config::ProgramId id, const Setting& setting)
      : all_{all}, ledger_{all.ledger_}, id_{id}, setting_{setting}, parsed_{all.parsed(id)} {}

  Flow run() {
    Flow result = of(*parsed_.syntax.root);
    result.add(ledger_.load(own("return")));
    return result;
  }

 private:
  using Kind = Node::Kind;

  [[nodiscard]] Ledger::Cell own(const std::string& name) const { return {{Part::Kind::function, id_}, name}; }

  [[nodiscard]] const expr::Instruction* at(const Node& node, Op op) const {
    for (auto [each, end] = parsed_.instructions.equal_range(node.offset); each != end; ++each) {
      if (each->second.op == op) return &each->second;
    }
    return nullptr;
  }

  Flow doubted(std::string_view what) {
    ledger_.doubt(what);
    return Flow::other();
  }

  std::vector<Flow> children_of(const Node& node) {
    std::vector<Flow> flows;
    flows.reserve(node.children.size());
    for (const Node* child : node.children) flows.push_back(of(*child));
    return flows;
  }

  Flow of(const Node& node) {
    switch (node.kind) {
      case Kind::literal: return {node.value};
      case Kind::name: return name(node);
      case Kind::array:
      case Kind::object: return container(node);
      case Kind::unary: return unary_flow(ledger_, node.op, of(node.child(0)));
      case Kind::binary: return binary_flow(ledger_, node.op, of(node.child(0)), of(node.child(1)));
      case Kind::lazy: return lazy(node);
      case Kind::member:
      case Kind::maybe_member: return member(node);
      case Kind::call: return call(node);
      case Kind::assign:
      case Kind::assign_local:
      case Kind::assign_global: return assign(node, of(node.child(0)));
      case Kind::assign_member: return assign_member(node);
      case Kind::choice: return choice(node);
      case Kind::list:
      case Kind::block: return node.children.empty() ? Flow{Value{}} : children_of(node).back();
      case Kind::each:
      case Kind::first:
      case Kind::loop: return loop(node);
      case Kind::define: return define(node);
      case Kind::leave_function:
        for (const Flow& each : children_of(node)) ledger_.store(own("return"), each);
        break;
      case Kind::leave_loop:
      case Kind::next_pass: break;
    }
    return {Value{}};
  }

  Flow name(const Node& node) {
    Flow flow = ledger_.load(own(node.name));
    if (const expr::Instruction* step = at(node, Op::constant))
      flow.add(ledger_.house.programs[id_].constants[step->c]);
    if (at(node, Op::null) != nullptr) flow.add(Value{});
    if (const expr::Instruction* step = at(node, Op::call_shared)) flow.add(shared_call(step->c, {}));
    // The name of a parameter is not kept, but its place is.
    for (const Op op : {Op::load_local, Op::load, Op::try_load}) {
      if (const expr::Instruction* step = at(node, op)) flow.add(ledger_.load(own(std::to_string(step->b))));
    }
    if (const expr::Instruction* step = at(node, Op::load_host)) {
      const Slot slot = Slot::unpack(step->c);
      flow.add(slot.kind == Slot::Kind::variable ? ledger_.read({{Part::Kind::variable, slot.index}})
                                                 : ledger_.load(cell_of(setting_.owner, slot)));
      if (flow.has_container || std::ranges::any_of(flow.constants, &Value::is_container)) containers_.insert(step->c);
    }
    if (!parsed_.instructions.contains(node.offset)) flow.add(ledger_.load(own("parameters")));
    return flow;
  }

  Flow container(const Node& node) {
    const std::vector<Flow> parts = children_of(node);
    if (std::ranges::all_of(parts, &Flow::only)) {
      return fold(parts, [&](std::span<const Value> values) {
        Value object = Value::object();
        for (std::size_t at = 0; node.kind == Kind::object && at < values.size(); at += 2)
          object.as_object().set(expr::to_text(values[at]), values[at + 1]);
        return node.kind == Kind::object ? object : Value::array({values.begin(), values.end()});
      });
    }
    Flow result;
    for (const Flow& each : parts) result.add_container_of(storable(each));
    return result;
  }

  /// What goes into a list or object is no longer followed as a term.
  Flow storable(Flow flow) {
    Flow lost;
    lost.terms = std::exchange(flow.terms, {});
    lost.is_trigger = flow.is_trigger || flow.is_result;
    flow.add(ledger_.exactly(lost, "a list or object"));
    return flow;
  }

  Flow lazy(const Node& node) {
    const Flow given = of(node.child(0));
    Flow result = ledger_.settled(given);
    bool goes_on = !result.is_listed();
    if (node.op == Op::and_left || node.op == Op::or_left) {
      const Flow truth = ledger_.truth(given);
      goes_on = truth.only() == nullptr || !same_data(*truth.only(), node.op == Op::or_left);
      result.add(truth);
      if (goes_on) result.add(ledger_.truth(of(node.child(1))));
    } else if (node.op == Op::if_numeric) {
      builtin_flow(ledger_, "isNaN", {&given, 1});
      result = builtin_flow(ledger_, "float", {&given, 1});
      result.add(unary_flow(ledger_, Op::to_number, given));
      goes_on = true;
    } else {
      goes_on |= std::erase_if(result.constants, [](const Value& each) { return each.is_absent(); }) > 0;
    }
    for (const Term& term : result.terms)
      ledger_.ask(term, "absent", [](const Value& each) { return each.is_absent(); });
    // An entity may be passed on as it is.
    for (const Value& each : given.constants) {
      if (each.is_entity()) result.add(each);
    }
    if (goes_on) result.add(of(node.child(1)));
    return result;
  }

  Flow member(const Node& node) {
    Flow base = of(node.child(0));
    // It is only a part of a dotted name, or a `.state` that stands for its entity.
    if (at(node, Op::index) == nullptr) return base;
    Flow result = member_flow(ledger_, base, of(node.child(1)));
    if (node.kind == Kind::maybe_member) result.add({Value{}, Value::missing()});
    return result;
  }

  Flow choice(const Node& node) {
    Flow result;
    for (std::size_t at = 0; at + 1 < node.children.size(); at += 2) {
      const Flow truth = ledger_.truth(of(node.child(at)));
      const auto may_be = [&](const Value& verdict) {
        return std::ranges::any_of(truth.constants, [&](const Value& each) { return same_data(each, verdict); });
      };
      if (may_be(true)) result.add(of(node.child(at + 1)));
      if (may_be(Value::unknown())) result.add(Value::unknown());
      if (!may_be(false) && !may_be(Value::unknown())) return result;
    }
    result.add(of(*node.children.back()));
    return result;
  }

  Flow loop(const Node& node) {
    const Flow source = of(node.child(0));
    if (node.kind == Kind::loop) {
      ledger_.truth(source);
    } else {
      Flow scalars = source;
      std::erase_if(scalars.constants, [](const Value& each) { return each.is_container(); });
      scalars.has_container = false;
      scalars.add(items_of(source));
      ledger_.store(own(node.names.front()), storable(scalars));
      if (node.names.size() > 1) ledger_.store(own(node.names[1]), Flow::other());
    }
    if (node.kind == Kind::first) ledger_.truth(of(node.child(1)));
    const Flow body = of(*node.children.back());
    Flow result{Value{}, Value::unknown()};
    node.kind == Kind::each ? result.add_container_of(storable(body)) : result.add(body);
    return result;
  }

  Flow define(const Node& node) {
    for (std::size_t at = 0; at < node.names.size(); ++at) {
      ledger_.store(own(node.names[at]), ledger_.load(own(fmt::format("{}({})", node.name, at))));
      ledger_.store(own(node.names[at]), {Value{}});
    }
    ledger_.store(own(node.name + "()"), of(node.child(0)));
    return {Value{}};
  }

  Flow assign(const Node& target, Flow value) {
    if (!target.name.empty()) ledger_.store(own(target.name), value);
    if (const expr::Instruction* step = at(target, Op::store_host)) store_host(step->c, value);
    return value;
  }

  void store_host(std::uint32_t packed, const Flow& value) {
    const Slot slot = Slot::unpack(packed);
    if (slot.kind != Slot::Kind::variable) {
      ledger_.store(cell_of(setting_.owner, slot), value);
      if (slot.kind == Slot::Kind::rule_variable)
        ledger_.store(cell_of(setting_.owner, slot), ledger_.settled_deeply(value));
    } else if (ledger_.house.variables[slot.index].kind == config::Variable::Kind::stored) {
      all_.write(slot.index, value);
    }
  }

  Flow assign_member(const Node& node) {
    Flow value = of(node.child(0));
    const Flow base = of(node.child(1));
    const Node* root = node.children[1];
    while (root->is_member()) root = root->children[0];
    const bool is_name = at(node, Op::store_index) == nullptr;
    const Flow index = of(node.child(2));
    if (node.op != Op::constant)
      value = binary_flow(ledger_, node.op, is_name ? base : member_flow(ledger_, base, index), value);
    if (!is_name) return change_in_place(std::array{base, ledger_.exactly(index, "an index"), value});
    if (const expr::Instruction* step = at(*root, Op::store_host)) store_host(step->c, value);
    return value;
  }

  /// Any list or object that the program has read may be the one that changes. Gives what may be taken out of it.
  Flow change_in_place(std::span<const Flow> arguments) {
    Flow changed;
    changed.add_container_of({Value{}});
    for (const Flow& each : arguments) changed.add_container_of(storable(each));
    for (const std::uint32_t slot : containers_) store_host(slot, changed);
    expr::for_each_node(*parsed_.syntax.root, [&](const Node& node, const Node* /*parent*/) {
      const Flow held = node.kind == Kind::name ? name(node) : Flow{};
      if (held.has_container || std::ranges::any_of(held.constants, &Value::is_container))
        ledger_.store(own(node.name), changed);
    });
    if (setting_.owner.kind == Part::Kind::function) ledger_.doubt("a function that changes a list or object in place");
    ledger_.store(own("changes"), {true});
    return items_of(changed);
  }

  Flow shared_call(config::ProgramId function, std::vector<Flow> arguments) {
    // These prove nothing anyway, and in a function that all rules share, each would meet every other's constants.
    for (Flow& each : arguments)
      std::erase_if(each.terms, [](const Term& term) { return term.formula.starts_with("hub_state"); });
    const Part part{Part::Kind::function, function};
    all_.functions_.try_emplace(function, setting_.prefix);
    ledger_.conduct().reads.insert(part);
    for (std::size_t at = 0; at < ledger_.house.programs[function].functions().front().parameters; ++at) {
      for (const std::string& name : {std::to_string(at), std::string{"parameters"}})
        ledger_.store({part, name}, at < arguments.size() ? arguments[at] : Flow{Value{}});
    }
    if (ledger_.load({part, "changes"}).only() != nullptr) change_in_place(arguments);
    return ledger_.load({part, "result"});
  }

  Flow call(const Node& node) {
    if (at(node, Op::sort) != nullptr) {
      Flow sorted = doubted("a sort with a comparison of its own");
      sorted.add_container_of(of(node.child(0)));
      return sorted;
    }
    const std::vector<Flow> arguments = children_of(node);
    Flow result;
    if (at(node, Op::call) != nullptr) {
      for (std::size_t at = 0; at < arguments.size(); ++at)
        ledger_.store(own(fmt::format("{}({})", node.name, at)), arguments[at]);
      result = ledger_.load(own(node.name + "()"));
      result.add(ledger_.load(own("return")));
    }
    if (const expr::Instruction* step = at(node, Op::call_shared)) result.add(shared_call(step->c, arguments));
    if (const expr::Instruction* step = at(node, Op::call_builtin))
      result.add(builtin(expr::builtins()[step->c], arguments));
    return result;
  }

  Flow builtin(const expr::Builtin& builtin, const std::vector<Flow>& arguments) {
    const std::string name{builtin.name};
    if (builtin.query) return query(*builtin.query, arguments);
    if (builtin.trait == expr::Builtin::Trait::changes) return change_in_place(arguments);
    const bool draws = builtin.trait == expr::Builtin::Trait::draws;
    if (!draws && !config::lists_word("time dateparts strftime cheapest", name))
      return builtin_flow(ledger_, name, arguments);
    Flow result = doubted(draws ? "random draws" : "the clock being read");
    for (const Flow& each : arguments) result.add_container_of(each);
    return result;
  }

  Flow query(expr::Query query, const std::vector<Flow>& arguments) {
    using expr::Query;
    const Flow first = arguments.empty() ? Flow{} : arguments.front();
    switch (query) {
      case Query::alarm:
      case Query::sun_time:
      case Query::during: return doubted("the clock being read");
      case Query::match_entities: return doubted("devices that the house does not name");
      case Query::refuse: return {};
      case Query::get_entity: return entities(first);
      case Query::perform_action: {
        const Targets targets = targets_of(ledger_, first, setting_.prefix);
        for (const Flow& each : std::span{arguments}.subspan(std::min<std::size_t>(1, arguments.size())))
          ledger_.exactly(each, "a command", true);
        for (const EntityId each : targets.entities) ledger_.conduct().reads.insert({Part::Kind::entity, each});
        all_.write(targets, Flow::other());
        return {Value{}};
      }
      case Query::is_rule_set:
      case Query::is_rule_enabled:
      case Query::get_rule: break;
    }
    const Flow names = ledger_.exactly(first, "the name of a rule");
    if (!names.is_listed()) ledger_.doubt("a rule whose name is worked out");
    for (const Value& each : names.constants) {
      for (const std::string& name : {std::string{setting_.prefix} + expr::to_text(each), expr::to_text(each)}) {
        if (const RuleId id = config::id_in(ledger_.house.rule_ids, name); id != kNone)
          ledger_.conduct().reads.insert({Part::Kind::rule, id});
      }
    }
    return Flow::other();
  }

  Flow entities(const Flow& names) {
    const Targets targets = targets_of(ledger_, names, setting_.prefix);
    const auto is_unnamed = [&](const Value& each) {
      return each.is_string() && each.as_text().find('>') != std::string_view::npos &&
             !ledger_.house.entity_ids.contains(each.as_text());
    };
    Flow result = targets.is_open || std::ranges::any_of(names.constants, is_unnamed)
                      ? doubted("devices that the house does not name")
                      : Flow{};
    result.add(Value{});
    for (const EntityId each : targets.entities) result.add(Value::entity(each));
    return result;
  }

  Expressions& all_;
  Ledger& ledger_;
  config::ProgramId id_;
  const Setting& setting_;
  const Parsed& parsed_;
  /// The host's slots from which it has read a list or object.
  std::set<std::uint32_t> containers_;
};

const Expressions::Parsed& Expressions::parsed(config::ProgramId id) {
  const auto [found, is_new] = parsed_.try_emplace(id);
  if (!is_new) return found->second;
  const expr::Program& program = ledger_.house.programs[id];
  found->second.syntax = expr::syntax_of(program);
  for (std::size_t at = 0; at < program.code().size(); ++at)
    found->second.instructions.emplace(program.offsets()[at], program.code()[at]);
  return found->second;
}

Flow Expressions::of(config::ProgramId program, const Setting& setting) {
  if (program == kNone) return {Value{}};
  const House& house = ledger_.house;
  if (house.programs[program].origin < house.origins.size())
    ledger_.place = house.origins[house.programs[program].origin].place;
  return Walk{*this, program, setting}.run();
}

Flow Expressions::of(const config::Field& field, const Setting& setting) {
  using Kind = config::Field::Kind;
  if (field.is_constant()) return {field.value};
  if (field.kind == Kind::expression) return of(field.program, setting);
  const bool is_text = field.kind == Kind::text || field.kind == Kind::escaped;
  std::vector<Flow> parts;
  for (const config::Field& part : field.parts) {
    Flow flow = of(part, setting);
    parts.push_back(is_text || !flow.terms.empty() ? ledger_.exactly(flow, is_text ? "a text" : "a list or object")
                                                   : flow);
  }
  if (std::ranges::all_of(parts, &Flow::is_listed)) {
    const Flow filled = fold(parts, [&](std::span<const Value> values) {
      config::Field plain{.kind = field.kind, .value = field.value};
      for (const Value& each : values) plain.parts.push_back({.value = each});
      return config::fill_in(plain, {}, std::identity{});
    });
    if (!filled.is_other) return filled;
  }
  Flow result = is_text ? Flow::other() : Flow{};
  for (const Flow& each : is_text ? std::vector<Flow>{} : parts) result.add_container_of(each);
  return result;
}

void Expressions::follow_functions() {
  for (const auto& [id, prefix] : functions_) {
    const Part part{Part::Kind::function, id};
    ledger_.begin(part);
    ledger_.store({part, "result"}, of(id, {part, prefix}));
  }
}

void Expressions::store(const Source& source, const Flow& value) {
  ledger_.store(source, value);
  const Range range = ledger_.ranges.of(source);
  if (!range.is_open()) return;
  const Term input{.source = source, .may_be_text = range.has_texts};
  const double tolerance = config::attribute_named(source.attribute).tolerance;

  const std::string what =
      ledger_.cited(fmt::format("every value of {}, which rules write too", ledger_.ranges.name_of(source.part)));
  if (!value.is_listed()) ledger_.conduct().doubts_about.emplace(source.part, what);
  for (const Value& each : value.constants) {
    if (each.is_bool() || each.is_absent()) continue;
    ledger_.compare(input, Op::same, each);
    if (!each.is_number() || tolerance == 0) continue;
    ledger_.compare(input, Op::less, each.as_number() - tolerance);
    ledger_.compare(input, Op::greater, each.as_number() + tolerance);
  }
}

void Expressions::write(VariableId variable, const Flow& given) {
  const Source source{{Part::Kind::variable, variable}};
  const config::VariableType type = ledger_.house.variables[variable].type;
  ledger_.conduct().writes.insert(source.part);
  Flow value = ledger_.settled_deeply(given);
  const bool is_kept_as_it_is =
      type == config::VariableType::any ||
      (type == config::VariableType::number && std::ranges::none_of(value.terms, &Term::may_be_text));
  if (!is_kept_as_it_is) value = ledger_.exactly(value, "a variable of another type");
  value.add(fold({&value, 1}, [type](std::span<const Value> each) { return config::to_variable(type, each[0]); }));
  store(source, value);
}

void Expressions::write(const Targets& targets, const Flow& given, const std::string& attribute) {
  Conduct& conduct = ledger_.conduct();
  Flow value = ledger_.settled_deeply(given);
  const bool is_exact = std::exchange(value.terms, {}).empty() && !value.is_trigger && !value.is_result;
  conduct.aims_anywhere |= targets.is_open;
  if (targets.is_open) {
    ledger_.store({{Part::Kind::entity, kNone}},
                  std::ranges::all_of(value.constants, &Value::is_bool) && value.is_listed() ? value : Flow::other());
    if (!is_exact) ledger_.doubt("a command that is worked out from an input");
  }
  for (const EntityId id : targets.entities) {
    const Part part{Part::Kind::entity, id};
    const config::Entity& entity = ledger_.house.entities[id];
    conduct.writes.insert(part);
    if (!is_exact) conduct.doubts_about.emplace(part, ledger_.cited("a command that is worked out from an input"));
    if (!is_exact || !value.is_listed()) {
      store({part, attribute}, Flow::other());
      if (attribute.empty()) ledger_.store({part, "*"}, Flow::other());
    }
    Flow choices = value;
    if (attribute.empty()) choices.add(items_of(value));
    for (const Value& each : choices.constants) {
      const Flow asked{attribute.empty() ? each : expr::freeze(Value::object({{attribute, each}}))};
      const Flow settings = fold({&asked, 1}, [&](std::span<const Value> one) {
        return config::to_setting(*entity.domain, entity.is_virtual(), one[0]);
      });
      for (const Value& setting : settings.constants) {
        for (const auto& [name, member] : setting.members())
          store({part, name.as_text() == "state" ? "" : std::string{name.as_text()}}, {member});
      }
    }
    // A word such as `locked` is sent as on or off, and `off` to a thermostat as a word.
    if (entity.domain->kind == config::EntityKind::other) ledger_.store({part}, {true, false});
  }
}

}  // namespace lamplighter::verify
