// The adapter's keys, and the routes of the ImperiHome Standard System API.

#include "adapters/imperihome/imperihome.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "adapters/imperihome/types.hpp"
#include "expr/text/encoding.hpp"
#include "expr/text/unicode.hpp"
#include "model/patterns.hpp"

namespace lamplighter::adapters {
namespace {

using iss::Listed;
using Path = std::vector<std::string>;

constexpr std::string_view kPath = "/iss";
constexpr const char* kNoRoom = "none";

/// A name as it is, but with what is not safe in a URL spelt out. No two names give the same id.
std::string id_from(std::string_view name) {
  std::string id;
  for (const char byte : name) {
    const bool is_safe = expr::digit_value(byte) < 36 || byte == '_' || byte == '.';
    id += is_safe ? std::string(1, byte) : fmt::format("-{:02x}", static_cast<unsigned char>(byte));
  }
  return id;
}

std::string room_id(const std::string& area) { return area.empty() ? kNoRoom : "room." + id_from(area); }

net::HttpResponse json(const Value& body, int status = 200) {
  return {status, {{"Content-Type", "application/json; charset=utf-8"}}, expr::to_json(body, {}, SIZE_MAX)};
}

net::HttpResponse outcome(const std::string& error, int status = 200) {
  return json(Value::object({{"success", error.empty()}, {"errormsg", error}}), status);
}

/// Split before it is decoded, since a choice may hold a slash. Nothing if an escape is bad.
std::optional<Path> split(std::string_view target) {
  Path path;
  for (target = target.substr(0, target.find('?')).substr(kPath.size()); !target.empty();) {
    const std::string_view part = target.substr(0, target.find('/'));
    target.remove_prefix(std::min(part.size() + 1, target.size()));
    const std::optional<std::string> decoded = expr::percent_decode(part);
    if (!decoded) return std::nullopt;
    if (!decoded->empty()) path.push_back(*decoded);
  }
  return path;
}

class ImperiHome final : public Adapter {
 public:
  ImperiHome(const config::Adapter& adapter, Port& port)
      : name_{adapter.name}, settings_{adapter.settings}, port_{port} {}

  void attach() override {
    const config::House& house = port_.engine().house();
    listed_.clear();
    const Value all = expr::freeze(Value::array({"*"}));
    for (const bool is_virtual : {true, false}) {
      const Value& patterns =
          is_virtual && settings_["switches"].is_null() ? all : settings_[is_virtual ? "switches" : "devices"];
      for (const engine::EntityId id : config::choose(house, patterns).entities) {
        const config::Entity& entity = house.entities[id];
        if (entity.is_virtual() == is_virtual)
          listed_.push_back({Listed::Kind::entity, id, id_from(entity.name), entity.name});
      }
    }
    for (const engine::VariableId id : config::choose(house, settings_["variables"]).variables) {
      const config::Variable& variable = house.variables[id];
      const std::string& name = variable.alias.empty() ? variable.name : variable.alias;
      listed_.push_back({Listed::Kind::variable, id, id_from(name), name});
    }
    for (const config::Routine& routine : house.routines) {
      const engine::RuleId starter = config::id_in(house.rule_ids, config::starter_of(routine.name));
      if (starter != config::kNone && config::is_covered_by_any(settings_["routines"], routine.name))
        listed_.push_back({Listed::Kind::routine, starter, "routine-" + id_from(routine.name), routine.name});
    }
    if (!name_.empty()) port_.submit(engine::input::Link{name_, true});
  }

  void command(const std::string& /*id*/, const Value& /*setting*/) override {}
  void send(const engine::Outgoing& /*outgoing*/, OnSent done) override { done({}, name_ + " is no hub"); }

  void serve(const Visit& visit) override {
    std::optional<Path> path = split(visit.request.target);
    if (!path) return visit.reply(outcome("the address has a bad % escape, or is not UTF-8", 400));
    std::optional<std::string> token;
    if (path->size() > 1 && path->front() != "system" && path->front() != "rooms" && path->front() != "devices") {
      token = path->front();
      path->erase(path->begin());
    }
    const bool is_action =
        path->size() >= 4 && path->size() <= 5 && path->front() == "devices" && (*path)[2] == "action";
    if (auto refusal = visit.admit(token ? &*token : nullptr,
                                   is_action ? config::Permission::control : config::Permission::read)) {
      refusal->body = outcome(text_of(expr::parse_json(refusal->body)["error"])).body;
      return visit.reply(std::move(*refusal));
    }
    if (visit.request.method != "GET" && (is_action || visit.request.method != "HEAD"))
      return visit.reply(outcome("every route takes GET", 405));
    if (is_action) return act(*path, visit.reply);
    if (path->size() == 6 && path->front() == "devices" && (*path)[3] == "histo") return history(*path, visit.reply);
    net::HttpResponse response = path->size() == 1 ? list(path->front()) : no_route();
    visit.reply(std::move(response));
  }

