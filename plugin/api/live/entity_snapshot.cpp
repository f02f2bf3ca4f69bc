#include "api/live/entity_snapshot.hpp"

#include "api/live/live_views.hpp"
#include "expr/json.hpp"

namespace lamplighter::api {
namespace {

constexpr engine::EntityId kEntitiesInPart = 128;

std::string members_from(engine::EntityId first, const engine::HouseView& live) {
  expr::Value views = expr::Value::object();
  for (engine::EntityId id = first; id < std::min(first + kEntitiesInPart, live.entity_count()); ++id) {
    if (live.exists(id)) views.as_object().set(live.id_of(id), live_entity(live, id));
  }
  const std::string json = expr::to_json(live.house().secrets.masked(views), {}, SIZE_MAX);
  return json.substr(1, json.size() - 2);
}

}  // namespace

void EntitySnapshot::observe(const engine::Outcome& outcome) {
  for (const engine::EntityId id : outcome.entities) {
    if (id / kEntitiesInPart < parts_.size()) parts_[id / kEntitiesInPart].reset();
  }
}

void EntitySnapshot::add_to(net::SharedText& text, const engine::HouseView& live) {
  static const auto comma = std::make_shared<const std::string>(",");
  parts_.resize((live.entity_count() + kEntitiesInPart - 1) / kEntitiesInPart);
  bool is_first = true;
  for (engine::EntityId at = 0; at < parts_.size(); ++at) {
    std::shared_ptr<const std::string> part = parts_[at].lock();
    if (!part) parts_[at] = part = std::make_shared<const std::string>(members_from(at * kEntitiesInPart, live));
    if (part->empty()) continue;
    if (!std::exchange(is_first, false)) text.push_back(comma);
    text.push_back(std::move(part));
  }
}

}  // namespace lamplighter::api
