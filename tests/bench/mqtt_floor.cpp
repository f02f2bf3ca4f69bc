// The floor for the thermostat job (see mqtt_load.cpp): a bare libmosquitto client with no engine and no real JSON
// parser. It runs until it is killed or the broker goes away.
//
// libmosquitto makes several system calls for each packet, so a client that batches its reads and writes can use less
// CPU under load than this one.
#include <mosquitto.h>
#include <poll.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string_view>
#include <vector>

namespace {

constexpr std::string_view kSensorPrefix = "bench/sensor/";

/// For each rule, whether its last reading was above 25.
using Sides = std::vector<char>;

void on_message(mosquitto* client, void* context, const mosquitto_message* message) {
  Sides& hot = *static_cast<Sides*>(context);
  const auto rule = std::strtoul(message->topic + kSensorPrefix.size(), nullptr, 10);
  // libmosquitto ends payloads with a NUL; the number follows the only colon.
  const char* colon = message->payload ? std::strchr(static_cast<const char*>(message->payload), ':') : nullptr;
  if (rule >= hot.size() || !colon) return;
  const bool on = std::strtod(colon + 1, nullptr) > 25;
  if (on == (hot[rule] != 0)) return;
  hot[rule] = on ? 1 : 0;
  std::array<char, 48> topic;
  std::snprintf(topic.data(), topic.size(), "bench/fan/%lu/set", rule);
  mosquitto_publish(client, nullptr, topic.data(), on ? 2 : 3, on ? "ON" : "OFF", 0, false);
}

int fail(const char* why) {
  std::fprintf(stderr, "%s\n", why);
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3 || std::atoi(argv[2]) < 1) return fail("usage: mqtt_floor PORT RULES");
  Sides hot(static_cast<std::size_t>(std::atoi(argv[2])));

  mosquitto_lib_init();
  mosquitto* client = mosquitto_new(nullptr, true, &hot);
  mosquitto_int_option(client, MOSQ_OPT_TCP_NODELAY, 1);
  mosquitto_message_callback_set(client, on_message);
  if (mosquitto_connect(client, "127.0.0.1", std::atoi(argv[1]), 3600) ||
      mosquitto_subscribe(client, nullptr, "bench/sensor/+", 0))
    return fail("cannot connect");

  // Unlike mosquitto_loop_forever, this sends the reply without another trip through select().
  for (pollfd watched{mosquitto_socket(client), 0, 0};;) {
    watched.events = mosquitto_want_write(client) ? POLLIN | POLLOUT : POLLIN;
    if (poll(&watched, 1, 1000) == 0) mosquitto_loop_misc(client);
    if (mosquitto_loop_read(client, 1) || mosquitto_loop_write(client, 1)) return 1;
  }
}
