package builtin

import (
	"encoding/base64"
	"math"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func formatFunctions() table {
	formats := table{
		"@text/0":    {Apply: toString},
		"@json/0":    {Apply: toJSON},
		"@csv/0":     row("csv", ',', appendCSV),
		"@tsv/0":     row("tsv", '\t', tsvEscapes.append),
		"@sh/0":      {Apply: shellWords},
		"@html/0":    encoding(htmlEscapes.append),
		"@uri/0":     encoding(appendURI),
		"@base64/0":  encoding(appendBase64),
		"@urid/0":    decoding(decodeURI),
		"@base64d/0": decoding(decodeBase64),
	}
	formats["format/1"] = Function{Apply: formats.format}
	return formats
}

func (formats table) format(c Call) (value.Value, error) {
	name := c.Args[0]
	if !isString(name) {
		return fail("%v is not a valid format", name)
	}
	f, ok := formats["@"+name.Text()+"/0"]
	if !ok {
		return fail("%s is not a valid format", name.Text())
	}
	return f.Apply(c)
}

// escapes gives what is written in the place of some ASCII characters.
type escapes [128]string

var (
	csvEscapes   = &escapes{0: `\0`, '"': `""`}
	tsvEscapes   = &escapes{0: `\0`, '\t': `\t`, '\r': `\r`, '\n': `\n`, '\\': `\\`}
	shellEscapes = &escapes{0: `\0`, '\'': `'\''`}
	htmlEscapes  = &escapes{0: `\0`, '&': "&amp;", '<': "&lt;", '>': "&gt;", '\'': "&apos;", '"': "&quot;"}
)

func (e *escapes) append(dst []byte, text string) []byte {
	from := 0
	for i := range len(text) {
		if c := text[i]; c < utf8.RuneSelf && e[c] != "" {
			dst = append(append(dst, text[from:i]...), e[c]...)
			from = i + 1
		}
	}
	return append(dst, text[from:]...)
}

func appendCSV(dst []byte, text string) []byte {
	return append(csvEscapes.append(append(dst, '"'), text), '"')
}

func row(name string, separator byte, appendString func([]byte, string) []byte) Function {
	return Function{Apply: func(c Call) (value.Value, error) {
		if !isArray(c.Input) {
			return fail("%v cannot be %s-formatted, only array", c.Input, name)
		}
		text := c.Host.Scratch()
		for i, cell := range c.Input.Items() {
			if i > 0 {
				text = append(text, separator)
			}
			switch {
			case cell.IsContainer():
				return fail("%v is not valid in a csv row", cell)
			case isString(cell):
				text = appendString(text, cell.Text())
			case !cell.IsNull() && !(isNumber(cell) && math.IsNaN(cell.Float())):
				text = cell.AppendJSON(text)
			}
		}
		return c.Host.String(text), nil
	}}
}

func shellWords(c Call) (value.Value, error) {
	words := []value.Value{c.Input}
	if isArray(c.Input) {
		words = c.Input.Items()
	}
	text := c.Host.Scratch()
	for i, word := range words {
		if i > 0 {
			text = append(text, ' ')
		}
		switch {
		case word.IsContainer():
			return fail("%v can not be escaped for shell", word)
		case isString(word):
			text = append(shellEscapes.append(append(text, '\''), word.Text()), '\'')
		default:
			text = word.AppendJSON(text)
		}
	}
	return c.Host.String(text), nil
}

// encoding makes a format of text, which any other value is first turned into.
func encoding(encode func(dst []byte, text string) []byte) Function {
	return Function{Apply: func(c Call) (value.Value, error) {
		text, err := toString(c)
		return c.Host.String(encode(c.Host.Scratch(), text.Text())), err
	}}
}

func decoding(decode func(text value.Value) (value.Value, error)) Function {
	return Function{Apply: func(c Call) (value.Value, error) {
		text, _ := toString(c)
		return decode(text)
	}}
}

func appendURI(dst []byte, text string) []byte {
	return append(dst, strings.ReplaceAll(url.QueryEscape(text), "+", "%20")...)
}

func decodeURI(text value.Value) (value.Value, error) {
	decoded, err := url.PathUnescape(text.Text())
	if err != nil || !utf8.ValidString(decoded) {
		return fail("%v is not a valid uri encoding", text)
	}
	return value.String(decoded), nil
}

func appendBase64(dst []byte, text string) []byte {
	return base64.StdEncoding.AppendEncode(dst, []byte(text))
}

// decodeBase64 needs no padding, and ignores whatever follows it.
func decodeBase64(text value.Value) (value.Value, error) {
	digits, _, _ := strings.Cut(text.Text(), "=")
	whole := digits
	if len(digits)%4 == 1 {
		whole += "A"
	}
	decoded, err := base64.RawStdEncoding.DecodeString(whole)
	switch {
	case err != nil || strings.ContainsAny(digits, "\r\n"):
		return fail("%v is not valid base64 data", text)
	case whole != digits:
		return fail("%v trailing base64 byte found", text)
	}
	return value.String(value.ValidText(value.View(decoded))), nil
}
