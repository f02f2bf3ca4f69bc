#include "adapters/home_assistant/contexts.hpp"

#include <algorithm>

#include "adapters/home_assistant/domains.hpp"

namespace lamplighter::adapters::hass {
namespace {

using engine::Actor;

constexpr std::size_t kMostContexts = 2'000;

}  // namespace

void Context::update(const Value& given) {
  if (given.is_string()) id = given.as_text();
  for (const auto& [key, value] : given.members()) {
    const std::string_view name = key.as_text();
    if (name == "id" || name == "parent_id" || name == "user_id")
      (name == "id" ? id : name == "parent_id" ? parent_id : user_id) = text_of(value);
  }
}

void Contexts::end_request(std::int64_t request, const Value& context) {
  const auto ended = requests_.extract(request);
  if (!ended) return;
  if (context["user_id"].is_string()) own_user_ = text_of(context["user_id"]);
  if (context["id"].is_string()) remember(text_of(context["id"]), {Actor::call, ended.mapped().entity});
}

Contexts::Known& Contexts::remember(const std::string& id, Known known) {
  if (oldest_first_.size() == kMostContexts) {
    known_.erase(oldest_first_.front());
    oldest_first_.pop_front();
  }
  if (!known_.contains(id)) oldest_first_.push_back(id);
  return known_[id] = std::move(known);
}

Contexts::Known Contexts::identify(const std::string& entity, const Context& context) {
  if (!context.parent_id.empty() || context.user_id.empty()) return {Actor::automation};
  if (!own_user_.empty() && context.user_id != own_user_) return {Actor::person};
  for (const bool is_direct : {true, false}) {
    for (auto& [number, request] : requests_) {
      if (request.has_claimed ||
          !(is_direct ? std::ranges::count(request.targets, entity) > 0 : request.has_side_effects))
        continue;
      request.has_claimed = true;
      return {Actor::call, request.entity};
    }
  }
  return {Actor::person};
}

Contexts::Author Contexts::author_of(const std::string& entity, const Context& context) {
  const auto found = known_.find(context.id);
  // An automation that the clock has set off has a bare context, like a device. But it shows that one on itself first.
  const bool is_bare = context.parent_id.empty() && context.user_id.empty() && domain_of(entity) != "automation";
  if (context.id.empty() || (found == known_.end() && is_bare)) return {};
  Known& known = found != known_.end() ? found->second : remember(context.id, identify(entity, context));
  if (known.by == Actor::automation && known.automation.empty() && domain_of(entity) == "automation")
    known.automation = entity;
  if (known.commanded == entity) return {std::nullopt, true};
  return {known.by, false, known.automation, known.by == Actor::person ? context.user_id : ""};
}

}  // namespace lamplighter::adapters::hass
