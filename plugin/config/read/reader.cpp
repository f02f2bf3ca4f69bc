#include "config/read/reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "config/read/slips.hpp"
#include "expr/convert.hpp"
#include "expr/freeze.hpp"
#include "expr/syntax/lexer.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

using expr::in_quotes;

/// Knows a pack's parameters and nothing else.
class LoadingHost : public expr::LoneHost {
 public:
  explicit LoadingHost(const House& house) : LoneHost{0, house.zone, 0}, house_{house} {}
  Value read(std::uint32_t slot) override { return house_.variables[Slot::unpack(slot).index].initial; }
  const expr::Program& function(std::uint32_t index) override { return house_.programs[index]; }
  Millis now() override { throw expr::Error{"there is no clock while loading"}; }

 private:
  const House& house_;
};

ByName<std::string> read_secrets(Loader& loader) {
  ByName<std::string> secrets;
  const auto read = [&](const Files& files, const fs::path& file) {
    for (const Node* document : loader.yaml.read(files, file, true)) {
      loader.secrets_unreadable |= document->kind == Node::Kind::broken;
      if (document->is_scalar() || document->is_list())
        loader.error(document->place, "secrets are a map of names and values");
      for (const auto& [key, value] : document->entries) {
        if (value->is_map() || value->is_list()) loader.error(key->place, "a secret must be one value");
        secrets[key->text] = value->text;
      }
    }
  };
  if (loader.options.spare_secrets) {
    Files spare;
    spare.overlay(loader.root / ".spare/secrets.yaml", *loader.options.spare_secrets);
    read(spare, loader.root / ".spare/secrets.yaml");
  }
  if (loader.options.has_only_spare_secrets) return secrets;
  for (const fs::path& file : loader.options.files.secrets_in(loader.root)) read(loader.options.files, file);
  return secrets;
}

}  // namespace

Value guess_scalar(const Node& node) {
  const std::string& text = node.text;
  if (node.is_null()) return {};
  if (!node.plain) return text;
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  const bool padded = text.size() > 1 && text[0] == '0' && expr::is_digit(text[1]);
  if (const std::optional<double> number = expr::parse_decimal(text); number && !padded && !text.starts_with('+'))
    return *number;
  return text;
}

Field compose(Field::Kind kind, std::vector<Field> parts, expr::Items keys) {
  Field field{.kind = kind, .parts = std::move(parts)};
  if (kind == Field::Kind::object) field.value = expr::freeze(Value::array(std::move(keys)));
  if (!std::ranges::all_of(field.parts, &Field::is_constant)) return field;
  return {.value = fill_in(field, {}, [](const Value& value) { return value; })};
}

ProgramId Reader::compile(std::string_view source, Origin origin, std::span<const std::string> parameters,
                          ProgramId reserved) {
  const ProgramId id = reserved != kNone ? reserved : loader.linker.reserve_program();
  names.place = origin.place;
  expr::Compiled compiled = expr::compile(source, parameters, &names);
  for (const expr::Error& error : compiled.errors) {
    const std::string_view problem = error.what();
    if (loader.symbols.is_incomplete() && problem.starts_with("unknown ")) continue;
    const bool early_trigger = problem == R"(unknown name "trigger")";
    loader.error(
        loader.house.sources.within(origin, source, error.offset), error.what(),
        early_trigger ? "only a rule's `if` and actions have a trigger, and not in their timed tests" : error.hint);
  }
  compiled.program.bytecode = loader.linker.pooled(compiled.program.bytecode);
  compiled.program.origin = id;
  loader.house.programs[id] = std::move(compiled.program);
  loader.house.origins[id] = origin;
  loader.linker.usage_of(id) = {std::move(compiled.uses), purity, variable, rule};
  return id;
}

ProgramId Reader::expression(const Node& node, std::span<const std::string> parameters, ProgramId reserved) {
  if (node.text.empty() || node.kind == Node::Kind::broken) {
    if (node.is_map() || node.is_list()) {
      loader.error(node.place, "expected an expression, but YAML reads this as a list or map", "put it in quotes");
    } else {
      report_wrong_type(node, "an expression", loader.diagnostics);
    }
  } else if (node.tag != Node::Tag::none) {
    loader.error(node.place, "!secret and !env give values, not expressions");
  } else if (const std::string_view text = expr::trim(node.text); text.starts_with("${{") && text.ends_with("}}")) {
    loader.error(node.place, "this is an expression already", "leave out the ${{ }}");
  } else {
    return compile(node.text, node.content, parameters, reserved);
  }
  return reserved != kNone ? reserved : loader.linker.reserve_program();
}

