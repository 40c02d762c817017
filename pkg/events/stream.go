package events

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/streamq/streamq/pkg/ndjson"
)

// Claude Code and Qwen Code stream the same envelope around the same messages.
// This file holds what they share.

func (d *decoder) streamRecord(kind string, v ndjson.Value) bool {
	switch kind {
	case "assistant":
		d.beginStream(v)
		d.withdrawals(v.Get("supersedes"))
		d.assistantMessage(v)
	case "user":
		d.beginStream(v)
		d.withdrawals(v.Get("retracted_message_uuids"))
		d.userMessage(v, v.Get("tool_use_result"))
	case "system":
		d.beginStream(v)
		if subtype := d.word(v.Get("subtype")); subtype == "init" {
			d.streamInit(v)
		} else if data := v.Get("data"); data.Kind() == ndjson.Object {
			d.qwenSystem(subtype, data)
		} else {
			d.claudeSystem(subtype, v)
		}
	case "result":
		if v.Get("status").Exists() && !v.Get("subtype").Exists() {
			return false
		}
		d.beginStream(v)
		d.streamResult(v)
	default:
		return d.claudeRecord(kind, v)
	}
	return true
}

func (d *decoder) beginStream(v ndjson.Value) {
	d.begin(eitherStream, v.Get("session_id"), firstOf(v, "timestamp", "written_at"))
	d.base.ParentCall = d.word(v.Get("parent_tool_use_id"))
}

func (d *decoder) streamInit(v ndjson.Value) {
	d.base.Dialect = claudeStream
	version := v.Get("claude_code_version")
	if qwen := v.Get("qwen_code_version"); qwen.Exists() {
		d.base.Dialect, version = qwenStream, qwen
	}
	setup := &Setup{
		Model: v.Get("model").Text(), Version: version.Text(), Dir: v.Get("cwd").Text(),
		PluginErrors: loadErrors(v.Get("plugin_errors")), ServerErrors: loadErrors(v.Get("mcp_server_errors")),
	}
	for tool := range v.Get("tools").Elements() {
		setup.Schema = setup.Schema || KindOf(d.word(tool)) == PayloadTool
	}
	for plugin := range v.Get("plugins").Elements() {
		setup.Plugins = append(setup.Plugins, either(plugin.Get("name"), plugin).Text())
	}
	for entry := range v.Get("mcp_servers").Elements() {
		server := Server{Name: entry.Get("name").Text(), Status: entry.Get("status").Text()}
		switch server.Status {
		case "connected":
			server.State = ServerReady
		case "pending", "connecting", "needs-auth":
			server.State = ServerWaiting
		case "failed", "disconnected":
			server.State = ServerFailed
		}
		setup.Servers = append(setup.Servers, server)
	}
	d.add(Init).Setup = setup
}

// loadErrors takes anything but an empty list as an error, whatever its shape.
func loadErrors(list ndjson.Value) (errs []LoadError) {
	for entry := range list.Elements() {
		errs = append(errs, LoadError{firstOf(entry, "plugin", "name").Text(), errorText(entry)})
	}
	for name, entry := range list.Members() {
		errs = append(errs, LoadError{string(name), errorText(entry)})
	}
	if text := list.Text(); text != "" {
		errs = append(errs, LoadError{Message: text})
	}
	return errs
}

// errorText reads an error that is a string, or an object with a message.
func errorText(v ndjson.Value) string { return either(v.Get("message"), v).Text() }

// streamEvent decodes a piece of a reply. These are most of a stream's records,
// and most of them are of no use to anyone, so the envelope is read last.
func (d *decoder) streamEvent(v ndjson.Value) {
	event := v.Get("event")
	switch string(event.Get("type").Quoted()) {
	case "content_block_delta":
		if d.wants(WantDeltas) {
			d.delta(v, event.Get("delta"))
		}
	case "message_start":
		d.beginStream(v)
		d.add(ReplyStart).Reply = event.Get("message").Get("id").Text()
	case "message_delta":
		d.beginStream(v)
		d.add(ReplyEnd)
	case "message_stop":
		if v.Get("abandoned_blocks").Exists() {
			d.beginStream(v)
			d.add(ReplyCut)
		}
	case "tool_progress":
		d.beginStream(v)
		e := d.add(ToolProgress)
		e.ID, e.Text = event.Get("tool_use_id").Text(), event.Get("content").Get("message").Text()
	}
}

func (d *decoder) delta(v, delta ndjson.Value) {
	kind, text := TextDelta, delta.Get("text")
	if !text.Exists() && d.wants(WantThinking) {
		kind, text = ThinkingDelta, delta.Get("thinking")
	}
	quoted := text.Quoted()
	if len(quoted) == 0 {
		return
	}
	d.beginStream(v)
	e := d.add(kind)
	e.Text = text.Text()
	const escape, replacement = len(`\ud83d`), "\ufffd"
	if len(quoted) < escape {
		return
	}
	if half := surrogate(quoted[:escape]); half >= 0xdc00 && strings.HasPrefix(e.Text, replacement) {
		e.hint.first, e.Text = half, e.Text[len(replacement):]
	}
	if half := surrogate(quoted[len(quoted)-escape:]); half != 0 && half < 0xdc00 && strings.HasSuffix(e.Text, replacement) {
		e.hint.last, e.Text = half, e.Text[:len(e.Text)-len(replacement)]
	}
}

// surrogate returns the half of a pair that six bytes spell, or 0.
func surrogate(escape []byte) rune {
	if escape[0] != '\\' || escape[1] != 'u' {
		return 0
	}
	if n, err := strconv.ParseUint(string(escape[2:]), 16, 16); err == nil && utf16.IsSurrogate(rune(n)) {
		return rune(n)
	}
	return 0
}

func (d *decoder) withdrawals(ids ndjson.Value) {
	for id := range ids.Elements() {
		if id := id.Text(); id != "" {
			d.add(Withdrawal).ID = id
		}
	}
}
