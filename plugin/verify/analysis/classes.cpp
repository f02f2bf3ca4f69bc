#include "verify/analysis/classes.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "expr/convert.hpp"
#include "expr/text/unicode.hpp"
#include "model/attributes.hpp"

namespace lamplighter::verify {
namespace {

/// Far beyond any reading, and small enough that calculations stay finite.
constexpr double kLargest = 1e15;

/// Neighbouring numbers have neighbouring ranks.
std::int64_t rank_of(double number) {
  const auto bits = std::bit_cast<std::int64_t>(number);
  return bits < 0 ? INT64_MIN - bits : bits;
}
double number_at(std::int64_t rank) { return std::bit_cast<double>(rank < 0 ? INT64_MIN - rank : rank); }

/// The least number at which a threshold's answer differs from what it is far below, if there is one.
std::optional<double> place_of(const ValueFunction& threshold) {
  const Value below = threshold(-kLargest);
  if (same_data(below, threshold(kLargest))) return std::nullopt;
  std::int64_t low = rank_of(-kLargest);
  std::int64_t high = rank_of(kLargest);
  while (low + 1 < high) {
    const std::int64_t middle = std::midpoint(low, high);
    (same_data(below, threshold(number_at(middle))) ? low : high) = middle;
  }
  return number_at(high);
}

/// The two plainest numbers from `low` up to but not including `high`, near whichever end is a threshold.
void add_plainest(double low, double high, std::vector<double>& numbers) {
  const std::size_t wanted = numbers.size() + 2;
  const auto add = [&](double number) {
    if (numbers.size() < wanted && number >= low && number < high && std::ranges::count(numbers, number) == 0)
      numbers.push_back(number + 0.0);
  };
  for (double scale = 1; scale < kLargest; scale *= 10) {
    for (const double off : {0, 1, 2})
      add(std::isinf(low) ? (std::ceil(high * scale) - off) / scale : (std::floor(low * scale) + off) / scale);
  }
  add(low);
  add(std::nextafter(low, high));
}

std::vector<double> numbers_for(const Interest& interest, const config::Domain& domain) {
  std::set<double> places;
  for (const auto& [formula, threshold] : interest.thresholds) {
    if (const std::optional<double> place = place_of(threshold)) places.insert(*place);
  }
  if (places.empty()) places.insert(1);
  for (const double end : {domain.min, std::nextafter(domain.max, HUGE_VAL)}) {
    if (std::isfinite(end)) places.insert(end);
  }
  std::vector<double> numbers;
  double low = -HUGE_VAL;
  for (const double high : places) add_plainest(std::exchange(low, high), high, numbers);
  add_plainest(low, HUGE_VAL, numbers);
  const double origin = std::isfinite(domain.min) ? domain.min : 0;
  for (const double place : domain.step > 0 ? places : std::set<double>{}) {
    for (const double off : {-2, -1, 0, 1, 2})
      numbers.push_back(origin + ((std::round((place - origin) / domain.step) + off) * domain.step));
  }
  std::erase_if(numbers, [&](double each) { return each < domain.min || each > domain.max; });
  return numbers;
}

/// Text has a meaning as a number, which `float()` reads more leniently than a comparison; and one as on or off.
void add_texts(const Interest& interest, const std::vector<double>& numbers, std::vector<Value>& values) {
  for (const std::string& word : interest.words) values.emplace_back(word);
  for (const char* word : {"other", "another", "something else"}) values.emplace_back(word);
  for (const std::string& word : interest.words) {
    const std::string lower = expr::to_lower(word);
    const std::string upper = expr::to_upper(word);
    const std::size_t first = word.empty() || static_cast<unsigned char>(word[0]) > 0x7F ? 0 : 1;
    for (const std::string& each : {word, lower, upper, upper.substr(0, first) + lower.substr(first),
                                    lower.substr(0, first) + upper.substr(first)})
      values.insert(values.end(), {each, each + ' ', ' ' + each});
  }
  for (const char* ending : {"", "e0", "e00", " x", " y"}) {
    for (const double number : numbers) values.emplace_back(expr::to_text(number) + ending);
  }
  for (const char* word : {"on", "off", "yes", "no", "true", "false", "", " "}) values.emplace_back(word);
}

/// What the source holds when the world gives it a value; nothing if it takes no such value.
std::optional<Value> accepted(const House& house, const Source& source, const Value& value) {
  try {
    if (source.part.kind == Part::Kind::variable) {
      const config::Variable& variable = house.variables[source.part.index];
      return config::to_variable(variable.type,
                                 value.is_string() ? config::to_variable(variable.plain_type, value) : value);
    }
    const config::Entity& entity = house.entities[source.part.index];
    if (!source.attribute.empty()) return value;
    if (entity.is_virtual()) return config::to_setting(*entity.domain, true, value)["state"];
    return value.is_string() && config::is_absence_word(value.as_text()) ? std::nullopt : std::optional{value};
  } catch (const expr::Error&) {
    return std::nullopt;
  }
}

config::Domain limits_of(const House& house, const Source& source) {
  if (source.part.kind != Part::Kind::entity) return {};
  const config::Entity& entity = house.entities[source.part.index];
  if (config::attribute_named(source.attribute).is_percentage)
    return {.min = source.attribute == "brightness" ? 1.0 : 0.0, .max = 100};
  return entity.is_virtual() && source.attribute.empty() ? *entity.domain : config::Domain{};
}

}  // namespace

std::vector<Value> classes_of(const House& house, const Ranges& ranges, const Source& source,
                              const Interest& interest) {
  const Range range = ranges.of(source);
  if (!range.is_open()) return range.values;
  const bool is_entity = source.part.kind == Part::Kind::entity;
  std::vector<Value> chosen = is_entity ? range.values : std::vector<Value>{};
  std::vector<Value> candidates;
  if (const std::optional<Value> first = ranges.first(source); first && !first->is_missing())
    candidates.push_back(*first);
  const std::vector<double> numbers = numbers_for(interest, limits_of(house, source));
  if (range.has_numbers) candidates.insert(candidates.end(), numbers.begin(), numbers.end());
  if (range.has_texts) add_texts(interest, numbers, candidates);
  candidates.insert(is_entity ? candidates.end() : candidates.begin() + 1, range.values.begin(), range.values.end());
  std::map<std::string, int> counts;
  for (const Value& candidate : candidates) {
    const std::optional<Value> value = accepted(house, source, candidate);
    if (!value || std::ranges::any_of(chosen, [&](const Value& each) { return same_data(each, *value); })) continue;
    std::string answers;
    for (const auto& [formula, question] : interest.questions) answers += expr::to_text(question(*value)) + ',';
    if (counts[answers]++ < (interest.is_followed ? 2 : 1)) chosen.push_back(*value);
  }
  return chosen;
}

}  // namespace lamplighter::verify
