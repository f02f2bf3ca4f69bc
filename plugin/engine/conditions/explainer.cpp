#include "engine/conditions/explainer.hpp"

#include <fmt/format.h>

#include "engine/conditions/schedules.hpp"
#include "engine/state/members.hpp"
#include "expr/syntax/printer.hpp"
#include "expr/time/time_text.hpp"
#include "model/hash.hpp"
#include "model/keys.hpp"

namespace lamplighter::engine {
namespace {

using config::Condition;
using expr::Node;
using expr::Op;

/// Of the variables behind one explanation.
constexpr int kMostFollowed = 30;
constexpr std::size_t kLongestQuoted = 60;

/// Evaluates what another evaluation would, and leaves no trace.
class Rehearsal final : public Evaluation {
 public:
  explicit Rehearsal(const Evaluation& at) : Evaluation{at.in} {
    instance = at.instance;
    item = at.item;
    trigger = at.trigger;
    locals = at.locals;
    prefix = at.prefix;
    raises_alerts = false;
  }
  Value run(config::ProgramId program) override { return in.machine.run(in.house.programs[program], *this); }
  expr::Random& random() override { throw expr::Error{"it is drawn at random"}; }
};

Truth opposite(Truth truth) { return truth == Truth::unknown ? truth : expr::truth_from(truth == Truth::no); }

/// `decider` is the verdict of which one part is enough.
template <class Finding>
Finding combined(std::vector<Finding> parts, Truth decider) {
  const auto has = [&](Truth truth) { return std::ranges::count(parts, truth, &Finding::truth) > 0; };
  Finding all{has(decider) ? decider : has(Truth::unknown) ? Truth::unknown : opposite(decider)};
  for (const Finding& each : parts) {
    if (each.truth == all.truth) all.grounds.add(each.grounds);
  }
  return all;
}

std::string member_in_words(const Entities& entities, EntityId entity, const std::string& member) {
  const std::string& name = entities.name_of(entity);
  const Value value = entity_member(entities, entity, member.empty() ? "state" : member);
  if (member == "available") return name + (value.as_bool() ? " available" : " unavailable");
  if (member == "reachable") return name + (value.as_bool() ? " within reach" : " out of reach");
  return fmt::format("{}{}{} {}", name, member.empty() ? "" : ".", member, in_words(entities, value));
}

std::string window_in_words(const config::Schedule& window, Millis now, bool tells_hours) {
  const expr::Zone& zone = window.house->zone;
  const bool is_open = window.window_at(now).open;
  config::Schedule daily = window;
  daily.days = {};
  if (window.times.empty() || is_open != daily.window_at(now).open)
    return fmt::format("{} {}among its days", expr::format_time("%A %F", now, zone), is_open ? "" : "not ");
  const auto end = [&](std::size_t index) { return expr::format_time("%H:%M", window.on_day_of(now, index), zone); };
  return fmt::format("the time {} {}", is_open ? "inside" : "outside",
                     tells_hours ? end(0) + " to " + end(1) : "its window");
}

bool is_comparison(const Node& node) {
  return node.kind == Node::Kind::binary && node.op >= Op::less && node.op <= Op::not_same;
}

}  // namespace

void Explainer::add(const Condition& condition, const Memories& memories, Grounds& grounds) {
  grounds.add(of(condition, memories).grounds);
}

void Explainer::add(VariableId variable, const Evidence& evidence, Grounds& grounds) {
  const Grounds found = in_.house.variables[variable].test || in_.variables[variable].facts.value.is_bool()
                            ? behind(variable)
                            : Grounds{};
  grounds.add(found.facts.empty() ? of_reads(evidence.reads) : found);
}

void Explainer::add(config::ProgramId test, Grounds& grounds) { grounds.add(of_program(test).grounds); }

void Explainer::explain_counts(const Memories& memories, Evidence& evidence) {
  for (Evidence::Count& each : evidence.counts) add(each.condition->parts.front(), memories, each.grounds);
}

Explainer::Finding Explainer::of(const Condition& condition, const Memories& memories) {
  std::vector<Finding> parts;
  for (const Condition& part : condition.option ? std::span<const Condition>{} : condition.parts)
    parts.push_back(of(part, memories));
  switch (condition.kind) {
    case Condition::Kind::expression: return of_program(condition.index);
    case Condition::Kind::all: return combined(std::move(parts), Truth::no);
    case Condition::Kind::any: return combined(std::move(parts), Truth::yes);
    case Condition::Kind::one: {
      const auto count = std::ranges::count(parts, Truth::yes, &Finding::truth);
      Finding found = combined(std::move(parts), Truth::yes);
      if (count > 1) found.truth = Truth::no;
      return found;
    }
    case Condition::Kind::negation: return {opposite(parts[0].truth), parts[0].grounds};
    case Condition::Kind::assumed:
      return {parts[0].truth == Truth::unknown ? expr::truth_from(condition.index == 1) : parts[0].truth,
              parts[0].grounds};
    case Condition::Kind::rule: {
      const bool is_set = in_.instances.is_rule_set(condition.index);
      return {expr::truth_from(is_set),
              {{fmt::format("the rule {} {}", in_.house.rules[condition.index].name, is_set ? "set" : "not set")},
               condition.index}};
    }
    case Condition::Kind::tracked:
      return of(in_.instances.rule_of(at_.instance).tracked[condition.index], in_.instances[at_.instance].memories);
    case Condition::Kind::window:
      try {
        Rehearsal rehearsal{at_};
        const std::optional<config::Schedule> window = schedule_of(rehearsal, *condition.timing, Timed::window);
        if (!window || !in_.clock.is_set()) break;
        const bool is_open = window->window_at(in_.clock.wall()).open;
        // Times that are worked out may come from a secret or a private variable.
        const bool tells_hours = std::ranges::all_of(condition.timing->times, &config::Field::is_constant);
        return {expr::truth_from(is_open),
                {{window_in_words(*window, in_.clock.wall(), tells_hours)}, condition.place.offset}};
      } catch (const expr::Error&) {
        break;
      }
    case Condition::Kind::event: return {Truth::no};
    case Condition::Kind::timed: return of_timed(condition, memories);
  }
  return {Truth::unknown, {{"its time window unknown"}, condition.place.offset}};
}

std::string Explainer::event_in_words(const config::Event& event) {
  using Kind = config::Event::Kind;
  std::set<std::string> names;
  for (const config::Subject& subject : event.subjects) {
    const bool is_list = subject.variable != kNone && in_.house.variables[subject.variable].is_entity_list();
    if (subject.variable != kNone && !is_list) names.insert(in_.house.variables[subject.variable].name);
    for (const Value& each : is_list ? in_.variables.members_of(subject.variable) : expr::Items{})
      names.insert(in_.entities.name_of(each.as_entity()));
    for (const EntityId each : Rehearsal{at_}.entities(subject.entities)) names.insert(in_.entities.name_of(each));
  }
  if (names.empty()) return event.name.empty() ? "event" : "event " + event.name;
  const char* by = !event.by                   ? ""
                   : event.by == Actor::person ? " by a person"
                   : event.by == Actor::rule   ? " by a rule"
                                               : " from outside";
  return fmt::format("{} {}{}",
                     event.kind == Kind::changed   ? "change of"
                     : event.kind == Kind::written ? "write to"
                                                   : "report from",
                     fmt::join(names, " or "), by);
}

Explainer::Finding Explainer::of_timed(const Condition& condition, const Memories& memories) {
  const config::TimedOption& option = *condition.option;
  const Memory& memory = memories[condition.memory];
  Finding found{memory.output};
  for (std::size_t at = 0; at < condition.parts.size(); ++at) {
    if (option.decides(memory, at == 1)) found.grounds.add(of(condition.parts[at], memories).grounds);
  }
  try {
    const std::string length =
        option.duration.is_given() ? expr::format_duration(Rehearsal{at_}.duration(option.duration)) : "";
    std::string fact = option.explain(memory, length);
    if (const auto& event = condition.parts[0].event; event && dynamic_cast<const config::Linger*>(&option) != nullptr)
      fact =
          fmt::format("{} {} in the last {}", memory.output == Truth::yes ? "a" : "no", event_in_words(*event), length);
    if (!fact.empty()) found.grounds.add({{std::move(fact)}, condition.place.offset});
  } catch (const expr::Error&) {
    return found;  // The condition itself tells of that.
  }
  return found;
}

Explainer::Finding Explainer::of_program(config::ProgramId id) {
  const expr::Program& program = in_.house.programs[id];
  return of_node(program, *expr::syntax_of(program).root);
}

Explainer::Finding Explainer::of_node(const expr::Program& program, const Node& node) {
  if (node.kind == Node::Kind::unary && node.op == Op::logical_not) {
    Finding found = of_node(program, node.child(0));
    found.truth = opposite(found.truth);
    return found;
  }
  if (node.kind != Node::Kind::lazy || (node.op != Op::and_left && node.op != Op::or_left))
    return of_leaf(program, node);
  return combined(std::vector{of_node(program, node.child(0)), of_node(program, node.child(1))},
                  expr::truth_from(node.op == Op::or_left));
}

/// The instructions of a part of an expression lie together, so a copy of the program can begin and end with them.
Explainer::Operand Explainer::evaluate(const expr::Program& program, const Node& node) {
  if (node.kind == Node::Kind::literal) return {node.value, expr::truth_from(expr::to_truth(node.value))};
  std::vector<std::uint32_t> offsets;
  expr::for_each_node(node, [&](const Node& each, const Node* /*parent*/) { offsets.push_back(each.offset); });
  Operand operand{Value::unknown()};
  std::uint32_t first = kNone;
  std::uint32_t end = 0;
  for (std::uint32_t at = 0; at + 1 < program.functions().front().length; ++at) {
    if (std::ranges::count(offsets, program.offsets()[at]) == 0) continue;
    first = std::min(first, at);
    end = at + 1;
    const expr::Instruction& step = program.code()[at];
    const config::Slot::Kind slot = config::Slot::unpack(step.c).kind;
    operand.calls_function |= step.op == Op::call_shared;
    operand.is_of_run |=
        step.op == Op::load_host && slot != config::Slot::Kind::variable && slot != config::Slot::Kind::item;
  }
  if (first == kNone) return operand;
  const bool is_whole = first == 0 && end + 1 == program.functions().front().length;
  expr::Program part = is_whole ? expr::Program{} : program;
  if (!is_whole) {
    expr::Bytecode cut = *program.bytecode;
    cut.code[end] = {Op::finish};
    if (first > 0) cut.code[0] = {.op = Op::jump, .c = first};
    part.bytecode = std::make_shared<const expr::Bytecode>(std::move(cut));
  }
  Evidence evidence;
  Rehearsal rehearsal{at_};
  rehearsal.evidence = &evidence;
  try {
    const Value value = in_.machine.run(is_whole ? program : part, rehearsal);
    operand.truth = value.is_entity() || !value.is_container() ? rehearsal.truth(value) : Truth::yes;
    operand.value = rehearsal.settled(value);
  } catch (const expr::Error&) {
    operand.value = Value::unknown();
  }
  operand.reads = std::move(evidence.reads);
  std::erase_if(operand.reads, [&](const Evidence::Read& each) {
    if (each.cell.kind == Cell::Kind::variable) return !in_.house.variables[each.cell.index].is_value();
    // What never changes, or what it does not have, is seldom a reason.
    return config::lists_word("canonical_id id name", each.member) ||
           (is_of_pack(program) && !each.member.empty() &&
            entity_member(in_.entities, each.cell.index, each.member).is_null());
  });
  return operand;
}

bool Explainer::is_of_pack(const expr::Program& program) const {
  return program.origin >= in_.house.origins.size() ||
         in_.house.pack_files.contains(in_.house.origins[program.origin].place.file);
}

bool Explainer::is_secret(const config::Variable& variable) const {
  return variable.kind == config::Variable::Kind::constant &&
         !same_data(in_.house.secrets.masked(variable.initial), variable.initial);
}

bool Explainer::names_secret(const Node& node) const {
  bool is_named = false;
  expr::for_each_node(node, [&](const Node& each, const Node* /*parent*/) {
    for (const std::string& name : {std::string{at_.prefix} + each.name, each.name}) {
      const VariableId id = each.kind == Node::Kind::name ? config::id_in(in_.house.variable_ids, name) : kNone;
      is_named |= id != kNone && is_secret(in_.house.variables[id]);
    }
  });
  return is_named;
}

/// A local, a trigger or a function may hold what a secret, a private variable or somebody's request gave it.
bool Explainer::may_be_private(const Node& node, const Operand& operand) const {
  if (!operand.is_of_run && !operand.calls_function) return false;
  const bool is_of_trigger = expr::print(node).starts_with("trigger.") && !expr::path_of(node).empty();
  return in_.house.has_private_values() || same_data(at_.trigger["kind"], "request") ||
         (!is_of_trigger &&
          std::ranges::any_of(in_.house.variables, [&](const config::Variable& each) { return is_secret(each); }));
}

Explainer::Finding Explainer::of_leaf(const expr::Program& program, const Node& node) {
  Operand leaf = evaluate(program, node);
  // Of `any(windows)` that is true, the windows that are shut have no part in it.
  if (node.kind == Node::Kind::call && node.name == (leaf.truth == Truth::yes ? "any" : "all") &&
      leaf.truth != Truth::unknown && node.children.size() == 1 && node.child(0).kind == Node::Kind::name) {
    std::erase_if(leaf.reads, [&](const Evidence::Read& each) {
      return each.cell.kind == Cell::Kind::entity &&
             same_data(in_.entities.facts(each.cell.index).current(), leaf.truth == Truth::no);
    });
  }
  Finding found{leaf.truth, is_comparison(node) ? of_comparison(program, node, leaf.truth) : Grounds{}};
  if (found.grounds.facts.empty()) found.grounds = of_reads(leaf.reads);
  // Whoever wrote it knows it again, and of a draw or the clock there is nothing else to say.
  const std::string source =
      found.grounds.facts.empty() && !is_of_pack(program) && node.kind != Node::Kind::literal ? expr::print(node) : "";
  if (!source.empty() && source.size() <= kLongestQuoted)
    found.grounds.facts = {fmt::format("`{}`{}", source,
                                       leaf.truth == Truth::unknown ? ""
                                       : leaf.truth == Truth::yes   ? " true"
                                                                    : " false")};
  found.grounds.which = found.grounds.facts.empty() ? 0
                                                    : config::combine(config::combine(program.origin, node.offset),
                                                                      static_cast<std::uint64_t>(leaf.truth)) +
                                                          found.grounds.which;
  return found;
}

Grounds Explainer::of_comparison(const expr::Program& program, const Node& node, Truth truth) {
  // By operator, from `<` on.
  constexpr std::array kHolds{" below", " at most", " above", " at least", "", ", not", "", ", not"};
  constexpr std::array kFails{" not below", " above", " not above", " below", ", not", "", ", not", ""};
  const std::array sides{evaluate(program, node.child(0)), evaluate(program, node.child(1))};
  if (truth == Truth::unknown || (sides[0].reads.empty() && !sides[0].is_of_run)) return {};
  Grounds grounds;
  std::array<std::string, 2> words;
  for (std::size_t at = 0; at < sides.size(); ++at) {
    const Grounds read = of_reads(sides[at].reads);
    const std::string value = names_secret(node.child(at)) ? "[secret]" : in_words(in_.entities, sides[at].value);
    const std::string source = expr::print(node.child(at));
    grounds.is_private |= read.is_private || may_be_private(node.child(at), sides[at]);
    if (read.facts.empty() && !sides[at].is_of_run) {
      words[at] = value;
    } else if (read.facts.size() == 1 &&
               (!expr::path_of(node.child(at)).empty() || read.facts[0].ends_with(' ' + value))) {
      words[at] = read.facts[0];
    } else if (!is_of_pack(program) && source.size() <= kLongestQuoted) {
      words[at] = read.facts.empty() ? fmt::format("{} {}", source, value)
                                     : fmt::format("`{}` {} ({})", source, value, in_words(read));
    } else {
      return {};
    }
  }
  const std::string_view relation =
      (truth == Truth::yes ? kHolds : kFails)[static_cast<std::size_t>(node.op) - static_cast<std::size_t>(Op::less)];
  // A lock that is not "locked" is off, which says it all.
  const bool is_plain =
      relation.empty() || (relation == ", not" && (sides[0].value.is_bool() || sides[1].value.is_absent()));
  grounds.facts = {is_plain ? words[0] : fmt::format("{}{} {}", words[0], relation, words[1])};
  if (is_plain && !sides[1].reads.empty()) grounds.facts.push_back(words[1]);
  return grounds;
}

/// The conditions that it reads and that hold, as when a window that is open lowers a target.
Grounds Explainer::behind_value(const expr::Program& program) {
  Grounds grounds;
  for (const auto& [cell, member] : evaluate(program, *expr::syntax_of(program).root).reads) {
    if (cell.kind == Cell::Kind::variable && in_.house.variables[cell.index].test &&
        in_.variables[cell.index].facts.is_on())
      grounds.add(behind(cell.index));
  }
  return grounds;
}

Grounds Explainer::behind(VariableId id) {
  const config::Variable& variable = in_.house.variables[id];
  const bool is_test = variable.test || (variable.kind == config::Variable::Kind::derived && !variable.statistic &&
                                         variable.source.kind == config::Field::Kind::expression &&
                                         in_.variables[id].facts.value.is_bool());
  const bool is_worked_out = variable.kind == config::Variable::Kind::derived &&
                             variable.source.kind == config::Field::Kind::expression && !variable.statistic;
  if ((!is_test && !is_worked_out) || outermost().followed_++ >= kMostFollowed) return {};
  Evaluation own{in_};
  own.prefix = std::string_view{variable.name}.substr(0, variable.name.rfind('.') + 1);
  Explainer inner{own};
  inner.outermost_ = &outermost();
  if (!is_test) return inner.behind_value(in_.house.programs[variable.source.program]);
  return (variable.test ? inner.of(*variable.test, in_.variables[id].memories)
                        : inner.of_program(variable.source.program))
      .grounds;
}

Grounds Explainer::of_reads(std::span<const Evidence::Read> reads) {
  Grounds grounds;
  Grounds last_resort;
  for (const auto& [cell, member] : reads) {
    if (cell.kind == Cell::Kind::entity) {
      grounds.add({{member_in_words(in_.entities, cell.index, member)}});
      continue;
    }
    const config::Variable& variable = in_.house.variables[cell.index];
    if (!variable.is_value()) continue;
    Grounds own = behind(cell.index);
    own.is_private |= variable.is_private;
    const Value value = in_.variables[cell.index].facts.current();
    const bool is_packs = in_.house.pack_files.contains(variable.place.file);
    // The names of a pack's own conditions mean nothing to whoever uses it, nor do the insides of its lists.
    if (own.facts.empty() || !value.is_bool() || (outermost_ == nullptr && !is_packs)) {
      const std::string fact = is_packs && value.is_container() ? "what " + variable.name + " has noted"
                                                                : variable.name + ' ' + in_words(in_.entities, value);
      own.facts = {own.facts.empty() ? fact : fmt::format("{} ({})", fact, in_words(own))};
    }
    (is_packs && value.is_container() ? last_resort : grounds).add(own);
  }
  return grounds.facts.empty() ? last_resort : grounds;
}

}  // namespace lamplighter::engine
