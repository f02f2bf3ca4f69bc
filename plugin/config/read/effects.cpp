#include <fmt/core.h>

#include <algorithm>

#include "config/read/action_reader.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;
using Mode = action::Write::Mode;
using SendKind = action::Send::Kind;

/// Has the values that are substituted after an address's host percent-encoded.
void escape_after_host(Field& url) {
  std::string before;
  for (Field& part : url.parts) {
    const std::size_t scheme = before.find("://");
    const bool past_host =
        before.find_first_of("/?", scheme == std::string::npos ? 0 : scheme + 3) != std::string::npos;
    if (part.is_constant()) {
      if (part.value.is_string()) before += part.value.as_text();
    } else if (past_host) {
      part = {.kind = Field::Kind::escaped, .parts = {part}};
    }
  }
}

/// The entities of a constant field.
void collect_entities(const Value& value, std::vector<EntityId>& out) {
  if (value.is_entity()) out.push_back(value.as_entity());
  for (const Value& item : value.items()) collect_entities(item, out);
}

/// Null if the object lacks it, or works it out while running.
Value constant_member(const Field& object, std::string_view key) {
  const Field member = member_of(object, key);
  return member.is_constant() ? member.value : Value{};
}

}  // namespace

ActionReader::What ActionReader::write(const Fields& fields) {
  const std::string_view name = fields.shape().name;
  const Node& node = *fields.given(name);
  if (name != "set" && node.is_map()) return switch_on_hub(fields, node);
  action::Write write{.force = reader_.flag(fields, "force", false)};
  if (name == "set") {
    for (const Node::Entry& entry : entries_of(&node, reader_.loader.diagnostics))
      write.parts.push_back(assignment(entry));
    if (node.is_null()) report_wrong_type(node, "a map, like {lamp: on}", reader_.loader.diagnostics);
    return write;
  }
  write.mode = name == "toggle" ? Mode::toggle : name == "turn_on" ? Mode::on : Mode::off;
  write.parts.push_back({{.entities = reader_.entities(node)}, {.value = write.mode != Mode::off}});
  std::vector<EntityId> entities;
  if (write.parts[0].target.entities.is_constant()) collect_entities(write.parts[0].target.entities.value, entities);
  for (const EntityId id : entities) {
    const Entity& entity = reader_.loader.house.entities[id];
    if (entity.domain->is_binary() || entity.domain->kind == EntityKind::other) continue;
    reader_.loader.error(
        node.place,
        fmt::format("{} is a {}, which is not on or off", in_quotes(entity.name), name_of(entity.domain->kind)),
        "use set");
  }
  return write;
}

/// Only the hub knows what is in an area, and which of that is meant to be switched.
ActionReader::What ActionReader::switch_on_hub(const Fields& fields, const Node& target) {
  const Fields given = reader_.fields(target, "hub target");
  fields.forbid({"force"}, "is for entities");
  expr::Items keys{Value{"service"}};
  std::vector<Field> parts{{.value = "homeassistant." + std::string{fields.shape().name}}};
  for (const std::string_view key : kHubTargets) {
    if (given[key] == nullptr) continue;
    keys.emplace_back(key);
    parts.push_back(reader_.typed(given, key));
  }
  if (parts.size() == 1 && !given.is_faulty())
    reader_.loader.error(target.place, "this names no area, floor, label or device");
  return action::Send{SendKind::call, reader_.assistant(given["adapter"], target.place),
                      compose(Field::Kind::object, std::move(parts), std::move(keys))};
}

