#include "expr/compiler.hpp"
#include "expr/freeze.hpp"
#include "expr/json.hpp"
#include "expr/machine.hpp"
#include "expr/syntax/printer.hpp"
#include "support/catch.hpp"
#include "support/files.hpp"

namespace lamplighter::expr {
namespace {

constexpr Millis kNow = 1'799'863'200'000;  // 2027-01-13 18:00 UTC

/// Throws Error.
Value evaluate(std::string_view source, const Value& variables = {}, std::int64_t budget = limits::kInstructions) {
  std::vector<std::string> names;
  std::vector<Value> values;
  for (const auto& [name, value] : variables.members()) {
    names.emplace_back(name.as_text());
    values.push_back(value);
  }
  const Compiled compiled = compile(source, names);
  if (!compiled.errors.empty()) throw Error{compiled.errors.front()};
  const Zone utc;
  LoneHost host{kNow, utc, 1};
  return Machine{}.run(compiled.program, host, values, budget);
}

Error failure_of(std::string_view source, std::int64_t budget = limits::kInstructions) {
  try {
    evaluate(source, {}, budget);
  } catch (const Error& error) {
    return error;
  }
  return Error{"no error"};
}

void check_cases(std::string_view file, std::size_t expected_count) {
  const std::vector<Value> cases = test::read_cases(file);
  CHECK(cases.size() >= expected_count);
  for (const Value& line : cases) {
    INFO(line["expr"].as_text());
    if (line["error"].is_bool()) {
      CHECK_THROWS_AS(evaluate(line["expr"].as_text(), line["vars"]), Error);
      continue;
    }
    Value result;
    CHECK_NOTHROW(result = evaluate(line["expr"].as_text(), line["vars"]));
    INFO("gave " << describe(result) << ", expected " << describe(line["value"]));
    CHECK(same_data(result, line["value"]));
  }
}

std::string repeated(std::string_view text, int count) {
  std::string out;
  for (int made = 0; made < count; ++made) out += text;
  return out;
}

TEST_CASE("expressions give what lexpjs gives") {
  check_cases("expressions.jsonl", 838);
  check_cases("expression-bench.jsonl", 6);
}

TEST_CASE("expressions differ from lexpjs where the manual says so") { check_cases("expression-extras.jsonl", 100); }

bool same_tree(const Node& one, const Node& other) {
  return one.kind == other.kind && one.op == other.op && one.name == other.name && one.names == other.names &&
         describe(one.value) == describe(other.value) &&
         std::ranges::equal(one.children, other.children, [](const Node* left, const Node* right) {
           return left == nullptr || right == nullptr ? left == right : same_tree(*left, *right);
         });
}

TEST_CASE("a printed expression parses to the tree that was printed") {
  std::size_t printed = 0;
  for (const char* file : {"expressions.jsonl", "expression-bench.jsonl", "expression-extras.jsonl"}) {
    for (const Value& line : test::read_cases(file)) {
      if (line["error"].is_bool()) continue;
      const Syntax original = parse(line["expr"].as_text());
      const std::string text = print(*original.root);
      INFO(line["expr"].as_text() << " was printed as " << text);
      CHECK_NOTHROW([&] { CHECK(same_tree(*original.root, *parse(text).root)); }());
      ++printed;
    }
  }
  CHECK(printed > 800);
}

TEST_CASE("the printer keeps only the brackets that matter") {
  CHECK(print(*parse("((a + b)) * (c) - (d * e)").root) == "(a + b) * c - d * e");
  CHECK(print(*parse("a - (b - c)").root) == "a - (b - c)");
  CHECK(print(*parse("(lamp)['brightness']").root) == "lamp.brightness");
}

TEST_CASE("an error points at its cause") {
  CHECK(failure_of("1 + * 2").offset == 4);
  CHECK(failure_of("a = 1; a.b").offset == 8);
  CHECK(failure_of("define f(x) x.y; f(null)").offset == 13);
  CHECK(failure_of("1 + len(null)").offset == 4);
  CHECK(failure_of("'é' + \"open").offset == 7);
  CHECK(failure_of("5 +\n\n").offset == 3);
  CHECK(failure_of("x = 1\ny = 2").hint == "put an operator before it, or a ; between two statements");
  CHECK(failure_of("t > 5m").hint == R"(in an expression, write duration("5m"))");
}

TEST_CASE("a runaway ends with an error") {
  CHECK_CONTAINS(failure_of("while true: 1", 100'000).what(), "too many instructions");
  CHECK_CONTAINS(failure_of("s = pad('', 1e4); while true: upper(s)", 100'000).what(), "too many instructions");
  CHECK_CONTAINS(failure_of("define f() f(); f()").what(), "nested more than 2,000 deep");
  CHECK_CONTAINS(failure_of("define f(a, b) sort([1, 2], f); f()").what(), "nested more than 16 deep");
  CHECK_CONTAINS(failure_of("s = 'x'; while true: s += s").what(), "longer than 8 MiB");
  CHECK_CONTAINS(failure_of("a = 1..50000; each i in 1..100: slice(a, 0)").what(), "64 MiB of memory");
  CHECK_CONTAINS(failure_of("a = []; each i in 1..60: a = [a, a]; a").what(), "larger than 64 MiB");
  CHECK_CONTAINS(failure_of("a = []; each i in 1..60: a = [a, a]; toJSON(a)").what(), "64 MiB of memory");
  CHECK_CONTAINS(failure_of("a = []; each i in 1..100000: a = [a]; a").what(), "nested more than 256 deep");
  CHECK_CONTAINS(failure_of("match(pad('', 40, 'a') + 'b', '^(?=a)(a+)+$')").what(), "too many instructions");
}

TEST_CASE("what takes long is paid for, so that a small budget affords few of it") {
  for (const char* costly :
       {"contains(text, 'ab')", "format('{:.100f}', 1e308)", "toJSON(list)", "clone(list)", "sort(list)", "str(list)",
        "({})[text]", "-text", "upper(wide)", "atob(text)", "time(text)", "match(text, 'a*b')", "hex(1e308)",
        "1e300 % 7.1", "isJSON('{')", "match('a', '(a{99}){99}' + n)"}) {
    INFO(costly);
    const std::string source = std::string{"text = pad('', 8000, 'a'); wide = pad('', 1000, 'é'); list = 1..1000; "} +
                               "each n in 1..1000: do " + costly + "; null done";
    CHECK_CONTAINS(failure_of(source, 1'000'000).what(), "too many instructions");
  }
}

TEST_CASE("memory that was given back does not count") {
  CHECK(evaluate("n = 0; a = 1..50000; each i in 1..100: n += len(slice(a, 0)); n").as_number() == 5e6);
}

TEST_CASE("each limit holds at its edge and not past it") {
  CHECK(evaluate("len(1..1000000)").as_number() == 1e6);
  CHECK_CONTAINS(failure_of("0..1000000").what(), "at most 1,000,000");
  CHECK_CONTAINS(failure_of("each i in 0..1000000: 1").what(), "at most 1,000,000");
  CHECK_CONTAINS(failure_of("range(0, 1000000)").what(), "more than 1,000,000");
  CHECK_CONTAINS(failure_of("a = []; a[1000000] = 1").what(), "at most 1,000,000");
  CHECK(evaluate("define f(n) n == 1 ? 1 : f(n - 1); f(2000)").as_number() == 1);
  CHECK_CONTAINS(failure_of("define f(n) n == 1 ? 1 : f(n - 1); f(2001)").what(), "2,000 deep");
  CHECK(evaluate(repeated("(", 199) + "1" + repeated(")", 199)).as_number() == 1);
  CHECK_CONTAINS(failure_of(repeated("(", 200) + "1" + repeated(")", 200)).what(), "200 deep");
  CHECK_CONTAINS(failure_of(repeated("-", 100'000) + "1").what(), "200 deep");
  CHECK_CONTAINS(failure_of("x" + repeated(".y", 100'000)).what(), "200 deep");
  CHECK(evaluate("0" + repeated("+1", 20'000)).as_number() == 20'000);
  CHECK(evaluate("a = []; each i in 2..256: a = [a]; a").is_array());
  CHECK_CONTAINS(failure_of("a = []; each i in 1..256: a = [a]; a").what(), "256 deep");
  CHECK_CONTAINS(failure_of(repeated(" ", 1 << 20) + "1").what(), "at most 1 MiB");
}

TEST_CASE("a run changes no stored value, and shares what it did not touch") {
  const Value stored = freeze(parse_json(R"({"o": {"left": [1], "right": [2]}})"));
  const Value changed = evaluate("push(o.left, 5); o", stored);
  CHECK(to_json(changed) == R"({"left":[1,5],"right":[2]})");
  CHECK(to_json(stored["o"]) == R"({"left":[1],"right":[2]})");
  CHECK(&changed["right"].as_array() == &stored["o"]["right"].as_array());
}

TEST_CASE("stored values that share memory are still separate to a program") {
  const Value list = freeze(parse_json("[1]"));
  const Value stored = freeze(Value::object({{"a", list}, {"b", list}}));
  CHECK(to_json(evaluate("[a === b, a === a]", stored)) == "[false,true]");
  CHECK(to_json(evaluate("a[0] = 2; [a, b]", stored)) == "[[2],[1]]");
}

TEST_CASE("unknown stays unknown") {
  const Value given = freeze(Value::object({{"u", Value::unknown()}}));
  for (const char* source : {"u + 1", "-u", "u < 30", "u == null", "not u", "u ? 1 : 2", "u and true", "false or u",
                             "if u then 1 else 2 endif", "max(1, u)", "sum([1, u])", "round(u)", "'a' + u", "u.x",
                             "[1][u]", "len(u)", "any([false, u])", "each x in u: 1", "sort([1, u], $1 - $2)"}) {
    INFO(source);
    CHECK(evaluate(source, given).is_unknown());
  }
  CHECK(to_json(evaluate("[u and false, false and u, u or true, u ?? 5, u ?# 6, isvalue(u), any([u, true]), u]",
                         given)) == "[false,false,true,5,6,false,true,null]");
}

TEST_CASE("a failed run leaves no memory behind") {
  const std::ptrdiff_t before = live_bytes;
  CHECK_CONTAINS(failure_of("a = [[1]]; push(a[0], a)").what(), "cannot contain itself");
  CHECK_CONTAINS(failure_of("o = {}; o.self = {inner: [o]}").what(), "cannot contain itself");
  CHECK(live_bytes == before);
}

}  // namespace
}  // namespace lamplighter::expr
