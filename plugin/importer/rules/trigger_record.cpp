// What templates read as `trigger` and `wait.trigger`.

#include <fmt/core.h>

#include <algorithm>

#include "importer/rules/triggers.hpp"
#include "model/keys.hpp"

namespace lamplighter::importer {
namespace {

using Type = Term::Type;
using config::lists_word;

/// What the hub's own triggers of each platform have, besides `id`, `idx` and `platform`.
std::string_view members_at_hub(const std::string& platform) {
  if (platform == "state" || platform == "template")
    return "entity_id from_state to_state for attribute description alias";
  if (platform == "numeric_state" || platform == "device")
    return "entity_id from_state to_state for above below description alias";
  if (platform == "time") return "now entity_id description alias";
  if (platform == "tag") return "event tag_id device_id description alias";
  return platform == "sun"            ? "event offset description alias"
         : platform == "time_pattern" ? "now description alias"
                                      : "event description alias";
}

class TriggerRecord {
 public:
  TriggerRecord(Term base, std::vector<TriggerFacts> facts, Draft& draft)
      : base_{std::move(base)}, facts_{std::move(facts)}, draft_{&draft} {}

  [[nodiscard]] Term member(const std::string& name) const {
    if (name == "id" || name == "idx") draft_->findings.needs_ids = true;
    if (name == "id") return own("id", Type::text);
    if (name != "to_state" && name != "from_state" && name != "event")
      return select([&](const TriggerFacts& each) { return plain(each, name); });
    const bool is_word = name == "event" && std::ranges::none_of(facts_, [](const TriggerFacts& each) {
                           return each.platform == "event" || each.platform == "tag";
                         });
    Term whole = select([&](const TriggerFacts& each) { return plain(each, name); });
    if (is_word) return whole;
    whole.type = name == "event" ? Type::record : Type::state;
    whole.member = [*this, name](const std::string& inner) {
      return select([&](const TriggerFacts& each) { return nested(each, name, inner); });
    };
    return whole;
  }

 private:
  [[nodiscard]] Term own(std::string_view name, Type type = Type::any) const { return plain_member(base_, name, type); }

  /// The pass is made again, with the hub following that platform.
  [[nodiscard]] Term from_hub(const TriggerFacts& facts) const {
    if (facts.kind == "start") throw Unsupported{"a template reads more of the hub's start than we have"};
    draft_->findings.assisted_platforms.insert(facts.platform);
    return undefined_term();
  }

  [[nodiscard]] Term plain(const TriggerFacts& facts, const std::string& name) const {
    if (name == "platform" || name == "idx")
      return constant_term(name == "idx" ? std::to_string(facts.index) : facts.platform);
    if (facts.kind == "hub_trigger") {
      const Term value = item_of(own("data", Type::map), constant_term(name));
      return name == "now" ? Term{.code = own("at").code, .type = Type::moment, .is_local = true} : value;
    }
    if (!lists_word(members_at_hub(facts.platform), name)) return undefined_term();
    if (facts.kind == "changed" && name.ends_with("_state")) return own(name == "to_state" ? "after" : "before");
    if (facts.kind == "changed" && name == "entity_id")
      return state_member(typed(plain_member(own("after"), "id"), Type::state), name, draft_->setting);
    if (name == "now") return {.code = own("at").code, .type = Type::moment, .is_local = true};
    if (name == "event")
      return facts.kind == "event" ? own("data") : facts.kind == "start" ? constant_term("start") : from_hub(facts);
    return name == "entity_id" && facts.platform == "time" ? constant_term({}) : from_hub(facts);
  }

