#include "engine/state/entities.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_set.hpp>
#include <cmath>

#include "expr/freeze.hpp"
#include "model/attributes.hpp"

namespace lamplighter::engine {
namespace {

using config::EntityKind;

constexpr std::size_t kMostEntities = 500'000;
/// Some gateways name a new member in each message.
constexpr std::size_t kMostAttributes = 512;

Facts first_facts(const config::Domain& domain, const Value& setting) {
  Facts facts{.value = setting["state"], .available = true};
  if (domain.kind == EntityKind::dimmer) {
    const Value& level = setting["brightness"];
    facts.attributes = expr::freeze(Value::object({{"brightness", level.is_null() ? Value{100} : level}}));
  }
  return facts;
}

Value merged(const Value& attributes, const Value& update) {
  if (update.members().empty()) return attributes;
  const auto is_known = [&](const expr::Member& each) { return same_data(attributes[each.key.as_text()], each.value); };
  if (std::ranges::all_of(update.members(), is_known)) return attributes;
  // Many devices may then share one description.
  const auto is_null = [](const expr::Member& each) { return each.value.is_null(); };
  if (attributes.is_null() && update.members().size() <= kMostAttributes &&
      std::ranges::none_of(update.members(), is_null))
    return expr::freeze(update);
  Value result = Value::object();
  expr::Object& object = result.as_object();
  // Nothing has been looked up in it yet, so it has no index that would be out of date.
  object.edit() = attributes.members();
  for (const expr::Member& each : update.members()) {
    if (each.value.is_null()) {
      object.erase(each.key.as_text());
    } else if (!is_known(each) && (object.size() < kMostAttributes || object.find(each.key.as_text()) != nullptr)) {
      object.set(each.key, each.value);
    }
  }
  return object.size() == 0 ? Value{} : expr::freeze(std::move(result));
}

std::string_view text_or_empty(const Value& value) { return value.is_string() ? value.as_text() : ""; }

/// A reported state in the form that the device's kind, class, unit or use calls for; unknown if it has no such form.
Value typed_state(const config::Entity& spec, const Value& attributes, const Value& state) {
  using config::ReadingType;
  const auto detail = [&](const char* name) -> const Value& {
    return spec.details[name].is_null() ? attributes[name] : spec.details[name];
  };
  const config::Domain& domain = *spec.domain;
  const std::string_view unit = state.is_string() ? text_or_empty(detail("unit")) : "";
  const std::string_view device_class =
      state.is_string() || domain.kind == EntityKind::other ? text_or_empty(detail("class")) : "";
  if (domain.kind == EntityKind::button) return to_reading(ReadingType::any, state, unit);
  if (domain.kind != EntityKind::other) {
    return to_reading(domain.is_binary()    ? ReadingType::truth
                      : domain.wants_text() ? ReadingType::text
                                            : ReadingType::number,
                      state, unit, device_class);
  }
  ReadingType type = config::type_of_class(device_class);
  // A word that its class knows is compared rightly as a truth, in whatever case or language it comes.
  const bool is_word_of_class = type == ReadingType::truth && state.is_string() && !state.as_text().ends_with("ing") &&
                                config::parse_state_word(state.as_text(), device_class);
  if (type == ReadingType::text || (state.is_string() && ((spec.used_as == ReadingType::text && !is_word_of_class) ||
                                                          detail("options").is_array()))) {
    type = ReadingType::any;
  } else if (state.is_number() && type == ReadingType::truth) {
    // A level or a position may be the state of what can be commanded.
    if (!detail("unit").is_null() || !expr::to_truth(attributes["read_only"])) type = ReadingType::any;
  } else if (state.is_string() && type == ReadingType::any) {
    type = unit.empty() ? spec.used_as : ReadingType::number;
  }
  return to_reading(type, state, unit, device_class);
}

}  // namespace

bool attribute_differs(const Facts& before, const Facts& after, std::string_view name) {
  return !before.attributes[name].is_null() && !after.attributes[name].is_null() &&
         !same_data(before.attributes[name], after.attributes[name]);
}

bool settings_differ(const Facts& before, const Facts& after) {
  if (!same_data(before.value, after.value)) return true;
  if (after.attributes.is_null() ||
      (before.attributes.is_object() && &before.attributes.as_object() == &after.attributes.as_object()))
    return false;
  const auto differs = [&](std::string_view name) { return attribute_differs(before, after, name); };
  return differs("color_mode") || std::ranges::any_of(config::kSettableAttributes, differs);
}

/// The house's entities by name and by id. It holds only numbers: twice the entity's, plus one for its name.
class Entities::NameIndex {
 public:
  explicit NameIndex(const House& house) : keys_{2 * house.entities.size(), {&house}, {&house}} {
    for (std::uint32_t key = 0; key < 2 * house.entities.size(); ++key) keys_.insert(key);
  }

