"""The limits on one expression."""

import json

from limits import heavy, limit
from limits_case import MIB, Error, LimitCase, nested

VALUES = "A string; an array; nesting of values"
INSTRUCTIONS = "Instructions run in one evaluation, and by one rule in one step"


def blanks(count):
    """An expression for this many spaces. The long filling makes it quick."""
    return f"pad('', {count}, pad('', 1000))"


def wrapped(depth, wrapper="[a]"):
    """Statements that leave a value this deep in `a`."""
    return f"a = 1; each level in 1..{depth}: do a = {wrapper}; null done; "


class ExpressionLimits(LimitCase):
    @limit("Source")
    def test_length_of_the_source(self):
        self.assert_evaluations(("7".rjust(MIB), 7), ("7".rjust(MIB + 1), Error("an expression is at most 1 MiB long")))

    @limit("Source")
    def test_nesting_of_the_source(self):
        too_deep = Error("the expression is nested more than 200 deep")
        # The expression as a whole is the first level.
        for opener, closer in (("(", ")"), ("abs(", ")"), ("+ ", ""), ("do ", " done"), ("if 1 then ", " endif"),
                               ("1 ** ", ""), ("a = ", "")):
            self.assert_evaluations(*((nested(depth - 1, "1", opener, closer), outcome)
                                      for depth, outcome in ((200, 1), (201, too_deep), (20_000, too_deep))))

    @limit("Source")
    def test_a_long_chain_is_not_nesting(self):
        self.assert_evaluations(("+".join("1" * 20_000), 20_000), ("0 ? 0 : " * 20_000 + "1", 1))

    @heavy
    @limit("Compiled size")
    def test_compiled_size(self):
        # Bracketed within 0.2%. Each `x` compiles to a look in 49 scopes that may have it, and then null.
        source = nested(49, "len([%s])", "do 0 and (local x = 1); ", " done")
        self.assert_evaluations((source % ("x," * 79_900), 79_900),
                                (source % ("x," * 80_001), Error("the expression is too large")))

    @limit("Arguments of a call")
    def test_arguments(self):
        self.assert_evaluations((f"len(list({'0,' * 65_534}0))", 65_535),
                                (f"len(list({'0,' * 65_535}0))", Error("a call has at most 65,535 arguments")))

    @heavy
    @limit("Variables in one function")
    def test_variables(self):
        def source(count):
            return "".join(f"v{number}={number};" for number in range(1, count + 1)) + f"v1 + v{count}"

        self.assert_evaluations((source(65_536), 65_537), (source(65_537), Error("at most 65,536 variables")))

    @limit("Calls inside calls; sorts inside sorts")
    def test_recursion(self):
        calls = "define down(n) n == 1 ? 1 : 1 + down(n - 1); down(%d)"
        sorts = "n = 0; define down() do n += 1; if n <= %d then sort([1, 2], down() * $1) endif; 0 done; down(); n - 1"
        self.assert_evaluations((calls % 2_000, 2_000), (calls % 2_001, Error("calls are nested more than 2,000 deep")),
                                (sorts % 16, 16), (sorts % 17, Error("sort comparisons are nested more than 16 deep")),
                                (sorts % 16, 16))

    @limit(VALUES)
    def test_length_of_a_string(self):
        for maker in (blanks("%d"), blanks("%d - 1") + " + 'x'", f"join([{blanks('%d - 2')}, 'x'])"):
            self.assert_evaluations((f"len({maker % (8 * MIB)})", 8 * MIB),
                                    (f"len({maker % (8 * MIB + 1)})", Error("longer than 8 MiB")))

    @heavy
    @limit(VALUES)
    def test_length_of_an_array(self):
        for maker in ("1..%d", "range(1, %d)", "filled(%d, 0)", "push(filled(%d - 1, 0), 0)",
                      "concat(filled(%d - 1, 0), [0])", "do a = []; a[%d - 1] = 0; a done"):
            self.assert_evaluations((f"len({maker % 1_000_000})", 1_000_000),
                                    (f"len({maker % 1_000_001})", Error("1,000,000")))

    @heavy
    @limit("Keys of an object")
    def test_keys_of_an_object(self):
        self.allow_minutes()
        # An evaluation that made them itself would run out of memory first.
        full = dict.fromkeys(range(1_000_000), 0)
        line = json.dumps({"expr": "o[999999]", "vars": {"o": full}})
        lines = line + "\n" + line.replace('"o": {', '"o": {"more": 0, ')
        answers = self.command("eval", "--jsonl", stdin=lines).stdout.splitlines()
        self.assertEqual(json.loads(answers[0]), {"value": 0})
        self.assertIn("an object holds at most 1,000,000 keys", json.loads(answers[1])["error"])

    @limit("A result, with what it repeats counted each time")
    def test_size_of_a_result(self):
        house = f"""
            rules:
              hold:
                on: {{event: go}}
                then:
                  - let: {{held: "concat(filled(63, pad('', {MIB} - 16)), [pad('', {MIB} - 32 + trigger.data)])"}}
                  - notify: ${{{{ len(held) }}}} parts
            """
        self.play(house, "emit: {event: go, data: 0}", "sent: [notify: 64 parts]", "emit: {event: go, data: 1}",
                  "alert: the value is larger than 64 MiB", "sent: []")

    @limit(VALUES)
    def test_nesting_of_values(self):
        too_deep = Error("nested more than 256 deep")
        self.assert_evaluations(
            (wrapped(256) + "toJSON(a)", nested(256)), (wrapped(257) + "toJSON(a)", too_deep),
            (wrapped(256, "{a: a}") + "equal(a, clone(a))", True), (wrapped(257, "{a: a}") + "clone(a)", too_deep),
            (f"len(parseJSON('{nested(256)}'))", 1), (f"parseJSON('{nested(257)}')", Error("256")),
            (wrapped(50_000) + "a", too_deep))

    @heavy
    @limit(INSTRUCTIONS)
    def test_instructions_of_an_evaluation(self):
        # Bracketed within 1%: `filled` costs two instructions for each element, and the loop a few more.
        work = "each pass in 1..%d: do filled(100000, 0); null done; 1"
        self.assert_evaluations((work % 249, 1), (work % 251, Error("stopped after too many instructions")),
                                ("while true: 1", Error("stopped after too many instructions")), ("1", 1))

    @heavy
    @limit(INSTRUCTIONS)
    def test_a_rule_shares_them_among_its_actions(self):
        house = """
            rules:
              busy:
                on: {event: go}
                then:
                  - repeat: {times: "${{ trigger.data }}", then: [script: "local n = len(filled(100000, 0))"]}
                  - notify: Done
            """
        self.play(house, "emit: {event: go, data: 249}", "sent: [notify: Done]", "emit: {event: go, data: 251}",
                  "alert: [too many instructions, its expressions ran for too long]", "sent: []",
                  "emit: {event: go, data: 1}", "sent: [notify: Done]")

    @heavy
    @limit("Memory of one evaluation")
    def test_memory(self):
        # Bracketed within 2%. What was made and dropped again does not count.
        held = f"mib = {blanks(MIB - 100)}; len(each n in 2..%d: mib + n)"
        self.assert_evaluations((held % 64, 63), (held % 65, Error("more than 64 MiB of memory")),
                                (f"mib = {blanks(MIB)}; len(each n in 1..70: len(mib + n))", 70))

    @heavy
    @limit("One match of a pattern")
    def test_steps_of_a_match(self):
        # Each letter doubles the steps, and the look-ahead keeps the pattern from running in linear time.
        source = "match(pad('', %d, 'a') + '!', '^(?=a)(a+)+$')"
        self.assert_evaluations((source % 19, None), (source % 21, Error("stopped after too many instructions")))

    @limit("One match of a pattern")
    def test_memory_of_a_match(self):
        # Only bracketed: PCRE2 keeps two frames for each letter, whose size depends on its version and the machine.
        source = "len(match(pad('', %d, 'a'), '^(?=a)(?:a|b)*$'))"
        self.assert_evaluations((source % 55_000, 55_000),
                                (source % 110_000, Error("the pattern was stopped: heap limit")))

    @limit("Decimals in `format()`; indent in `toJSON()`")
    def test_decimals_and_indent_are_cut(self):
        self.assert_evaluations(
            *((f"format('{{:.{count}f}}', 1)", "1." + "0" * min(count, 100)) for count in (99, 100, 101)),
            *((f"toJSON([1], null, {indent!r})", f"[\n{' ' * min(width, 10)}1\n]")
              for width in (9, 10, 11) for indent in (width, " " * width)))