action::Write::Part ActionReader::assignment(const Node::Entry& entry) {
  Loader& loader = reader_.loader;
  action::Write::Part part;
  const expr::Binding binding = reader_.names.find(entry.key->text);
  const Slot slot = Slot::unpack(binding.index);
  std::optional<VariableType> type;
  if (binding.kind == expr::Binding::Kind::slot && slot.kind == Slot::Kind::variable &&
      !loader.house.variables[slot.index].is_entity_list()) {
    part.target.variable = slot.index;
    type = loader.house.variables[slot.index].type;
  } else if (binding.kind == expr::Binding::Kind::computed ||
             (binding.kind == expr::Binding::Kind::slot && slot.kind == Slot::Kind::rule_variable)) {
    part.target.rule_variable = slot.index;
    type = binding.read_only.empty() ? rule_->variables[slot.index].type : VariableType::any;
  }
  if (type) {
    if (!binding.read_only.empty()) {
      loader.error(entry.key->place,
                   fmt::format("{} is {} and cannot be set", in_quotes(entry.key->text), binding.read_only));
    }
    part.value = reader_.literal(*entry.value, *type == VariableType::text);
    // As text, `off` would be true.
    const Value& initial = part.target.variable != kNone ? loader.house.variables[slot.index].initial
                           : binding.read_only.empty()   ? rule_->variables[slot.index].initial
                                                         : Value{};
    if (initial.is_bool() && entry.value->plain && part.value.value.is_string()) {
      if (const std::optional<bool> word = parse_switch_word(part.value.value.as_text())) part.value.value = *word;
    }
    if (part.value.is_constant()) loader.attempt(entry.value->place, [&] { to_variable(*type, part.value.value); });
    return part;
  }

  part.target.entities = reader_.entities(*entry.key);
  std::vector<EntityId> entities;
  if (part.target.entities.is_constant()) collect_entities(part.target.entities.value, entities);
  const auto wants_text = [&](EntityId id) { return loader.house.entities[id].domain->wants_text(); };
  part.value = reader_.literal(
      *entry.value, !entities.empty() && !entry.value->is_map() && std::ranges::all_of(entities, wants_text));
  if (!entities.empty() && part.value.is_constant()) check_setting(*entry.value, part);
  return part;
}

void ActionReader::check_setting(const Node& node, const action::Write::Part& part) {
  Loader& loader = reader_.loader;
  std::vector<EntityId> entities;
  collect_entities(part.target.entities.value, entities);
  const Value& value = part.value.value;
  if (value.is_array() && value.items().size() != entities.size()) {
    loader.error(node.place,
                 fmt::format("this gives {} values for {} entities", value.items().size(), entities.size()));
    return;
  }
  for (std::size_t at = 0; at < entities.size() && node.kind != Node::Kind::broken; ++at) {
    const Entity& entity = loader.house.entities[entities[at]];
    const Value& given = value.is_array() ? value.items()[at] : value;
    if (given.is_null() && value.is_array()) continue;
    loader.attempt(node.place, [&] { to_setting(*entity.domain, entity.is_virtual(), given); });
  }
}

ActionReader::What ActionReader::fade(const Fields& fields) {
  action::Fade::Course course{
      .entities = fields["entity"] != nullptr ? reader_.entities(*fields["entity"]) : Field{},
      .attribute = fields["attribute"] != nullptr ? reader_.text(fields["attribute"]) : "brightness",
      .from = reader_.typed(fields, "from"),
      .to = reader_.typed(fields, "to"),
      .over = reader_.typed(fields, "over"),
      .every = reader_.typed(fields, "every"),
      .since = reader_.typed(fields, "since"),
      .late = reader_.typed(fields, "late")};
  return action::Fade{std::make_shared<const action::Fade::Course>(std::move(course))};
}

Field ActionReader::send_field(const Fields& fields, const Key& key) {
  const Node& node = *fields[key.name];
  if (key.is == Is::targets) return reader_.entities(node);
  if (key.name == "event") return {.value = reader_.event_name(node, fields["adapter"]).second};
  if (key.name == "template" || key.name == "condition" || key.name == "hub_action")
    return {.value = reader_.hub_definition(node)};
  if (key.name == "program") return {.value = reader_.text(&node)};
  // A payload or header is text just as it was typed: `1.0` must not become `1`.
  const bool as_text = (key.is == Is::value && node.is_scalar() && key.name != "data") || key.name == "headers";
  Field field = reader_.literal(node, as_text || (key.is != Is::value && key.is != Is::named));
  if (field.is_constant() && field.is_given())
    reader_.loader.attempt(node.place, [&] { check_range(key.name, to_key_type(key.is, key.detail, field.value)); });
  if (key.name == "url" && field.kind == Field::Kind::text) escape_after_host(field);
  return field;
}

