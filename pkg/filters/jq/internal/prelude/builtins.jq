# Definitions that take the place of gojq's, because those would see an object's
# layout, lose the order of its keys, or need the outside world.
#
# Each starts a line, and may use the ones above it. Until a name is defined
# here it means gojq's own, which is how the __native aliases get hold of it.

def __native_join(separator): join(separator);
def __native_flatten(depth): flatten(depth);
def __native_reverse: reverse;
def __native_modulemeta: modulemeta;
def __native_builtins: builtins;

# Objects

def map_values(f): __with_values([.[] | [first(f)]]);
def any: any(.[]; .);
def any(condition): any(.[]; condition);
def all: all(.[]; .);
def all(condition): all(.[]; condition);
def flatten: __values | __native_flatten(infinite);
def flatten(depth): depth as $depth | __values | __native_flatten($depth);
def reverse: if . == null then [] else __native_reverse end;

# Paths

def walk(f):
  def below: if __is_array then [.[] | below] elif type == "object" then map_values(below) end | f;
  below;
def paths(condition): __paths as $path | getpath($path) | select(condition) | $path;
def pick(targets):
  . as $whole | reduce [path(targets)][] as $path (null; setpath($path; $whole | getpath($path)));
def fromstream(events):
  foreach events as $event ([null, false];
    (if .[1] then null else .[0] end) as $partial
    | ($event[0] | length) as $depth
    | if $event | length == 2 then [($partial | setpath($event[0]; $event[1])), $depth == 0]
      else [$partial, $depth == 1] end;
    select(.[1])[0]);
def INDEX(rows; key): reduce rows as $entry ({}; .[$entry | key | @text] = $entry);
def INDEX(key): INDEX(.[]; key);
def JOIN($table; key): map([., $table[key]]);

# Numbers

def gamma: lgamma;
def lgamma_r: [lgamma, if . < 0 and floor % 2 != 0 then -1 else 1 end];

# Text

def join(separator): separator as $separator | __values | __spelled | __native_join($separator);
def format($name):
  if $name == "text" then @text elif $name == "json" then @json
  elif $name == "csv" then @csv elif $name == "tsv" then @tsv elif $name == "sh" then @sh
  elif $name == "html" then @html elif $name == "uri" then @uri elif $name == "urid" then @urid
  elif $name == "base64" then @base64 elif $name == "base64d" then @base64d
  else error("there is no format named \($name)") end;

# Regular expressions

def scan(pattern; flags):
  match(pattern; "g" + flags) | if .captures | length > 0 then .captures | map(.string) else .string end;
def scan(pattern): scan(pattern; "");
def split(pattern; flags): __cut($__host; pattern; "g" + flags)[0];
def splits(pattern; flags): split(pattern; flags)[];
def splits(pattern): split(pattern; "")[];
def sub(pattern; replacement; flags):
  __cut($__host; pattern; flags) as [$gaps, $groups] | __weave($gaps; [$groups[] | [replacement]])[];
def sub(pattern; replacement): sub(pattern; replacement; null);
def gsub(pattern; replacement; flags): sub(pattern; replacement; "g" + flags);
def gsub(pattern; replacement): sub(pattern; replacement; "g");

# The outside world

def input: __input($__host);
def inputs: __inputs($__host);
def input_filename: __filename($__host);
def input_line_number: __line($__host);
def stderr: __stderr($__host; @text);
def debug: __stderr($__host; @json "[\"DEBUG:\",\(.)]\n");
def debug(messages): (messages | debug | empty), .;
def env: $ENV;
def modulemeta: __native_modulemeta | __adopt;
def builtins: __native_builtins + __prelude | unique;
def have_literal_numbers: true;
def have_decnum: true;
