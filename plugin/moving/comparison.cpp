#include "moving/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "adapters/home_assistant/domains.hpp"
#include "adapters/home_assistant/originals.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::moving {
namespace {

using adapters::hass::entity_ids_in;

/// Of each side, in one alignment. A rule that does more in ten seconds is compared piece by piece.
constexpr std::size_t kMostAligned = 500;
constexpr std::size_t kNoPartner = SIZE_MAX;

/// The hub takes the text of a number, a list or a map for the thing itself, and one item for a list of it.
bool is_same_value(const Value& one, const Value& other) {
  if (one.is_string() != other.is_string()) {
    const auto& [text, value] = one.is_string() ? std::tie(one, other) : std::tie(other, one);
    if (value.items().size() == 1 && is_same_value(text, value.items()[0])) return true;
    try {
      return is_same_value(expr::parse_json(text.as_text()), value);
    } catch (const expr::Error&) {
      return false;
    }
  }
  if (one.is_array() && other.is_array()) return std::ranges::equal(one.items(), other.items(), is_same_value);
  if (!one.is_object() || !other.is_object()) return same_data(one, other);
  return one.members().size() == other.members().size() &&
         std::ranges::all_of(one.members(), [&](const expr::Member& each) {
           return is_same_value(each.value, other[each.key.as_text()]);
         });
}

Value without_entities(const Value& data) { return expr::with_member(data, "entity_id", {}); }

bool is_same(const Act& ours, const Act& theirs, Millis tolerance) {
  return std::abs(ours.at - theirs.at) <= tolerance && ours.service == theirs.service &&
         entity_ids_in(ours.data) == entity_ids_in(theirs.data) &&
         is_same_value(without_entities(ours.data), without_entities(theirs.data));
}

/// For each of ours, the position of its partner in a longest common subsequence.
std::vector<std::size_t> align(std::span<const Act> ours, std::span<const Act> theirs, Millis tolerance) {
  const std::size_t width = theirs.size() + 1;
  std::vector<std::uint16_t> common((ours.size() + 1) * width);
  std::vector<bool> same(common.size());
  for (std::size_t left = ours.size(); left-- > 0;) {
    for (std::size_t right = theirs.size(); right-- > 0;) {
      const std::size_t at = (left * width) + right;
      same[at] = is_same(ours[left], theirs[right], tolerance);
      common[at] = same[at] ? static_cast<std::uint16_t>(common[at + width + 1] + 1)
                            : std::max(common[at + width], common[at + 1]);
    }
  }
  std::vector<std::size_t> partners(ours.size(), kNoPartner);
  for (std::size_t left = 0, right = 0; left < ours.size() && right < theirs.size();) {
    const std::size_t at = (left * width) + right;
    if (same[at]) {
      partners[left++] = right++;
    } else {
      ++(common[at + width] >= common[at + 1] ? left : right);
    }
  }
  return partners;
}

/// One difference stands for a run that only one side had, and for the calls that came with it.
std::vector<Comparison::Difference> describe(std::vector<Act> ours, std::vector<Act> theirs, Millis tolerance) {
  std::vector<Comparison::Difference> found;
  for (const bool is_ours : {true, false}) {
    std::vector<Act>& own = is_ours ? ours : theirs;
    for (auto run = own.begin(); (run = std::ranges::find(run, own.end(), "", &Act::service)) != own.end();) {
      const auto end = std::find_if(
          run + 1, own.end(), [&](const Act& each) { return each.service.empty() || each.at - run->at > tolerance; });
      found.push_back(
          {run->at,
           fmt::format("{} ran{}, and the {} did not", is_ours ? "The rule" : "The automation",
                       end == run + 1 ? "" : (is_ours ? " and would have called " : " and called ") + in_words(run[1]),
                       is_ours ? "automation" : "rule"),
           !is_ours});
      run = own.erase(run, end);
    }
  }
  for (const Act& act : theirs) {
    const auto rival = std::ranges::find_if(
        ours, [&](const Act& each) { return each.service == act.service && std::abs(each.at - act.at) <= tolerance; });
    found.push_back({act.at, fmt::format("The automation called {}, and the rule would {}", in_words(act),
                                         rival == ours.end()               ? "not have"
                                         : is_same(*rival, act, tolerance) ? "have done so in another order"
                                                                           : "have called " + in_words(*rival))});
    if (rival != ours.end()) ours.erase(rival);
  }
  for (const Act& act : ours)
    found.push_back({act.at, fmt::format("The rule would have called {}, and the automation did not", in_words(act))});
  std::ranges::stable_sort(found, {}, &Comparison::Difference::at);
  return found;
}

Value data_of_call(const Value& fields) {
  Value data = expr::with_member(fields["data"], "entity_id",
                                 fields["entity"].is_null() ? fields["data"]["entity_id"] : fields["entity"]);
  for (const std::string_view key : config::kHubTargets) {
    if (!fields[key].is_null()) data = expr::with_member(data, std::string{key} + "_id", fields[key]);
  }
  return data;
}

}  // namespace

