# The functions of jq that are written in jq. Each starts a line, and may call
# any other. A name that starts with an underscore is a helper in Go.

# Selecting

def select(condition): if condition then . else empty end;
def not: if . then false else true end;
def values: select(. != null);
def nulls: select(. == null);
def booleans: select(type == "boolean");
def numbers: select(type == "number");
def strings: select(type == "string");
def arrays: select(type == "array");
def objects: select(type == "object");
def iterables: select(_is_container);
def scalars: if _is_container then empty else . end;
def finites: select(isfinite);
def normals: select(isnormal);

# Generators

def range($end): _range(0; $end);
def range($start; $end): _range($start; $end);
def range($start; $end; $step): _range($start; $end; $step);
def recurse(children): def visit: ., (children | visit); visit;
def recurse(children; condition): recurse(children | select(condition));
def repeat(f): def again: f, again; again;
def while(condition; next): def step: select(condition) | ., (next | step); step;
def until(condition; next): def step: if condition then . else next | step end; step;
def limit($count; f):
  if $count < 0 then error("limit doesn't support negative count") else select($count != 0) end
  | label $done
  | foreach f as $output ($count; . - 1; $output, (select(. <= 0) | break $done));
def skip($count; f):
  if $count < 0 then error("skip doesn't support negative count") end
  | foreach f as $output ($count; . - 1; select(. < 0) | $output);
def nth($n; f): if $n < 0 then error("nth doesn't support negative indices") end | first(skip($n; f));
def last(f): reduce f as $output (null; [$output]) as $kept | select($kept) | $kept[0] as $last | $last;
def isempty(f): first((f | false), true);
def any(f; condition): first((f | if condition then true else empty end), false);
def all(f; condition): first((f | if condition then empty else false end), true);
def IN(candidates): . as $wanted | any(candidates; . == $wanted);
def IN(source; candidates): any(source == candidates; .);

# Arrays and objects

def map(f): [.[] | f];
def first: .[0];
def last: .[-1];
def nth($n): .[$n];
def any: any(.[]; .);
def all: all(.[]; .);
def any(condition): any(.[]; condition);
def all(condition): all(.[]; condition);
def in(container): . as $key | container | has($key);
def inside(container): . as $part | container | contains($part);
def index($part): indices($part)[0];
def rindex($part): indices($part)[-1:][0];
def with_entries(f): [to_entries[] | f] | from_entries;
def walk(f): _walk_inside(f) | f;
def transpose: . as $rows | [range(map(length) | max // 0) as $column | [$rows[][$column]]];
def combinations:
  . as $choices
  | def extend: if length < ($choices | length) then . + ($choices[length][] | [.]) | extend end;
  [] | extend;
def combinations($n): [range($n) as $_ | .] | combinations;
def INDEX(rows; key): reduce rows as $entry ({}; .[$entry | key | tostring] = $entry);
def INDEX(key): INDEX(.[]; key);
def JOIN($table; rows; key): rows | [., $table[key]];
def JOIN($table; rows; key; combine): JOIN($table; rows; key) | combine;
def JOIN($table; key): [JOIN($table; .[]; key)];

# Paths

def paths(condition): path(.. | select(condition)) | select(length != 0);
def paths: path(.[]? | ..);
def del(targets): delpaths([path(targets)]);
def pick(targets): . as $whole | reduce path(targets) as $path (null; setpath($path; $whole | getpath($path)));

# Text

def trimstr($affix): ltrimstr($affix) | rtrimstr($affix);
def match(pattern; flags): _match_impl(pattern; flags; false)[];
def match($pattern): _match($pattern)[];
def capture(pattern; flags): _captures(pattern; flags)[];
def capture($pattern): _captures($pattern)[];
def scan($pattern; $flags): _scan($pattern; "g" + $flags)[];
def scan($pattern): scan($pattern; null);
def split($pattern; $flags): _split($pattern; $flags + "g");
def splits($pattern; $flags): split($pattern; $flags)[];
def splits($pattern): split($pattern; null)[];
def sub($pattern; replacement; $flags): _substitute($pattern; $flags; replacement);
def sub($pattern; replacement): _substitute($pattern; null; replacement);
def gsub($pattern; replacement; flags): sub($pattern; replacement; flags + "g");
def gsub($pattern; replacement): _substitute($pattern; "g"; replacement);

# Dates

def todate: strftime("%Y-%m-%dT%H:%M:%SZ");
def todateiso8601: todate;
def fromdate: strptime("%Y-%m-%dT%H:%M:%SZ") | mktime;
def fromdateiso8601: fromdate;

# The outside world

def env: $ENV;
def debug(messages): (messages | debug | empty), .;
def halt_error: halt_error(5);
def have_literal_numbers: true;
def have_decnum: true;
