// Which values of an input are worth trying, going by how the expressions use it.

#include <algorithm>
#include <cmath>

#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/syntax/tree.hpp"
#include "rehearse/cone.hpp"

namespace lamplighter::rehearse {
namespace {

using config::EntityKind;
using config::House;
using config::Mention;
using config::Thing;
using expr::Node;
using expr::Value;

/// A sensor with more has its first ones tried.
constexpr std::size_t kMostThresholds = 12;

struct Usage {
  bool is_number = false;
  /// It is only ever compared with constants, or taken for true or false.
  bool is_plain = true;
  bool is_truth = false;
  bool is_beside_number = false;
  /// An event waits for it to go on or off.
  bool is_switch = false;
  /// A change counts even between two values that no comparison tells apart.
  bool is_followed = false;
  std::set<double> thresholds;
  std::set<std::string> words;
};

/// Whether a node is arithmetic, an ordering, a function of numbers, or a comparison with a number.
bool takes_numbers(const Node& node) {
  using expr::Op;
  if (node.kind == Node::Kind::call)
    return std::ranges::count(config::words_of("min max abs round floor ceil mean median constrain float int"),
                              node.name) > 0;
  if ((node.op >= Op::equal && node.op <= Op::not_same) || node.op == Op::if_present)
    return node.child(0).value.is_number() || node.child(1).value.is_number();
  return (node.op >= Op::add && node.op <= Op::shift_unsigned) ||
         (node.op >= Op::less && node.op <= Op::greater_equal) || node.op == Op::negate || node.op == Op::to_number;
}

/// `offset` is that of a name, or of the operator that has it as its right side.
bool is_used_as_number(const expr::Program& program, std::uint32_t offset) {
  bool found = false;
  for_each_node(*expr::syntax_of(program).root, [&](const Node& node, const Node* parent) {
    const Node* name = &node;
    while (name->is_member()) name = name->children[0];
    if (name->offset != offset) return;
    found |= name->kind == Node::Kind::name ? parent != nullptr && takes_numbers(*parent) : takes_numbers(node);
  });
  return found;
}

/// Whether it has any text besides the names of members.
bool has_text(const expr::Program& program) {
  bool found = false;
  for_each_node(*expr::syntax_of(program).root, [&](const Node& node, const Node* parent) {
    found |= node.is_text() && (parent == nullptr || !parent->is_member());
  });
  return found;
}

class UsageFinder {
 public:
  UsageFinder(const House& house, const Cone& cone) : house_{house}, cone_{cone} {}

  /// `is_direct`: its mentions say what type it is. Otherwise they only add thresholds.
  void follow(const Thing& thing, const std::string& attribute, bool is_direct) {
    const bool is_own = seen_.empty();
    if (!seen_.insert(thing).second) return;
    // A whole entity that goes elsewhere takes its attributes along.
    if (is_own)
      usage.is_plain = !cone_.footprint.handed_on.contains(thing) &&
                       std::ranges::none_of(cone_.footprint.mentions, [&](const Mention& each) {
                         return each.thing == thing && each.member.empty() && each.use == Mention::Use::other;
                       });
    std::set<config::ProgramId> programs;
    // The constants of an expression that only takes it for true or false are about something else.
    std::set<config::ProgramId> weighing;
    for (const Mention& each : cone_.footprint.mentions) {
      if (each.thing != thing || (each.member == "state" ? "" : each.member) != attribute) continue;
      usage.is_number |= is_direct && (each.use == Mention::Use::beside_number ||
                                       is_used_as_number(house_.programs[each.program], each.offset));
      usage.is_plain &= !is_own || each.use != Mention::Use::other;
      usage.is_beside_number |= is_own && each.use == Mention::Use::beside_number;
      usage.is_truth |= is_own && each.use == Mention::Use::truth;
      programs.insert(each.program);
      if (each.use != Mention::Use::truth) weighing.insert(each.program);
    }
    for (const config::ProgramId id : weighing) add_constants(id, thing);
    for (const config::Event* event : cone_.footprint.events) add_filters(*event, thing, attribute);
    for (const config::VariableId id : cone_.variables) {
      const config::Variable& variable = house_.variables[id];
      const bool is_member = variable.kind == config::Variable::Kind::list &&
                             config::footprint_of_variable(house_, id).reads.contains(thing);
      if (is_member || (variable.kind == config::Variable::Kind::derived && programs.contains(variable.source.program)))
        follow({Thing::Kind::variable, id}, {}, is_direct && is_member);
    }
  }

  Usage usage;

 private:
  [[nodiscard]] Value first_value(const Thing& thing) const {
    if (thing.kind == Thing::Kind::variable) return house_.variables[thing.index].initial;
    return house_.entities[thing.index].is_virtual() ? house_.entities[thing.index].settings["state"] : Value{};
  }

