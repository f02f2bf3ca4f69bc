"""How long the costliest expressions hold the event loop before the budget stops them.

usage: stalls.py PROGRAM [TEXT]

Each line is the processor time of one evaluation, which repeats an operation on large or contrived arguments for ever.
It fails if one takes longer than LIMIT seconds. TEXT picks those that have it in them.
"""

import json
import resource
import subprocess
import sys

LIMIT = 0.6
SETUP = {
    "text": 'pad("", 4000000, "a")',
    "needle": 'pad("", 2000000, "a") + "b"',
    "wide": 'pad("", 2000000, "ß")',
    "digits": 'pad("", 2000000, "1")',
    "spaces": 'pad("", 2000000, " ")',
    "page": 'pad("", 1000000, "<tr><td class=x>Sensor value</td><td>12.5</td></tr>")',
    "noise": 'join(each i in 1..300000: i * i % 7919 % 2 ? "a" : "b", "")',
    "numbers": "(each i in 1..200000: i * 7919 % 10007 / 7)",
    "words": '(each i in 1..100000: "w" + i * 7919 % 10007)',
    "records": "(each i in 1..30000: {a: i * 7919 % 10007, b: 'x' + i})",
    "table": 'parseJSON("{" + join(each i in 1..50000: "\\"k" + i + "\\":1") + "}")',
    "json": "toJSON(each i in 1..100000: {a: i / 7})",
    "fields": 'pad("", 1000000, "{0:.0}")',
    "stamps": 'pad("", 100000, "%c")',
    "ranges": 'pad("", 3000, "[\\u0100-\\uffff]")',
}
OPERATIONS = """
1
1 + 1
"a" + n
n + ""
n ** 1.5
1e300 % 7.1
[n, n]
({a: n, b: n})
text + "x"
text == text + ""
text < needle
digits * 1
text in table
table[text]
({[text]: 1})
"" + numbers
"" + records
1..100000
each x in numbers: x
each x, k in table: k
sort(numbers, $1 - $2)
sort(numbers, $1 > $2 ? 1 : -1)
sort(numbers)
sort(words)
sortBy(records, "a", "-b")
median(numbers)
sum(numbers)
max(numbers)
shuffle(numbers)
reverse(words)
clone(records)
clone(table)
equal(records, clone(records))
equal([text], [text + ""])
keys(table)
keys(text)
values(wide)
merge(table, table)
delete(merge(table), "k1")
filled(100000, [1])
range(1, 100000)
join(numbers)
join(words, text)
join([text], "")
concat(words, words)
slice(words, 1)
slice(wide, 1)
indexOf(words, "none")
arrayUnion(numbers, numbers)
insert(words, 0, pop(words))
unshift(words, pop(words))
contains(text, needle)
contains(text, "ab")
contains(text, substr(needle, -200))
indexOf(wide, "x")
split(text, needle)
split(spaces, " ", 500000)
split(wide, "", 500000)
substr(wide, 1999990)
upper(wide)
lower(text)
upper("ß")
trim(spaces)
bool(wide)
pad("", 4000000, "ß")
quote(text)
int(digits)
int(digits, 36)
float(digits)
constrain(digits, spaces, digits)
scale(digits, 0, 1, 0, 1)
str(n / 7)
str(records)
hex(1e308)
bin(1e-300)
round(n / 7, 2)
sin(1e300)
toJSON(records)
toJSON(text)
toJSON(n / 7)
parseJSON(json)
parseJSON("1")
isJSON("{")
isJSON(digits)
btoa(text)
atob(text)
urlencode(wide)
urldecode(text)
format("{:.100f}", 1e308)
format("{:,.100e}", 1e-308)
format("{:b}", 1e308)
format("{}", n / 7)
format("{:>4000000}", 1)
format(fields, text)
format(fields, numbers)
time(2027, 1, 13)
time("2027-01-13 12:00")
time(digits)
time({year: digits})
dateparts(n)
strftime("%c", n)
strftime(stamps, n)
duration("1h30m")
match("abc", "b")
match("abc", "b" + n)
match("abc", ranges, 0, "i")
match("abc", "(a{200}){200}" + n)
match(page, ".*Temperature: (\\\\d+)", 1)
match(page, "<td>(.*?)</td>x")
match(page, "(?=.*Temperature)")
match(text, "a*b")
match(text, "(a|aa)+b")
match(text, "(a*)\\\\1b")
match(text, "(?=a)a{60000}b")
match(text, "(?<=a{60000})b")
match(noise, "(a|b)*a(a|b){20}c")
match(noise, "a.....................[^ab]")
replace(spaces + "x", "\\\\s+$", "")
replace(text, "a", "", "g")
replace(text, "a", "", "gi")
replace(text, "a.*b|a", "", "g")
replace(text, "", "$`", "g")
""".strip().split("\n")


def seconds_of(program, operation):
    used = [f"local {name} = {value}" for name, value in SETUP.items() if name in operation]
    source = ", ".join([*used, "local n = 0", f"while true: do n += 1, {operation} done"])
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    reply = subprocess.run(
        [program, "eval", "--jsonl"], input=json.dumps({"expr": source}), capture_output=True, text=True, check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (2, 2)))
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, reply.stdout.strip()[:70]


def main():
    slowest = 0
    for operation in OPERATIONS:
        if sys.argv[2:] and sys.argv[2] not in operation:
            continue
        seconds, ending = seconds_of(sys.argv[1], operation)
        slowest = max(slowest, seconds)
        print(f"{seconds:5.2f} s  {operation:48}{ending}", flush=True)
    print(f"the slowest took {slowest:.2f} s")
    return 1 if slowest > LIMIT else 0


if __name__ == "__main__":
    sys.exit(main())
