#include <array>
#include <cmath>
#include <numeric>

#include "expr/builtins/builtins.hpp"
#include "expr/freeze.hpp"
#include "expr/vm/operators.hpp"

namespace lamplighter::expr {
namespace {

Value round_to(Call& call) {
  call.budget().spend(10);
  const double factor = power(10, call.number(1));
  const double scaled = call.number(0) * factor;
  const double below = std::floor(scaled);
  return std::copysign(scaled - below >= 0.5 ? below + 1 : below, scaled) / factor;
}

Value sign(Call& call) {
  const double number = call.number(0);
  return number == 0 || std::isnan(number) ? number : std::copysign(1.0, number);
}

void find_extreme(Call& call, const Value& given, double direction, Value& best, int depth) {
  const Value value = depth == 1 ? call.measured(given) : call.known(given);
  if (value.is_array()) {
    check_depth(depth);
    call.budget().spend(value.items().size() * 2);
    for (const Value& item : value.items()) find_extreme(call, item, direction, best, depth + 1);
  } else if (value.is_number() && !std::isnan(value.as_number()) &&
             (best.is_null() || value.as_number() * direction > best.as_number() * direction)) {
    best = value;
  }
}

Value extreme(Call& call, double direction) {
  Value best;
  for (std::size_t at = 0; at < call.size(); ++at) find_extreme(call, call.raw(at), direction, best, 1);
  return best;
}

double constrained(double number, double low, double high) {
  if (number < low) return low;
  return number > high ? high : number;
}

Value constrain(Call& call) {
  const auto number = [&](std::size_t index) { return float_of(call.measured(call.raw(index)), call.budget()); };
  return constrained(number(0), number(1), number(2));
}

Value scale(Call& call) {
  const double from_start = call.number(1);
  const double from_end = call.number(2);
  const double to_start = call.number(3);
  const double number = constrained(float_of(call.measured(call.raw(0)), call.budget()), std::min(from_start, from_end),
                                    std::max(from_start, from_end));
  return ((number - from_start) * (call.number(4) - to_start) / (from_end - from_start)) + to_start;
}

/// The numbers among an array's elements. An entity that is on counts as 1, so that `sum(zones)`
/// says how many are.
std::vector<double> numbers_in(Call& call) {
  std::vector<double> numbers;
  if (!call.value(0).is_array()) return numbers;
  numbers.reserve(call.items(0).size());
  for (const Value& item : call.items(0)) {
    const Value value = call.known(item);
    if (value.is_number() || (item.is_entity() && value.is_bool())) numbers.push_back(to_number(value));
  }
  return numbers;
}

double total(const std::vector<double>& numbers) { return std::accumulate(numbers.begin(), numbers.end(), 0.0); }

Value mean(Call& call) {
  const std::vector<double> numbers = numbers_in(call);
  return numbers.empty() ? Value{} : Value{total(numbers) / static_cast<double>(numbers.size())};
}

Value median(Call& call) {
  std::vector<double> numbers = numbers_in(call);
  std::erase_if(numbers, [](double number) { return std::isnan(number); });
  if (numbers.empty()) return {};
  call.budget().spend(numbers.size() * 24);
  std::ranges::sort(numbers);
  const std::size_t middle = numbers.size() / 2;
  return numbers.size() % 2 == 1 ? numbers[middle] : (numbers[middle - 1] + numbers[middle]) / 2;
}

Value random_integer(Call& call) {
  const double low = std::ceil(call.number(0));
  const double high = std::floor(call.number(1));
  if (!(low <= high) || !std::isfinite(high - low))
    call.fail("needs a lowest and a highest whole number, in that order");
  return low + std::floor(call.host().random().uniform() * (high - low + 1));
}

constexpr auto kNumberBuiltins = std::to_array<Builtin>({
    {"abs", [](Call& call) -> Value { return std::abs(call.number(0)); }},
    {"floor", [](Call& call) -> Value { return std::floor(call.number(0)); }},
    {"ceil", [](Call& call) -> Value { return std::ceil(call.number(0)); }},
    {"trunc", [](Call& call) -> Value { return std::trunc(call.number(0)); }},
    {"sqrt", [](Call& call) -> Value { return std::sqrt(call.number(0)); }},
    {"exp", [](Call& call) -> Value { return std::exp(call.number(0)); }},
    {"log", [](Call& call) -> Value { return std::log(call.number(0)); }},
    {"sin", [](Call& call) -> Value { return std::sin(call.number(0)); }},
    {"cos", [](Call& call) -> Value { return std::cos(call.number(0)); }},
    {"tan", [](Call& call) -> Value { return std::tan(call.number(0)); }},
    {"asin", [](Call& call) -> Value { return std::asin(call.number(0)); }},
    {"acos", [](Call& call) -> Value { return std::acos(call.number(0)); }},
    {"atan", [](Call& call) -> Value { return std::atan(call.number(0)); }},
    {"atan2", [](Call& call) -> Value { return std::atan2(call.number(0), call.number(1)); }},
    {"hypot", [](Call& call) -> Value { return std::hypot(call.number(0), call.number(1)); }},
    {"pow", [](Call& call) -> Value { return power(call.number(0), call.number(1)); }},
    {"sign", sign},
    {"round", round_to},
    {"min", [](Call& call) { return extreme(call, -1); }},
    {"max", [](Call& call) { return extreme(call, 1); }},
    {"constrain", constrain},
    {"scale", scale},
    {"sum", [](Call& call) -> Value { return total(numbers_in(call)); }},
    {"mean", mean},
    {"median", median},
    {"random", [](Call& call) -> Value { return call.host().random().uniform(); }, Builtin::Trait::draws},
    {"randomInt", random_integer, Builtin::Trait::draws},
});

}  // namespace

std::span<const Builtin> number_builtins() { return kNumberBuiltins; }

}  // namespace lamplighter::expr
