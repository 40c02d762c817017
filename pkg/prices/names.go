package prices

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxName is longer than any model's name, even as a cloud's resource path.
const maxName = 512

// decorations match what can be taken from a name without making it another
// model's, from the outside in. A version or a size is never among them.
var decorations = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		// Bedrock's region and vendor, and its revision.
		regexp.MustCompile(`^([a-z-]+\.)?(anthropic|openai|google|qwen)\.`),
		regexp.MustCompile(`-v\d(:\d+)?$`),
		regexp.MustCompile(`-(latest|default|customtools)$`),
		// A snapshot's date or number, before which Vertex puts the revision.
		regexp.MustCompile(`-(20\d{6}|20\d\d-\d\d-\d\d|[01]\d-20\d\d|[01]\d-[0-3]\d|00\d)$`),
		regexp.MustCompile(`-v\d$`),
	}
})

// spellings returns the names under which a model may be listed, the most exact first.
func spellings(model string) []string {
	if len(model) > maxName {
		return nil
	}
	// A note such as "[1m]" gives the size of the context.
	plain, _, _ := strings.Cut(model, "[")
	name := normalize(plain)
	names := []string{normalize(model), name}
	for strings.Contains(name, "/") {
		_, name, _ = strings.Cut(name, "/")
		names = append(names, name)
	}
	for _, decoration := range decorations() {
		name = decoration.ReplaceAllLiteralString(name, "")
		names = append(names, name)
	}
	return slices.Compact(names)
}

// normalize gives one spelling to "GPT-5.1" and "gpt-5-1", and to Vertex's
// "model@20250929" and "model-20250929".
func normalize(name string) string {
	text := []byte(strings.ToLower(strings.TrimSpace(name)))
	for i, c := range text {
		inVersion := c == '.' && i > 0 && i+1 < len(text) && isDigit(text[i-1]) && isDigit(text[i+1])
		if inVersion || c == '@' {
			text[i] = '-'
		}
	}
	return string(text)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func withoutProvider(name string) string { return name[strings.LastIndexByte(name, '/')+1:] }
