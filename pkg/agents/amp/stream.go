package amp

import (
	"bytes"
	"net/url"

	"github.com/streamq/streamq/pkg/agents/internal/apierror"
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeStream(r *events.Record) events.Claim {
	if r.Type == "stream_event" {
		return events.Claim{}
	}
	claim := messages.Claim(r)
	isThread := field.HasPrefix(claim.Session, "T-")
	if claim.Fit == events.Shared && (isThread || claim.Place == events.Opening && r.Get("agent_mode").Exists()) {
		claim.Fit = events.Own
	}
	return claim
}

func decodeStream(r *events.Record, out *events.Sink) {
	messages.Begin(r, out)
	switch r.Type {
	case "assistant":
		decodeAssistant(r, out)
	case "user":
		for part := range messages.User(r.Value) {
			if part.Kind() == ndjson.String {
				out.Prompt(ndjson.Value{}, part)
			} else {
				decodeToolResult(part, out)
			}
		}
	case "system":
		decodeSystem(r, out)
	case "result":
		decodeResult(r, out)
	default:
		messages.Other(r, out)
	}
}

func decodeAssistant(r *events.Record, out *events.Sink) {
	message := r.Get("message")
	reply := message.Get("id").Text()
	for block := range messages.Assistant(r.Value, reply, out) {
		out.Call(block.Get("id"), out.Word(block.Get("name")), block.Get("input")).Reply = reply
	}
	usage := message.Get("usage")
	spend := events.Spend{Model: out.Word(message.Get("model")), Tokens: messages.Tokens(usage, out)}
	out.Usage(events.Usage{Reply: reply, Spend: spend, Provisional: !usage.Exists()})
	out.Block(events.Other, events.Block{Text: out.Word(message.Get("stop_reason"))}).Mark = markStop
}

// decodeToolResult looks into the JSON that some tools give as their text, since
// a command that fails is no error by is_error.
func decodeToolResult(block ndjson.Value, out *events.Sink) {
	output, failed := block.Get("content"), block.Get("is_error").True()
	var details ndjson.Value
	isWanted := out.Want.Has(events.WantOutcomes | events.WantOutputs | events.WantSizes)
	if field.HasPrefix(output, "{") && (isWanted || failed || mayHaveFailed(output.Quoted())) {
		details = out.Embedded(output)
	}
	var code int
	if details.Get("exitCode").Exists() && details.Get("output").Exists() {
		code = int(details.Get("exitCode").Int())
		output = details.Get("output")
	} else if details.Get("files").Exists() {
		output = field.Either(details.Get("summary"), output)
	}
	o := out.Outcome(block.Get("tool_use_id"), output, failed || code != 0)
	o.ExitCode = code
	o.MayBeDenial = failed && code == 0
	if o.MayBeDenial && isDenial(o.Output) {
		o.Status = events.CallDenied
	}
	if out.Want.Has(events.WantOutcomes) {
		o.Changes = reportedChanges(details, out.Want)
	}
}

// mayHaveFailed tells, without parsing it, whether an output may hold an exit code other than 0.
func mayHaveFailed(quoted []byte) bool {
	return !bytes.HasSuffix(quoted, []byte(`,\"exitCode\":0}`)) && bytes.Contains(quoted, []byte("exitCode"))
}

func reportedChanges(details ndjson.Value, want events.Want) (changes []events.Change) {
	if diff := details.Get("diff"); diff.Exists() {
		return []events.Change{tools.Diff(diff.Text(), want)}
	}
	for file := range details.Get("files").Elements() {
		uri, err := url.Parse(file.Get("uri").Text())
		if err != nil || uri.Scheme != "file" {
			return nil
		}
		change := tools.Diff(file.Get("diff").Text(), want)
		change.Path = uri.Path
		switch file.Get("type").Text() {
		case "add":
			change.Action = events.FileAdded
		case "update":
			change.Action = events.FileModified
		case "delete":
			change.Action = events.FileDeleted
		default:
			// Of a move, the patch itself tells more.
			return nil
		}
		if !change.Counted {
			return nil
		}
		changes = append(changes, change)
	}
	return changes
}

func decodeSystem(r *events.Record, out *events.Sink) {
	switch subtype := r.Get("subtype"); {
	case subtype.Is("init"):
		servers := messages.Init(r, out).Servers
		for i := range servers {
			correctState(&servers[i])
		}
	case subtype.Is("subagent_finished"):
		messages.Task(events.TaskEnd, r.Value, out)
	case field.HasPrefix(subtype, "error"):
		decodeResult(r, out)
		out.Last().Mark = markSystemError
	default:
		out.Unknown(r.Value)
	}
}

func correctState(server *events.Server) {
	switch server.Status {
	case "reconnecting", "authenticating", "awaiting-approval":
		server.State = events.ServerWaiting
	case "denied", "blocked-by-registry", "connection-failed":
		server.State = events.ServerFailed
	}
}

func decodeResult(r *events.Record, out *events.Sink) {
	report := messages.Result(r, out)
	if report.Ending == events.Errored && report.Remedy == events.UnknownRemedy {
		apierror.Diagnose(report, 0)
	}
}
