package schema_test

import (
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/filters/schema"
)

var deepList = strings.Repeat("[", 200) + strings.Repeat("]", 200)

var validations = []struct{ schema, payload, want string }{
	{`true`, `1`, ""},
	{"\ufeff{}", `1`, ""},
	{`false`, `1`, ".: 1 is not allowed here"},
	{`{"required":["a"]}`, `{}`, `.: missing properties: ["a"]`},
	{`{"const":null}`, `1`, ".: 1 breaks const: null"},
	{`{"$id":"review.json","$schema":"http://json-schema.org/schema#","$defs":{},"definitions":{}}`, `{}`, ""},
	{`{"example":1,"x-type":2,"markdownDescription":"a","format":"email"}`, `"a"`, ""},
	{`{"properties":{"propertees":{}},"default":{"tpye":1}}`, `{}`, ""},

	// Paths.
	{`{"items":{"properties":{"n":{"type":"number"}}}}`, `[{"n":1},{"n":"x"}]`, `.[1].n: "x" is not of type number`},
	{`{"additionalProperties":{"items":{"maximum":3}}}`, `{"a b":[1,4]}`, `.["a b"][1]: 4 breaks maximum: 3`},
	{`{"properties":{"a":{}},"additionalProperties":false}`, `{"a":1,"b":2}`, ".b: 2 is not allowed here"},
	{
		`{"properties":{"k":{"items":{"$ref":"#"}},"n":{"enum":[1]}}}`,
		`{"k":[{},{"n":2}]}`, ".k[1].n: 2 is not one of [1]",
	},
	{`{"anyOf":[{"items":{"type":"string"}},{"type":"null"}]}`, `["a",1]`, ".[1]: 1 is not of type string"},
	{`{"anyOf":[{"type":"string"},{"type":"null"}]}`, `1`, ".: 1 fits no choice of anyOf"},
	{`{"oneOf":[{},{}]}`, `1`, ".: 1 does not fit exactly one choice of oneOf"},
	{`{"if":{"required":["a"]},"then":{"properties":{"b":false}}}`, `{"a":1,"b":1}`, ".b: 1 is not allowed here"},
	{`{"if":{"required":["a"]},"then":{"properties":{"b":false}}}`, `{"b":1}`, ""},
	{`{"maxLength":1}`, `"` + strings.Repeat("é", 300) + `"`, ".: a text of 300 characters breaks maxLength: 1"},

	// All drafts at once.
	{`{"items":[{"type":"string"}],"additionalItems":false}`, `["a",2]`, ".[1]: 2 is not allowed here"},
	{`{"items":{},"additionalItems":false}`, `[1]`, ""},
	{`{"prefixItems":[{}],"items":{"type":"string"}}`, `[1,2]`, ".[1]: 2 is not of type string"},
	{`{"dependencies":{"a":["b"]}}`, `{"a":1}`, `.: missing properties: ["b"]`},
	{`{"dependencies":{"a":["b"]},"dependentSchemas":{"a":{}}}`, `{"a":1}`, `.: missing properties: ["b"]`},
	{`{"allOf":[{"properties":{"a":{}}}],"unevaluatedProperties":false}`, `{"a":1}`, ""},
	{
		`{"$schema":"http://json-schema.org/draft-07/schema#","$ref":"#/$defs/a","minimum":2,"$defs":{"a":{}}}`,
		`1`, ".: 1 breaks minimum: 2",
	},
	{
		`{"$id":"https://a.test/s","$ref":"t#/$defs/u","$defs":{"t":{"$id":"t","$defs":{"u":false}}}}`,
		`1`, ".: 1 is not allowed here",
	},
	{`{"$ref":"#a","$defs":{"x":{"$anchor":"a","type":"null"}}}`, `1`, ".: 1 is not of type null"},
	{`{"$ref":"#/parts/a~1b%20c","parts":{"a/b c":false}}`, `1`, ".: 1 is not allowed here"},
	{`{"type":"string","nullable":true}`, `null`, ""},
	{`{"type":"string","nullable":true}`, `1`, ".: 1 is not of type string or null"},

	// JavaScript's patterns.
	{`{"items":{"pattern":"^(?!/).+"}}`, `["src","a|b","/etc"]`, `.[2]: "/etc" does not match ^(?!/).+`},
	{`{"pattern":"^.{1,2000}$"}`, `"a"`, ""},
	{`{"pattern":"^[\\u0061-\\u007a]+\\p{L}\\u{1F600}$"}`, `"abé😀"`, ""},
	{`{"pattern":"^a$"}`, `"a\n"`, `.: "a\n" does not match ^a$`},
	{`{"pattern":"^\\d$"}`, `"٣"`, `.: "٣" does not match ^\d$`},
	{`{"not":{"pattern":"(a)\\1"}}`, `"aa"`, `.: "aa" is not allowed here`},
	{`{"contains":{"pattern":"b"}}`, `["a","b"]`, ""},
	{`{"patternProperties":{"^(?!b)":{"minimum":1},"a":{"maximum":2}}}`, `{"a":0,"b":0}`, ".a: 0 breaks minimum: 1"},
	{`{"patternProperties":{"^x":{}},"additionalProperties":false}`, `{"x":1}`, ""},
	{`{"propertyNames":{"pattern":"^[a-z]+$"}}`, `{"a":1,"B":2}`, `.B: "B" does not match ^[a-z]+$`},
	{`{"properties":{"a":{"pattern":"^(a+)+$"}}}`, `{"b":"` + strings.Repeat("a", 60) + `!"}`, ""},

	// Limits.
	{`{"$ref":"#"}`, `1`, ".: the schema at # refers to itself without end"},
	{`{"items":{"$ref":"#"}}`, deepList, ".: it is nested more than 100 deep"},
}

