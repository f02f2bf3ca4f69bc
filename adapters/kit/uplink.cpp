#include "adapters/kit/uplink.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "adapters/kit/values.hpp"
#include "engine/view.hpp"

namespace lamplighter::adapters {
namespace {

using engine::Severity;
using std::chrono::milliseconds;

constexpr Millis kFirstPause = 250;
constexpr Millis kLongestPause = 15 * expr::kSecond;
constexpr Millis kPauseForToken = 10 * expr::kMinute;
/// A connection that lasted less than this does not end the back-off.
constexpr Millis kSteady = 10 * expr::kSecond;
constexpr Millis kComplaintPause = 10 * expr::kMinute;
constexpr std::size_t kMostComplaints = 200;

template <class Clock>
Millis read() {
  return std::chrono::duration_cast<milliseconds>(Clock::now().time_since_epoch()).count();
}

}  // namespace

engine::Now read_time() { return {read<std::chrono::system_clock>(), read<std::chrono::steady_clock>()}; }

Uplink::Uplink(std::string name, std::string hub, Port& port, net::Loop& loop, Hooks hooks)
    : name_{std::move(name)}, hub_{std::move(hub)}, port_{port}, hooks_{std::move(hooks)}, retry_{loop}, alarm_{loop} {}

void Uplink::start() {
  if (std::exchange(started_, true)) return;
  connect();
  // The entity of its health is there from the start, though not yet known.
  if (!port_.is_survey())
    report({{std::string{config::kHealth},
             engine::Reading::Kind::sync,
             {},
             Attributes{}.add("name", name_).add("class", "connection").add("read_only", true).take()}});
}

void Uplink::connect() {
  open_ = true;
  hooks_.connect();
}

void Uplink::wake_at(Millis steady) {
  if (steady >= alarm_at_ || !open_) return;
  alarm_at_ = steady;
  alarm_.start(milliseconds{std::max<Millis>(steady - read_time().steady, 0)}, [this] {
    alarm_at_ = engine::kNever;
    hooks_.wake();
  });
}

void Uplink::report(std::vector<engine::Reading> readings) {
  if (readings.empty()) return;
  for (engine::Reading& reading : readings) reading.id.insert(0, name_ + '>');
  submit(engine::input::Report{std::move(readings)});
}

void Uplink::keep_only(const std::function<bool(std::string_view id)>& is_listed) {
  remove_unlisted(static_cast<engine::EntityId>(port_.view().house().entities.size()), port_.view().entity_count(),
                  is_listed);
  report_missing(is_listed);
}

void Uplink::report_missing(const std::function<bool(std::string_view id)>& is_listed) {
  if (!port_.is_survey())
    remove_unlisted(0, static_cast<engine::EntityId>(port_.view().house().entities.size()), is_listed);
}

bool Uplink::has_had_state(std::string_view id) const {
  const engine::EntityId entity = port_.view().find_even_removed(name_ + '>' + std::string{id});
  return entity != config::kNone && !port_.view().facts(entity).value.is_unknown();
}

Value Uplink::known_attribute(std::string_view id, std::string_view name) const {
  const engine::EntityId entity = port_.view().find_even_removed(name_ + '>' + std::string{id});
  return entity == config::kNone ? Value{} : port_.view().facts(entity).attributes[name];
}

void Uplink::remove_unlisted(engine::EntityId first, engine::EntityId end,
                             const std::function<bool(std::string_view id)>& is_listed) {
  const engine::HouseView& view = port_.view();
  const std::string prefix = name_ + '>';
  std::vector<engine::Reading> gone;
  for (engine::EntityId id = first; id < end; ++id) {
    if (!view.exists(id) || !view.id_of(id).starts_with(prefix)) continue;
    std::string native = view.id_of(id).substr(prefix.size());
    if (native != config::kHealth && !is_listed(native))
      gone.push_back({std::move(native), engine::Reading::Kind::removed});
  }
  report(std::move(gone));
}

void Uplink::submit(engine::Input input) {
  if (open_) port_.submit(std::move(input));
}

void Uplink::give_up(const std::string& id, const Value& setting, const std::string& reason) {
  submit(engine::input::Failure{name_ + '>' + id, setting, reason});
}

std::vector<std::pair<std::string, Value>> Uplink::unconfirmed() const {
  const engine::HouseView& view = port_.view();
  std::vector<std::pair<std::string, Value>> commands;
  for (engine::EntityId id = 0; id < view.entity_count(); ++id) {
    if (Value setting = view.repeatable_command(id); !setting.is_null() && view.id_of(id).starts_with(name_ + '>'))
      commands.emplace_back(view.id_of(id).substr(name_.size() + 1), std::move(setting));
  }
  return commands;
}

bool Uplink::awaits(std::string_view id) const {
  const engine::EntityId entity = port_.view().find_entity(name_ + '>' + std::string{id});
  return entity != config::kNone && !port_.view().unconfirmed(entity).empty();
}

void Uplink::worked_through(const std::string& id) {
  const engine::HouseView& view = port_.view();
  const engine::EntityId entity = view.find_entity(name_ + '>' + id);
  if (entity == config::kNone) return;
  const std::vector<Value> sent = view.unconfirmed(entity);
  if (sent.empty() || !view.facts(entity).has(sent.back())) return;
  for (const Value& each : sent) {
    if (!view.facts(entity).has(each)) give_up(id, each, {});
  }
}

void Uplink::locate(const std::string& zone, const Value& latitude, const Value& longitude) {
  const Value north = number_of(latitude);
  const Value east = number_of(longitude);
  // A hub that has never been told has zeros.
  const bool is_place = north.is_number() && east.is_number() && std::abs(north.as_number()) <= 90 &&
                        std::abs(east.as_number()) <= 180 && (north.as_number() != 0 || east.as_number() != 0);
  port_.locate(name_, zone,
               is_place ? std::optional{config::Location{north.as_number(), east.as_number()}} : std::nullopt);
}

void Uplink::caught_up() {
  if (!open_ || std::exchange(up_, true)) return;
  up_since_ = read_time().steady;
  port_.log(Severity::info, fmt::format("{}: connected to {}", name_, hub_));
  problem_.clear();
  port_.submit(engine::input::Alert{"adapter " + name_});
  port_.submit(engine::input::Link{name_, true});
}

void Uplink::lost(const std::string& problem, Cure cure) {
  if (!std::exchange(open_, false)) return;
  alarm_.cancel();
  alarm_at_ = engine::kNever;
  const bool was_up = std::exchange(up_, false);
  if (was_up && read_time().steady - up_since_ >= kSteady) pause_ = 0;
  pause_ = std::clamp(pause_ * 2, kFirstPause, kLongestPause);
  retry_.start({}, [this, pause = cure == Cure::token ? kPauseForToken : pause_] {
    retry_.start(milliseconds{pause}, [this] { connect(); });
    hooks_.disconnect();
  });
  const std::string earlier = std::exchange(problem_, problem);
  if (earlier == problem) return;
  const std::string message = fmt::format("{}: {} {}: {}", name_, was_up ? "lost" : "no connection to", hub_, problem);
  if (cure != Cure::time) {
    port_.submit(engine::input::Alert{"adapter " + name_, message});
  } else if (earlier.empty()) {
    port_.log(Severity::warning, message);
  }
  port_.submit(engine::input::Link{name_, false, problem});
}

void Uplink::complain(const std::string& subject, const std::string& problem) {
  const Millis now = read_time().steady;
  std::erase_if(complaints_, [&](const auto& each) { return each.second + kComplaintPause < now; });
  if (complaints_.size() < kMostComplaints && complaints_.try_emplace(subject, now).second)
    port_.log(Severity::warning, fmt::format("{}: {}: {}", name_, subject, problem));
}

net::Url checked_url(const Value& settings, std::string_view schemes) {
  const std::vector<std::string_view> allowed = config::words_of(schemes);
  const std::string text = text_of(settings["url"]);
  if (std::ranges::none_of(allowed, [&](std::string_view each) { return text.starts_with(std::string{each} + "://"); }))
    throw expr::Error{fmt::format("the url must start with {}:// or {}://", allowed[0], allowed[1])};
  if (const std::string file = text_of(settings["ca_file"]); !file.empty() && !file.starts_with('/'))
    throw expr::Error{"the ca_file needs its full path"};
  try {
    return net::parse_url(text);
  } catch (const std::runtime_error& error) {
    throw expr::Error{error.what()};
  }
}

net::Trust trust_from(const Value& settings) {
  return {settings["verify"].is_null() || settings["verify"].as_bool(), text_of(settings["ca_file"])};
}

Cure cure_for(std::string_view connection_error) {
  return connection_error.find("certificate") == std::string_view::npos ? Cure::time : Cure::settings;
}

}  // namespace lamplighter::adapters