 private:
  static net::HttpResponse no_route() { return outcome("there is no such route", 404); }
  [[nodiscard]] const engine::HouseView& view() const { return port_.view(); }

  [[nodiscard]] const Listed* find(const std::string& id) const {
    const auto found = std::ranges::find(listed_, id, &Listed::id);
    return found == listed_.end() ? nullptr : &*found;
  }

  [[nodiscard]] net::HttpResponse list(const std::string& what) const {
    if (what == "system")
      return json(Value::object(
          {{"id", settings_["id"].is_null() ? Value{"lamplighter"} : settings_["id"]}, {"apiversion", 1}}));
    if (what != "rooms" && what != "devices") return no_route();
    expr::Items items;
    std::set<std::string> areas;
    for (const Listed& listed : listed_) {
      const std::string area = iss::area_of(view(), listed);
      if (what == "devices") {
        items.push_back(iss::describe(view(), listed).add("room", room_id(area)).take());
      } else if (areas.insert(area).second) {
        items.push_back(Value::object({{"id", room_id(area)}, {"name", area.empty() ? "No room" : area}}));
      }
    }
    return json(Value::object({{what, view().house().secrets.masked(Value::array(std::move(items)))}}));
  }

  void act(const Path& path, const OnResponse& reply) {
    const Listed* listed = find(path[1]);
    if (listed == nullptr) return reply(outcome("there is no device " + expr::in_quotes(path[1])));
    try {
      port_.write(engine::signed_by(iss::input_for(view(), *listed, expr::to_lower(path[3]),
                                                   path.size() == 5 ? std::optional{path[4]} : std::nullopt),
                                    "ImperiHome"),
                  [reply, house = view().shared_house()](const engine::Verdict& verdict) {
                    reply(outcome(verdict.ok() ? "" : house->unloggable.redact(verdict.reason)));
                  });
    } catch (const expr::Error& error) {
      reply(outcome(error.what()));
    }
  }

  void history(const Path& path, const OnResponse& reply) {
    const Listed* listed = find(path[1]);
    if (listed == nullptr) return reply(outcome("there is no device " + expr::in_quotes(path[1])));
    const std::optional<std::string> key = iss::series_for(view(), *listed, path[2]);
    if (!key) return reply(outcome("this device has no history of " + expr::in_quotes(path[2])));
    if (number_of(path[4]).is_null() || number_of(path[5]).is_null())
      return reply(outcome("a range is two times in milliseconds"));
    if (const std::string problem = port_.reading_problem(); !problem.empty()) return reply(outcome(problem));
    const auto time = [&](std::size_t at) { return expr::to_integer(number_of(path[at]).as_number()); };
    port_.history(
        {view().id_of(listed->index), *key, time(4), time(5)},
        [reply](const std::vector<engine::Sample>& samples) {
          expr::Items values;
          for (const engine::Sample& sample : samples) {
            if (sample.value) values.push_back(Value::object({{"date", sample.at}, {"value", *sample.value}}));
          }
          reply(json(Value::object({{"values", Value::array(std::move(values))}})));
        },
        [reply](const std::string& problem) { reply(outcome(problem)); });
  }

  /// Empty if the house has no such adapter.
  std::string name_;
  Value settings_;
  Port& port_;
  std::vector<Listed> listed_;
};

}  // namespace

AdapterType imperihome_type() {
  using config::Is;
  return {
      {.type = "imperihome",
       .keys = {{"switches", Is::names, "The virtual switches to list. `*` is any text, and the default.", "switches"},
                {"devices", Is::names, "The devices to list, of any hub.", "devices"},
                {"variables", Is::names, "The variables to list.", "variables"},
                {"routines", Is::names, "The routines to list as scenes.", "routines"},
                {"id", Is::text, "Tells this system from others in the app. By default `lamplighter`."}},
       .check =
           [](const Value& settings) {
             if (text_of(settings["id"]).find('_') != std::string::npos)
               throw expr::Error{"the app takes no _ in a system's id"};
           },
       .has_devices = false},
      [](const config::Adapter& settings, Port& port, net::Loop& /*loop*/) {
        return std::make_unique<ImperiHome>(settings, port);
      },
      kPath};
}

}  // namespace lamplighter::adapters