Field Reader::expression_or_list(const Node& node) {
  if (!node.is_list()) return {.kind = Field::Kind::expression, .program = expression(node)};
  std::vector<Field> parts;
  parts.reserve(node.items.size());
  for (const Node* item : node.items) {
    parts.push_back(item->is_scalar() && item->plain ? expression_or_list(*item) : literal(*item));
  }
  return compose(Field::Kind::list, std::move(parts));
}

std::optional<Value> Reader::evaluate_now(ProgramId program, bool with_lists) {
  const House& house = loader.house;
  std::set<ProgramId> seen{program};
  std::vector<ProgramId> open{program};
  const auto is_fixed = [&](const expr::Use& use) {
    if (use.kind == expr::Use::Kind::call) {
      if (seen.insert(use.index).second) open.push_back(use.index);
      return loader.is_sound;
    }
    const Slot slot = Slot::unpack(use.index);
    return use.kind == expr::Use::Kind::read && slot.kind == Slot::Kind::variable &&
           (house.variables[slot.index].kind == Variable::Kind::constant ||
            (with_lists && house.variables[slot.index].kind == Variable::Kind::list));
  };
  while (!open.empty()) {
    const ProgramId id = open.back();
    open.pop_back();
    if (!house.programs[id].bytecode || !std::ranges::all_of(loader.linker.usage_of(id).uses, is_fixed))
      return std::nullopt;
  }
  try {
    LoadingHost host{house};
    return loader.machine.run(house.programs[program], host);
  } catch (const expr::Error&) {
    return std::nullopt;  // It is left to run, or fail, when it is reached.
  }
}

Value Reader::outside_value(const Node& node) {
  std::optional<std::string> value;
  if (node.tag == Node::Tag::secret) {
    if (!loader.secrets) loader.secrets = read_secrets(loader);
    if (const auto found = loader.secrets->find(node.text); found != loader.secrets->end()) {
      value = found->second;
      loader.house.secrets.add(found->second);
      loader.house.secrets_by_name.insert(*found);
    } else if (!loader.secrets_unreadable) {
      loader.error(node.place, fmt::format("there is no secret {} in {}", in_quotes(node.text),
                                           (loader.root / "secrets.yaml").string()));
    }
  } else {
    if (loader.options.environment) {
      value = loader.options.environment(node.text);
    } else if (const char* set = std::getenv(node.text.c_str())) {
      value = expr::repair_utf8(set);
    }
    if (!value) loader.error(node.place, fmt::format("the environment variable {} is not set", in_quotes(node.text)));
  }
  if (!value) return {};
  loader.house.unloggable.add(*value);
  return *value;
}

Field Reader::substitution(const Node& node, std::size_t start, std::size_t size) {
  const std::size_t first = std::min(node.text.find_first_not_of(" \t\n", start), start + size);
  const Origin origin{loader.house.sources.within(node.content, node.text, first), node.content.quote};
  const ProgramId id = compile(std::string_view{node.text}.substr(first, start + size - first), origin, {}, kNone);
  std::optional<Value> value = evaluate_now(id);
  if (!value) return {.kind = Field::Kind::expression, .program = id};
  // Any more than a name is kept for the checks of its meaning.
  if (loader.house.programs[id].code().size() <= 2) loader.linker.drop_last_program();
  return {.value = std::move(*value)};
}

Field Reader::scalar(const Node& node, bool as_text) {
  const std::string_view text = node.text;
  if (node.tag != Node::Tag::none) return {.value = outside_value(node)};
  if (!allows_templates) check_text(*this, node, 0, std::min(text.find("${{"), text.size()));
  if (text.find("${{") == npos)
    return {.value = as_text && (node.is_scalar() || !text.empty()) ? Value{text} : guess_scalar(node)};
  std::vector<Field> parts;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t open = std::min(text.find("${{", at), text.size());
    if (at > 0 && !allows_templates) check_text(*this, node, at, open);
    if (open > at) parts.push_back({.value = text.substr(at, open - at)});
    if (open == text.size()) break;
    const std::size_t size = expr::find_substitution_end(text.substr(open + 3));
    if (size == npos) {
      loader.error(loader.house.sources.within(node.content, text, open), "this ${{ is never closed");
      return {};
    }
    Field part = substitution(node, open + 3, size);
    at = open + size + 5;
    // A block scalar ends with a line break, which does not make it text.
    if (open == 0 && text.find_first_not_of('\n', at) == npos) return part;
    parts.push_back(std::move(part));
  }
  return compose(Field::Kind::text, std::move(parts));
}