  void add_constants(config::ProgramId id, const Thing& thing) {
    std::vector<double> numbers;
    const bool may_meet_words = has_text(house_.programs[id]);
    for (const Value& constant : house_.programs[id].constants) {
      if (constant.is_number() && std::isfinite(constant.as_number())) numbers.push_back(constant.as_number());
      const bool is_member = std::ranges::any_of(cone_.footprint.mentions, [&](const Mention& each) {
        return constant.is_string() && each.member == constant.as_text();
      });
      if (constant.is_string() && !is_member && may_meet_words) usage.words.emplace(constant.as_text());
    }

    // In `temperature < target - 0.5`, the constant is an offset from another value.
    for (const Mention& other : cone_.footprint.mentions) {
      const Value base = other.program == id && other.thing != thing ? first_value(other.thing) : Value{};
      if (!base.is_number()) continue;

      usage.thresholds.insert(base.as_number());
      for (const double offset : numbers)
        usage.thresholds.insert({base.as_number() - offset, base.as_number() + offset});
    }
    usage.thresholds.insert(numbers.begin(), numbers.end());
  }

  void add_filters(const config::Event& event, const Thing& thing, const std::string& attribute) {
    const auto is_about = [&](const config::Subject& subject) {
      const std::vector<config::EntityId> entities = config::fixed_subjects(house_, subject);
      return subject.attribute == attribute &&
             (thing.kind == Thing::Kind::variable ? subject.variable == thing.index
                                                  : std::ranges::count(entities, thing.index) > 0);
    };
    if (std::ranges::none_of(event.subjects, is_about)) return;
    usage.is_followed |= event.kind == config::Event::Kind::changed;
    const bool is_button =
        thing.kind == Thing::Kind::entity && house_.entities[thing.index].domain->kind == EntityKind::button;
    for (const config::Field* limit : {&event.options().above, &event.options().below}) {
      usage.is_number |= limit->is_given();
      if (limit->value.is_number()) usage.thresholds.insert(limit->value.as_number());
    }
    for (const auto* filter : {&event.from, &event.to}) {
      const Value given = *filter && (*filter)->is_constant() ? (*filter)->value : Value{};
      for (const Value& each : given.is_array() ? given.items() : expr::Items{given}) {
        usage.is_number |= each.is_number();
        usage.is_switch |= each.is_bool() || (each.is_string() && config::parse_switch_word(each.as_text()));
        if (each.is_number()) usage.thresholds.insert(each.as_number());
        if (each.is_string() && (is_button || !config::parse_switch_word(each.as_text())))
          usage.words.emplace(each.as_text());
      }
    }
  }

