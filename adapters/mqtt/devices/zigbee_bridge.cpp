#include "adapters/mqtt/devices/zigbee.hpp"

namespace lamplighter::adapters::mqtt {
namespace {

constexpr std::size_t kMostZigbeeMessages = 20'000;
constexpr std::size_t kLargestZigbeeMessage = 16U << 10U;

/// The bridge tells of a command that fails only in its log: `Publish 'set' 'state' to 'NAME' failed: 'WHY'`.
ZigbeeBridge::Heard failure_in(const std::string& base, std::string_view line) {
  constexpr std::string_view kBeforeName = "' to '";
  constexpr std::string_view kAfterName = "' failed: ";
  const std::size_t name = line.find(kBeforeName, line.find("Publish 'set' '"));
  const std::size_t end = line.find(kAfterName, name);
  if (end == std::string_view::npos || end < name + kBeforeName.size()) return {};
  std::string_view why = line.substr(end + kAfterName.size());
  // A radio's error starts with the whole frame.
  if (const std::size_t cause = why.rfind(") failed ("); cause != std::string_view::npos) why.remove_prefix(cause + 2);
  return {false, base + '/' + std::string{line.substr(0, end).substr(name + kBeforeName.size())},
          "the bridge says: " + std::string{why}};
}

}  // namespace

ZigbeeBridge::Heard ZigbeeBridge::hear(Delivery& delivery) {
  const auto& [topic, payload, retained] = delivery.message;
  if (base_.empty() || !topic.starts_with(base_ + '/')) return {};
  const std::string_view leaf = std::string_view{topic}.substr(base_.size() + 1);
  if ((leaf == "bridge/devices" || leaf == "bridge/groups") && !payload.empty()) {
    if (!delivery.payload().is_array())
      throw expr::Error{"the payload is not a JSON list of " + std::string{leaf.substr(leaf.find('/') + 1)} + ": " +
                        expr::describe(delivery.payload())};
    (leaf == "bridge/devices" ? devices_ : groups_) = delivery.payload();
    return {.has_new_list = true};
  }
  if (leaf == "bridge/state" && !retained && payload.find("online") != std::string::npos) started_at_ = delivery.at;
  if (leaf == "bridge/event" && !retained && is_text(delivery.payload()["type"], "device_announce"))
    return {.returned_topic = base_ + '/' + text_of(delivery.payload()["data"]["friendly_name"])};
  if (leaf == "bridge/logging") {
    const bool may_be_error = !retained && payload.find(R"("error")") != std::string::npos;
    return may_be_error && is_text(delivery.payload()["level"], "error")
               ? failure_in(base_, text_of(delivery.payload()["message"]))
               : Heard{};
  }
  if (payload.size() > kLargestZigbeeMessage || payload.empty()) {
    messages_.erase(topic);
  } else if (messages_.size() < kMostZigbeeMessages || messages_.contains(topic)) {
    messages_[topic] = payload;
  }
  return {};
}

std::vector<Listed> ZigbeeBridge::list(const std::vector<std::string>& named) const {
  std::vector<Listed> listed;
  for (const ZigbeePart& part : zigbee_parts(devices_, groups_, named)) {
    const Value related = Value::array(expr::Items{part.related.begin(), part.related.end()});
    listed.push_back({part.id, expr::freeze(Value::array({part.friendly_name, part.main, part.others, related})),
                      [this, part] { return make_zigbee_device(base_, part, started_at_); }});
  }
  return listed;
}

const std::string* ZigbeeBridge::last_on(const std::string& topic) const {
  const auto found = messages_.find(topic);
  return found == messages_.end() ? nullptr : &found->second;
}

}  // namespace lamplighter::adapters::mqtt
