package agents_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

// A dialect of your own is judged like the built-in ones. Here a policy on Bash
// covers the agent's own shell tool.
func Example_dialect() {
	robot := &events.Dialect{
		Agent: &events.Agent{
			Name:  "robot",
			Title: "Robot",
			Tools: map[string]events.Tool{"sh": {Kind: events.ShellTool, Subject: []string{"line"}}},
		},
		Recognize: func(r *events.Record) events.Claim {
			if !strings.HasPrefix(r.Type, "robot.") {
				return events.Claim{}
			}
			return events.Claim{Fit: events.Own, Session: r.Get("job")}
		},
		Decode: func(r *events.Record, out *events.Sink) {
			switch r.Type {
			case "robot.start":
				out.Add(events.Init).Setup = &events.Setup{}
			case "robot.tool":
				out.Call(r.Get("id"), r.Get("name").Text(), r.Get("with"))
				out.Outcome(r.Get("id"), r.Get("output"), false)
			case "robot.done":
				out.Add(events.Result).Report = &events.Report{Answer: r.Get("answer").Text()}
			default:
				out.Unknown(r.Value)
			}
		},
	}
	const output = `
		{"type":"robot.start","job":"7"}
		{"type":"robot.tool","id":"1","name":"sh","with":{"line":"make && git push"},"output":"ok"}
		{"type":"robot.done","answer":"Shipped."}`

	judge, err := filters.NewJudge(filters.Policy{ForbidTools: []string{"Bash(git push*)"}})
	if err != nil {
		log.Fatal(err)
	}
	var options runs.Options
	options.Dialects = append(agents.Dialects(), robot)
	if err := runs.Observe(context.Background(), ndjson.From("robot", strings.NewReader(output)), options, judge); err != nil {
		log.Fatal(err)
	}
	for _, finding := range judge.Verdict().Findings {
		fmt.Println(finding.Check, "-", finding.Message)
	}
	// Output:
	// forbid-tool - sh was called, and Bash(git push*) is forbidden
}