  const House& house_;
  const Cone& cone_;
  std::set<Thing> seen_;
};

/// A second number for each stretch between thresholds in which `numbers` has one.
std::set<double> neighbours_of(const std::set<double>& numbers, const std::set<double>& thresholds,
                               const config::Domain& domain) {
  std::set<double> neighbours;
  for (const double number : numbers) {
    if (thresholds.contains(number)) continue;
    const auto above = thresholds.upper_bound(number);
    const double threshold = above == thresholds.end() ? *thresholds.rbegin() : *above;
    if (domain.step > 0) {
      neighbours.insert({number - domain.step, number + domain.step});
    } else {
      neighbours.insert((std::clamp(number, domain.min, domain.max) + threshold) / 2);
    }
  }
  return neighbours;
}

std::vector<Value> numbers_around(const Usage& usage, const config::Domain& domain, const Value& first) {
  std::set<double> thresholds = usage.thresholds;
  if (thresholds.empty()) thresholds.insert(first.is_number() ? first.as_number() : 0);
  while (thresholds.size() > kMostThresholds) thresholds.erase(std::prev(thresholds.end()));
  std::set<double> numbers = thresholds;
  const double reach = std::max(domain.step, 1.0);
  numbers.insert({*thresholds.begin() - reach, *thresholds.rbegin() + reach});
  for (auto low = thresholds.begin(), high = std::next(low); high != thresholds.end(); low = high++)
    numbers.insert((*low + *high) / 2);
  if (usage.is_followed) numbers.merge(neighbours_of(numbers, thresholds, domain));
  std::vector<Value> values;
  if (first.is_number()) values.push_back(first);
  for (double number : numbers) {
    const double origin = std::isfinite(domain.min) ? domain.min : 0;
    if (domain.step > 0) number = origin + (std::round((number - origin) / domain.step) * domain.step);
    const Value value = std::clamp(std::round(number * 1e6) / 1e6, domain.min, domain.max);
    if (std::ranges::none_of(values, [&](const Value& each) { return same_data(each, value); }))
      values.push_back(value);
  }
  return values;
}

/// Whether some action turns it on or off, which says that it is a switch.
bool is_switched(const House& house, const Cone& cone, config::EntityId entity) {
  return std::ranges::any_of(cone.footprint.actions, [&](const config::Action* action) {
    const auto* write = std::get_if<config::action::Write>(&action->what);
    return write != nullptr && write->mode != config::action::Write::Mode::set &&
           std::ranges::any_of(write->parts, [&](const config::action::Write::Part& part) {
             return std::ranges::count(config::fixed_targets(house, part.target.entities), entity) > 0;
           });
  });
}

bool copies_values(const House& house, const config::Entity& entity) {
  return (entity.partner != config::kNone && !house.entities[entity.partner].domain->is_binary()) ||
         std::ranges::any_of(entity.groups, [&](config::GroupId id) { return house.groups[id].same; });
}

/// Where it is not known what a value meets, these lie beyond every number in the rules, even if they are subtracted.
std::set<double> far_numbers(const House& house, const Cone& cone) {
  double largest = -1;
  for (const config::ProgramId id : cone.footprint.programs) {
    for (const Value& constant : house.programs[id].constants) {
      if (constant.is_number() && std::isfinite(constant.as_number()))
        largest = std::max(largest, std::abs(constant.as_number()));
    }
  }
  return largest < 0 ? std::set<double>{} : std::set{0.0, (2 * largest) + 1};
}

std::vector<Value> words_to_try(const Usage& usage, const config::Domain& domain, const Value& first) {
  std::vector<Value> values;
  if (!first.is_null()) values.push_back(first);
  const std::vector<std::string> words =
      domain.options.empty() ? std::vector<std::string>{usage.words.begin(), usage.words.end()} : domain.options;
  if (domain.options.empty() && (first.is_string() || !words.empty())) values.emplace_back("something else");
  if (domain.options.empty() && usage.is_truth && !values.empty() && !same_data(first, "")) values.emplace_back("");
  if (domain.options.empty() && usage.is_followed && !values.empty()) values.emplace_back("another thing");
  for (const std::string& word : words) {
    if (!same_data(first, word)) values.emplace_back(word);
  }
  return values;
}

void choose_presses(const Usage& usage, Cone::Input& input) {
  input.values = {"single"};
  std::ranges::copy_if(usage.words, std::back_inserter(input.values),
                       [](const auto& word) { return word != "single"; });
  input.values.insert(input.values.end(), usage.thresholds.begin(), usage.thresholds.end());
  input.values.emplace_back("something else");
  input.is_complete &= usage.is_plain;
}

Usage usage_of(const House& house, const Cone& cone, const Cone::Input& input) {
  const bool is_variable = input.kind == Cone::Input::Kind::variable;
  UsageFinder finder{house, cone};
  finder.follow({is_variable ? Thing::Kind::variable : Thing::Kind::entity, input.index}, input.attribute, true);
  Usage& usage = finder.usage;
  if (is_variable || !input.attribute.empty()) return usage;
  const config::Entity& entity = house.entities[input.index];
  // A binding or a group passes its value on to others.
  if (entity.partner != config::kNone) finder.follow({Thing::Kind::entity, entity.partner}, {}, true);
  if (input.kind != Cone::Input::Kind::press) usage.is_plain &= !copies_values(house, entity);
  // Any change may be taken for a person's.
  usage.is_followed |= cone.footprint.writes.contains({Thing::Kind::entity, input.index}) || cone.minds_actor;
  return usage;
}

}  // namespace

void choose_values(const House& house, const Cone& cone, Cone::Input& input) {
  static const config::Domain any;
  const config::Entity* entity = input.kind == Cone::Input::Kind::variable ? nullptr : &house.entities[input.index];
  const bool is_state = entity != nullptr && input.attribute.empty();
  const config::Domain& domain = is_state ? *entity->domain : any;
  const Value first = entity == nullptr      ? house.variables[input.index].initial
                      : entity->is_virtual() ? entity->settings["state"]
                                             : Value{};
  Usage usage = usage_of(house, cone, input);
  if (input.kind == Cone::Input::Kind::press) {
    if (!entity->is_virtual()) choose_presses(usage, input);
    return;
  }
  const bool may_be_any = !domain.wants_text() && domain.kind != EntityKind::number && first.is_null();
  if (domain.is_binary() || first.is_bool() ||
      (is_state && may_be_any && usage.words.empty() && !usage.is_beside_number &&
       is_switched(house, cone, input.index))) {
    input.values = {expr::to_truth(first), !expr::to_truth(first)};
    return;
  }
  input.is_complete &= usage.is_plain || !domain.options.empty();
  const std::set<double> far = usage.is_plain ? std::set<double>{} : far_numbers(house, cone);
  const bool has_unit = is_state && !entity->details["unit"].is_null();
  if (domain.kind == EntityKind::number || first.is_number() || (may_be_any && (usage.is_number || has_unit))) {
    if (usage.is_truth) usage.thresholds.insert(0);
    usage.thresholds.insert(far.begin(), far.end());
    input.is_complete &= usage.thresholds.size() <= kMostThresholds;
    input.values = numbers_around(usage, domain, first);
    // It may be compared with words as well.
    if (may_be_any && usage.is_plain) input.values.insert(input.values.end(), usage.words.begin(), usage.words.end());
    if (may_be_any && usage.is_switch) input.values.insert(input.values.end(), {false, true});
    return;
  }
  input.values = words_to_try(usage, domain, first);
  if (input.values.empty() || (may_be_any && (usage.is_switch || usage.is_truth)))
    input.values.insert(input.values.end(), {false, true});
  if (may_be_any && !far.empty()) input.values.emplace_back(*far.rbegin());
}

}  // namespace lamplighter::rehearse