ActionReader::What ActionReader::send(const Fields& fields, SendKind kind) {
  std::vector<Field> parts;
  expr::Items keys;
  for (const Key& key : fields.shape().keys) {
    if (fields[key.name] == nullptr || key.name == "result" || key.name == "else" || key.name == "adapter" ||
        key.name == "delivery")
      continue;
    keys.emplace_back(key.name);
    parts.push_back(send_field(fields, key));
  }
  action::Send send{.kind = kind, .fields = compose(Field::Kind::object, std::move(parts), std::move(keys))};
  send.adapter = adapter_of(fields, kind);
  check_send(fields, send);
  return send;
}

AdapterId ActionReader::adapter_of(const Fields& fields, SendKind kind) {
  const Place place = fields.place_of(fields.shape().shorthand);
  const auto has = [&](std::string_view key) { return fields[key] != nullptr; };
  switch (kind) {
    case SendKind::publish: return reader_.adapter(fields["adapter"], place, true);
    case SendKind::ask:
    case SendKind::hub_action: return reader_.assistant(fields["adapter"], place);
    case SendKind::call:
      if (std::ranges::any_of(kHubTargets, has)) return reader_.assistant(fields["adapter"], place);
      return has("adapter") || !has("entity") ? reader_.adapter(fields["adapter"], place, false) : kNone;
    case SendKind::emit: {
      if (!has("event") || (!has("adapter") && fields["event"]->text.find('>') == std::string::npos)) return kNone;
      const AdapterId hub = reader_.event_name(*fields["event"], fields["adapter"]).first;
      if (hub != kNone && !reader_.loader.house.adapters[hub].assists)
        reader_.loader.error(place, "only Home Assistant has a bus to fire events on");
      return hub;
    }
    default: return kNone;
  }
}

void ActionReader::check_send(const Fields& fields, const action::Send& send) {
  Loader& loader = reader_.loader;
  const Place place = fields.place_of(fields.shape().shorthand);
  switch (send.kind) {
    case SendKind::refuse:
      calls_.refuses = true;
      if (rule_ != nullptr && rule_->when)
        loader.error(place, "only a rule with `on: written`, `changed` or `request` can refuse");
      break;
    case SendKind::respond:
      if (rule_ != nullptr && !rule_->serves_requests)
        loader.error(place, "only a rule with `on: request` can respond");
      break;
    case SendKind::ask:
      if (fields.one_of({"template", "condition"}).empty() && !fields.is_faulty())
        loader.error(place, "there is no template or condition to ask about");
      if (fields["result"] == nullptr && !fields.is_faulty())
        loader.error(place, "the answer would be lost", "give it a name with `result`");
      break;
    case SendKind::http:
      if (const Value url = constant_member(send.fields, "url"); url.is_string() && !is_web_address(url.as_text())) {
        loader.error(fields["url"]->place, "this address must start with http:// or https://");
      }
      break;
    case SendKind::exec:
      if (const Value name = constant_member(send.fields, "program");
          name.is_string() && !loader.house.executables.contains(name.as_text())) {
        loader.error(place, in_quotes(name.as_text()) + " is not one of the house's programs",
                     "list it under programs: with its full path, and give its arguments under `arguments`");
      }
      break;
    case SendKind::notify: {
      ByName<bool> known;
      for (const Notifier& notifier : loader.house.notifiers) known[notifier.name] = true;
      const Value to = constant_member(send.fields, "to");
      for (const Value& name : to.is_string() ? expr::Items{to} : to.items()) {
        const std::string_view text = name.is_string() ? name.as_text() : "";
        const bool is_hub =
            text.find('>') != std::string_view::npos && loader.adapter_ids.contains(text.substr(0, text.find('>')));
        if (!is_hub && !known.contains(text)) loader.symbols.unknown(fields["to"]->place, "notifier", text, known);
      }
      break;
    }
    default: break;
  }
}

}  // namespace lamplighter::config
