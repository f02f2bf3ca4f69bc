#include "adapters/home_assistant/originals.hpp"

#include <algorithm>
#include <boost/algorithm/string/split.hpp>

#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"

namespace lamplighter::adapters::hass {
namespace {

constexpr std::size_t kMostRuns = 20'000;

bool has_template(const Value& value) {
  const std::string text = expr::to_json(value);
  return text.find("{{") != std::string::npos || text.find("{%") != std::string::npos;
}

}  // namespace

std::vector<std::string> entity_ids_in(const Value& data) {
  std::vector<std::string> ids;
  boost::split(ids, expr::to_lower(text_of(data["entity_id"])), [](char each) { return each == ','; });
  for (std::string& each : ids) each = std::string{expr::trim(each)};
  std::erase(ids, "");
  std::ranges::sort(ids);
  return ids;
}

WrittenCalls::WrittenCalls(const Value& configuration) : is_known_{configuration.is_object()} {
  for (const char* key : {"action", "actions"}) gather(configuration[key]);
}

void WrittenCalls::gather(const Value& part) {
  for (const Value& item : part.items()) gather(item);
  for (const char* key : {"action", "service", "service_template"}) {
    if (!part[key].is_string()) continue;
    const bool is_aimed_later = has_template(part["target"]) || has_template(part["data"]["entity_id"]) ||
                                has_template(part["data_template"]["entity_id"]) || has_template(part["entity_id"]);
    sites_.push_back({has_template(part[key]) ? "" : expr::to_lower(part[key].as_text()),
                      is_aimed_later ? "" : expr::to_lower(expr::to_json(part))});
    return;
  }
  if (part["scene"].is_string()) sites_.push_back({"scene.turn_on", expr::to_json(part)});
  for (const auto& [key, member] : part.members()) {
    if (key.as_text() != "variables" && key.as_text() != "event_data") gather(member);
  }
}

bool WrittenCalls::has(const std::string& service, const Value& data) const {
  const std::vector<std::string> ids = entity_ids_in(data);
  return !is_known_ || std::ranges::any_of(sites_, [&](const Site& site) {
    const auto is_named = [&](const std::string& id) {
      const std::size_t at = site.text.find(id);
      return at != std::string::npos && !expr::continues_name(static_cast<unsigned char>(site.text[at + id.size()]));
    };
    return (site.service.empty() || site.service == service) &&
           (site.text.empty() || std::ranges::all_of(ids, is_named));
  });
}

void Originals::subscribe() {
  if (wanted_.empty() || reporter_.is_survey()) return;
  read_configurations();
  if (!subscriptions_.empty()) return;
  const auto check = [this](const Value& /*result*/, const std::string& error) {
    if (!error.empty() && !subscriptions_.empty()) reporter_.complain("following its automations", error);
  };
  for (const char* event : {"automation_triggered", "call_service", "automation_reloaded"})
    subscriptions_.insert(
        ask_(std::move(Attributes{}.add("type", "subscribe_events").add("event_type", event)), check));
}

void Originals::read_configurations() {
  for (const std::string& id : wanted_) {
    if (!written_.try_emplace(id).second) continue;
    ask_(std::move(Attributes{}.add("type", "automation/config").add("entity_id", id)),
         [this, id](const Value& result, const std::string& error) {
           if (error.empty()) written_[id] = WrittenCalls{result["config"]};
         });
  }
}

void Originals::on_disconnected() {
  subscriptions_.clear();
  written_.clear();
}

bool Originals::take_event(std::int64_t id, const Value& event) {
  if (!subscriptions_.contains(id)) return false;
  const Value& data = event["data"];
  const std::string context = text_of(event["context"]["id"]);
  if (is_text(event["event_type"], "automation_reloaded")) {
    written_.clear();
    read_configurations();
  } else if (is_text(event["event_type"], "automation_triggered")) {
    const std::string automation = text_of(data["entity_id"]);
    // One with no source was started by hand, or by `automation.trigger`.
    if (!wanted_.contains(automation) || !data["source"].is_string()) return true;
    if (oldest_first_.size() == kMostRuns) {
      runs_.erase(oldest_first_.front());
      oldest_first_.pop_front();
    }
    runs_[oldest_first_.emplace_back(context)] = automation;
    reporter_.note_original({name_ + '>' + automation});
  } else if (const auto run = runs_.find(context); run != runs_.end()) {
    const std::string service = text_of(data["domain"]) + '.' + text_of(data["service"]);
    reporter_.note_original({name_ + '>' + run->second, service, expr::freeze(data["service_data"]),
                             written_[run->second].has(service, data["service_data"])});
  }
  return true;
}

}  // namespace lamplighter::adapters::hass
