package report

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"math"
	"slices"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
)

var (
	//go:embed assets/*.html
	templates embed.FS
	//go:embed assets/page.css
	style string
	//go:embed assets/page.js
	script string
)

// A page is what the templates are given. All its text is safe, and is escaped by them.
type page struct {
	Headline, About string
	Outcome         filters.Outcome
	Figures         []figure
	Notes           []string
	Findings        []finding
	Runs            []*section

	HasTable bool
	StandOut []link
	Models   []model
}

// Style and Script are the page's own, and hold nothing from the input.
func (page) Style() template.CSS { return template.CSS(style) }
func (page) Script() template.JS { return template.JS(script) }

// Policy lets the page load nothing, and run no style or script but its own.
func (page) Policy() string {
	return "default-src 'none'; base-uri 'none'; form-action 'none'; style-src " + hashOf(style) +
		"; script-src " + hashOf(script)
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// stepsInPart is how many steps a browser lays out at a time.
const stepsInPart = 100

func (p page) write(w *bufio.Writer) {
	parts := func(steps []*step) [][]*step { return slices.Collect(slices.Chunk(steps, stepsInPart)) }
	t := template.New("page.html").Funcs(template.FuncMap{"parts": parts})
	// The templates are fixed, so only the writer can fail, which keeps its error.
	_ = template.Must(t.ParseFS(templates, "assets/*.html")).Execute(w, p)
}

type figure struct{ Name, Value string }

func figuresOf(t stats.Totals) (figures []figure) {
	if t.Runs == 0 {
		return nil
	}
	if t.Runs > 1 {
		figures = append(figures, figure{"Runs", phrase.Grouped(int64(t.Runs))})
	}
	return append(figures,
		figure{"Cost", phrase.TotalCost(t)},
		figure{"Time", phrase.TotalTime(t)},
		figure{"Calls", phrase.TotalCalls(t)},
		figure{"Tokens", phrase.TotalTokens(t)},
		figure{"Cached", phrase.Percent(t.CacheShare)},
	)
}

type model struct {
	Name    string
	Figures []string
}

func modelsOf(g safe.Guard, t stats.Totals) (models []model) {
	for _, m := range t.Models {
		figures := []string{phrase.ModelCost(m)}
		for _, count := range []int64{m.Tokens.Input, m.Tokens.CacheWrite, m.Tokens.CacheRead, m.Tokens.Output} {
			figures = append(figures, phrase.Rounded(count))
		}
		models = append(models, model{cmp.Or(g.Name(m.Model), phrase.Unknown), figures})
	}
	return models
}

// percent returns a share between 0 and 100, short enough to be written many times.
func percent(part, whole float64) float64 {
	if whole <= 0 {
		return 0
	}
	return math.Round(min(max(part/whole, 0), 1)*1e4) / 100
}
