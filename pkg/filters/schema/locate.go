package schema

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A failure is a value that breaks a rule.
type failure struct {
	steps []string
	cause string
}

func (f failure) path() string { return "." + strings.TrimPrefix(strings.Join(f.steps, ""), ".") }

// locate goes down from a value that does not fit n to the part that is to blame.
func (v validator) locate(n *node, value any, steps []string) failure {
	for _, l := range n.links {
		if v.binds(n, l, value) && !v.fits(l.to, value) {
			return v.locate(l.to, value, steps)
		}
	}
	for _, p := range v.found.parts(n, value) {
		binds := p.keyword != "contains" && !strings.HasPrefix(p.keyword, "unevaluated")
		if binds && !v.fits(p.to, p.value) {
			return v.locate(p.to, p.value, append(slices.Clone(steps), p.step))
		}
	}
	keyword, text := lastError(v.check(n, value))
	if f, ok := v.nearestChoice(n, keyword, value, steps); ok {
		return f
	}
	return failure{steps, describe(n, keyword, text, value)}
}

// binds reports whether the value itself has to fit a subschema of n.
func (v validator) binds(n *node, l link, value any) bool {
	switch l.keyword {
	case "allOf":
		return true
	case "then", "else":
		i := slices.IndexFunc(n.links, func(l link) bool { return l.keyword == "if" })
		return i >= 0 && v.fits(n.links[i].to, value) == (l.keyword == "then")
	case "dependentSchemas":
		object, _ := value.(map[string]any)
		_, present := object[l.name]
		return present
	default:
		return false
	}
}

// nearestChoice locates the failure in the one choice of anyOf or oneOf that is for
// this type of value, as in a list that may be null.
func (v validator) nearestChoice(n *node, keyword string, value any, steps []string) (failure, bool) {
	var near []failure
	for _, l := range n.links {
		if l.keyword != keyword || keyword != "anyOf" && keyword != "oneOf" {
			continue
		}
		if v.fits(l.to, value) {
			return failure{}, false
		}
		if f := v.locate(l.to, value, steps); len(f.steps) > len(steps) || !strings.Contains(f.cause, notOfType) {
			near = append(near, f)
		}
	}
	if len(near) != 1 {
		return failure{}, false
	}
	return near[0], true
}

// lastError splits the library's innermost error, which starts with its keyword.
func lastError(err error) (keyword, text string) {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	keyword, text, _ = strings.Cut(err.Error(), ": ")
	return keyword, text
}

const notOfType = " is not of type "

// describe says what is wrong in JSON's words, where the library uses Go's.
func describe(n *node, keyword, text string, value any) string {
	shown := brief(value)
	switch keyword {
	case "type":
		types := strings.Trim(fmt.Sprint(n.rules[keyword]), "[]")
		return shown + notOfType + strings.ReplaceAll(types, " ", " or ")
	case "enum":
		return shown + " is not one of " + brief(n.rules[keyword])
	case "pattern":
		return fmt.Sprintf("%s does not match %s", shown, n.pattern)
	case "required":
		return text
	case "not":
		return shown + " is not allowed here"
	case "anyOf":
		return shown + " fits no choice of anyOf"
	case "oneOf":
		return shown + " does not fit exactly one choice of oneOf"
	case "contains":
		return "no element fits the schema of contains"
	}
	if limit, ok := n.rules[keyword]; ok {
		return fmt.Sprintf("%s breaks %s: %s", shown, keyword, brief(limit))
	}
	return cmp.Or(strings.TrimSuffix(keyword+": "+text, ": "), "it does not fit")
}

// brief returns a value as JSON, or only its kind if it is long. It is never cut, since
// half a secret could not be masked.
func brief(value any) string {
	const enough = 200
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err == nil && text.Len() <= enough {
		return strings.TrimSpace(text.String())
	}
	switch value := value.(type) {
	case string:
		return fmt.Sprintf("a text of %d characters", len([]rune(value)))
	case []any:
		return fmt.Sprintf("a list of %d", len(value))
	default:
		return "the object"
	}
}

func keyStep(key string) string {
	const letters = "_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	if key != "" && strings.IndexByte(letters, key[0]) >= 0 && strings.Trim(key, letters+"0123456789") == "" {
		return "." + key
	}
	return "[" + brief(key) + "]"
}
