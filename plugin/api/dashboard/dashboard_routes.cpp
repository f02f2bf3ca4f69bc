// The routes behind the dashboard's graphs, timelines and editor.

#include <array>
#include <cmath>

#include "api/dashboard/files.hpp"
#include "api/dashboard/vocabulary.hpp"
#include "api/routes.hpp"
#include "config/expressions.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "model/time/schedule.hpp"

namespace lamplighter::api {
namespace {

using net::error_response;

constexpr double kMostPoints = 5'000;

std::filesystem::path house_of(const RestCall& call) { return call.dashboard->places().house; }

std::string parameter(const RestCall& call, const char* name, const char* otherwise = nullptr) {
  const std::string* given = net::find_value(call.query, name);
  if (given == nullptr && otherwise == nullptr) throw expr::Error{std::string{"this route needs ?"} + name + '='};
  return given != nullptr ? *given : otherwise;
}

engine::Millis number_parameter(const RestCall& call, const char* name, engine::Millis otherwise) {
  const std::string text = parameter(call, name, "");
  const std::optional<double> number = expr::parse_decimal(text);
  if (!text.empty() && !number) throw expr::Error{std::string{name} + " is a number"};
  return number ? expr::to_integer(*number) : otherwise;
}

engine::OnProblem failing(const RestCall& call) {
  return [reply = call.reply](const std::string& problem) { reply(error_response(500, problem)); };
}

/// A sync can take many seconds on a tired card, and the house must not wait for it.
template <class Work, class Detail>
RestAnswer use_file(const RestCall& call, Work work, Detail detail) {
  call.dashboard->use_disk(
      [work, house = house_of(call), versions = Versions{call.dashboard->places().data}, path = parameter(call, "path"),
       detail = std::move(detail)] { return work(house, versions, path, detail); },
      call.reply);
  return {.is_deferred = true};
}

RestAnswer versions(const RestCall& call) { return use_file(call, read_versions, parameter(call, "version", "")); }

RestAnswer last_runs(const RestCall& call) {
  store::Question question{.wants_last_runs = true};
  for (const config::Rule& rule : call.backend.engine().house().rules) {
    if (!rule.is_private || call.caller.permission == Permission::admin) question.writers.push_back({rule.name});
  }
  if (const std::string problem = call.dashboard->reading_problem(); !problem.empty())
    return {error_response(429, problem)};
  call.dashboard->ask(
      question,
      [reply = call.reply](const std::vector<store::Story>& stories) {
        Value times = Value::object();
        for (const store::Story& story : stories) times.as_object().set(story.subject, story.at());
        reply({200, {{"Content-Type", "application/json"}}, expr::to_json(times, {}, SIZE_MAX)});
      },
      failing(call));
  return {.is_deferred = true};
}

RestAnswer history(const RestCall& call) {
  const engine::HouseView& view = call.backend.engine().core();
  const engine::EntityId id = view.find_entity(call.path[1]);
  if (id == config::kNone) return {error_response(404, "there is no entity " + expr::in_quotes(call.path[1]))};
  const engine::Millis to = number_parameter(call, "to", call.backend.wall_time());
  const engine::Millis points = number_parameter(call, "points", 500);
  if (points < 2 || static_cast<double>(points) > kMostPoints) throw expr::Error{"points is from 2 to 5,000"};
  const engine::SeriesQuery query{view.id_of(id), parameter(call, "key", "state"),
                                  number_parameter(call, "from", to - expr::kDay), to,
                                  static_cast<std::size_t>(points)};
  if (const std::string problem = call.dashboard->reading_problem(); !problem.empty())
    return {error_response(429, problem)};
  call.dashboard->read_history(
      query,
      [reply = call.reply](const std::vector<engine::Sample>& samples) {
        expr::Items values;
        for (const engine::Sample& sample : samples)
          values.push_back(Value::array({sample.at, sample.value ? Value{*sample.value} : Value{}}));
        reply({200,
               {{"Content-Type", "application/json"}},
               expr::to_json(Value::object({{"values", Value::array(std::move(values))}}))});
      },
      failing(call));
  return {.is_deferred = true};
}

RestAnswer why(const RestCall& call) {
  const config::House& house = call.backend.engine().house();
  const std::string at = parameter(call, "at", "");
  if (!at.empty()) store::parse_moment(at, call.backend.wall_time(), house.zone);
  store::Question question;
  try {
    question = store::make_question(house, call.path[1], at, call.backend.wall_time(),
                                    call.caller.permission == Permission::admin);
  } catch (const expr::Error& error) {
    return {error_response(404, error.what() + (error.hint.empty() ? "" : "; " + error.hint))};
  }
  const engine::Millis count = number_parameter(call, "last", 0);
  if (count < 0 || count > 200) throw expr::Error{"last is up to 200"};
  question.count = static_cast<std::size_t>(count);
  if (const std::string problem = call.dashboard->reading_problem(); !problem.empty())
    return {error_response(429, problem)};
  call.dashboard->ask(
      question,
      [reply = call.reply, subject = question.subject](const std::vector<store::Story>& stories) {
        expr::Items list;
        for (const store::Story& story : stories) list.push_back(store::story_as_value(story));
        reply({200,
               {{"Content-Type", "application/json"}},
               expr::to_json(Value::object({{"subject", subject}, {"events", Value::array(std::move(list))}}))});
      },
      failing(call));
  return {.is_deferred = true};
}

RestAnswer check_draft(const RestCall& call) {
  const Value details = call.request.body.empty() ? Value::object() : body_of(call.request, true);
  if (!details.is_object() || !(details["files"].is_object() || details["files"].is_null()))
    throw expr::Error{R"(the body is like {"files": {"house.yaml": "..."}})"};
  for (const auto& [path, text] : details["files"].members()) {
    if (!is_editable(house_of(call), std::string{path.as_text()}))
      return {
          error_response(403, expr::describe(path) + " is not a YAML or script file of the house that may be edited")};
    if (!text.is_string()) throw expr::Error{"a draft is text"};
  }
  return in_other_process(call, call.path[0], details, call.watch_client);
}

RestAnswer evaluate(const RestCall& call) {
  const Value body = body_of(call.request, true);
  if (!body["expr"].is_string()) throw expr::Error{R"(the body is like {"expr": "1 + 1"})"};
  engine::Engine& engine = call.dashboard->inspected();
  // An error at run time may quote any value.
  bool may_be_private = false;
  try {
    const expr::Program question = config::compile_question(
        engine.house(), body["expr"].as_text(), [&](std::string_view id) { return engine.core().find_entity(id); });
    may_be_private = engine.house().has_private_values();
    const auto [value, basis, is_private] = engine.evaluate(question, {}, {});
    // JSON would show NaN, an infinity and unknown all as null.
    const Value word = value.is_unknown() || (value.is_number() && !std::isfinite(value.as_number()))
                           ? Value{expr::to_text(value)}
                           : Value{};
    return json(
        call,
        Value::object({{"value", value}, {"unknown", value.is_unknown()}, {"word", word}, {"private", is_private}}));
  } catch (const expr::Error& error) {
    const std::string message = expr::repair_utf8(error.what() + (error.hint.empty() ? "" : "; " + error.hint));
    if (!may_be_private) return {error_response(400, message)};
    RestAnswer answer = json(call, Value::object({{"error", message}, {"private", true}}));
    answer.response.status = 400;
    return answer;
  }
}

RestAnswer window(const RestCall& call) {
  const Value body = body_of(call.request, true);
  const config::House& house = call.backend.engine().house();
  config::Schedule schedule{.house = &house};
  for (const Value& each : body["between"].items()) schedule.times.push_back(config::parse_time(expr::to_text(each)));
  for (const Value& each : body["days"].items()) schedule.days.add_days(expr::to_text(each));
  for (const Value& each : body["dates"].items()) schedule.days.add_dates(expr::to_text(each));
  if (!body["between"].is_null() && schedule.times.size() != 2) throw expr::Error{"between is a list of two times"};
  const bool is_known = !schedule.goes_by_sun() || house.location;
  return json(call,
              Value::object({{"value", is_known ? Value{schedule.window_at(call.backend.wall_time()).open} : Value{}},
                             {"unknown", !is_known}}));
}

RestAnswer names(const RestCall& call) { return json(call, vocabulary_of(call.backend.engine().house())); }

constexpr auto kDashboardRoutes = std::to_array<Route>({
    {"history {entity}", kRead, Permission::read, history, "The past of an entity's numeric state or attribute",
     "key from to points"},
    {"why {name}", kRead, Permission::read, why,
     "Why an entity, a variable or a rule is as it is; with `last`, its timeline", "at last"},
    {"runs", kRead, Permission::read, last_runs, "When each rule last ran, by the journal"},
    {"files", kRead, Permission::admin, [](const RestCall& call) { return json(call, list_files(house_of(call))); },
     "The house's files"},
    {"file", kRead, Permission::admin,
     [](const RestCall& call) { return RestAnswer{read_file(house_of(call), parameter(call, "path"))}; },
     "The bytes of one file, with an ETag", "path"},
    {"file", "PUT", Permission::admin, [](const RestCall& call) { return use_file(call, write_file, call.request); },
     "Replace a file; it needs If-Match, or If-None-Match: * for a new one", "path"},
    {"file", "DELETE", Permission::admin,
     [](const RestCall& call) { return use_file(call, delete_file, call.request); }, "Delete a file; it needs If-Match",
     "path"},
    {"file move", "POST", Permission::admin,
     [](const RestCall& call) { return use_file(call, move_file, parameter(call, "to")); },
     "Give a file another path, where there is none yet", "path to"},
    {"file versions", kRead, Permission::admin, versions,
     "The earlier versions of a file, newest first; with `version`, the bytes of one", "path version"},
    {"check", "POST", Permission::admin, check_draft,
     "The errors of the house, with the drafts under `files` in place of its own"},
    {"test", "POST", Permission::admin, check_draft, "Run the scenarios, with the drafts under `files`"},
    {"verify", "POST", Permission::admin, check_draft,
     "Decide the invariants and look for trouble, with the drafts under `files`"},
    {"replay", "POST", Permission::admin, check_draft,
     "What the drafts under `files` would have sent otherwise, `since` a time"},
    {"preview", "POST", Permission::admin, check_draft, "What saving the drafts under `files` would do at once"},
    {"hindsight", "POST", Permission::admin, check_draft,
     "What the `rule` of the drafts under `files` would have done `since` a time, by Home Assistant's history"},
    {"eval", "POST", Permission::admin, evaluate, "Evaluate `expr` on the present state"},
    {"window", "POST", Permission::admin, window,
     "Whether the present is within the lists `between`, `days` and `dates`"},
    {"schema", kRead, Permission::admin,
     [](const RestCall& call) {
       return RestAnswer{{200, {{"Content-Type", "application/json"}}, call.dashboard->schema()}};
     },
     "The JSON Schema of the house's files"},
    {"names", kRead, Permission::admin, names, "The names that an expression can use"},
});

}  // namespace

RestAnswer in_other_process(const RestCall& call, const std::string& task, const Value& details,
                            const WatchClient& watch) {
  call.dashboard->check_draft(
      task, expr::to_json(details),
      [reply = call.reply, house = call.backend.engine().core().shared_house()](net::HttpResponse response) {
        try {
          if (response.status == 200)
            response.body = expr::to_json(house->secrets.masked(expr::parse_json(response.body)), {}, SIZE_MAX);
        } catch (const expr::Error& error) {
          response = error_response(500, std::string{"the report is "} + error.what());
        }
        reply(std::move(response));
      },
      watch);
  return {.is_deferred = true};
}

std::span<const Route> dashboard_routes() { return kDashboardRoutes; }

}  // namespace lamplighter::api