Field Reader::literal(const Node& node, bool as_text) {
  if (node.kind == Node::Kind::broken) return {};
  if (!node.is_list() && !node.is_map()) return scalar(node, as_text);
  std::vector<Field> parts;
  parts.reserve(node.items.size());
  expr::Items keys;
  for (const Node* item : node.items) parts.push_back(literal(*item, as_text));
  for (const auto& [key, value] : node.entries) {
    keys.emplace_back(key->text);
    check_key(loader, *key, *value);
    const bool is_template = key->text.ends_with("template") || key->text.ends_with("_tpl");
    const bool outer = std::exchange(allows_templates, allows_templates || is_template);
    parts.push_back(literal(*value, as_text));
    allows_templates = outer;
  }
  Field field;
  loader.attempt(node.place, [&] {
    field = compose(node.is_list() ? Field::Kind::list : Field::Kind::object, std::move(parts), std::move(keys));
  });
  return field;
}

Field Reader::typed(const Node* node, Is type, std::string_view choices) {
  if (node == nullptr) return {};
  Field field = literal(*node, type != Is::value && type != Is::named && type != Is::shapes);
  if (field.is_constant() && field.is_given() &&
      !loader.attempt(node->place, [&] { field.value = to_key_type(type, choices, field.value); })) {
    return {};
  }
  if (type == Is::duration) check_duration(loader, *node);
  return field;
}

Field Reader::typed(const Fields& fields, std::string_view key) {
  const Key& row = *fields.shape().find(key);
  return typed(fields[key], row.is, row.detail);
}

Field Reader::entities(const Node& node) {
  if (node.is_list()) {
    std::vector<Field> parts;
    parts.reserve(node.items.size());
    for (const Node* item : node.items) parts.push_back(entities(*item));
    return compose(Field::Kind::list, std::move(parts));
  }
  if (!node.is_scalar() || expr::parse_decimal(node.text)) {
    report_wrong_type(node, "an entity, or a list of them", loader.diagnostics);
    return {};
  }
  if (node.text.find("${{") != npos) return literal(node);
  if (const EntityId id = device_with_id(loader, node.text, node.place); id != kNone)
    return {.value = Value::entity(id)};
  const Symbol* symbol = symbol_named(node);
  if (symbol != nullptr && symbol->kind == Symbol::Kind::entity) return {.value = Value::entity(symbol->index)};
  if (symbol != nullptr && symbol->kind == Symbol::Kind::variable) {
    const Variable& named = loader.house.variables[symbol->index];
    if (named.kind == Variable::Kind::list) return {.value = named.initial};
    if (named.is_value()) {
      loader.error(
          node.place, in_quotes(node.text) + " is a variable, not an entity",
          fmt::format("to write it, use set; if it holds an entity's name, write \"${{{{ {} }}}}\"", node.text));
    }
  }
  return {.kind = Field::Kind::expression, .program = expression(node)};
}

Value Reader::constant(const Node* node, Is type, std::string_view choices) {
  const std::size_t errors = loader.diagnostics.error_count();
  Field field = typed(node, type, choices);
  if (field.is_constant()) return std::move(field.value);
  if (loader.diagnostics.error_count() == errors) {
    loader.error(node->place, "this must be known while loading",
                 "only constants and a pack's parameters can be substituted here");
  }
  return {};
}

Value Reader::constant(const Fields& fields, std::string_view key) {
  if (key == "description" && fields[key] != nullptr) return text(fields[key]);
  const Key& row = *fields.shape().find(key);
  return constant(fields[key], row.is, row.detail);
}

std::optional<std::string> Reader::given_text(const Node* node) {
  // Names and descriptions have no values put into them while running.
  const bool outer = std::exchange(allows_templates, true);
  const Value value = constant(node, Is::text);
  allows_templates = outer;
  return value.is_string() ? std::optional{std::string{value.as_text()}} : std::nullopt;
}

std::string Reader::text(const Node* node) { return given_text(node).value_or(""); }

bool Reader::flag(const Fields& fields, std::string_view key, bool otherwise) {
  const Value value = constant(fields, key);
  return value.is_bool() ? value.as_bool() : otherwise;
}

std::optional<std::size_t> Reader::count(const Fields& fields, std::string_view key, std::size_t least,
                                         std::size_t most) {
  const Value value = constant(fields, key);
  if (!value.is_number()) return std::nullopt;
  if (value.as_number() >= static_cast<double>(least) && value.as_number() <= static_cast<double>(most)) {
    return static_cast<std::size_t>(value.as_number());
  }
  loader.error(fields[key]->place, fmt::format("{} must be from {} to {}", in_quotes(key), least, most));
  return std::nullopt;
}

std::optional<std::size_t> Reader::choice_index(const Fields& fields, std::string_view key) {
  const Value value = constant(fields, key);
  if (!value.is_string()) return std::nullopt;
  const std::vector<std::string_view> words = words_of(fields.shape().find(key)->detail);
  return static_cast<std::size_t>(std::ranges::find(words, value.as_text()) - words.begin());
}

