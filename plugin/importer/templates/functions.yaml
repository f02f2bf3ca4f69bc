# What Home Assistant's templates do, where our expressions would do something else. NaN stands for Jinja's `undefined`.
functions:
  ha_defined:
    parameters: [x]
    expr: typeof(x) != "number" or not isNaN(x)
  ha_default:
    parameters: [x, otherwise]
    expr: 'ha_defined(x) ? x : otherwise'
  ha_true:
    description: An empty list or map is false.
    parameters: [x]
    expr: 'isObject(x) ? len(keys(x)) > 0 : not not x'
  ha_or:
    parameters: [x, otherwise]
    expr: 'ha_true(x) ? x : otherwise'
  ha_member:
    parameters: [x, key]
    expr: |-
      case
        when typeof(x) == "unknown": x
        when not ha_defined(x): err("it reads " + key + " of something that is not defined")
        when typeof(x) == "object": typeof(key) == "string" and key in x ? x[key] : NaN
        when typeof(key) != "number" or not (isArray(x) or typeof(x) == "string"): NaN
        when key >= len(x) or key < -len(x): NaN
        when isArray(x): x[key < 0 ? key + len(x) : key]
        else substr(x, key, 1)
      end
  ha_get:
    description: The member at the end of a path, which is a key or a list of keys.
    parameters: [x, path]
    expr: 'local found = x; each key in (isArray(path) ? path : [path]): found = ha_member(found, key); found'
  ha_map:
    parameters: [x]
    expr: 'typeof(x) == "object" ? x : err(ha_repr(x) + " is not a map")'
  ha_only_defined:
    parameters: [map]
    expr: 'local kept = {}; each key in keys(map) with ha_defined(map[key]): kept[key] = map[key]; kept'
  ha_items:
    description: What a loop goes through.
    parameters: [x]
    expr: |-
      case
        when isArray(x) or typeof(x) == "unknown": x
        when isObject(x): keys(x)
        when typeof(x) == "string": split(x, "")
        when not ha_defined(x): []
        else err(ha_repr(x) + " is not a list")
      end
  ha_list:
    parameters: [x]
    expr: 'isArray(x) ? x : err(ha_repr(x) + " is not a list")'
  ha_unwrap:
    description: From a list of lists of one, since `each` would leave null out.
    parameters: [lists]
    expr: 'local found = []; each one in lists: push(found, one[0]); found'
  ha_unique:
    parameters: [items]
    expr: |-
      local seen = []; local found = [];
      each item in items: do
        local key = typeof(item) == "string" ? lower(item) : item;
        if not ha_in(key, seen) then push(seen, key); push(found, item) endif
      done;
      found
  ha_sort:
    parameters: [items]
    expr: 'sort(items, typeof($1) == "string" ? ha_compare(lower($1), lower(ha_string($2))) : ha_compare($1, $2))'
  ha_random:
    parameters: [items]
    expr: 'len(items) > 0 ? items[randomInt(0, len(items) - 1)] : err("the list is empty")'
  ha_index:
    parameters: [items, x]
    expr: 'indexOf(items, x) >= 0 ? indexOf(items, x) : err(ha_repr(x) + " is not in the list")'
  ha_range:
    parameters: [start, stop]
    expr: 'start < stop ? start..(stop - 1) : []'

  ha_equal:
    parameters: [a, b]
    expr: |-
      case
        when typeof(a) == "unknown" or typeof(b) == "unknown": unknown
        when not ha_defined(a): not ha_defined(b)
        when isObject(a) or isObject(b): equal(a, b)
        when typeof(a) == "string" or typeof(b) == "string": a === b
        else a == b
      end
  ha_compare:
    parameters: [a, b]
    expr: 'typeof(a) == "string" and typeof(b) == "string" ? (a < b ? -1 : a > b ? 1 : 0) : ha_number(a) - ha_number(b)'
  ha_in:
    parameters: [x, whole]
    expr: 'typeof(whole) == "string" ? contains(whole, ha_string(x)) : any(each item, at in ha_items(whole): ha_equal(item, x))'

  ha_number:
    description: Text is no number until a filter makes it one.
    parameters: [x]
    expr: 'contains(["number", "boolean", "unknown"], typeof(x)) and ha_defined(x) ? +x : err(ha_repr(x) + " is not a number")'
  ha_is_number:
    parameters: [x]
    expr: |-
      case
        when typeof(x) == "unknown": x
        when typeof(x) == "string": find(x, "^\\s*[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d+)?\\s*$") == 0
        when not ha_defined(x): err("a number is needed, and is not defined")
        else typeof(x) == "number" or typeof(x) == "boolean"
      end
  ha_float:
    parameters: [x]
    expr: 'ha_is_number(x) ? +x : err(ha_repr(x) + " is not a number")'
  ha_float_or:
    parameters: [x, otherwise]
    expr: 'ha_is_number(x) ? +x : otherwise'
  ha_int:
    parameters: [x]
    expr: trunc(ha_float(x))
  ha_int_or:
    parameters: [x, otherwise]
    expr: 'ha_is_number(x) ? trunc(+x) : otherwise'
  ha_round:
    description: A half goes to the even neighbour.
    parameters: [x, digits]
    expr: 'typeof(x) == "unknown" ? x : float(format("{:." + digits + "f}", x))'
  ha_divisor:
    parameters: [x]
    expr: 'x == 0 ? err("it divides by zero") : x'
  ha_modulo:
    parameters: [a, b]
    expr: 'local rest = a % ha_divisor(b); rest != 0 and (rest < 0) != (b < 0) ? rest + b : rest'
  ha_add:
    parameters: [a, b]
    expr: |-
      case
        when isArray(a): concat(a, ha_list(b))
        when typeof(a) == "string": a + ha_string(b)
        else ha_number(a) + ha_number(b)
      end
  ha_extreme:
    description: The largest item with `sign` 1, and the smallest with -1.
    parameters: [items, sign]
    expr: 'local best = NaN; each item in items with not ha_defined(best) or ha_compare(item, best) * sign > 0: best = item; best'
  ha_bool_or:
    parameters: [x, otherwise]
    expr: |-
      case
        when typeof(x) == "boolean" or typeof(x) == "unknown": x
        when typeof(x) == "number" and ha_defined(x): x != 0
        when typeof(x) != "string": otherwise
        when contains(["1", "true", "yes", "on", "enable"], lower(trim(x))): true
        when contains(["0", "false", "no", "off", "disable"], lower(trim(x))): false
        else otherwise
      end
  ha_bool:
    parameters: [x]
    expr: 'isnull(ha_bool_or(x, null)) and typeof(x) != "unknown" ? err(ha_repr(x) + " is neither true nor false") : ha_bool_or(x, null)'
  ha_is_true:
    description: A template as a condition.
    parameters: [x]
    expr: 'typeof(x) == "string" ? lower(trim(x)) == "true" : x === true'

  ha_string:
    parameters: [x]
    expr: 'typeof(x) == "string" or typeof(x) == "unknown" ? x : err(ha_repr(x) + " is not text")'
  ha_text:
    description: A value as a template prints it.
    parameters: [x]
    expr: 'typeof(x) == "string" or typeof(x) == "unknown" ? x : ha_defined(x) ? ha_repr(x) : ""'
  ha_repr:
    parameters: [x]
    expr: |-
      case
        when typeof(x) == "string": do
          local mark = contains(x, "'") and not contains(x, '"') ? '"' : "'";
          mark + ha_replace(ha_replace(ha_replace(x, "\\", "\\\\"), "\n", "\\n"), mark, "\\" + mark) + mark
        done
        when isnull(x): "None"
        when typeof(x) == "boolean": x ? "True" : "False"
        when isArray(x): "[" + join(each at in ha_range(0, len(x)): ha_repr(x[at]), ", ") + "]"
        when isObject(x): "{" + join(each key in keys(x): ha_repr(key) + ": " + ha_repr(x[key]), ", ") + "}"
        else ha_defined(x) ? str(x) : "Undefined"
      end
  ha_decimal:
    description: A number that is written with a point even if it is whole.
    parameters: [x]
    expr: 'x == trunc(x) and abs(x) < 1e16 ? str(x) + ".0" : str(x)'
  ha_replace:
    parameters: [text, old, new]
    expr: join(split(text, old), new)
  ha_join:
    parameters: [items, separator]
    expr: 'join(each at in ha_range(0, len(items)): ha_text(items[at]), separator)'
  ha_words:
    parameters: [text]
    expr: 'trim(text) == "" ? [] : split(replace(trim(text), "\\s+", " ", "g"), " ")'
  ha_capitalize:
    parameters: [text]
    expr: upper(substr(text, 0, 1)) + lower(substr(text, 1))
  ha_title:
    description: A word begins after a character that matches `gap`.
    parameters: [text, gap]
    expr: 'join(each letter, at in split(text, ""): at == 0 or find(substr(text, at - 1, 1), gap) == 0 ? upper(letter) : lower(letter), "")'
  ha_find_all:
    description: "`part` is $& for each whole match, or $1 for its group."
    parameters: [text, pattern, part, flags]
    expr: 'each piece in slice(split(replace(text, pattern, "\u0001" + part + "\u0002", flags), "\u0001"), 1): split(piece, "\u0002")[0]'
  ha_truncate:
    parameters: [text, most, cuts_words, ending]
    expr: |-
      local kept = substr(text, 0, most - len(ending));
      len(text) <= most + 5 ? text : (cuts_words ? kept : replace(kept, " [^ ]*$", "")) + ending
  ha_result:
    description: What a template gives. Text that reads as a number, a list or the like becomes that.
    parameters: [x]
    expr: |-
      if typeof(x) != "string" then return ha_defined(x) ? x : "" endif;
      local text = trim(x);
      local json = contains(text, '"') ? text : ha_replace(text, "'", '"');
      local bare = replace(json, '"(\\\\.|[^"\\\\])*"', "0", "g");
      if find(text, "^[+-]?(?!0\\d)(\\d+\\.?\\d*|\\.\\d+)$") == 0 then return +text endif;
      if find(bare, "^[\\[{]") != 0 and contains(bare, ",") then json = "[" + replace(json, "^\\((.*)\\)$", "$1") + "]" endif;
      json = replace(json, '("(?:\\\\.|[^"\\\\])*")|(?<!\\[),\\s*(?=[\\]}])', "$1", "g");
      if not contains(json, '"') then json = ha_replace(ha_replace(ha_replace(json, "True", "true"), "False", "false"), "None", "null") endif;
      find(json, "^([\\[{]|true$|false$|null$)") == 0 and find(bare, "true|false|null") < 0 and isJSON(json) ? parseJSON(json) : text

  ha_entity:
    parameters: [id]
    expr: 'getEntity("HUB>" + lower(ha_string(id)))'
  ha_state:
    parameters: [id]
    expr: 'local entity = ha_entity(id); isnull(entity) ? "unknown" : entity.hub_state'
  ha_attributes:
    parameters: [id]
    expr: 'local entity = ha_entity(id); isnull(entity) ? {} : entity.hub_attributes'
  ha_name:
    parameters: [id, attributes]
    expr: attributes.friendly_name ?? ha_replace(split(id, ".")[1], "_", " ")
  ha_expand:
    description: The ids of these entities, with each group's members in its place.
    parameters: [ids]
    expr: |-
      local open = ha_flatten(ids); local seen = []; local found = [];
      while len(open) > 0: do
        local id = pop(open);
        if contains(seen, id) or isnull(ha_entity(id)) then continue endif;
        push(seen, id);
        local members = ha_attributes(id)[startsWith(id, "zone.") ? "persons" : "entity_id"];
        if isArray(members) and not startsWith(id, "scene.") then open = concat(open, members) else push(found, id) endif
      done;
      found
  ha_flatten:
    parameters: [x]
    expr: 'local found = []; each item in x: found = concat(found, isArray(item) ? ha_flatten(item) : [item]); found'

  ha_moment_or:
    description: Milliseconds since 1970, from a date and time as the hub writes it.
    parameters: [x, otherwise]
    expr: 'typeof(x) == "unknown" ? x : typeof(x) == "string" and find(x, "^\\d{4}-\\d\\d-\\d\\d") == 0 and not isNaN(time(x)) ? time(x) : otherwise'
  ha_moment:
    parameters: [x]
    expr: 'ha_moment_or(x, null) === null ? err(ha_repr(x) + " is no date and time") : ha_moment_or(x, null)'
  ha_timestamp_or:
    parameters: [x, otherwise]
    expr: 'ha_moment_or(x, null) === null ? otherwise : ha_moment(x) / 1000'
  ha_datetime_or:
    parameters: [x, otherwise]
    expr: 'ha_is_number(x) ? +x * 1000 : ha_moment_or(x, otherwise)'
  ha_wall:
    description: A time as the clock on the wall shows it, which is how the hub adds and subtracts local times.
    parameters: [moment]
    expr: 'local offset = int(strftime("%z", moment), 10); moment + (trunc(offset / 100) * 60 + offset % 100) * 60000'
  ha_later:
    parameters: [moment, span]
    expr: 'local guess = moment + span; guess - (ha_wall(guess) - ha_wall(moment) - span)'
  ha_time_of_day:
    parameters: [moment]
    expr: ha_wall(moment) % 86400000
  ha_today_at:
    parameters: [text]
    expr: 'find(text, "^\\d\\d?:\\d\\d(:\\d\\d)?$") == 0 ? time(text) : text == "" ? time("00:00") : err(ha_repr(text) + " is no time of day")'
  ha_iso:
    parameters: [moment, separator]
    expr: |-
      local offset = strftime("%z", moment);
      strftime("%F" + separator + "%T", moment) + (moment % 1000 == 0 ? "" : strftime(".%f000", moment)) +
        substr(offset, 0, 3) + ":" + substr(offset, 3)
  ha_clock:
    description: The time of day that an entity holds, in milliseconds.
    parameters: [state]
    expr: 'ha_time_of_day(contains(state, "-") ? ha_moment(state) : ha_today_at(state))'
  ha_is_between:
    parameters: [after, before]
    expr: 'local now = ha_time_of_day(time()); after < before ? after <= now and now < before : now < before or now >= after'
  ha_duration:
    description: Milliseconds, from seconds, from text like 01:30:00, or from a map like {minutes 5}.
    parameters: [x]
    expr: |-
      local units = {days: 86400000, hours: 3600000, minutes: 60000, seconds: 1000, milliseconds: 1};
      local length = case
        when typeof(x) == "object": sum(each key in keys(x): ha_float(x[key]) * (units[key] ?? err(key + " is no unit of time")))
        when typeof(x) == "string" and contains(x, ":"): sum(each part, at in split(x, ":"): ha_float(part) * [3600000, 60000, 1000][at])
        else ha_float(x) * 1000
      end;
      length < 0 or (typeof(x) == "string" and startsWith(x, "-")) ? err("a length of time cannot be negative") : round(length)