std::vector<Act> acts_of(const engine::Withheld& withheld, const engine::HouseView& view, Millis at) {
  if (withheld.action == engine::kFired) return {{at}};
  if (withheld.action == "call")
    return {{at, expr::to_lower(expr::to_text(withheld.fields["service"])), data_of_call(withheld.fields)}};
  std::vector<Act> acts;
  for (const auto& [name, setting] : withheld.action == "set" ? withheld.fields.members() : expr::Members{}) {
    const engine::EntityId entity = view.find_entity(name.as_text());
    if (entity == config::kNone) continue;
    const auto [hub, id] = config::split_id(view.id_of(entity));
    const config::AdapterId adapter = view.house().adapter_named(hub);
    if (adapter == config::kNone || !view.house().adapters[adapter].assists) continue;
    try {
      for (const auto& call :
           adapters::hass::calls_for(std::string{id}, view.member(entity, "hub_attributes"), setting))
        acts.push_back({at, call.domain + '.' + call.service, expr::with_member(call.data, "entity_id", id)});
    } catch (const expr::Error&) {
      continue;  // It would not have been sent either.
    }
  }
  return acts;
}

std::string in_words(const engine::Withheld& withheld, const engine::HouseView& view) {
  return view.house().unloggable.redact(
      withheld.action + ' ' +
      (withheld.action == "call" ? in_words(acts_of(withheld, view, 0).front()) : expr::to_json(withheld.fields)));
}

std::string in_words(const Act& act) {
  const std::vector<std::string> ids = entity_ids_in(act.data);
  Value rest = without_entities(act.data);
  for (const char* key : {"code", "pin", "password", "token", "usercode"}) {
    if (!rest[key].is_null()) rest = expr::with_member(rest, key, "***");
  }
  constexpr std::size_t kLongest = 300;
  std::string data = rest.members().empty() ? "" : " with " + expr::to_json(rest);
  if (data.size() > kLongest) data = expr::repair_utf8(data.substr(0, kLongest)) + "…";
  return fmt::format("{}{}{}{}", act.service, ids.empty() ? "" : " on ", fmt::join(ids, ", "), data);
}

Comparison::Result Comparison::settle(Millis now) {
  Result result;
  const auto is_ripe = [&](const Act& act) { return now - act.at > 2 * tolerance_; };
  while ((!ours_.empty() && is_ripe(ours_.front())) || (!theirs_.empty() && is_ripe(theirs_.front()))) {
    const auto start_of = [](const std::vector<Act>& acts) {
      return std::span{acts}.first(std::min(acts.size(), kMostAligned));
    };
    const std::vector<std::size_t> partners = align(start_of(ours_), start_of(theirs_), tolerance_);
    const auto count_ripe = [&](const std::vector<Act>& acts) {
      return static_cast<std::size_t>(std::ranges::count_if(start_of(acts), is_ripe));
    };
    std::size_t our_end = count_ripe(ours_);
    std::size_t their_end = count_ripe(theirs_);
    // A pair is decided as one, and with it all that came before.
    for (std::size_t at = 0; at < partners.size(); ++at) {
      if (partners[at] == kNoPartner || (at >= our_end && partners[at] >= their_end)) continue;
      our_end = std::max(our_end, at + 1);
      their_end = std::max(their_end, partners[at] + 1);
    }
    std::vector<Act> only_ours;
    std::vector<Act> only_theirs;
    for (std::size_t at = 0; at < our_end; ++at) {
      if (partners[at] == kNoPartner) only_ours.push_back(ours_[at]);
      if (partners[at] != kNoPartner) ++(ours_[at].service.empty() ? result.same_runs : result.same_calls);
    }
    for (std::size_t at = 0; at < their_end; ++at) {
      if (theirs_[at].is_own && std::ranges::count(partners, at) == 0) only_theirs.push_back(theirs_[at]);
    }
    std::ranges::move(describe(std::move(only_ours), std::move(only_theirs), tolerance_),
                      std::back_inserter(result.differences));
    ours_.erase(ours_.begin(), ours_.begin() + static_cast<std::ptrdiff_t>(our_end));
    theirs_.erase(theirs_.begin(), theirs_.begin() + static_cast<std::ptrdiff_t>(their_end));
  }
  return result;
}

}  // namespace lamplighter::moving
