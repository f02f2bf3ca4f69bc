#include <fmt/core.h>

#include <algorithm>

#include "config/read/reader.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "model/hash.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;

constexpr std::size_t kLargestBank = 10'000;
constexpr std::size_t kMostEntities = 500'000;
constexpr std::size_t kMostRetries = 20;

const std::shared_ptr<const Domain>& unstated_domain() {
  static const auto domain = std::make_shared<const Domain>();
  return domain;
}

std::shared_ptr<const Domain> read_domain(Reader& reader, const Fields& fields, EntityKind usual) {
  Domain domain{.kind = reader.choice(fields, "kind", fields["options"] != nullptr ? EntityKind::select : usual)};
  if (domain.kind != EntityKind::select) fields.forbid({"options"}, "is for `kind: select`");
  if (domain.kind != EntityKind::number) fields.forbid({"min", "max", "step"}, "is for `kind: number`");
  if (domain.kind >= EntityKind::button && domain.kind != EntityKind::other) {
    fields.forbid({"off_after"}, "is for what can be on and off");
  }
  if (domain.kind == EntityKind::other) return unstated_domain();
  const Value options = reader.constant(fields, "options");
  for (const Value& option : options.items()) domain.options.emplace_back(option.as_text());
  for (const auto& [key, bound] : {std::pair{"min", &domain.min}, {"max", &domain.max}, {"step", &domain.step}}) {
    if (const Value given = reader.constant(fields, key); given.is_number()) *bound = given.as_number();
  }
  if (domain.min > domain.max) reader.loader.error(fields.place_of("min"), "min is above max");
  if (domain.step < 0) reader.loader.error(fields.place_of("step"), "a step cannot be negative");
  return std::make_shared<const Domain>(std::move(domain));
}

/// The keys that switches and devices share.
Entity read_entity(Reader& reader, const Node& key, const Fields& fields, EntityKind usual) {
  Entity entity{
      .name = reader.scope.prefix + key.text, .place = key.place, .domain = read_domain(reader, fields, usual)};
  entity.is_read_only = reader.flag(fields, "read_only", false);
  Value details = Value::object();
  const Value attributes = reader.constant(fields, "attributes");
  for (const auto& [name, value] : attributes.members()) details.as_object().set(name, value);
  for (const char* name : {"name", "area", "unit", "options", "min", "max", "step", "description"}) {
    if (Value value = reader.constant(fields, name); !value.is_null()) details.as_object().set(name, std::move(value));
  }
  if (fields.shape().find("class") != nullptr && fields["class"] != nullptr)
    details.as_object().set("class", reader.constant(fields, "class"));
  if (!details.members().empty()) entity.details = expr::freeze(std::move(details));
  if (const Value after = reader.constant(fields, "off_after"); after.is_number()) {
    entity.off_after = std::max<Millis>(static_cast<Millis>(after.as_number()), 1);
  }
  return entity;
}

EntityId add_entity(Loader& loader, Entity entity) {
  House& house = loader.house;
  const auto id = static_cast<EntityId>(house.entities.size());
  if (id == kMostEntities) loader.error(entity.place, "a house has at most 500,000 entities");
  if (const auto [other, added] = house.entity_ids.try_emplace(entity.id, id); !added && !entity.is_virtual()) {
    loader.error(entity.place, fmt::format("the device {} has two names", in_quotes(entity.id)),
                 "the other is at " + house.sources.cite(house.entities[other->second].place));
  }
  house.entity_ids.try_emplace(entity.name, id);
  if (const AdapterSchema* schema = entity.is_virtual() ? nullptr : loader.schemas[entity.adapter];
      schema != nullptr && schema->assists) {
    const Value& formula = entity.settings[entity.settings["condition"].is_null() ? "template" : "condition"];
    if (!formula.is_null())
      house.adapters[entity.adapter].formulas.push_back({std::string{entity.native_id()}, formula, entity.place});
    if (!formula.is_null()) entity.formula_hash = fingerprint(expr::to_json(formula));
    if (formula.is_null() && schema->profile_of) entity.profile = schema->profile_of(entity.native_id());
  }
  house.entities.push_back(std::move(entity));
  return id;
}

Value usual_state(const Domain& domain) {
  if (domain.kind == EntityKind::number)
    return domain.min > 0 || domain.max < 0 ? std::max(domain.min, std::min(domain.max, 0.0)) : 0;
  if (domain.kind == EntityKind::select && !domain.options.empty()) return domain.options.front();
  return domain.is_binary() ? Value{false} : Value{""};
}

