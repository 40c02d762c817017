// Package ci writes a verdict in the forms that CI systems read.
package ci

import (
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// maxAnnotations is well past the ten of each level that GitHub shows for a step.
const maxAnnotations = 100

// Annotations returns a GitHub Actions workflow command for each finding. Only
// a source that isFile is linked to.
func Annotations(guard safe.Guard, v filters.Verdict, isFile func(source string) bool) string {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var out strings.Builder
	for _, f := range phrase.FailuresFirst(v.Findings)[:min(len(v.Findings), maxAnnotations)] {
		command := "::error"
		if f.Level == filters.LevelWarn {
			command = "::warning"
		}
		command += " title=streamq " + string(f.Check)
		if f.Line > 0 && isFile(f.Source) {
			command += ",file=" + property.Replace(guard.Place(f.Source, 0)) + ",line=" + strconv.Itoa(f.Line)
		}
		text := phrase.Join("\n", phrase.Finding(guard, f), guard.Line(f.Advice, phrase.MaxDetail))
		out.WriteString(command + "::" + message.Replace(text) + "\n")
	}
	return out.String()
}

// MaxStepPayload keeps a payload within the 1 MB of UTF-16 that a job's outputs may have.
const MaxStepPayload = 400 << 10

// StepOutputs returns the lines for the file of a step's outputs. The session
// and the payload are those of the last run, which may be nil. Each value is on
// one line, so none can begin another output. masker may be nil.
func StepOutputs(v filters.Verdict, last *runs.Run, masker *safe.Masker) string {
	var cost, session, payload string
	if usd := v.Totals.CostUSD; usd != nil {
		cost = strconv.FormatFloat(*usd, 'f', -1, 64)
	}
	// Workflows paste outputs into scripts, so an id must be a plain word.
	if last != nil && safe.ShellWord(last.Session) == last.Session {
		session = last.Session
	}
	if last != nil && last.Payload != nil && len(last.Payload) <= MaxStepPayload {
		var line strings.Builder
		_, _ = safe.Defuse(&line, true).Write(safe.AppendJSON(nil, last.Payload, masker))
		payload = line.String()
	}
	return "verdict=" + string(v.Outcome) + "\nretryable=" + strconv.FormatBool(v.Retryable) +
		"\ncost_usd=" + cost + "\nsession_id=" + session + "\npayload=" + payload + "\n"
}
