#include "rehearse/hub_words.hpp"

#include "model/readings.hpp"

namespace lamplighter::rehearse {

using expr::Value;

void add_hub_word(const Value& setting, std::string_view device_class, const std::string& word) {
  if (device_class != "presence" && !config::is_hub_word(device_class, word)) return;
  expr::Object& members = setting.as_object();
  const bool is_on = device_class == "presence" ? word == "home"
                     : device_class == "lock"   ? word == "locked" || word == "unlocking"
                                                : word != "closed" && word != "standby";
  members.set("state", is_on);
  members.set("hub_state", word);
  if (device_class == "presence") members.set("zone", word);
  if (device_class == "media_player")
    members.set("playback", word == "buffering" ? "playing" : word == "standby" ? "idle" : word);
  if (device_class == "lock") members.set("jammed", word == "jammed");
  if (device_class == "lock" || device_class == "cover")
    members.set("moving", word.ends_with("ing") ? Value{word} : Value{});
}

}  // namespace lamplighter::rehearse
