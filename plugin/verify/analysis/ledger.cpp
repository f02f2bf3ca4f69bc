#include "verify/analysis/ledger.hpp"

#include <fmt/core.h>

#include <cmath>

#include "expr/compiler.hpp"
#include "expr/convert.hpp"
#include "expr/json.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::verify {
namespace {

using expr::Op;

/// What still grows after so many passes is taken to grow for ever.
constexpr int kMostGrowths = 8;
constexpr std::size_t kMostTerms = 512;

template <class Work>
Value with_no_house(const Work& work) {
  static const expr::Zone zone;
  expr::LoneHost host{0, zone, 0};
  expr::Budget budget;
  budget.reset(expr::limits::kInstructions);
  return work(host, budget);
}

ValueFunction unknown_if_failing(ValueFunction function) {
  return [function = std::move(function)](const Value& input) {
    try {
      return function(input);
    } catch (const expr::Error&) {
      return Value::unknown();
    }
  };
}

}  // namespace

void Conduct::add(const Conduct& other) {
  for (const auto& [source, interest] : other.interests) {
    Interest& own = interests[source];
    own.questions.insert(interest.questions.begin(), interest.questions.end());
    own.thresholds.insert(interest.thresholds.begin(), interest.thresholds.end());
    own.words.insert(interest.words.begin(), interest.words.end());
    for (const auto flag : {&Interest::is_followed, &Interest::is_heard, &Interest::minds_actor,
                            &Interest::minds_writes, &Interest::minds_absence})
      own.*flag |= interest.*flag;
  }
  const auto merge = [&](auto... sets) { ((this->*sets).insert((other.*sets).begin(), (other.*sets).end()), ...); };
  merge(&Conduct::reads, &Conduct::writes, &Conduct::doubts, &Conduct::doubts_about, &Conduct::events,
        &Conduct::timetables, &Conduct::lengths);
  for (const auto flag : {&Conduct::aims_anywhere, &Conduct::reads_actor, &Conduct::minds_all_actors,
                          &Conduct::has_guarded_actions, &Conduct::checks_results})
    this->*flag |= other.*flag;
}

Term extended(const Term& term, const std::string& step, const ValueFunction& function) {
  return {term.source, term.formula + '|' + step, false, term.has_rival,
          unknown_if_failing([inner = term.of, function](const Value& input) { return function(inner(input)); })};
}

std::string Ledger::cited(std::string_view what) const {
  return fmt::format("{} ({})", what, house.sources.cite_shortly(place));
}

Flow Ledger::load(const Cell& cell) const {
  const auto found = cells_.find(cell);
  return found == cells_.end() ? Flow{} : found->second;
}

void Ledger::store(const Cell& cell, const Flow& flow) {
  Flow& kept = cells_[cell];
  const bool is_endless = growths_[cell] >= kMostGrowths || kept.terms.size() > kMostTerms;
  if (!is_endless) {
    if (kept.add(flow)) grown_.insert(cell);
    return;
  }
  if (!kept.is_other) grown_.insert(cell);
  kept.widen();
  Flow rest = flow;
  if (!std::exchange(rest.terms, {}).empty()) doubt("a value that builds on itself and on an input");
  if (kept.add(rest)) grown_.insert(cell);
}

bool Ledger::end_pass() {
  for (const Cell& each : grown_) ++growths_[each];
  return !std::exchange(grown_, {}).empty();
}

Flow Ledger::read(const Source& source) {
  conduct().reads.insert(source.part);
  Flow flow = load(source);
  const bool is_entity = source.part.kind == Part::Kind::entity;
  if (!is_entity && house.variables[source.part.index].kind != config::Variable::Kind::stored) return flow;
  conduct().interests[source];
  const auto [given, is_new] = from_world_.try_emplace(source);
  if (is_new) {
    const Range range = ranges.of(source);
    for (const Value& each : range.values) given->second.add(each);
    if (range.is_open()) given->second.terms.push_back({.source = source, .may_be_text = range.has_texts});
    if (const std::optional<Value> first = ranges.first(source)) given->second.add(*first);
    if (is_entity && !house.entities[source.part.index].is_virtual()) given->second.add(Value::unknown());
    if (source.attribute == "brightness") given->second.add(0);
  }
  flow.add(given->second);
  // What is written to an entity, or to an attribute, that is worked out.
  if (is_entity) flow.add(load({{Part::Kind::entity, kNone}}));
  if (!source.attribute.empty()) flow.add(load({source.part, "*"}));
  return flow;
}

Flow Ledger::settled(const Flow& flow) {
  Flow result = flow;
  std::erase_if(result.constants, [](const Value& each) { return each.is_entity(); });
  for (const Value& each : flow.constants) {
    if (each.is_entity()) result.add(read({{Part::Kind::entity, each.as_entity()}}));
  }
  return result;
}