func TestValidate(t *testing.T) {
	for _, test := range validations {
		s, err := schema.Compile([]byte(test.schema))
		if err != nil {
			t.Errorf("%s: %v", test.schema, err)
			continue
		}
		path, cause := s.Validate([]byte(test.payload))
		if got := strings.TrimPrefix(path+": "+cause, ": "); got != test.want {
			t.Errorf("%s on %s:\n got %s\nwant %s", test.schema, test.payload, got, test.want)
		}
	}
}

func TestCompileErrors(t *testing.T) {
	for text, want := range map[string]string{
		"{\nsecret":                     "not valid JSON, on line 2",
		``:                              "not valid JSON",
		`[]`:                            "not a JSON Schema",
		`{"propertees":{}}`:             `"propertees" at # is no keyword; did you mean "properties"?`,
		`{"items":{"minlength":1}}`:     `"minlength" at #/items is no keyword; did you mean "minLength"?`,
		`{"enum":null}`:                 "wrong type",
		`{"anyOf":[]}`:                  "is empty",
		`{"required":"a"}`:              "wrong type",
		`{"properties":{"a":"string"}}`: `"properties" at # has a value of the wrong type`,
		`{"$dynamicAnchor":"a","not":{"$dynamicAnchor":"a"}}`: "does not support",
		`{"type":"str"}`:                         "must be among string, ",
		`{"pattern":"("}`:                        "not a regular expression",
		`{"$ref":"https://example.com/s.json"}`:  "cannot resolve remote",
		`{"$ref":"file:///etc/passwd"}`:          "cannot resolve remote",
		`{"$ref":"#/$defs/a"}`:                   "points at nothing",
		`{"$schema":"https://example.com/mine"}`: "must be draft",
	} {
		_, err := schema.Compile([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func FuzzValidate(f *testing.F) {
	for _, test := range validations {
		f.Add([]byte(test.schema), []byte(test.payload))
	}
	f.Fuzz(func(t *testing.T, text, payload []byte) {
		s, err := schema.Compile(text)
		if err != nil {
			return
		}
		if path, cause := s.Validate(payload); (cause == "") != (path == "") || path != "" && path[0] != '.' {
			t.Errorf("got %q, %q", path, cause)
		}
	})
}
