#include "adapters/imperihome/imperihome.hpp"
#include "api/live/subscriptions.hpp"
#include "expr/json.hpp"
#include "fuzz/rig.hpp"
#include "fuzz/targets.hpp"
#include "model/topics.hpp"
#include "net/http_reader.hpp"
#include "support/files.hpp"

namespace lamplighter::fuzz {
namespace {

net::Loop& idle_loop() {
  static net::Loop loop;
  return loop;
}

void check_response(const net::HttpResponse& response) {
  for (const auto& [name, value] : response.headers)
    require(value.find_first_of("\r\n") == std::string::npos, "a line break in the header " + name);
  const std::string* type = net::find_value(response.headers, "Content-Type");
  try {
    if (type != nullptr && type->starts_with("application/json")) expr::parse_json(response.body, 300);
  } catch (const expr::Error&) {
    require(false, "a reply is not JSON: " + response.body);
  }
}

struct Client final : net::Exchange {
  void reply(net::HttpResponse response) override {
    require(!std::exchange(is_answered, true), "a request was answered twice");
    check_response(response);
  }
  void on_hang_up(std::function<void()> action) override { hang_up = std::move(action); }

  bool is_answered = false;
  std::function<void()> hang_up;
};

/// Its house's folder is an empty one, so that the editor's routes have nothing to harm.
struct Desk final : api::DashboardBackend {
  explicit Desk(Rig& given) : rig{given} {}

  [[nodiscard]] Places places() const override {
    static const test::Folder folder;
    return {folder.path(), folder.path()};
  }
  [[nodiscard]] net::Loop& loop() const override { return idle_loop(); }
  engine::Engine& inspected() override { return rig.inspected(); }
  [[nodiscard]] Totals totals() const override { return {}; }
  [[nodiscard]] std::string schema() const override { return "{}"; }
  void read_history(const engine::SeriesQuery& /*query*/, const engine::OnSamples& done,
                    const engine::OnProblem& /*failed*/) override {
    done({{1, 2.5}, {2}});
  }
  void use_disk(std::function<net::HttpResponse()> work, const api::OnResponse& done) override { done(work()); }
  void ask(const store::Question& /*question*/, const OnStories& done, const engine::OnProblem& /*failed*/) override {
    done({});
  }
  void check_draft(const std::string& /*task*/, const std::string& details, const api::OnResponse& done,
                   const api::WatchClient& /*watch*/) override {
    done({.body = details});
  }

  Rig& rig;
};

void report_devices(Rig& rig) {
  for (const config::Entity& entity : rig.engine().house().entities) {
    if (!entity.is_virtual())
      rig.report({{std::string{entity.native_id()}, engine::Reading::Kind::sync, entity.settings["initial"]}});
  }
  rig.caught_up();
  rig.settle();
}

}  // namespace

/// The bytes of one connection; or a JSON list, which is the topics of a client of the live feed.
bool routes(std::string_view input) {
  static const auto house = load_house("routes");
  Rig rig{house};
  report_devices(rig);
  Desk desk{rig};
  api::Api api{rig, {}, &desk};
  rig.on_effect = [&](const engine::Effect& effect) {
    if (const auto* response = std::get_if<engine::Response>(&effect)) api.deliver(*response, false);
  };
  if (input.starts_with('[')) {
    api::Subscriptions subscriptions{{}, "viewer"};
    try {
      subscriptions.follow(config::parse_payload(input));
    } catch (const expr::Error&) {
      return false;
    }
    expr::parse_json(expr::to_json(subscriptions.take_update(rig.inspected()).snapshot));
    return true;
  }
  bool has_request = false;
  for (std::string buffer{input}; !buffer.empty(); has_request = true) {
    net::HttpReader reader{net::HttpReader::Kind::request, 1U << 20U};
    if (reader.read(buffer) != net::HttpReader::State::done) break;
    const auto client = std::make_shared<Client>();
    api.handle(reader.message(), client);
    require(client->is_answered || client->hang_up, "a request was left without an answer");
    if (!client->is_answered) client->hang_up();
  }
  rig.check_records();
  return has_request;
}

/// Each line is an address below /iss.
bool imperihome(std::string_view input) {
  static const auto house = load_house("routes");
  Rig rig{house};
  report_devices(rig);
  const auto adapter = adapters::imperihome_type().create(house->adapters[0], rig, idle_loop());
  adapter->attach();
  bool has_succeeded = false;
  for (const std::string_view line : lines_of(input)) {
    const net::HttpRequest request{.target = "/iss/" + std::string{line}};
    int answers = 0;
    adapter->serve({request, [](const std::string* /*token*/, config::Permission /*needed*/) { return std::nullopt; },
                    [&](const net::HttpResponse& response) {
                      ++answers;
                      has_succeeded |= response.body.starts_with(R"({"success":true)");
                      check_response(response);
                    }});
    require(answers == 1, "a request did not get one answer");
  }
  rig.check_records();
  return has_succeeded;
}

}  // namespace lamplighter::fuzz
