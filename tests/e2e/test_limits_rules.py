"""The limits on what rules do. Past each, the fault is named and the house goes on."""

from limits import heavy, limit
from limits_case import HUB, LimitCase, section


class RuleLimits(LimitCase):
    def setUp(self):
        super().setUp()
        self.write("rules: {bystander: {on: {event: ping}, then: [notify: pong]}}", "bystander.yaml")

    def play(self, house, *steps, **options):
        return super().play(house, *steps, "sent: any", "emit: ping", "sent: [notify: pong]", **options)

    @limit("Rounds and actions of one rule in one step")
    def test_rounds_of_a_rule(self):
        house = """
            variables: {round: {initial: 0}}
            rules: {again: {on: {changed: round}, then: [{if: round < %d, then: [script: round += 1]}]}}
            """
        self.play(house % 100, "set: {round: 1}", "expect: {round: 100}")
        self.play(house % 101, "set: {round: 1}", "alert: 'in again: stopped as a runaway: it set itself off'",
                  "set: {round: 50}", "expect: {round: 101}")

    @limit("Rounds and actions of one rule in one step")
    def test_actions_of_a_rule(self):
        # The `repeat` and the `notify` are actions too.
        house = """
            rules:
              busy:
                on: {event: go}
                then: [repeat: {times: "${{ trigger.data - 2 }}", then: [let: {a: 1}]}, notify: Done]
            """
        self.play(house, "emit: {event: go, data: 100000}", "sent: [notify: Done]", "emit: {event: go, data: 100001}",
                  "alert: 'in busy: stopped as a runaway: it ran too many actions'")

    @limit("`performAction()` in one script")
    def test_actions_of_a_script(self):
        house = """
            switches: {lamp: {}}
            rules:
              busy: {on: {event: go}, then: [script: "each n in 1..trigger.data: performAction(lamp, 'turn_on')"]}
            """
        self.play(house, "emit: {event: go, data: 100001}", "alert: too many actions in one script", "expect: not lamp",
                  "emit: {event: go, data: 100000}", "expect: lamp")

    @limit("Writes refused by rules in one step")
    def test_refusals(self):
        house = """
            variables: {guarded: {initial: 0}, refused: {initial: 0}}
            rules:
              guard: {on: {written: guarded}, then: [refuse: Never]}
              writer:
                on: {event: go}
                then:
                  - repeat:
                      times: ${{ trigger.data }}
                      then: [{set: {guarded: 1}, else: [script: refused += 1]}]
            """
        self.play(house, "emit: {event: go, data: 100}", "expect: {guarded: 0, refused: 100}",
                  "emit: {event: go, data: 101}", "expect: {guarded: 0, refused: 201}",
                  "emit: {event: go, data: 150}", "expect: {guarded: 0, refused: 351}")

    @heavy
    @limit("Rounds in one step")
    def test_rounds_of_a_step(self):
        # A relay of rules, each of which takes 80 rounds and so keeps within its own budget.
        count = 100_000 // 80
        house = section("variables", (f"v{n}: {{initial: 0}}" for n in range(count + 1))) + section("rules", [
            *(f"r{n}: {{on: {{changed: v{n}}}, then: [script: 'if v{n} < 80 then v{n} += 1 else v{n + 1} = 1 endif']}}"
              for n in range(count)),
            f"last: {{on: {{changed: v{count}}}, then: [notify: Done]}}"])
        self.play(house, "set: {v0: 2}", "sent: [notify: Done]")
        self.play(house, "set: {v0: 1}", "alert: a step did not come to rest in 100,000 rounds", "sent: []",
                  f"expect: {{v{count}: 1}}")

    @limit("Passes of bindings, groups and conditions in one round")
    def test_passes_of_a_round(self):
        def house(count):
            chain = (f"c{n + 1}: {{changed: c{n}, to: on, linger: 1h}}" for n in range(count))
            return ("switches: {c0: {}}\n" + section("conditions", chain) +
                    f"rules: {{last: {{on: {{changed: c{count}}}, then: [notify: Done]}}}}")

        # Until a `linger` has gone by, such a condition is unknown.
        # The last pass is the one that finds nothing more to do.
        self.play(house(99), "advance: 1h", "set: {c0: on}", "sent: [notify: Done]")
        self.play(house(100), "advance: 1h", "set: {c0: on}",
                  "alert: conditions set each other off again and again, and were stopped")

    @limit("Passes over derived values that keep changing each other")
    def test_groups_that_chase_each_other(self):
        def house(count):
            """Each pass lets one more switch into each group."""
            def select(other):
                return f"""{{select: 'entity.state and entity.rank <= len(matchEntities({{group: "{other}"}}))'}}"""

            switches = (f"s{n}: {{initial: {n > 0}, attributes: {{rank: {n}}}}}" for n in range(count))
            return section("switches", switches) + section("groups", [f"a: {select('b')}", f"b: {select('a')}"])

        # Two groups allow 40 passes, and the last of each must find nothing new.
        self.play(house(38), "set: {s0: on}", "expect: {len(a): 38, len(b): 38}")
        self.play(house(39), "set: {s0: on}", "alert: its value never settles")

    @limit("Derived values that a `never` reads through")
    def test_depth_of_a_never(self):
        def house(depth):
            return ("switches: {d0: {}, other: {}}\n" +
                    section("variables", (f"d{n + 1}: {{expr: d{n} == true}}" for n in range(depth))) +
                    f"groups: {{pair: {{members: [d0, other], never: d{depth} and other}}}}")

        self.play(house(50), "set: {other: on}", "{set: {d0: on}, refused: pair}", "expect: not d0")
        self.play(house(51), "{set: {other: on}, refused: its `never` has failed}",
                  "alert: reads through more than 50 derived values", "expect: not other")

    ROSTER = """
        variables: {size: {initial: 3}, heard: {initial: 0}}
        rules: {all: {for_each: 1..size, on: {event: go}, if: item == 1 or item == size, then: [script: heard += item]}}
        """

    @heavy
    @limit("Members of a rule's `for_each`")
    def test_the_most_members(self):
        self.play(self.ROSTER, "set: {size: 100000}", "emit: go", "expect: {heard: 100001}")

    @limit("Members of a rule's `for_each`")
    def test_too_many_members_leave_the_old_ones(self):
        self.play(self.ROSTER, "set: {size: 100001}", "alert: a for_each has at most 100,000 members", "emit: go",
                  "expect: {heard: 1}")

    @limit("Waiting and queued runs of one instance")
    def test_waiting_runs(self):
        house = """
            variables: {ended: {initial: 0}}
            rules: {slow: {on: {event: go}, mode: %s, then: [delay: 1s, script: ended += 1]}}
            """
        for mode in ("queue", "parallel"):
            with self.subTest(mode):
                self.play(house % mode, "repeat: {times: 1000, steps: [emit: go]}", "emit: go",
                          "alert: 1,000 runs are waiting already, so a firing was dropped", "restart: 0s",
                          "advance: 1h", "expect: {ended: 1000}", "emit: go", "advance: 1s", "expect: {ended: 1001}")

    RECURSION = """
        variables: {deepest: {initial: 0}}
        routines:
          down:
            parameters: [depth]
            then:
              - script: deepest = depth
              - if: depth < %(depth)d
                then: [run: {name: down, with: {depth: "${{ depth + 1 }}"}, background: %(background)s}]
        rules: {dive: {on: {event: go}, then: [run: {name: down, with: {depth: 2}, background: %(background)s}]}}
        """

    @limit("Background routines that start each other")
    def test_background_routines(self):
        self.play(self.RECURSION % {"depth": 16, "background": True}, "emit: go", "expect: {deepest: 16}")
        self.play(self.RECURSION % {"depth": 17, "background": True}, "emit: go",
                  "alert: background routines start each other more than 16 deep", "expect: {deepest: 16}")

    @limit("Branches and routines at once in one run")
    def test_routines_inside_routines(self):
        self.play(self.RECURSION % {"depth": 200, "background": False}, "emit: go", "expect: {deepest: 200}")
        self.play(self.RECURSION % {"depth": 201, "background": False}, "emit: go",
                  "alert: a run has at most 200 branches and routines at once", "expect: {deepest: 200}")

    @limit("Branches and routines at once in one run")
    def test_parallel_branches(self):
        def house(branches):
            return ("variables: {ended: {initial: 0}}\n"
                    f"rules: {{wide: {{on: {{event: go}}, then: [parallel: [{branch * branches}]]}}}}")

        branch = "[delay: 1s, script: ended += 1], "
        self.play(house(199), "emit: go", "restart: 1s", "expect: {ended: 199}")
        self.play(house(200), "emit: go", "alert: a run has at most 200 branches and routines at once", "advance: 1s",
                  "expect: {ended: 0}")

    @limit("Unconfirmed commands to one device")
    def test_unconfirmed_commands(self):
        house = HUB + """
devices: {dial: {id: hub>1, kind: number}}
rules:
  first: {on: {event: go}, then: [{set: {dial: 1}, result: outcome}, notify: "${{ outcome.error ?? 'confirmed' }}"]}
"""
        for count, outcome in ((32, "confirmed"), (33, "later commands to dial overtook it")):
            with self.subTest(count=count):
                later = range(2, count + 1)
                self.play(house, "devices: {dial: 1s}", "emit: go", *(f"set: {{dial: {n}}}" for n in later),
                          "advance: 1s", f"sent: [dial: 1, {''.join(f'dial: {n}, ' for n in later)}notify: {outcome}]",
                          f"expect: {{dial: {count}}}", given="{dial: 0}")

    @limit("Alerts")
    def test_alerts(self):
        server = self.start("""
            variables: {texts: {initial: []}}
            rules: {tell: {on: {written: texts}, then: [repeat: {for_each: texts, then: [notify: "${{ item }}"]}]}}
            """)
        texts = [f"number {n}" for n in range(199)] + ["é" * 3_999 + "!"]
        server.set("texts", texts)
        self.assertCountEqual(server.alerts(), texts)
        server.set("texts", ["ü" * 4_000 + "!"])
        self.assertCountEqual(server.alerts(), [*texts[1:], "ü" * 4_000])
