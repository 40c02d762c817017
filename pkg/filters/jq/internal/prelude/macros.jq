# Definitions that are written out where they are called, since a call costs
# gojq more than they do. So that no name can be captured, they bind no
# variables and call nothing but their parameters, empty and Go functions.

def select(condition): if condition then . else empty end;
def not: if . then false else true end;
def map(f): [.[] | f];
def recurse: ..;

def nulls: if __is("null") then . else empty end;
def booleans: if __is("boolean") then . else empty end;
def numbers: if __is("number") then . else empty end;
def strings: if __is("string") then . else empty end;
def arrays: if __is_array then . else empty end;
def objects: if __is("object") then . else empty end;

def length: __length;
def keys: __keys;
def keys_unsorted: __keys_unsorted;
def to_entries: __to_entries;
def from_entries: __from_entries;
def with_entries(f): [__to_entries[] | f] | __from_entries;
def add: __sum;
def add(terms): [terms] | __sum;
def first: .[0];
def last: .[-1];

def sort: __sort(.);
def sort_by(key): __sort([.[] | [key]]);
def group_by(key): __group([.[] | [key]]);
def unique: [__group(.)[][0]];
def unique_by(key): [__group([.[] | [key]])[][0]];

def paths: __paths;
def tostream: __tostream;
def setpath(path; new): __setpath(null; path; new);

def tojson: __tojson($__host);
def tostring: __tostring($__host);
def fromjson: __fromjson($__host);
def tonumber: __tonumber;

def test(pattern): __test($__host; pattern);
def test(pattern; flags): __test($__host; pattern; flags);
def match(pattern): __match($__host; pattern)[];
def match(pattern; flags): __match($__host; pattern; flags)[];
def capture(pattern): __cut($__host; pattern)[1][];
def capture(pattern; flags): __cut($__host; pattern; flags)[1][];
