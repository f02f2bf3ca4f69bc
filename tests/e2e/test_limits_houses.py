"""The limits on what a house declares."""

from harness import bearer
from limits import heavy, limit
from limits_case import HUB, KIB, MIB, LimitCase, section

# What each value weighs, besides the bytes of its text.
VALUE_BYTES = 16


class HouseLimits(LimitCase):
    @limit("A name that expressions use")
    def test_a_name_is_counted_in_characters(self):
        for letter in "aé":
            name = letter * 100
            self.play(f"switches: {{{name}: {{}}}}", f"set: {{{name}: on}}", "restart: 1s", f"expect: {name}")
        for kind, entry in {"switches": "{}", "variables": "{initial: 0}", "constants": "1", "conditions": "true",
                            "functions": "1", "groups": "{select: true}", "packs": "home/low_batteries",
                            "adapters": "{type: simulated}", "invariants": "false"}.items():
            with self.subTest(kind):
                self.check(f"{kind}: {{{'a' * 100}: {entry}}}")
                self.assert_rejected(f"{kind}: {{{'a' * 101}: {entry}}}", "up to 100")

    @limit("The name of a rule or routine")
    def test_a_rules_name_is_counted_in_bytes(self):
        house = "routines: {%(routine)s: [notify: Ran]}\nrules: {%(rule)s: {on: {event: go}, then: [%(action)s]}}"
        routine, rule = "é" * 200, "ü" * 200
        self.play(house % {"routine": routine, "rule": rule, "action": f"delay: 1s, run: {routine}"},
                  "emit: go", "restart: 1s", "sent: [notify: Ran]")
        for names in ({"routine": routine + "a", "rule": rule}, {"routine": routine, "rule": rule + "a"}):
            self.assert_rejected(house % {**names, "action": "log: a"}, "400 bytes")

    @staticmethod
    def banks(total, *more):
        sizes = [10_000] * (total // 10_000) + [total % 10_000]
        return HUB + section("switches", [*(f"b{at:02}: {{count: {size}}}" for at, size in enumerate(sizes)), *more])

    @heavy
    @limit("Entities")
    def test_a_hub_fills_the_house_with_entities(self):
        self.allow_minutes()
        self.play(self.banks(499_999), 'report: {"hub>last": on}', 'report: {"hub>extra": on}',
                  "alert: there are 500,000 entities, so new devices are ignored", "set: {b49.9998: on}",
                  """expect: ['b49[9998]', 'getEntity("hub>last") != null', 'getEntity("hub>extra") == null']""")

    @heavy
    @limit("Entities")
    def test_declared_entities(self):
        self.allow_minutes()
        self.assertIn("500000 entities", self.check(self.banks(500_000)))
        self.assert_rejected(self.banks(500_000, "single: {}"), "a house has at most 500,000 entities")

    @limit("Switches in a bank")
    def test_a_bank(self):
        self.play("switches: {bank: {count: 10000}}", "set: {bank.9999: on}",
                  "expect: {len(bank): 10000, sum(bank): 1}")
        self.assert_rejected("switches: {bank: {count: 10001}}", "from 0 to 10000")

    @limit("`retry`")
    def test_retries(self):
        house = HUB + "devices: {lamp: {id: hub>1, confirm_within: 1s, retry: %d}}"
        self.play(house % 20, "devices: {lamp: deaf}", "set: {lamp: on}", "advance: 1h",
                  f"sent: [{'{lamp: on}, ' * 21}]", "alert: lamp did not confirm", given="{lamp: off}")
        self.assert_rejected(house % 21, "from 0 to 20")

    @limit("Groups inside groups")
    def test_groups_inside_groups(self):
        def house(names):
            pairs = zip(names, [*names[1:], "lamp"])
            return "switches: {lamp: {}}\n" + section("groups", (f"{a}: {{members: {b}}}" for a, b in pairs))

        names = [f"g{number:03}" for number in range(101)]
        # Groups are read in the order of their names, which must not matter.
        for chain in (names, names[::-1]):
            with self.subTest(outermost=chain[0]):
                self.play(house(chain[:100]), "set: {lamp: on}", f"expect: sum({chain[0]}) == 1")
                self.assert_rejected(house(chain), "is nested more than 100 groups deep")

    @limit("`at_most`, `at_least`, `exactly`")
    def test_counts_of_a_group(self):
        house = "switches: {lamp: {}}\ngroups: {lamps: {select: true, %s: %d}}"
        self.play(house % ("at_most", 1_000_000), "set: {lamp: on}", "expect: lamp")
        for key in ("at_most", "at_least", "exactly"):
            with self.subTest(key):
                self.check(house % (key, 1_000_000))
                self.assert_rejected(house % (key, 1_000_001), "from 0 to 1000000")

    @heavy
    @limit("Packs")
    def test_instances_of_packs(self):
        def house(count):
            return section("packs", (f"p{number}: ./small" for number in range(count)))

        self.write("constants: {seven: 7}", "small/pack.yaml")
        self.assertEqual(self.value_in(house(10_000), "p0.seven + p9999.seven"), 14)
        self.assert_rejected(house(10_001), "used more than 10,000 times")

    @limit("Packs")
    def test_packs_inside_packs(self):
        for level in range(1, 9):
            self.write(f"packs: {{p: ../level{level + 1}}}", f"level{level}/pack.yaml")
        self.write("variables: {seven: {initial: 7}}", "level9/pack.yaml")
        self.assertEqual(self.value_in("packs: {p: ./level2}", "p." * 8 + "seven"), 7)
        self.assert_rejected("packs: {p: ./level1}", "packs are nested more than 8 deep")

    @limit("`count: times`")
    def test_counted_rises(self):
        house = ("switches: {bell: {kind: button}}\n"
                 "rules: {often: {when: {test: bell, count: {times: %d, within: 1h}}, then: [notify: Enough]}}")
        self.play(house % 1_000, "repeat: {times: 999, steps: [press: bell, advance: 1s]}", "restart: 1s", "sent: []",
                  "press: bell", "sent: [notify: Enough]")
        self.assert_rejected(house % 1_001, "from 1 to 1000")

    @limit("A state; a variable's value")
    def test_sizes_of_values(self):
        house = """
            switches: {note: {kind: text}}
            variables: {kept: {initial: ""}}
            rules:
              fill: {on: {event: fill}, then: [set: {%s: "${{ pad('', trigger.data) }}"}]}
            """
        for name, read, size, cause in (("note", "note.state", 64 * KIB, "a state is at most 64 KiB"),
                                        ("kept", "kept", 4 * MIB, "a variable holds at most 4 MiB")):
            with self.subTest(name):
                longest = size - VALUE_BYTES
                self.play(house % name, f"emit: {{event: fill, data: {longest}}}",
                          f"emit: {{event: fill, data: {longest + 1}}}", f"alert: {cause}", "restart: 1s",
                          f"expect: len({read}) == {longest}")

    @limit("A token")
    def test_the_shortest_token(self):
        house = "access: {tokens: {me: {token: %s, scope: admin}}}"
        self.assert_rejected(house % ("t" * 15), "a token needs at least 16")
        self.assert_rejected(house % ("é" * 7 + "t"), "a token needs at least 16")
        self.check(house % ("é" * 8))
        server = self.start(house % ("t" * 16))
        self.assertEqual([server.get("variables", bearer("t" * size)).status for size in (16, 15)], [200, 401])

    @limit("A secret that is masked")
    def test_the_shortest_masked_secret(self):
        self.write("four: wxyz\nthree: qrs", "secrets.yaml")
        server = self.start("rules: {tell: {on: {start: true}, then: [log: !secret four, log: !secret three]}}")
        server.wait_for_log("qrs")
        self.assertIn("[secret]", server.log)
        self.assertNotIn("wxyz", server.log)
