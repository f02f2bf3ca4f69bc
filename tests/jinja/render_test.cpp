#include "jinja/render.hpp"

#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/text/unicode.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace lamplighter::jinja {
namespace {

using expr::Value;

std::string rendered(std::string_view source, std::string_view payload = {}) {
  Value variables = Value::object({{"value", payload}});
  try {
    variables.as_object().set("value_json", expr::parse_json(payload));
  } catch (const expr::Error&) {
    variables.as_object().set("value_json", Value::unknown());
  }
  return std::string{expr::trim(render(parse(source), expr::freeze(std::move(variables))))};
}

std::string repeated(std::string_view text, int count) {
  std::string all;
  for (; count > 0; --count) all += text;
  return all;
}

TEST_CASE("Jinja templates give what Home Assistant gives") {
  const std::vector<Value> cases = test::read_cases("jinja.jsonl");
  CHECK(cases.size() >= 100);
  for (const Value& line : cases) {
    INFO(line["template"].as_text() << " on " << line["value"].as_text());
    const auto result = [&] { return rendered(line["template"].as_text(), line["value"].as_text()); };
    if (line["error"].is_bool()) {
      CHECK_THROWS_AS(result(), expr::Error);
    } else {
      CHECK_NOTHROW([&] { CHECK(result() == line["result"].as_text()); }());
    }
  }
}

TEST_CASE("a Jinja template that is too long, too deep or too greedy is refused") {
  CHECK(rendered(repeated("x", 16 << 10)).size() == 16 << 10);
  CHECK_THROWS_WITH(rendered(repeated("x", (16 << 10) + 1)), "the template is longer than 16 KiB");
  for (const std::string& source : {"{{" + repeated("(", 5'000), "{{ 1" + repeated("+1", 5'000) + "}}",
                                    "{{ a" + repeated("|d", 5'000) + "}}", repeated("{% if 1 %}", 1'000)}) {
    CHECK_THROWS_WITH(rendered(source), "the template is nested too deeply");
  }
  CHECK_THROWS_WITH(rendered("{% set a = 'xx' %}" + repeated("{% set a = a ~ a %}", 40)),
                    "the template makes more than 4 MiB");
}

}  // namespace
}  // namespace lamplighter::jinja
