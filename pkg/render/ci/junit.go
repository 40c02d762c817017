package ci

import (
	"encoding/xml"
	"io"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
)

type junitSuites struct {
	XMLName xml.Name   `xml:"testsuites"`
	Suite   junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Seconds  *float64    `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Failure *junitNote `xml:"failure"`
	Skipped *junitNote `xml:"skipped"`
	Output  string     `xml:"system-out,omitempty"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes the verdict as a test report, with a case for each check. A
// warning is output of a passing case, and a check that was not made is skipped.
func JUnit(w io.Writer, guard safe.Guard, v filters.Verdict) error {
	suite := junitSuite{Name: "streamq", Tests: len(v.Checks)}
	if ms := v.Totals.DurationMS; ms != nil {
		suite.Seconds = new(float64(*ms) / 1000)
	}
	for _, check := range v.Checks {
		c := junitCase{Name: string(check), Class: "streamq"}
		for _, f := range v.Findings {
			if f.Check != check {
				continue
			}
			text := phrase.Join(": ", guard.Place(f.Source, f.Line), runOf(v, f.Run), phrase.Finding(guard, f))
			text = phrase.Join("\n", text, guard.Line(f.Advice, phrase.MaxDetail)) + "\n"
			if f.Level == filters.LevelWarn {
				// Jenkins and GitLab attach the file that such a marker names.
				c.Output += "warning: " + strings.ReplaceAll(text, "[[ATTACHMENT|", "[ [ATTACHMENT|")
				continue
			}
			if c.Failure == nil {
				c.Failure = &junitNote{Message: phrase.Finding(guard, f)}
				suite.Failures++
			}
			c.Failure.Text += text
		}
		if reason, skipped := v.NotChecked[check]; skipped && c.Failure == nil {
			c.Skipped = &junitNote{Message: guard.Line(reason, phrase.MaxDetail)}
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, c)
	}
	text, err := xml.MarshalIndent(junitSuites{Suite: suite}, "", "  ")
	if err == nil {
		_, err = io.WriteString(w, xml.Header+string(text)+"\n")
	}
	return err
}
