#include "adapters/mqtt/discovered/announced_device.hpp"

#include <algorithm>

#include "adapters/mqtt/devices/zigbee.hpp"
#include "expr/text/unicode.hpp"
#include "jinja/render.hpp"
#include "model/topics.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

std::string rendered(const Template& value_template, Delivery& delivery) {
  std::string text = expr::repair_utf8(delivery.text());
  if (!value_template) return text;
  Value variables = Value::object({{"value", text}});
  if (!delivery.payload().is_string() || text.starts_with('"'))
    variables.as_object().set("value_json", delivery.payload());
  return value_template.render(expr::freeze(std::move(variables)));
}

}  // namespace

bool is_payload(std::string_view text, std::string_view named) {
  const Value number = number_of(text);
  return expr::to_lower(text) == expr::to_lower(named) || (number.is_number() && same_data(number, number_of(named)));
}

Value number_in(const std::string& text) {
  if (config::is_no_value(text)) return {};
  if (const std::optional<double> number = config::parse_measurement(text, {})) return *number;
  throw Unreadable{expr::in_quotes(text) + " is not a number"};
}

AnnouncedDevice::AnnouncedDevice(Settings given) : settings{std::move(given)} {
  const auto add = [&](const Settings& own, const char* topic, const char* value_template) {
    if (own.topic(topic).empty()) return;
    presences_.push_back({own.topic(topic), Template{own[value_template]}, own.text("payload_available", "online"),
                          own.text("payload_not_available", "offline")});
    traits.topics.push_back(presences_.back().topic);
  };
  add(settings, "availability_topic", "availability_template");
  for (const Value& each : settings.list("availability"))
    add(Settings{Attributes{each}.add("~", settings["~"]).take()}, "topic", "value_template");
}

bool AnnouncedDevice::read(std::string_view topic, std::string_view value_template, Reader reader) {
  if (settings.topic(topic).empty()) return false;
  inputs_.push_back({settings.topic(topic), Template{settings[value_template]}, std::move(reader)});
  traits.topics.push_back(inputs_.back().topic);
  return true;
}

bool AnnouncedDevice::write(std::string_view takes, std::string_view topic, std::string_view command_template,
                            Writer writer) {
  if (settings.topic(topic).empty()) return false;
  const std::vector<std::string_view> names = config::words_of(takes);
  outputs_.push_back(
      {{names.begin(), names.end()}, settings.topic(topic), Template{settings[command_template]}, std::move(writer)});
  return true;
}

void AnnouncedDevice::pass(const std::string& attribute, const std::string& stem, std::string_view template_key,
                           bool is_number) {
  const std::string own = stem + std::string{template_key};
  read(stem + "state_topic", settings[own].is_null() && template_key == "state_template" ? "value_template" : own,
       [attribute, is_number](const std::string& text, News& news) {
         news.attributes.put(attribute, is_number                        ? number_in(text)
                                        : text.empty() || text == "None" ? Value{}
                                                                         : Value{text});
       });
  write(attribute, stem + "command_topic", stem + "command_template",
        [attribute](const Value& setting) { return just(setting[attribute]); });
}

void AnnouncedDevice::read_switch(std::string_view value_template, std::string on, std::string off) {
  read("state_topic", value_template, [on = std::move(on), off = std::move(off)](const std::string& text, News& news) {
    if (text.empty()) return;
    if (is_payload(text, on) || is_payload(text, off)) {
      news.state = text == on || (text != off && is_payload(text, on));
    } else if (config::is_no_value(text)) {
      news.state = Value::unknown();
    } else {
      throw Unreadable{expr::in_quotes(text) + " is neither " + expr::in_quotes(on) + " nor " + expr::in_quotes(off)};
    }
  });
}

void AnnouncedDevice::write_switch() {
  write("state", "command_topic", "command_template",
        [on = settings.text("payload_on", "ON"), off = settings.text("payload_off", "OFF")](const Value& setting) {
          if (!setting["state"].is_bool())
            throw expr::Error{expr::describe(setting["state"]) + " is neither on nor off"};
          return just(setting["state"].as_bool() ? on : off);
        });
}

