package events

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A decoder turns one batch of records into events. It knows nothing of
// earlier records, and reuses its memory from batch to batch.
type decoder struct {
	want   Want
	events []Event
	// base holds what the events of the current record share.
	base Event
	// setupOf is the saved session that this batch last gave an Init for.
	setupOf       string
	noise, damage flood

	calls    []Call
	outcomes []Outcome
	spends   []Spend
	words    [512]string
	scratch  []byte
}

func (d *decoder) decodeBatch(batch *ndjson.Batch, want Want) {
	d.want = want
	d.events, d.calls, d.outcomes, d.spends = d.events[:0], d.calls[:0], d.outcomes[:0], d.spends[:0]
	d.base.Source, d.setupOf = batch.Source, ""
	d.noise, d.damage = flood{}, flood{}
	for record := range batch.Records() {
		d.base.Line, d.base.Raw = record.Line, record.Text
		if record.Fault != nil {
			d.fault(record.Fault)
		} else {
			d.record(record.Value)
		}
	}
}

func (d *decoder) fault(fault *ndjson.Fault) {
	d.begin(nil, ndjson.Value{}, ndjson.Value{})
	if !fault.Damaged {
		d.badInput(&d.noise, Noise, fault.Cause)
		return
	}
	d.badInput(&d.damage, Damage, fault.Cause)
	// No part of an event has both a type and a session of its own.
	if tail := ndjson.Parse(fault.Tail); tail.Get("type").Exists() && (tail.Get("session_id").Exists() || tail.Get("sessionId").Exists()) {
		d.base.Raw = fault.Tail
		d.record(tail)
	}
}

// A flood counts a batch's bad input of one kind. Past floodLimit it is only
// counted, since an event is a hundred times the size of a short bad line.
type flood struct{ count, lastEvent int }

const floodLimit = 1000

func (d *decoder) badInput(f *flood, kind Kind, cause string) {
	if f.count++; f.count > floodLimit {
		d.events[f.lastEvent].More++
		return
	}
	f.lastEvent = len(d.events)
	d.add(kind).Text = cause
}

// record hands a record to the dialect that its shape gives away.
func (d *decoder) record(v ndjson.Value) {
	kind, before := string(v.Get("type").Quoted()), len(d.events)
	if kind == "stream_event" {
		d.streamEvent(v)
		return
	}
	session := v.Get("sessionId")
	switch isSaved := session.Exists() && !v.Get("session_id").Exists(); {
	case kind == "":
		d.untyped(v)
		return
	case isSaved && isQwenRow(kind, v):
		d.qwenRow(kind, v, session)
	case isSaved:
		d.claudeRow(kind, v, session)
	case d.streamRecord(kind, v) || d.geminiRecord(kind, v) || d.codexRecord(kind, v):
	default:
		d.begin(nil, v.Get("session_id"), ndjson.Value{})
	}
	if d.wants(WantOther) && (len(d.events) == before || d.onlyOpensSession(before)) {
		e := d.add(Other)
		e.Text, e.Dialect = strings.TrimSuffix(v.Get("type").Text()+"/"+v.Get("subtype").Text(), "/"), nil
	}
}

func (d *decoder) untyped(v ndjson.Value) {
	if !d.geminiObject(v) && !d.taskFile(v) {
		d.begin(nil, ndjson.Value{}, ndjson.Value{})
		d.badInput(&d.noise, Noise, "JSON that is not an event")
	}
}

// begin starts on a record. A nil dialect is that of the records before it.
func (d *decoder) begin(dialect *Dialect, session, timestamp ndjson.Value) {
	b := &d.base
	if string(session.Quoted()) != b.Session {
		b.Session = session.Text()
	}
	b.Dialect, b.Time = dialect, parseTime(timestamp)
	b.ParentCall, b.TaskID, b.Reply = "", "", ""
}

// add appends an event, which is the caller's to fill in until the next add.
func (d *decoder) add(kind Kind) *Event {
	d.events = append(d.events, d.base)
	e := &d.events[len(d.events)-1]
	e.Kind = kind
	return e
}

func (d *decoder) wants(part Want) bool { return d.want&part != 0 }

// word is Text for the short strings that recur, such as the names of tools.
func (d *decoder) word(v ndjson.Value) string {
	quoted := v.Quoted()
	n := len(quoted)
	if n == 0 {
		return ""
	}
	if n > 64 {
		return v.Text()
	}
	hash := uint64(quoted[0])<<8 | uint64(quoted[n-1])
	if n >= 8 {
		hash = binary.LittleEndian.Uint64(quoted[n-8:])
	}
	slot := &d.words[(hash+uint64(n)<<16)*0x9e3779b97f4a7c15>>55]
	if *slot == string(quoted) {
		return *slot
	}
	text := v.Text()
	if len(text) == n {
		*slot = text
	}
	return text
}

// block adds a whole block of text or thinking, unless it is blank.
func (d *decoder) block(kind Kind, text, id ndjson.Value) {
	quoted := bytes.TrimLeft(text.Quoted(), " ")
	for len(quoted) > 1 && quoted[0] == '\\' && (quoted[1] == 'n' || quoted[1] == 't' || quoted[1] == 'r') {
		quoted = bytes.TrimLeft(quoted[2:], " ")
	}
	if len(quoted) == 0 || kind == Thinking && !d.wants(WantThinking) {
		return
	}
	e := d.add(kind)
	if e.Text = "…"; kind == Thinking || d.wants(WantText) {
		e.Text, e.ID = text.Text(), id.Text()
	}
	d.identify(e, quoted[:min(len(quoted), 256)], uint64(len(quoted)))
}

func (d *decoder) prompt(text, id ndjson.Value) {
	e := d.add(Prompt)
	if d.wants(WantPrompts) {
		e.Text = text.Text()
	}
	d.identify(e, id.Quoted(), uint64(len(text.Raw())))
}

func (d *decoder) usage(spend Spend) *Event {
	e := d.add(Usage)
	e.Spend = keep(&d.spends, spend)
	size := uint64(spend.Tokens.Total()) << 1
	if spend.Provisional {
		size++
	}
	d.identify(e, nil, size)
	return e
}

var identitySeed = maphash.MakeSeed()

// identify gives an event of a saved session an identity that a copy of its
// row shares: a resumed session and a subagent's file both repeat rows.
func (d *decoder) identify(e *Event, content []byte, size uint64) {
	if e.Dialect == nil || !e.Dialect.Saved {
		return
	}
	e.hint.identity = maphash.Comparable(identitySeed, [5]uint64{
		maphash.String(identitySeed, e.Reply), maphash.Bytes(identitySeed, content),
		uint64(e.Kind), size, uint64(e.Time.UnixMilli()),
	})
}

// keep stores value in an arena, which spares an allocation for each event.
func keep[T any](arena *[]T, value T) *T {
	*arena = append(*arena, value)
	return &(*arena)[len(*arena)-1]
}

func parseTime(v ndjson.Value) (t time.Time) {
	text := v.Quoted()
	if len(text) == 0 || t.UnmarshalText(text) == nil {
		return t
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, strings.Replace(v.Text(), " ", "T", 1)); err == nil {
			return t
		}
	}
	return time.Time{}
}

// either returns the first of two values that exists.
func either(a, b ndjson.Value) ndjson.Value {
	if a.Exists() {
		return a
	}
	return b
}

func hasPrefix(v ndjson.Value, prefix string) bool {
	quoted := v.Quoted()
	return len(quoted) >= len(prefix) && string(quoted[:len(prefix)]) == prefix
}
