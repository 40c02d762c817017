//go:build unix

// Picture prints the live view as SVG. It pipes its input into streamq on an
// emulated terminal, and draws what is then on the screen.
package main

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/streamq/streamq/internal/terminal"
)

const (
	columns, rows         = 80, 40
	cellWidth, cellHeight = 8.4, 19.0
	margin                = 14.0
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: picture STREAMQ < EVENTS")
	}
	screen, err := capture(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(draw(screen))
}

func capture(streamq string) ([][]uv.Cell, error) {
	text, err := io.ReadAll(os.Stdin)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(streamq)
	cmd.Env = []string{"TERM=xterm-256color"}
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	screen, err := terminal.Start(cmd, columns, rows)
	if err != nil {
		return nil, err
	}
	defer screen.Close()
	for line := range bytes.Lines(text) {
		if _, err := stdin.Write(line); err != nil {
			return nil, err
		}
		time.Sleep(300 * time.Millisecond)
	}
	return screen.Cells()[:strings.Count(strings.TrimRight(screen.Text(), "\n"), "\n")+1], nil
}

const opening = `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%.0f" font-size="14" ` +
	`font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace">
<rect width="100%%" height="100%%" rx="8" fill="#161b22"/>
`

// draw places each word by itself, so that columns line up in any font.
func draw(screen [][]uv.Cell) string {
	var svg strings.Builder
	fmt.Fprintf(&svg, opening, columns*cellWidth+2*margin, float64(len(screen))*cellHeight+2*margin)
	for y, row := range screen {
		for x := 0; x < len(row); {
			word, width := firstWord(row[x:])
			if width > 0 {
				fmt.Fprintf(&svg, `<text x="%.1f" y="%.0f" textLength="%.1f" %s>%s</text>`,
					margin+float64(x)*cellWidth, margin+float64(y)*cellHeight+14, float64(width)*cellWidth,
					attributes(row[x].Style), html.EscapeString(word))
			}
			x += max(width, 1)
		}
		svg.WriteString("\n")
	}
	return svg.String() + "</svg>\n"
}

// firstWord returns the text of the cells before the first blank or change of style.
func firstWord(cells []uv.Cell) (word string, width int) {
	var text strings.Builder
	for _, cell := range cells {
		if strings.TrimSpace(cell.Content) == "" || !cell.Style.Equal(&cells[0].Style) {
			break
		}
		text.WriteString(cell.Content)
		width++
	}
	return text.String(), width
}

func attributes(style uv.Style) string {
	fill := "#e6edf3"
	if basic, ok := style.Fg.(ansi.BasicColor); ok {
		fill = [...]string{"#6e7681", "#ff7b72", "#56d364", "#e3b341", "#79c0ff", "#d2a8ff", "#56d4dd", fill}[basic%8]
	}
	text := `fill="` + fill + `"`
	if style.Attrs&uv.AttrBold != 0 {
		text += ` font-weight="bold"`
	}
	if style.Attrs&uv.AttrFaint != 0 {
		text += ` opacity=".6"`
	}
	return text
}
