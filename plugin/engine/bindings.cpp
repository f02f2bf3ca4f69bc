#include "engine/bindings.hpp"

#include <fmt/core.h>

#include "engine/commands.hpp"
#include "engine/devices.hpp"
#include "engine/intent.hpp"
#include "engine/trace.hpp"
#include "engine/writes.hpp"
#include "expr/freeze.hpp"

namespace lamplighter::engine {
namespace {

using config::EntityKind;

Value setting_of(const Facts& facts, bool with_brightness) {
  Value setting = Value::object({{"state", facts.value}});
  if (with_brightness && facts.is_on() && facts.attributes["brightness"].is_number())
    setting.as_object().set("brightness", facts.attributes["brightness"]);
  return expr::freeze(std::move(setting));
}

}  // namespace

void push_binding(Core& core, EntityId virtual_switch, Delivery delivery) {
  const config::Entity& spec = core.spec(virtual_switch);
  const Value setting = setting_of(core.facts(virtual_switch), true);
  if (spec.domain->kind == EntityKind::button || is_heading_for(core, spec.partner, setting)) return;
  if (!core.facts(spec.partner).available && !core.starting) return;
  const Because because{core, trace_link(core, spec.place, [&] { return "it is bound to " + spec.name; })};
  const Written written =
      write(core, {{.entity = spec.partner, .value = setting}}, {.is_binding = true, .delivery = delivery});
  if (written.is_told && core.facts(spec.partner).available) {
    // Its command was held back, so it is the switch that must give way.
    const Value shown = setting_of(core.facts(spec.partner), spec.domain->kind == EntityKind::dimmer);
    write(core, {{.entity = virtual_switch, .value = shown}}, {.is_binding = true, .delivery = Delivery::perishable});
  } else if (!written.verdict.ok() && !written.is_told) {
    core.fault(spec.place, "the binding of " + spec.name, written.verdict.reason);
  }
}

void follow_binding(Core& core, const Occurrence& occurrence) {
  const config::Entity& spec = core.spec(occurrence.subject);
  if (spec.partner == kNone) return;
  if (spec.is_virtual()) {
    if (occurrence.written) push_binding(core, occurrence.subject, occurrence.delivery);
    return;
  }
  const config::Domain& domain = *core.spec(spec.partner).domain;
  if (domain.kind == EntityKind::button) {
    if (occurrence.reported)
      write(core, {{.entity = spec.partner, .value = true}}, {.by = Actor::outside, .delivery = Delivery::perishable});
    return;
  }
  // A device that comes back is put right. Otherwise the switch follows it, if the house lets it.
  const bool moved = settings_differ(occurrence.before, occurrence.after) &&
                     core.state.entities[occurrence.subject].unconfirmed.empty();
  if (moved && !occurrence.came_back() && occurrence.after.available) {
    const Value setting = setting_of(core.facts(occurrence.subject), domain.kind == EntityKind::dimmer);
    if (has_setting(core.facts(spec.partner), setting)) return;
    // Following a device moves nothing, so there is nothing to guard.
    const Writer follower{.by = occurrence.by, .is_binding = true, .delivery = Delivery::perishable};
    const Verdict verdict = write(core, {{.entity = spec.partner, .value = setting}}, follower).verdict;
    if (verdict.status == Verdict::Status::invalid)
      core.alert("binding " + spec.name, fmt::format("{} was put back: {}", spec.name, verdict.reason),
                 Severity::warning);
  }
  if (moved || occurrence.came_back()) push_binding(core, spec.partner);
}

}  // namespace lamplighter::engine
