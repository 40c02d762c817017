// Package markdown parses the Markdown that agents write, in the same way for a
// terminal and for the page.
package markdown

import (
	"iter"
	"strings"
	"sync"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/extension"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/util"

	"github.com/streamq/streamq/pkg/render/safe"
)

// sharedParser has no rule for HTML or for link definitions, so both stay text:
// nothing that an agent writes becomes markup, or vanishes.
var sharedParser = sync.OnceValue(func() parser.Parser {
	return parser.New(
		parser.WithDefaultParsers(false),
		parser.WithBlockParsers(
			util.Prioritized(parser.NewThematicBreakParser(), 200),
			util.Prioritized(parser.NewListParser(), 300),
			util.Prioritized(parser.NewListItemParser(), 400),
			util.Prioritized(parser.NewCodeBlockParser(), 500),
			util.Prioritized(parser.NewATXHeadingParser(), 600),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
			util.Prioritized(parser.NewBlockquoteParser(), 800),
			util.Prioritized(parser.NewParagraphParser(), 1000),
		),
		parser.WithInlineParsers(
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewEmphasisParser(), 500),
		),
		parser.WithExtensions(extension.NewTableParser()),
	)
})

// A Document is parsed Markdown.
type Document struct {
	Root   ast.Node
	source []byte
	guard  safe.Guard
}

// Parse parses text that guard has made safe. Escapes such as &#27; can spell what
// was not there before, so the document's methods pass text through guard again.
func Parse(guard safe.Guard, text string) Document {
	source := []byte(text)
	return Document{Root: sharedParser().Parse(source), source: source, guard: guard}
}

// Children yields the children of a node, each with its own text, if it has any.
// Text nodes in a row are yielded as one.
func (d Document) Children(parent ast.Node) iter.Seq2[ast.Node, string] {
	return func(yield func(ast.Node, string) bool) {
		var run strings.Builder
		for child := range parent.Children() {
			run.WriteString(d.textOf(child))
			next := child.NextSibling()
			if child.Kind() == ast.KindText && next != nil && next.Kind() == ast.KindText {
				continue
			}
			if !yield(child, d.guard.Text(run.String())) {
				return
			}
			run.Reset()
		}
	}
}

// textOf returns the address of a link or an image, and the text of other leaves.
func (d Document) textOf(node ast.Node) string {
	switch n := node.(type) {
	case *ast.Text:
		if n.SoftLineBreak() || n.HardLineBreak() {
			return n.Value.Value(d.source) + "\n"
		}
		return n.Value.Value(d.source)
	case *ast.CodeSpan:
		return n.Value.Value(d.source)
	case *ast.CodeBlock:
		return n.Value.Str(d.source)
	case *ast.AutoLink:
		return n.Label.Value(d.source)
	case *ast.Link:
		return n.Destination.Value(d.source)
	case *ast.Image:
		return n.Destination.Value(d.source)
	default:
		return ""
	}
}
