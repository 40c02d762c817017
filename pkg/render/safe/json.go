package safe

import (
	"bytes"
	"encoding/json"
	"slices"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/events"
)

// AppendJSON appends an agent's JSON on one line, without the secrets that masker knows.
func AppendJSON(dst []byte, value events.JSON, masker *Masker) []byte {
	var name string // the latest, for settings in the form {"name": "DB_PASSWORD", "value": "…"}
	return value.AppendCompact(slices.Grow(dst, len(value)), func(dst []byte, key, text string) []byte {
		switch key {
		case "name", "Name", "key", "Key":
			name = text
		case "value", "Value":
			key = name
		}
		return AppendString(dst, masker.maskMember(key, text))
	})
}

// maskMember masks a string that stands under a key.
func (m *Masker) maskMember(key, text string) string {
	if m != nil && m.lastKind >= nameWord && m.mayBeName(key) && isSecretLiteral(key, riskOf(key), text) {
		return masked
	}
	return m.MaskData(text)
}

// MaskData is [Masker.Mask] for text that is not clean. Text without a secret stays exactly as it is.
func (m *Masker) MaskData(text string) string {
	if m == nil {
		return text
	}
	// A secret with an escape sequence inside it shows only without that.
	clean := Clean(text)
	if hidden := m.Mask(clean); hidden != clean {
		return hidden
	}
	if clean == text {
		return text
	}
	return m.Mask(text)
}

// AppendString quotes text. Unlike encoding/json it also escapes what is legal
// in JSON but would be obeyed by a terminal.
func AppendString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	from := 0
	for i := 0; i < len(text); {
		if b := text[i]; b-' ' < 0x7f-' ' && b != '"' && b != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size > 1 && !isControl(r) {
			i += size
			continue
		}
		dst = append(dst, text[from:i]...)
		switch r {
		case '"', '\\':
			dst = append(dst, '\\', byte(r))
		case '\n':
			dst = append(dst, `\n`...)
		case '\t':
			dst = append(dst, `\t`...)
		case '\r':
			dst = append(dst, `\r`...)
		default:
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		i += size
		from = i
	}
	return append(append(dst, text[from:]...), '"')
}

// maxDecoded is the size past which only the start of a value is shown, as it was written.
const maxDecoded = 1 << 20

// Indented lays out an agent's JSON for reading, unless it is too long for that.
func (g Guard) Indented(value events.JSON) string {
	if g.NamesOnly || value == nil {
		return ""
	}
	if len(value) > maxDecoded {
		return g.head(string(value[:maxDecoded]), maxDecoded/2)
	}
	compact := AppendJSON(nil, value, g.Masker)
	var out bytes.Buffer
	if len(compact) > 8<<10 || json.Indent(&out, compact, "", "  ") != nil {
		return string(compact)
	}
	return out.String()
}
