#include <fmt/core.h>

#include <algorithm>

#include "config/read/reader.hpp"
#include "expr/freeze.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::config {
namespace {

constexpr std::size_t kLargestCount = 1'000'000;

void read_counts(Reader& reader, const Fields& fields, const Variable& list, Group& group) {
  const std::optional<std::size_t> exactly = reader.count(fields, "exactly", 0, kLargestCount);
  if (exactly) fields.forbid({"at_least", "at_most"}, "cannot stand with \"exactly\"");
  group.at_least = reader.count(fields, "at_least", 0, kLargestCount).value_or(exactly.value_or(0));
  group.at_most = reader.count(fields, "at_most", 0, kLargestCount).value_or(exactly.value_or(SIZE_MAX));
  const std::size_t size = list.kind == Variable::Kind::list ? list.initial.items().size() : SIZE_MAX;
  const bool all_or_none_fits = group.at_least == 0 || group.at_most >= size;
  if (group.at_least > std::min(group.at_most, size) || (group.same && size != SIZE_MAX && !all_or_none_fits)) {
    reader.loader.error(group.place, "no state of its members can meet this group's constraints");
  }
  if (group.at_least == 0 && group.at_most == SIZE_MAX) return;
  for (const Value& member : list.initial.items()) {
    const Entity& entity = reader.loader.house.entities[member.as_entity()];
    if (entity.domain->kind < EntityKind::button || entity.domain->kind == EntityKind::other) continue;
    reader.loader.error(group.place, fmt::format("this group counts members that are on, but {} is a {}",
                                                 expr::in_quotes(entity.name), name_of(entity.domain->kind)));
  }
}

void read_group(Reader reader, const Node::Entry& entry, VariableId id) {
  Loader& loader = reader.loader;
  const Fields fields = reader.fields(*entry.value, "group");
  const bool has_members = !fields.one_of({"members", "select"}).empty();
  if (const Node* select = fields["select"]) {
    Reader selector = reader;
    selector.names.item = "entity";
    selector.variable = id;
    loader.house.variables[id].source = {.kind = Field::Kind::expression, .program = selector.expression(*select)};
    loader.house.selections.push_back(id);
  }
  if (!has_members && !fields.is_faulty()) {
    if (fields["never"] == nullptr) loader.error(entry.key->place, R"(this group needs "members" or "select")");
    fields.forbid({"at_most", "at_least", "exactly", "same", "gap"}, "needs members");
  }

  const Variable& list = loader.house.variables[id];
  Group group{.name = list.name, .place = entry.key->place, .members = id, .same = reader.flag(fields, "same", false)};
  read_counts(reader, fields, list, group);
  if (const Node* never = fields["never"]) group.never = reader.expression(*never);
  group.replaces = reader.choice(fields, "conflict", 0) == 1;
  group.spreads = group.replaces || fields["conflict"] == nullptr;
  if (group.replaces && !has_members)
    loader.error(fields.place_of("conflict"), "`replace` needs members that can give way");
  if (const Value gap = reader.constant(fields, "gap"); gap.is_number())
    group.gap = static_cast<Millis>(gap.as_number());
  if (group.at_most == SIZE_MAX && group.never == kNone && !fields.is_faulty()) {
    fields.forbid({"gap"}, "needs at_most, exactly or never");
  }
  if (group.at_least == 0 && group.at_most == SIZE_MAX && !group.same && group.never == kNone) return;

  const auto group_id = static_cast<GroupId>(loader.house.groups.size());
  if (list.kind == Variable::Kind::selection) loader.house.open_groups.push_back(group_id);
  for (const Value& member : list.initial.items()) loader.house.entities[member.as_entity()].groups.push_back(group_id);
  loader.house.groups.push_back(std::move(group));
}

}  // namespace

void declare_groups(Loader& loader, Scope& scope) {
  for (const auto& [name, entry] : scope.section("groups")) {
    if (!loader.symbols.check_name(*entry.key)) continue;
    const bool selects = entry.value->find("select") != nullptr;
    const VariableId id = loader.add_variable({.name = scope.prefix + name,
                                               .place = entry.key->place,
                                               .kind = selects ? Variable::Kind::selection : Variable::Kind::list,
                                               .persist = scope.keeps_journal,
                                               .initial = expr::freeze(Value::array())});
    loader.symbols.declare(scope, *entry.key, {Symbol::Kind::variable, id});
    if (const Node* members = entry.value->find("members"); members != nullptr && !selects) {
      loader.lists.defer(id, scope, *members);
    }
  }
}

void read_groups(Loader& loader, Scope& scope) {
  for (const auto& [name, entry] : scope.section("groups")) {
    const Symbol* symbol = scope.find(name);
    if (symbol != nullptr && symbol->place == entry.key->place)
      read_group({loader, scope, Purity::watched}, entry, symbol->index);
  }
}

}  // namespace lamplighter::config