void declare_switch(Reader& reader, const Node::Entry& entry) {
  Loader& loader = reader.loader;
  const Fields fields = reader.fields(*entry.value, "switch");
  Entity model = read_entity(reader, *entry.key, fields, EntityKind::binary);
  const Domain& domain = *model.domain;
  model.persist = reader.flag(fields, "persist", true);
  if (domain.kind == EntityKind::select && domain.options.empty())
    loader.error(entry.key->place, "a select needs \"options\"");
  if (domain.kind == EntityKind::button) fields.forbid({"initial"}, "is not for a button");
  const Value initial =
      reader.constant(fields["initial"], domain.wants_text() && fields["count"] == nullptr ? Is::text : Is::value);
  const auto make = [&](const std::string& suffix, const Value& first) {
    Entity entity = model;
    entity.name += suffix;
    entity.id = fmt::format("{}>{}", kVirtual, entity.name);
    entity.settings = expr::freeze(Value::object({{"state", usual_state(domain)}}));
    if (!first.is_null())
      loader.attempt(fields["initial"]->place, [&] { entity.settings = to_setting(domain, true, first); });
    return add_entity(loader, std::move(entity));
  };
  if (fields["count"] == nullptr) {
    loader.symbols.declare(reader.scope, *entry.key, {Symbol::Kind::entity, make("", initial)});
    return;
  }
  const std::optional<std::size_t> count = reader.count(fields, "count", 0, kLargestBank);
  if (!count || loader.house.entities.size() > kMostEntities) {
    loader.symbols.declare(reader.scope, *entry.key, {});
    return;
  }
  const bool one_each = initial.is_array() && initial.items().size() == *count;
  if (initial.is_array() && !one_each)
    loader.error(fields["initial"]->place, fmt::format("this bank needs {} values", *count));
  expr::Items members;
  for (std::size_t index = 0; index < *count; ++index) {
    const std::string suffix = fmt::format(".{}", index);
    const EntityId id = make(suffix, one_each ? initial.items()[index] : initial.is_array() ? Value{} : initial);
    if (const Value label = model.details["name"]; label.is_string()) {
      Value details = expr::working_copy(model.details);
      details.as_object().set("name", fmt::format("{} {}", label.as_text(), index));
      loader.house.entities[id].details = expr::freeze(std::move(details));
    }
    reader.scope.names[entry.key->text + suffix] = {Symbol::Kind::entity, id, entry.key->place};
    members.push_back(Value::entity(id));
  }
  const VariableId bank = loader.add_variable({.name = model.name,
                                               .place = entry.key->place,
                                               .kind = Variable::Kind::list,
                                               .initial = expr::freeze(Value::array(std::move(members)))});
  loader.symbols.declare(reader.scope, *entry.key, {Symbol::Kind::variable, bank});
}

void declare_device(Reader& reader, const Node::Entry& entry) {
  Loader& loader = reader.loader;
  const Node& node = *entry.value;
  if (node.is_list()) {
    report_wrong_type(node, "a device, like hub>lamp", loader.diagnostics);
    loader.symbols.declare(reader.scope, *entry.key, {});
    return;
  }
  const Node* id_node = node.is_scalar() ? &node : node.find("id");
  std::string native = id_node != nullptr ? reader.text(id_node) : reader.scope.prefix + entry.key->text;
  AdapterId adapter = kNone;
  if (const std::size_t mark = native.find('>'); mark != std::string::npos && node.find("adapter") == nullptr) {
    const std::string name{expr::trim(native.substr(0, mark))};
    native = std::string{expr::trim(native.substr(mark + 1))};
    adapter = id_in(loader.adapter_ids, name);
    if (adapter == kNone) loader.symbols.unknown(id_node->place, "adapter", name, loader.adapter_ids);
  } else {
    adapter = reader.adapter(node.find("adapter"), entry.key->place, false);
    const std::size_t end = native.find_first_of(".:/");
    if (id_node != nullptr && node.find("adapter") == nullptr && end != npos &&
        loader.adapter_ids.contains(native.substr(0, end)))
      loader.slip(id_node->place, "an adapter's name ends with >",
                  fmt::format("write {}>{}", native.substr(0, end), native.substr(end + 1)));
  }
  const AdapterSchema* schema = adapter == kNone ? nullptr : loader.schemas[adapter];
  if (schema == nullptr || native.empty() || !schema->has_devices) {
    if (schema != nullptr)
      loader.error(node.place, native.empty() ? "this device has no id" : "that adapter has no devices");
    loader.symbols.declare(reader.scope, *entry.key, {});
    return;
  }

  const std::size_t errors = loader.diagnostics.error_count();
  Shape shape = shape_named("device");
  for (const Key& key : schema->device_keys) {
    if (shape.find(key.name) == nullptr) shape.keys.push_back(key);
  }
  const Fields fields{node, shape, loader.diagnostics};
  Entity device = read_entity(reader, *entry.key, fields, EntityKind::other);
  device.adapter = adapter;
  device.id = loader.house.adapters[adapter].name + '>' + native;
  device.settings = read_adapter_keys(reader, fields, schema->device_keys);
  device.retries = static_cast<int>(reader.count(fields, "retry", 0, kMostRetries).value_or(0));
  device.delivery = reader.choice(fields, "delivery", Delivery::unstated);
  if (const Value within = reader.constant(fields, "confirm_within"); within.is_number()) {
    device.confirm_within = std::max<Millis>(static_cast<Millis>(within.as_number()), 1);
    device.states_confirm_within = true;
  }
  if (schema->check_device && loader.diagnostics.error_count() == errors) {
    loader.attempt(entry.key->place, [&] { schema->check_device(loader.house.adapters[adapter].settings, device); });
  }
  loader.symbols.declare(reader.scope, *entry.key, {Symbol::Kind::entity, add_entity(loader, std::move(device))});
}

}  // namespace

