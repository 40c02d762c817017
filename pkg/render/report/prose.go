package report

import (
	"html/template"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/streamq/streamq/pkg/render/internal/markdown"
	"github.com/streamq/streamq/pkg/render/safe"
)

// maxNesting is the depth of lists and quotes past which only the text is kept.
const maxNesting = 24

// proseHTML renders Markdown that guard has made safe. Only the tags in this file
// can come of it: there is no raw HTML and no image, and a link goes to the web or nowhere.
func proseHTML(guard safe.Guard, text string) template.HTML {
	p := proseWriter{doc: markdown.Parse(guard, text)}
	p.children(p.doc.Root, 0)
	return template.HTML(p.out.String())
}

// plainHTML is for text that is no Markdown.
func plainHTML(tag, text string) template.HTML {
	return template.HTML("<" + tag + ">" + template.HTMLEscapeString(text) + "</" + tag + ">")
}

type proseWriter struct {
	doc markdown.Document
	out strings.Builder
}

func (p *proseWriter) children(parent ast.Node, depth int) {
	for node, text := range p.doc.Children(parent) {
		text = template.HTMLEscapeString(text)
		opening, closing := tagsOf(node, text)
		if depth > maxNesting {
			opening = ""
			closing = ""
		}
		p.out.WriteString(opening)
		if node.Kind() != ast.KindLink && node.Kind() != ast.KindImage {
			p.out.WriteString(text)
		}
		p.children(node, depth+1)
		p.out.WriteString(closing)
	}
}

// tagsOf returns what stands around a node, given its own text, escaped.
func tagsOf(node ast.Node, text string) (opening, closing string) {
	switch n := node.(type) {
	case *ast.Link, *ast.Image, *ast.AutoLink:
		return linkTags(node, text)
	case *ast.CodeBlock:
		return "<pre><code>", "</code></pre>"
	case *ast.ThematicBreak:
		return "<hr>", ""
	case *ast.Heading:
		// The page's own headings stay above the agent's.
		if n.Level <= 2 {
			return "<h4>", "</h4>"
		}
		return "<h5>", "</h5>"
	case *ast.List:
		if n.IsOrdered() {
			return `<ol start="` + strconv.Itoa(n.Start) + `">`, "</ol>"
		}
		return "<ul>", "</ul>"
	case *gfm.Table:
		return `<div class="scroll"><table>`, "</table></div>"
	case *gfm.TableCell:
		return cellTags(n)
	}
	if tag := simpleTag(node); tag != "" {
		return "<" + tag + ">", "</" + tag + ">"
	}
	return "", ""
}

func simpleTag(node ast.Node) string {
	switch node.(type) {
	case *ast.Paragraph:
		return "p"
	case *ast.Blockquote:
		return "blockquote"
	case *ast.ListItem:
		return "li"
	case *ast.Emphasis:
		return "em"
	case *ast.Strong:
		return "strong"
	case *ast.CodeSpan:
		return "code"
	case *gfm.TableHeader, *gfm.TableRow:
		return "tr"
	default:
		return ""
	}
}

func cellTags(cell *gfm.TableCell) (opening, closing string) {
	tag := "td"
	if cell.Parent().Kind() == gfm.KindTableHeader {
		tag = "th"
	}
	if cell.Alignment == gfm.AlignRight {
		return "<" + tag + ` class="number">`, "</" + tag + ">"
	}
	return "<" + tag + ">", "</" + tag + ">"
}

func linkTags(node ast.Node, address string) (opening, closing string) {
	isWeb := strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
	switch {
	case isWeb && node.Kind() != ast.KindImage:
		return `<a href="` + address + `" title="` + address + `" rel="nofollow noreferrer">`, "</a>"
	case node.Kind() == ast.KindAutoLink:
		return "", ""
	default:
		return "", " <small>(" + address + ")</small>"
	}
}
