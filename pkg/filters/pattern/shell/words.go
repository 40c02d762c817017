package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxValue keeps a variable that is used many times from multiplying the script's size.
const maxValue = 256

// survey notes what holds for all of a script: its variables, and whether it waits.
func (r *bashReader) survey(file *syntax.File) {
	values := map[string]string{}
	set := func(name, value string) {
		if _, again := values[name]; again || len(value) > maxValue {
			value = Unknown
		}
		values[name] = value
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Assign:
			if node.Name != nil && node.Value != nil && !node.Append && node.Index == nil {
				set(node.Name.Value, join(r.words([]*syntax.Word{node.Value})).Shape)
			} else if node.Name != nil {
				set(node.Name.Value, Unknown)
			}
		case *syntax.WordIter:
			set(node.Name.Value, Unknown)
		case *syntax.Stmt:
			r.waits = r.waits || programOf(node) == "wait"
			if programOf(node) == "read" {
				for _, name := range r.simpleCommand(node) {
					set(name.Text, Unknown)
				}
			}
		}
		return true
	})
	r.variables = values
}

// simpleCommand returns a statement's words, or none if it is a compound one.
func (r *bashReader) simpleCommand(s *syntax.Stmt) []word {
	if c, ok := s.Cmd.(*syntax.CallExpr); ok {
		return r.words(c.Args)
	}
	return nil
}

func (r *bashReader) declaration(c *syntax.DeclClause) []word {
	words := []word{literal(c.Variant.Value)}
	for _, argument := range c.Args {
		words = append(words, literal(r.text(argument)))
	}
	return words
}

func (r *bashReader) words(arguments []*syntax.Word) []word {
	words := make([]word, 0, len(arguments))
	for _, argument := range arguments {
		if value, ok := r.value(argument.Parts[0]); ok && len(argument.Parts) == 1 {
			for field := range strings.FieldsSeq(value) {
				words = append(words, literal(field))
			}
			continue
		}
		var b wordBuilder
		r.unquote(&b, argument.Parts, false)
		words = append(words, b.word())
	}
	return words
}

// value returns what a part stands for, if it is a variable with a known value.
func (r *bashReader) value(part syntax.WordPart) (string, bool) {
	if _, ok := part.(*syntax.ParamExp); !ok {
		return "", false
	}
	value, ok := r.variables[strings.Trim(r.text(part), "${}")]
	return value, ok && !strings.Contains(value, Unknown)
}

var braces = lazily(`\{[^{}]*(,|\.\.)[^{}]*\}`)

func (r *bashReader) unquote(b *wordBuilder, parts []syntax.WordPart, quoted bool) {
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text := unescape(part.Value, quoted)
			if quoted || !strings.Contains(text, "{") {
				b.add(text)
				continue
			}
			b.text.WriteString(text)
			b.shape.WriteString(braces().ReplaceAllLiteralString(text, Unknown))
		case *syntax.SglQuoted:
			if part.Dollar && strings.Contains(part.Value, `\`) {
				b.addUnknown(strings.ReplaceAll(part.Value, `\n`, "\n"))
			} else {
				b.add(part.Value)
			}
		case *syntax.DblQuoted:
			r.unquote(b, part.Parts, true)
		default:
			if value, ok := r.value(part); ok {
				b.add(value)
			} else {
				b.addUnknown(r.text(part))
			}
		}
	}
}

// unescape removes the backslashes that quote. Between double quotes, few do.
func unescape(text string, quoted bool) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (!quoted || strings.IndexByte("$`\"\\", text[i+1]) >= 0) {
			i++
		}
		plain = append(plain, text[i])
	}
	return string(plain)
}

func (r *bashReader) hereDocument(redirect *syntax.Redirect) string {
	if redirect.Hdoc == nil {
		return ""
	}
	if strings.ContainsAny(r.text(redirect.Word), `'"\`) {
		return redirect.Hdoc.Lit()
	}
	var b wordBuilder
	r.unquote(&b, redirect.Hdoc.Parts, true)
	return b.word().Text
}
