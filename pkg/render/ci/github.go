// Package ci writes a verdict in the forms that CI systems read.
package ci

import (
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// maxAnnotations is well past the ten of each level that GitHub shows for a step.
const maxAnnotations = 100

// Annotations returns a GitHub Actions workflow command for each group of findings.
// Only a source that isFile is linked to.
func Annotations(guard safe.Guard, v filters.Verdict, isFile func(source string) bool) string {
	message := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", "## [")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	var out strings.Builder
	groups := phrase.Groups(guard, v.Findings)
	for _, group := range groups[:min(len(groups), maxAnnotations)] {
		command := "::error"
		if group.Level == filters.LevelWarn {
			command = "::warning"
		}
		title := phrase.Join(" ", "streamq", string(group.Check), group.Times())
		command += " title=" + property.Replace(phrase.Join(" in ", title, runOf(v, group.Run)))
		if first := group.Cases[0]; first.Line > 0 && isFile(first.Source) {
			command += ",file=" + property.Replace(guard.Place(first.Source, 0)) + ",line=" + strconv.Itoa(first.Line)
		}
		var lines []string
		for _, c := range group.Cases[:min(len(group.Cases), groupCases)] {
			lines = append(lines, c.Text())
		}
		lines = append(lines, moreCases(group), group.Advice)
		out.WriteString(command + "::" + message.Replace(phrase.Join("\n", lines...)) + "\n")
	}
	return out.String()
}

// groupCases is how many different findings of a group are listed.
const groupCases = 5

// moreCases returns a line for the findings past groupCases, if there are any.
func moreCases(group *phrase.Group) string {
	if more := group.CountAfter(groupCases); more > 0 {
		return "… and " + phrase.Grouped(int64(more)) + " more"
	}
	return ""
}

// runOf names a run, unless it is the only one.
func runOf(v filters.Verdict, number int) string {
	if v.Totals.Runs == 1 && number == 1 {
		return ""
	}
	return phrase.RunName(number)
}

// MaxStepPayload keeps a payload within the 1 MB of UTF-16 that a job's outputs may have.
const MaxStepPayload = 400 << 10

// StepOutputs returns the lines for the file of a step's outputs. The session
// and the payload are those of the last run, which may be nil. Each value is on
// one line, so none can begin another output. masker may be nil.
func StepOutputs(v filters.Verdict, last *runs.Run, masker *safe.Masker) string {
	var cost, retryAt, session, payload string
	if !v.RetryAt.IsZero() {
		retryAt = v.RetryAt.UTC().Format(time.RFC3339)
	}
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
		"\nretry_at=" + retryAt + "\ncost_usd=" + cost + "\nsession_id=" + session + "\npayload=" + payload + "\n"
}
