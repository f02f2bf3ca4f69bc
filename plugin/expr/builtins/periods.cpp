// Lists of periods, such as an energy supplier's prices.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "expr/builtins/builtins.hpp"
#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/time/time_text.hpp"

namespace lamplighter::expr {
namespace {

constexpr std::size_t kMostPeriods = 2'000;

// What Nord Pool, Tibber, Octopus, EPEX Spot, ENTSO-e and Energi Data Service call them.
constexpr auto kStartKeys =
    std::to_array<std::string_view>({"start", "startsAt", "start_time", "valid_from", "from", "time", "hour"});
constexpr auto kEndKeys = std::to_array<std::string_view>({"end", "end_time", "valid_to", "till"});
constexpr auto kPriceKeys =
    std::to_array<std::string_view>({"price", "total", "value", "value_inc_vat", "price_per_kwh"});

struct Period {
  Millis start = 0;
  /// Not after `start` if it is not known.
  Millis end = 0;
  /// NaN if it is not known.
  double price = 0;
};

const Value* first_of(const Value& item, std::span<const std::string_view> keys) {
  for (const std::string_view key : item.is_object() ? keys : keys.first(0)) {
    if (const Value* found = item.as_object().find(key)) return found;
  }
  return nullptr;
}

Millis moment_of(Call& call, const Value& given) {
  call.budget().spend(200);
  if (given.is_number() && std::abs(given.as_number()) < 1e14) return to_integer(given.as_number());
  const std::optional<Millis> time =
      given.is_string() ? parse_date_time(given.as_text(), call.host().zone()) : std::nullopt;
  if (!time) call.fail("needs a date and time, not " + describe(given));
  return *time;
}

/// In order. One with no end lasts until the next, and the last as long as the one before it.
std::vector<Period> periods_of(Call& call, const Items& items, bool has_prices) {
  if (items.size() > kMostPeriods) call.fail("takes at most 2,000 periods");
  std::vector<Period> periods;
  for (const Value& item : items) {
    const Value* start = first_of(item, kStartKeys);
    const Value* end = first_of(item, kEndKeys);
    const Value* price = first_of(item, kPriceKeys);
    if (start == nullptr || (has_prices ? price : end) == nullptr)
      call.fail(has_prices ? "needs a list of objects like {start, price}"
                           : "needs a list of objects like {start, end}");
    const Millis begins = moment_of(call, *start);
    periods.push_back({begins, end == nullptr || end->is_null() ? begins : moment_of(call, *end),
                       price != nullptr ? to_float(*price) : 0});
  }
  std::ranges::stable_sort(periods, {}, &Period::start);
  if (!has_prices) return periods;
  const auto repeats = std::ranges::unique(periods, {}, &Period::start);
  periods.erase(repeats.begin(), repeats.end());
  for (std::size_t at = 0; at < periods.size(); ++at) {
    Period& each = periods[at];
    const Millis usual = at > 0 ? periods[at - 1].end - periods[at - 1].start : kHour;
    const Millis next = at + 1 < periods.size() ? periods[at + 1].start : each.start + usual;
    if (each.end <= each.start || (at + 1 < periods.size() && each.end > next)) each.end = next;
  }
  return periods;
}

/// Cuts the periods to a range. Returns whether they give a price for all of it.
bool cut_to(std::vector<Period>& periods, Millis from, Millis to) {
  std::erase_if(periods, [&](const Period& each) { return each.end <= from || each.start >= to; });
  Millis covered = from;
  for (Period& each : periods) {
    each = {std::max(each.start, from), std::min(each.end, to), each.price};
    if (each.start > covered || !std::isfinite(each.price)) return false;
    covered = each.end;
  }
  return covered >= to;
}

std::vector<Period> cheapest_apart(std::vector<Period> periods, Millis length) {
  std::ranges::stable_sort(periods, {}, &Period::price);
  for (Period& each : periods) {
    each.end = std::min(each.end, each.start + length);
    length -= each.end - each.start;
  }
  std::ranges::sort(periods, {}, &Period::start);
  return periods;
}

/// The best stretch begins where a period does, or ends where one does.
std::vector<Period> cheapest_together(Call& call, std::vector<Period> periods, Millis length) {
  call.budget().spend(periods.size() * periods.size() / 2);
  std::pair best{std::numeric_limits<double>::infinity(), periods.front().start};
  for (const Period& edge : periods) {
    for (const Millis start : {edge.start, edge.end - length}) {
      if (start < periods.front().start || start + length > periods.back().end) continue;
      double cost = 0;
      for (const Period& each : periods) {
        const Millis shared = std::min(each.end, start + length) - std::max(each.start, start);
        if (shared > 0) cost += each.price * static_cast<double>(shared) / static_cast<double>(length);
      }
      // Sums of the same prices in another order differ in their last digits, and the earliest must win a tie.
      best = std::min(best, {std::round(cost * 1e9), start});
    }
  }
  cut_to(periods, best.second, best.second + length);
  return periods;
}

/// With neighbours joined, at their mean price.
Value to_value(const std::vector<Period>& periods) {
  std::vector<Period> joined;
  for (const Period& each : periods) {
    if (each.end <= each.start) continue;
    if (joined.empty() || joined.back().end != each.start) joined.push_back({each.start, each.start, 0});
    joined.back().end = each.end;
    joined.back().price += each.price * static_cast<double>(each.end - each.start);
  }
  Items items;
  for (const auto& [start, end, cost] : joined) {
    items.push_back(Value::object(
        {{"start", start}, {"end", end}, {"price", std::round(cost / static_cast<double>(end - start) * 1e9) / 1e9}}));
  }
  return Value::array(std::move(items));
}

Value cheapest(Call& call) {
  if (call.raw(0).is_null()) return Value::unknown();
  std::vector<Period> periods = periods_of(call, call.items(0), true);
  const Millis length = call.value(1).is_string() ? parse_duration(call.text(1).as_text()) : call.integer(1);
  if ((length != 0 && length < kSecond) || (call.raw(1).is_null() && !call.raw(1).is_missing()))
    call.fail(R"(needs a duration such as "3h")");
  const Value options = call.data(2);
  if (!options.is_null() && !options.is_object()) call.needs("options like {together: true}", 2);
  for (const auto& [key, value] : options.members()) {
    if (key.as_text() != "from" && key.as_text() != "to" && key.as_text() != "together")
      call.fail("has the options from, to and together, and not " + describe(key));
    call.measured(value);
  }
  // Prices that are not out yet are listed with no value.
  while (!periods.empty() && std::isnan(periods.back().price)) periods.pop_back();
  if (periods.empty() || call.met_unknown()) return Value::unknown();
  const Millis from = options["from"].is_null() ? periods.front().start : moment_of(call, options["from"]);
  const Millis to = options["to"].is_null() ? periods.back().end : moment_of(call, options["to"]);
  if (to - from < std::max<Millis>(length, 1) || !cut_to(periods, from, to)) return Value::unknown();
  if (length == 0) return Value::array();
  return to_value(to_truth(options["together"]) ? cheapest_together(call, std::move(periods), length)
                                                : cheapest_apart(std::move(periods), length));
}

Value during(Call& call) {
  if (call.raw(0).is_null()) return Value::unknown();
  const Value given = call.data(0);
  if (call.met_unknown()) return {};
  Items edges;
  for (const Period& each : periods_of(call, given.is_array() ? given.items() : Items{given}, false))
    edges.push_back(Value::array({each.start, each.end}));
  return call.host().answer(Query::during, std::array{freeze(Value::array(std::move(edges)))});
}

constexpr auto kPeriodBuiltins = std::to_array<Builtin>({
    {"cheapest", cheapest},
    {"during", during, Builtin::Trait::pure, Query::during},
});

}  // namespace

std::span<const Builtin> period_builtins() { return kPeriodBuiltins; }

}  // namespace lamplighter::expr
