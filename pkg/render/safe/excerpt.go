package safe

import (
	"strconv"
	"strings"
)

// margin is how much more is masked than is shown of a long text. It is longer
// than a private key, so a cut never parts a secret from what gives it away.
const margin = 32 << 10

// head is [Guard.Text] for the start of a text, of which it looks at little more than limit bytes.
func (g Guard) head(untrusted string, limit int) string {
	return g.Text(start(untrusted, limit+margin))
}

// Tail is [Guard.Text] for the end of a text, of which it looks at little more than limit bytes.
func (g Guard) Tail(untrusted string, limit int) string {
	if len(untrusted) <= limit+margin {
		return g.Text(untrusted)
	}
	text := g.Text(untrusted[len(untrusted)-limit-margin:])
	// The first word may be the end of a secret, however little else is left.
	from := max(len(text)-limit, skip(text, 0, isCredentialByte))
	return strings.ToValidUTF8(text[from:], "")
}

// Excerpt is [Guard.Text] within about limit bytes. Of a longer text it keeps the
// start and the end, and says between them what it leaves out, and where that is.
func (g Guard) Excerpt(untrusted string, limit int, where string) string {
	if len(untrusted) <= limit {
		return g.Text(untrusted)
	}
	head := g.head(untrusted, limit/2)
	if len(head) <= limit && len(untrusted) <= limit/2+margin {
		return head
	}
	head = strings.ToValidUTF8(head[:min(len(head), limit/2)], "")
	tail := g.Tail(untrusted, limit/2)
	tail = strings.ToValidUTF8(tail[max(len(tail)-limit/2, 0):], "")
	gap := strconv.Itoa(len(untrusted)-len(head)-len(tail)) + " bytes left out"
	if where != "" {
		gap += "; " + where
	}
	return head + "\n… " + gap + " …\n" + tail
}

// start returns about limit bytes of text. It drops a word that it would cut,
// since half a secret could not be recognised.
func start(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := skipBack(text, limit, isCredentialByte)
	if limit-end > MaxLineBytes/2 {
		end = limit // So long a word is known for a secret by its start.
	}
	return text[:end] + "…"
}