void AnnouncedDevice::finish(std::string_view device_class) {
  if (inputs_.empty() && outputs_.empty()) throw expr::Error{"its announcement names no topic"};
  traits.takes_commands = !outputs_.empty();
  traits.is_assumed = inputs_.empty() || settings.flag("optimistic");
  traits.is_relayed = !presences_.empty();
  traits.expire_after = expr::to_integer(std::clamp(settings.number("expire_after", 0), 0.0, 1e8) * expr::kSecond);
  const Settings device{settings["device"]};
  const std::string own = settings.text("name");
  const std::string whole = device.text("name");
  const std::string name = own.starts_with(whole) ? own : own.empty() ? whole : whole + ' ' + own;
  Attributes all{describe_as(device_class, traits.takes_commands)};
  all.add("name", name.empty() ? Value{} : Value{name})
      .add("area", device["suggested_area"])
      .add("unit", settings["unit_of_measurement"]);
  all.add("vendor", device["manufacturer"]).add("model", device["model"]);
  // A group is on if any member is.
  if (traits.is_assumed || settings["group"].is_array()) all.add("inexact", true);
  traits.description = all.add_all(description.take()).take();
}

void AnnouncedDevice::hear_presence(Delivery& delivery, News& news) {
  for (Presence& each : presences_) {
    if (!config::topic_matches(each.topic, delivery.message.topic) || delivery.message.payload.empty()) continue;
    std::string text;
    try {
      text = rendered(each.value_template, delivery);
    } catch (const jinja::Undefined&) {
      // The message is about something else.
      continue;
    }
    if (is_payload(text, each.online) || is_payload(text, each.offline))
      news.online = each.is_online = is_payload(text, each.online);
  }
  if (!news.online.has_value()) return;
  if (*news.online && !delivery.message.retained) back_at_ = delivery.at;
  const std::string mode = settings.text("availability_mode");
  if (mode == "all") news.online = std::ranges::count(presences_, false, &Presence::is_online) == 0;
  if (mode == "any") news.online = std::ranges::count(presences_, true, &Presence::is_online) > 0;
  news.is_verdict = true;
}

News AnnouncedDevice::hear(Delivery& delivery) {
  News news;
  hear_presence(delivery, news);
  std::string fault;
  for (const Input& each : inputs_) {
    if (!config::topic_matches(each.topic, delivery.message.topic) ||
        (delivery.message.payload.empty() && delivery.message.retained))
      continue;
    // The first input has the state, if any has. A fault in another leaves that as it is.
    const bool has_state = &each == inputs_.data() && traits.initial.is_null();
    const auto fail = [&](const std::string& problem) {
      if (has_state) throw Unreadable{problem};
      fault = problem;
    };
    try {
      each.reader(rendered(each.value_template, delivery), news);
    } catch (const Unreadable& error) {
      fail(error.what());
      each.reader("None", news);
    } catch (const jinja::Undefined&) {
      // Many entities may share a topic, and each message may be about just some of them.
      if (!delivery.payload().is_container() && !delivery.message.payload.empty())
        fail("the payload is not a JSON object: " + expr::describe(delivery.payload()));
    } catch (const expr::Error& error) {
      fail(error.what());
    }
  }
  news.is_report = !news.state.is_null() || !news.attributes.empty();
  if (news.state.is_null() && !news.online) news.complaint = fault;
  if (!news.is_report || !delivery.payload().is_object()) return news;
  news.attributes.add("raw", delivery.payload());
  news.is_replay = delivery.at - std::exchange(back_at_, config::kLongAgo) < kZigbeeReplayTime &&
                   delivery.payload()["linkquality"].is_null() && is_text(settings["origin"]["name"], "Zigbee2MQTT");
  return news;
}

std::vector<Message> AnnouncedDevice::command(const Value& given, const Value& state) {
  for (const auto& [key, value] : given.members()) {
    const auto takes_it = [name = key.as_text()](const Output& each) {
      return std::ranges::count(each.takes, name) > 0;
    };
    if (std::ranges::none_of(outputs_, takes_it)) throw expr::Error{"its " + expr::describe(key) + " cannot be set"};
  }
  const Value setting = prepare ? prepare(given, state) : given;
  std::vector<Message> messages;
  for (const Output& each : outputs_) {
    if (std::ranges::all_of(each.takes, [&](const std::string& name) { return setting[name].is_null(); })) continue;
    const Value variables = expr::freeze(each.writer(setting));
    if (variables.is_null()) continue;
    messages.push_back(
        {each.topic, each.command_template ? each.command_template.render(variables) : jinja::print(variables["value"]),
         settings.flag("retain")});
  }
  return messages;
}

void AnnouncedDevice::lose_track() {
  for (Presence& each : presences_) each.is_online.reset();
}

}  // namespace lamplighter::adapters::mqtt