  [[nodiscard]] Term nested(const TriggerFacts& facts, const std::string& name, const std::string& inner) const {
    const Term whole = plain(facts, name);
    if (whole.code == undefined_term().code) return {fmt::format(R"(err("this trigger has no {}"))", name), Type::none};
    if (facts.kind == "start" || facts.platform == "sun") return undefined_term();
    if (name == "event") {
      if (facts.kind == "hub_trigger" && inner == "context")
        draft_->setting.differences.insert(
            "A template reads an event's context. As a whole, which only a message would show, it is written in "
            "another form.");
      if (facts.kind == "hub_trigger") return item_of(whole, constant_term(inner));
      return inner == "data"                                  ? own("data", Type::map)
             : inner == "event_type"                          ? own("name", Type::text)
             : lists_word("context time_fired origin", inner) ? from_hub(facts)
                                                              : undefined_term();
    }
    const bool is_ours = facts.kind == "changed";
    const auto field = [&](std::string_view key, Type type) {
      return is_ours ? plain_member(whole, key, type) : call("ha_get", {whole, constant_term(key)}, type);
    };
    const Term id = field(is_ours ? "id" : "entity_id", Type::state);
    if (inner == "state")
      return is_ours && facts.is_of_state && base_.code == "trigger" && facts_.size() == 1
                 ? own(name == "to_state" ? "to" : "from", Type::text)
                 : field(inner, Type::text);
    if (inner == "attributes") return field(inner, Type::map);
    if (inner == "name") return call("ha_name", {id, field("attributes", Type::map)}, Type::text);
    if (lists_word("entity_id domain object_id", inner)) return state_member(id, inner, draft_->setting);
    if (is_ours) return inner == "last_changed" ? field("changed_at", Type::moment) : from_hub(facts);
    return inner.starts_with("last_") ? call("ha_moment", {field(inner, Type::text)}, Type::moment)
                                      : field(inner, Type::any);
  }

  /// The value for whichever trigger has fired.
  [[nodiscard]] Term select(const std::function<Term(const TriggerFacts&)>& value_for) const {
    std::vector<Term> values;
    std::ranges::transform(facts_, std::back_inserter(values), value_for);
    if (values.empty()) return undefined_term();
    const auto decides = [&](const std::string TriggerFacts::* key) {
      std::map<std::string, std::string> codes;
      for (std::size_t at = 0; at < values.size(); ++at) {
        if (codes.try_emplace(facts_[at].*key, values[at].code).first->second != values[at].code) return false;
      }
      return true;
    };
    const bool by_kind = decides(&TriggerFacts::kind);
    if (!by_kind && !decides(&TriggerFacts::id)) throw Unsupported{"a template tells apart triggers that have one id"};
    draft_->findings.needs_ids |= !by_kind;
    // One that only fails, or is undefined, says nothing of the type.
    const auto is_blank = [](const Term& each) {
      return each.code.starts_with("err(") || each.code == undefined_term().code;
    };
    const auto typical = std::ranges::find_if_not(values, is_blank);
    for (Term& each : values) {
      if (is_blank(each) && typical != values.end())
        std::tie(each.type, each.is_local) = std::tuple{typical->type, typical->is_local};
    }
    const Term& usual = values.back();
    Term result = usual;
    std::set<std::string> seen;
    for (std::size_t at = values.size(); at-- > 0;) {
      const std::string& key = by_kind ? facts_[at].kind : facts_[at].id;
      if (values[at].code != usual.code && seen.insert(key).second)
        result =
            choice(equality(own(by_kind ? "kind" : "id", Type::text), constant_term(key), false), values[at], result);
    }
    return result;
  }

  Term base_;
  std::vector<TriggerFacts> facts_;
  Draft* draft_;
};

}  // namespace

Term trigger_record(const Term& base, const std::vector<TriggerFacts>& facts, Draft& draft) {
  Term record = typed(base, Type::record);
  record.member = [own = TriggerRecord{{base.code, Type::map}, facts, draft}, base](const std::string& name) {
    Term value = own.member(name);
    if (!base.may_be_undefined) return value;
    // A member of none is undefined.
    const auto member = std::exchange(value.member, {});
    Term guarded = choice(is_none(base), typed(undefined_term(), value.type), value);
    if (member) {
      guarded.member = [member, base, name](const std::string& inner) {
        const Term found = member(inner);
        return choice(is_none(base), {fmt::format(R"(err("the wait has no {}"))", name), found.type}, found);
      };
    }
    return guarded;
  };
  return record;
}

}  // namespace lamplighter::importer
