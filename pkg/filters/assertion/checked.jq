# What goes before an assertion. Its input is [the unknown keys, the value].
.[0] as $__unknown |

def __lacks($key):
  if type == "object" then ($key | type) == "string" and (has($key) | not)
  elif type == "array" then ($key | type) == "number" and ($key >= length or $key < -length)
  else type == "null" end;

# source[key], which halts unless the value is there and known.
def __read(source; key):
  key as $key | source |
  if any($__unknown[]; . == $key) then $key | halt_error(102)
  elif __lacks($key) then $key | tojson | halt_error(101)
  else .[$key] end;

def __getpath($path):
  if $path == [] then . else __read(.; $path[0]) | __getpath($path[1:]) end;

def __first: __read(.; 0);
def __last: __read(.; -1);
def __nth($n): __read(.; $n);

# The input, once the reads have been tried on it.
def __try(reads): (reads | empty), .;

.[1] |