void declare_entities(Loader& loader, Scope& scope) {
  Reader reader{loader, scope};
  for (const auto& [name, entry] : scope.section("devices")) {
    if (loader.symbols.check_name(*entry.key)) declare_device(reader, entry);
  }
  for (const auto& [name, entry] : scope.section("switches")) {
    if (loader.symbols.check_name(*entry.key)) declare_switch(reader, entry);
  }
}

EntityId device_with_id(Loader& loader, std::string_view id, Place place) {
  const IdParts parts = split_id(id);
  if (parts.adapter.empty() || parts.native.empty()) return kNone;
  if (const EntityId known = id_in(loader.house.entity_ids, id); known != kNone) return known;
  const AdapterId adapter = id_in(loader.adapter_ids, parts.adapter);
  if (adapter == kNone) return kNone;
  return add_entity(loader, {.name = std::string{id},
                             .id = std::string{id},
                             .place = place,
                             .adapter = adapter,
                             .domain = unstated_domain()});
}

EntityId device_for_formula(Loader& loader, AdapterId adapter, const Value& definition, const std::string& name,
                            Place place) {
  const std::string id = fmt::format(
      "{}>{}", loader.house.adapters[adapter].name,
      name.empty() ? fmt::format("condition_{:08x}", static_cast<std::uint32_t>(fingerprint(expr::to_json(definition))))
                   : name);
  const char* key = definition.is_string() ? "template" : "condition";
  const EntityId known = id_in(loader.house.entity_ids, id);
  if (known != kNone && same_data(loader.house.entities[known].settings[key], definition)) return known;
  if (known != kNone || loader.house.entity_ids.contains(name) || loader.house.variable_ids.contains(name)) {
    loader.error(place, in_quotes(name) + " is the name of something else");
    if (known != kNone) return known;
  }
  return add_entity(loader, {.name = name.empty() ? id : name,
                             .id = id,
                             .place = place,
                             .adapter = adapter,
                             .domain = std::make_shared<const Domain>(Domain{.kind = EntityKind::binary}),
                             .settings = expr::freeze(Value::object({{key, definition}}))});
}

void bind_switches(Loader& loader, Scope& scope) {
  for (const auto& [name, entry] : scope.section("switches")) {
    const Node* node = entry.value->find("bind");
    if (node == nullptr || scope.find(name) == nullptr) continue;
    const expr::Items devices = loader.lists.entities(scope, *node);
    const expr::Items switches = loader.lists.entities(scope, *entry.key);
    if (devices.empty() || switches.empty()) continue;
    if (devices.size() != switches.size()) {
      loader.error(node->place, fmt::format("this binds {} devices to {} switches", devices.size(), switches.size()));
      continue;
    }
    for (std::size_t at = 0; at < devices.size(); ++at) {
      Entity& device = loader.house.entities[devices[at].as_entity()];
      if (device.is_virtual()) {
        loader.error(node->place, in_quotes(device.name) + " is a virtual switch",
                     "keep two switches in step with a `same` group");
      } else if (device.partner != kNone) {
        loader.error(node->place, fmt::format("{} is bound to {} already", in_quotes(device.name),
                                              in_quotes(loader.house.entities[device.partner].name)));
      }
      device.partner = switches[at].as_entity();
      loader.house.entities[device.partner].partner = devices[at].as_entity();
    }
  }
}

}  // namespace lamplighter::config
