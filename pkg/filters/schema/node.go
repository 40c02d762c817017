package schema

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/dlclark/regexp2/v2"
)

// A node is one subschema.
type node struct {
	id      string
	pointer string // where it stands in the document
	rules   map[string]any
	pattern *regexp2.Regexp
	links   []link
}

// A link leads to a subschema. A reference is a link of allOf.
type link struct {
	keyword string
	name    string          // in a map
	index   int             // in a list
	pattern *regexp2.Regexp // of patternProperties
	to      *node
}

// A reader turns a document into nodes.
type reader struct {
	document   any
	nodes      []*node
	byPointer  map[string]*node
	byURI      map[string]*node // those with an $id or an anchor, and the root
	references []pending
	dynamic    []string // the anchors that a dynamic reference may lead to
}

// A pending reference is followed once all ids are known.
type pending struct {
	from *node
	uri  *url.URL
}

var (
	errWrongType = errors.New("has a value of the wrong type")
	escaper      = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper    = strings.NewReplacer("~1", "/", "~0", "~")
)

// A keywordError says which keyword is wrong, and where.
type keywordError struct {
	keyword, pointer string
	cause            error
}

func (e keywordError) Error() string {
	return fmt.Sprintf("%q at #%s %v", e.keyword, e.pointer, e.cause)
}

func readNodes(document any) ([]*node, error) {
	r := reader{document: document, byPointer: map[string]*node{}, byURI: map[string]*node{}}
	base := &url.URL{Scheme: "schema", Path: "/"}
	root, err := r.read(document, "", base)
	if errors.Is(err, errWrongType) {
		return nil, errors.New("not a JSON Schema: it has the wrong type")
	}
	if err != nil {
		return nil, err
	}
	r.byURI[base.String()] = root
	for len(r.references) > 0 { // following one can add more
		next := r.references[0]
		r.references = r.references[1:]
		from := next.from
		to, err := r.follow(next.uri)
		if err != nil {
			return nil, keywordError{"$ref", from.pointer, err}
		}
		from.links = append(from.links, link{keyword: "allOf", to: to})
	}
	return r.nodes, nil
}

func (r *reader) read(value any, pointer string, base *url.URL) (*node, error) {
	if n, ok := r.byPointer[pointer]; ok {
		return n, nil
	}
	n := &node{id: strconv.Itoa(len(r.nodes)), pointer: pointer, rules: map[string]any{}}
	r.nodes = append(r.nodes, n)
	r.byPointer[pointer] = n
	if allows, ok := value.(bool); ok {
		if !allows {
			n.rules["not"] = true
		}
		return n, nil
	}
	object, ok := value.(map[string]any)
	if !ok {
		return nil, errWrongType
	}
	base = r.register(n, object, base)
	for _, keyword := range sortedKeys(object) {
		err := r.readKeyword(n, keyword, object, base)
		if _, placed := errors.AsType[keywordError](err); placed {
			return nil, err
		}
		if err != nil {
			return nil, keywordError{keyword, pointer, err}
		}
	}
	return n, nil
}

// register notes a node's URIs, and returns the base of those within it.
func (r *reader) register(n *node, object map[string]any, base *url.URL) *url.URL {
	if id, ok := object["$id"].(string); ok {
		if uri, err := base.Parse(id); err == nil {
			r.byURI[uri.String()] = n
			base = withFragment(uri, "")
		}
	}
	for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
		if anchor, ok := object[keyword].(string); ok {
			r.byURI[withFragment(base, anchor).String()] = n
		}
	}
	return base
}

func withFragment(uri *url.URL, fragment string) *url.URL {
	changed := *uri
	changed.Fragment = fragment
	changed.RawFragment = ""
	return &changed
}