const Symbol* Reader::symbol_named(const Node& node) const {
  const std::string name = expr::normalise_name(node.text);
  if (!node.is_scalar() || names.is_inner(name.substr(0, name.find('.')))) return nullptr;
  return scope.find(name);
}

void Reader::unknown_name(const Node& node, std::string_view what) {
  if (!node.is_scalar()) {
    report_wrong_type(node, fmt::format("the name of {}", what), loader.diagnostics);
  } else if (const Symbol* symbol = symbol_named(node)) {
    if (symbol->kind != Symbol::Kind::broken)
      loader.error(node.place, fmt::format("{} is not {}", in_quotes(node.text), what));
  } else if (!loader.symbols.is_incomplete()) {
    expr::Suggestion suggestion{node.text};
    names.suggest_names(suggestion);
    loader.error(node.place, "unknown name " + in_quotes(node.text), suggestion.hint(names.hint_for(node.text)));
  }
}

RuleId Reader::rule_named(const Node& node) {
  const std::size_t errors = loader.diagnostics.error_count();
  const std::string name = expr::normalise_name(text(&node));
  if (loader.diagnostics.error_count() != errors) return kNone;
  const RuleId id = id_in(loader.house.rule_ids, scope.prefix + name);
  if (id == kNone) loader.symbols.unknown(node.place, "rule", name, loader.house.rule_ids, scope.prefix);
  return id;
}

AdapterId Reader::assistant(const Node* node, Place place) {
  const std::vector<Adapter>& adapters = loader.house.adapters;
  const bool is_plain = node == nullptr && std::ranges::count_if(adapters, &Adapter::assists) == 1;
  const AdapterId id =
      is_plain ? static_cast<AdapterId>(std::ranges::find_if(adapters, &Adapter::assists) - adapters.begin())
               : adapter(node, place, false);
  if (id == kNone || adapters[id].assists) return id;
  if (loader.schemas[id] != nullptr)
    loader.error(place, "this needs Home Assistant, which " + in_quotes(adapters[id].name) + " is not");
  return kNone;
}

Value Reader::hub_definition(const Node& node) {
  Reader lenient = *this;
  lenient.allows_templates = true;
  const Value definition = lenient.constant(&node, node.is_scalar() ? Is::text : Is::value);
  if (definition.is_string() && definition.as_text().find('{') == npos)
    loader.error(node.place, "a template with no {{ }} in it is just this text");
  return definition;
}

std::pair<AdapterId, std::string> Reader::event_name(const Node& name, const Node* hub) {
  const std::string given = text(&name);
  if (hub != nullptr) return {adapter(hub, hub->place, false), given};
  const IdParts parts = split_id(given);
  if (parts.adapter.empty()) return {kNone, scope.prefix + given};
  const AdapterId id = id_in(loader.adapter_ids, parts.adapter);
  if (id == kNone) loader.symbols.unknown(name.place, "adapter", parts.adapter, loader.adapter_ids);
  return {id, std::string{parts.native}};
}

AdapterId Reader::adapter(const Node* node, Place place, bool for_messages) {
  const std::vector<Adapter>& adapters = loader.house.adapters;
  const auto fits = [&](const Adapter& each) { return for_messages ? each.carries_messages : each.has_devices; };
  if (const std::string name = text(node); !name.empty()) {
    const AdapterId id = id_in(loader.adapter_ids, name);
    if (id == kNone) {
      loader.symbols.unknown(node->place, "adapter", name, loader.adapter_ids);
    } else if (!fits(adapters[id]) && loader.schemas[id] != nullptr) {
      loader.error(node->place,
                   fmt::format("the adapter {} is no {}", in_quotes(name), for_messages ? "MQTT broker" : "hub"));
    }
    return id;
  }
  // A broker has devices, but it is not what anybody means by "the hub".
  const auto is_hub = [&](const Adapter& each) { return fits(each) && !each.carries_messages; };
  if (std::ranges::count_if(adapters, is_hub) == 1)
    return static_cast<AdapterId>(std::ranges::find_if(adapters, is_hub) - adapters.begin());
  const auto count = std::ranges::count_if(adapters, fits);
  if (count == 1) return static_cast<AdapterId>(std::ranges::find_if(adapters, fits) - adapters.begin());
  if (count > 1) {
    loader.error(place, "there are several adapters that this could mean", "name one with `adapter`");
  } else if (!loader.symbols.is_incomplete()) {
    loader.error(place, for_messages ? "this needs an adapter for an MQTT broker" : "this needs an adapter");
  }
  return kNone;
}

}  // namespace lamplighter::config