  [[nodiscard]] EntityId find(std::string_view name) const {
    const auto found = keys_.find(name);
    return found == keys_.end() ? kNone : *found / 2;
  }

 private:
  /// Both the hash and the comparison.
  struct ByText {
    using is_transparent = void;

    static std::string_view text_of(std::string_view text) { return text; }
    [[nodiscard]] std::string_view text_of(std::uint32_t key) const {
      return key % 2 == 0 ? house->entities[key / 2].id : house->entities[key / 2].name;
    }
    std::size_t operator()(auto key) const { return Hash{}(text_of(key)); }
    bool operator()(auto left, auto right) const { return text_of(left) == text_of(right); }

    const House* house;
  };

  boost::unordered_flat_set<std::uint32_t, ByText, ByText> keys_;
};

Entities::Entities(const EntitiesUses& uses) : Uses{uses}, named_{std::make_shared<const NameIndex>(house_)} {
  // Room for the health of each adapter too, or the first would double the table.
  rows_.reserve(house_.entities.size() + house_.adapters.size());
  for (const config::Entity& entity : house_.entities) {
    rows_.add({.id = entity.id,
               .adapter = entity.adapter,
               .facts = entity.is_virtual() ? first_facts(*entity.domain, entity.settings) : Facts{}});
  }
}

const config::Entity& Entities::unnamed() {
  static const config::Entity unnamed{.adapter = 0, .domain = std::make_shared<const config::Domain>()};
  return unnamed;
}

EntityId Entities::find(std::string_view name) const {
  const EntityId found = find_even_removed(name);
  return found == kNone || !rows_[found].exists ? kNone : found;
}

EntityId Entities::find_even_removed(std::string_view name) const {
  if (const EntityId named = named_->find(name); named != kNone) return named;
  const auto found = found_.find(name);
  return found == found_.end() ? kNone : found->second;
}

const Value& Entities::detail(EntityId id, std::string_view name) const {
  const Value& stated = spec(id).details[name];
  return stated.is_null() ? facts(id).attributes[name] : stated;
}

bool Entities::is_of_class(EntityId id, std::string_view device_class) const {
  const Value& known = detail(id, "class");
  return known.is_string() && known.as_text() == device_class;
}

bool Entities::is_button(EntityId id) const {
  return spec(id).domain->kind == EntityKind::button || is_of_class(id, "button") || is_of_class(id, "scene");
}

EntityId Entities::device_behind(EntityId id) const {
  return spec(id).is_virtual() && spec(id).partner != kNone ? spec(id).partner : id;
}

const config::Domain& Entities::domain_for_writes(EntityId id) const {
  static const config::Domain text{.kind = EntityKind::text};
  const config::Domain& stated = *spec(id).domain;
  const Facts& own = facts(id);
  const bool is_text = own.value.is_string() || (own.value.is_unknown() && own.attributes["options"].is_array());
  return stated.kind == EntityKind::other && is_text && !is_button(id) ? text : stated;
}

Millis Entities::off_after_deadline(EntityId id) const {
  const Millis off_after = spec(id).off_after;
  return off_after > 0 && facts(id).is_on() && !rows_[id].timed_out ? facts(id).switched_at + off_after : kNever;
}

bool Entities::is_full() const { return size() >= kMostEntities; }

EntityId Entities::add_device(const std::string& id) {
  if (const EntityId known = find_even_removed(id); known != kNone) return known;
  const AdapterId adapter = house_.adapter_named(config::split_id(id).adapter);
  if (adapter == kNone || is_full()) return kNone;
  found_.emplace(id, size());
  return rows_.add({.id = id, .adapter = adapter, .exists = false});
}

void Entities::changed(EntityId id) {
  scheduler_.entity_changed(id);
  step_.outcome().entities.push_back(id);
}

void Entities::listing_changed() {
  if (const std::optional<Cell> cell = scheduler_.watchers().find_named(kEntityListCell)) scheduler_.changed(*cell);
}

Occurrence Entities::report(EntityId id, const Reading& reading) {
  if (const bool exists = reading.kind != Reading::Kind::removed || is_named(id); exists != rows_[id].exists) {
    rows_.edit(id, &unsaved_.switchings).exists = exists;
    changed(id);
    listing_changed();
  }
  Occurrence occurrence{.subject = id,
                        .by = reading.by.value_or(Actor::person),
                        .quiet = reading.kind == Reading::Kind::retained,
                        .is_attested = reading.by.has_value(),
                        .is_result = reading.is_result,
                        .before = facts(id),
                        .after = facts(id),
                        .data = reading.attributes};
  Facts& after = occurrence.after;
  after.attributes = merged(after.attributes, reading.attributes);
  if (reading.kind == Reading::Kind::removed) {
    after.available = after.is_stateless = false;
  } else if (!reading.state.is_null()) {
    Value state = typed_state(spec(id), after.attributes, reading.state);
    // A bolt that is stuck is neither locked nor unlocked.
    after.available = !state.is_unknown() && !after.is_jammed();
    after.is_stateless = !after.available && (reading.is_reachable || !reading.state.is_unknown());
    if (after.available) after.value = std::move(state);
  }
  occurrence.reported = reading.kind == Reading::Kind::live && after.available;
  if (occurrence.reported) rows_.edit(id, &unsaved_.readings).reported_at = clock_.wall();
  return occurrence;
}

IdSet* Entities::unsaved_for(const Occurrence& change) {
  const auto& [before, after] = std::tie(change.before, change.after);
  const config::Entity& own = spec(change.subject);
  const bool is_timed =
      own.off_after > 0 && (Facts::is_on(before.value) != Facts::is_on(after.value) || change.came_back());
  if (own.is_virtual() || is_timed) return &unsaved_.entities;
  const bool is_same =
      before.available == after.available && (after.value.is_number() || same_data(before.value, after.value));
  return is_same ? &unsaved_.readings : &unsaved_.switchings;
}

void Entities::commit(Occurrence& occurrence, Millis changed_at) {
  const Facts& before = occurrence.before;
  Facts& after = occurrence.after;
  if (settings_differ(before, after)) {
    after.changed_at = changed_at > 0 ? std::min(changed_at, clock_.wall()) : clock_.wall();
    after.changed_by = occurrence.by;
    const bool is_own_doing = !before.value.is_unknown() && (occurrence.written || occurrence.uncommanded);
    if (is_own_doing && occurrence.by == Actor::person) after.touched = after.disturbed = counters_.next();
    // A fade yields to the house's own call as to a write, and lights no lamp that an automation has put out.
    if (is_own_doing && (occurrence.by == Actor::call || (occurrence.by == Actor::automation && !after.is_on())))
      after.touched = counters_.next();
  }
  EntityState& own = rows_.edit(occurrence.subject, unsaved_for(occurrence));
  const bool has_switched = Facts::is_on(before.value) != Facts::is_on(after.value);
  if (has_switched) {
    after.switched_at = clock_.now();
    after.switched = counters_.next();
  }
  if (has_switched || occurrence.came_back()) own.timed_out = false;
  const bool differs = before.available != after.available || before.is_stateless != after.is_stateless ||
                       before.touched != after.touched || !same_data(before.value, after.value) ||
                       !same_data(before.attributes, after.attributes);
  if (before.attributes.members().size() != after.attributes.members().size() ||
      before.value.type() != after.value.type())
    listing_changed();
  own.facts = after;
  if (differs) changed(occurrence.subject);
}

void Entities::touch(EntityId id, Actor by) {
  Facts& own = rows_.edit(id).facts;
  own.touched = counters_.next();
  if (by == Actor::person) own.disturbed = own.touched;
  scheduler_.changed({Cell::Kind::entity, id});
}

void Entities::note_lost(EntityId id, std::uint64_t loads) {
  if (rows_[id].lost_at != kNever) return;
  EntityState& own = rows_.edit(id, &unsaved_.switchings);
  own.lost_at = clock_.now();
  own.lost_in = loads;
}

void Entities::overrule_off_after(EntityId id) {
  if (!facts(id).is_on() || !rows_[id].timed_out) return;
  rows_.edit(id).timed_out = false;
  rows_.edit(id).facts.switched_at = clock_.now();
}

void Entities::start_off_after(EntityId id) {
  if (facts(id).is_on() && facts(id).switched_at == kLongAgo) rows_.edit(id).facts.switched_at = clock_.now();
}

void Entities::release_button(EntityId id) {
  rows_.edit(id).facts.value = false;
  changed(id);
}

void Entities::preset(EntityId id, const Value& setting) {
  Facts& own = rows_.edit(id).facts = first_facts(*spec(id).domain, setting);
  own.touched = counters_.next();
}

void Entities::begin_after_outage(Millis last_seen) {
  for (EntityId id = 0; id < size(); ++id) {
    if (rows_[id].adapter != kNone && !facts(id).value.is_unknown())
      rows_.edit(id).lost_at = std::min(rows_[id].lost_at, last_seen);
  }
}

void Entities::age(const Ageing& ageing) {
  for (EntityId id = 0; id < size(); ++id) {
    EntityState& own = rows_.edit(id);
    if (ageing.startup.is_before_start(own.facts.switched)) ageing.age(own.facts.switched_at);
    if (own.lost_at <= ageing.startup.started_at()) ageing.age(own.lost_at);
  }
}

void Entities::digest(Digest& digest, EntityId id) const {
  // Which entity it is, and that it exists, follow from the scope. No house that reads the wall times is proved, and
  // `disturbed` counts through the snapshots.
  const auto& [own_id, adapter, exists, timed_out, own, reported_at, lost_at, lost_in] = rows_[id];
  const auto& [value, available, changed_by, attributes, changed_at, switched_at, switched, disturbed, touched,
               is_stateless] = own;
  digest.add(available, is_stateless, timed_out, lost_at == kNever || !available);
  if (digest.minds_origin && lost_at != kNever) {
    digest.add(lost_in < digest.loads());
    digest.deadline(lost_at, kGuardedLife + 1, {.name = 1, .wakes = false, .longest = kGuardedLife + 1});
  }
  if (!own.is_reachable() && !digest.minds_origin && !digest.scope.remembered_entities.contains(id)) return;
  digest.value(value);
  digest.add(attributes.members().size());
  for (const auto& [name, attribute] : attributes.members()) {
    digest.value(name);
    digest.value(attribute);
  }
  if (digest.scope.reads_actor) digest.add(changed_by, changed_at == 0);
  if (digest.scope.ranked.contains(id)) {
    for (const Sequence each : {switched, touched}) digest.order(each);
  }
  if (spec(id).off_after > 0 && Facts::is_on(value)) {
    digest.deadline(switched_at, spec(id).off_after, {.name = 2});
  } else if (const auto gaps = digest.scope.gaps.find(id); gaps != digest.scope.gaps.end() && !own.is_on()) {
    const auto next = gaps->second.upper_bound(digest.now - switched_at);
    if (next != gaps->second.end()) digest.deadline(switched_at, *next, {.name = 3});
  }
}

void Entities::check() const {
  for (EntityId id = 0; id < size(); ++id) {
    ensure(find_even_removed(rows_[id].id) == id, "an entity is found by its id");
    ensure(rows_[id].exists || !is_named(id), "an entity that the house names exists");
    ensure(!facts(id).available || !facts(id).value.is_unknown(), "an available entity has a value");
    ensure(!facts(id).available || !facts(id).is_stateless, "an entity with a state is not stateless");
    ensure(facts(id).available || !spec(id).is_virtual(), "a virtual switch is available");
    ensure(facts(id).disturbed <= facts(id).touched, "a person's change touches an entity");
  }
}

}  // namespace lamplighter::engine