func (r *reader) readKeyword(n *node, keyword string, object map[string]any, base *url.URL) (err error) {
	value := object[keyword]
	pointer := n.pointer + "/" + escaper.Replace(keyword)
	switch keyword {
	case "$schema":
		return checkDraft(value)
	case "$dynamicAnchor", "$recursiveAnchor":
		// With one such anchor, a dynamic reference is an ordinary one.
		if slices.Contains(r.dynamic, fmt.Sprint(value)) {
			return errors.New("overrides another, which streamq does not support")
		}
		r.dynamic = append(r.dynamic, fmt.Sprint(value))
		return nil
	case "type":
		n.rules[keyword], err = readTypes(value, object["nullable"] == true)
		return err
	case "pattern":
		n.pattern, err = compilePattern(value)
		return err
	}
	if keyword = renamed(keyword, object); keyword == "" {
		return nil
	}
	switch shapeOf(keyword) {
	case unknown:
		return checkSpelling(keyword)
	case rule:
		// The library would take null for no rule at all.
		if value == nil && keyword != "const" {
			return errWrongType
		}
		n.rules[keyword] = value
	case reference:
		text, ok := value.(string)
		uri, err := base.Parse(text)
		if !ok || err != nil {
			return errWrongType
		}
		if text == "#" {
			uri = base
		}
		r.references = append(r.references, pending{n, uri})
	case oneSchema:
		return r.link(n, link{keyword: keyword}, value, pointer, base)
	case schemaList:
		return r.readList(n, keyword, value, pointer, base)
	case schemaMap:
		return r.readMap(n, keyword, value, pointer, base)
	}
	return nil
}

func (r *reader) readList(n *node, keyword string, value any, pointer string, base *url.URL) error {
	list, ok := value.([]any)
	if !ok {
		return errWrongType
	}
	if len(list) == 0 && (keyword == "anyOf" || keyword == "oneOf") {
		return errors.New("is empty, so that nothing fits it")
	}
	for i, element := range list {
		if err := r.link(n, link{keyword: keyword, index: i}, element, pointer+"/"+strconv.Itoa(i), base); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) readMap(n *node, keyword string, value any, pointer string, base *url.URL) (err error) {
	members, ok := value.(map[string]any)
	if !ok {
		return errWrongType
	}
	for _, name := range sortedKeys(members) {
		l := link{keyword: keyword, name: name}
		member := members[name]
		switch keyword {
		case "patternProperties":
			if l.pattern, err = compilePattern(name); err != nil {
				return err
			}
		case "dependencies":
			l.keyword = "dependentSchemas"
			if names, ok := member.([]any); ok {
				member = map[string]any{"required": names}
			}
		}
		if err := r.link(n, l, member, pointer+"/"+escaper.Replace(name), base); err != nil {
			return err
		}
	}
	return nil
}

func (r *reader) link(n *node, l link, value any, pointer string, base *url.URL) (err error) {
	l.to, err = r.read(value, pointer, base)
	if err == nil && l.keyword != "$defs" && l.keyword != "definitions" {
		n.links = append(n.links, l)
	}
	return err
}

func (r *reader) follow(uri *url.URL) (*node, error) {
	if n, ok := r.byURI[uri.String()]; ok {
		return n, nil
	}
	base := withFragment(uri, "")
	resource, ok := r.byURI[base.String()]
	if !ok {
		return nil, errors.New("names another document, and streamq cannot resolve remote schemas")
	}
	if !strings.HasPrefix(uri.Fragment, "/") {
		return nil, errors.New("names an anchor that is not there")
	}
	pointer := resource.pointer + uri.Fragment
	value := r.document
	for _, step := range strings.Split(pointer, "/")[1:] {
		object, _ := value.(map[string]any)
		list, _ := value.([]any)
		value = object[unescaper.Replace(step)]
		if i, err := strconv.Atoi(step); err == nil && 0 <= i && i < len(list) {
			value = list[i]
		}
	}
	if value == nil {
		return nil, errors.New("points at nothing")
	}
	return r.read(value, pointer, base)
}