Flow Ledger::settled_deeply(const Flow& flow) {
  Flow result = settled(flow);
  const Flow inner = result.content();
  if (std::ranges::none_of(inner.constants, &Value::is_entity)) return result;
  std::erase_if(result.constants, [](const Value& each) { return each.is_container(); });
  result.leaves.clear();
  result.add_container_of(exactly(inner, "a list"));
  return result;
}

Flow Ledger::exactly(const Flow& flow, std::string_view use, bool is_passed_on) {
  Flow result = settled_deeply(flow);
  for (const Term& each : result.terms) {
    usages[each.source].is_opaque |= !is_passed_on;
    const std::string& attribute = each.source.attribute;
    doubt(fmt::format("every value of {}{}{} in {}", ranges.name_of(each.source.part), attribute.empty() ? "" : ".",
                      attribute, use));
  }
  if (result.is_trigger || result.is_result) doubt(fmt::format("a whole trigger or result in {}", use));
  result.is_other |= !result.terms.empty() || result.is_trigger || result.is_result;
  result.is_trigger = result.is_result = false;
  result.terms.clear();
  return result;
}

Flow Ledger::truth(const Flow& flow) {
  const Flow value = settled(flow);
  for (const Term& term : value.terms) {
    ask(term, "true", [](const Value& each) { return each.is_unknown() ? each : Value{expr::to_truth(each)}; });
    usages[term.source].as_truth = true;
    cut(term, 0);
    // A device's text is true or false by its meaning.
    if (!term.may_be_text) continue;
    ask(term, "word", [](const Value& each) {
      const std::optional<bool> word = each.is_string() ? config::parse_state_word(each.as_text()) : std::nullopt;
      return word ? Value{*word} : Value{};
    });
  }
  const bool has_text_state =
      std::ranges::any_of(flow.constants, &Value::is_entity) && std::ranges::any_of(value.constants, &Value::is_string);
  if (!value.is_listed() || has_text_state) return any_truth();
  return fold({&value, 1}, [](std::span<const Value> each) {
    return each[0].is_unknown() ? each[0] : Value{expr::to_truth(each[0])};
  });
}

void Ledger::ask(const Term& term, const std::string& text, const ValueFunction& question) {
  const Term whole = extended(term, text, question);
  conduct().interests[term.source].questions.try_emplace(whole.formula, whole.of);
}

void Ledger::cut(const Term& term, double number) {
  Interest& interest = conduct().interests[term.source];
  for (const Op op : {Op::less, Op::less_equal}) {
    const Term whole = extended(term, fmt::format("{} {}", static_cast<int>(op), number),
                                [=](const Value& each) { return apply(op, each, number); });
    interest.thresholds.try_emplace(whole.formula, whole.of);
    if (term.has_rival) interest.questions.try_emplace(whole.formula, whole.of);
  }
}

void Ledger::compare(const Term& term, Op op, const Value& constant) {
  if (constant.is_unknown() || constant.is_container()) return;
  ask(term, fmt::format("{} {}", static_cast<int>(op), expr::to_json(constant)),
      [=](const Value& each) { return apply(op, each, constant); });
  const double number = expr::to_number(constant);
  if (!std::isnan(number)) cut(term, number);
  if (constant.is_string() && (term.formula.empty() || term.may_be_text))
    conduct().interests[term.source].words.emplace(constant.as_text());
  usages[term.source].as_word |= constant.is_string() && std::isnan(number);
  usages[term.source].as_number |= (constant.is_number() || constant.is_string()) && !std::isnan(number);
}

Value Ledger::apply(Op op, const Value& left, const Value& right) {
  return with_no_house(
      [&](expr::Host& host, expr::Budget& budget) { return expr::apply_binary(op, left, right, host, budget); });
}

Value Ledger::apply(Op op, const Value& operand) {
  return with_no_house(
      [&](expr::Host& host, expr::Budget& budget) { return expr::apply_unary(op, operand, host, budget); });
}

std::function<Value(std::span<const Value>)> Ledger::builtin(const std::string& name, std::size_t arguments) {
  std::vector<std::string> parameters;
  std::string source = name + '(';
  for (std::size_t at = 0; at < arguments; ++at)
    source += (at == 0 ? "" : ",") + parameters.emplace_back(fmt::format("a{}", at));
  std::shared_ptr<const expr::Program>& program = builtins_[source];
  if (!program) program = std::make_shared<const expr::Program>(expr::compile(source + ')', parameters).program);
  return [program, &zone = house.zone](std::span<const Value> values) {
    expr::LoneHost host{0, zone, 0};
    return expr::Machine{}.run(*program, host, values);
  };
}

}  // namespace lamplighter::verify
