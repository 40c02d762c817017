package value

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// Compare is [gojq.Compare] with short cuts for what is commonly sorted: values
// of one type, and objects with one layout.
func Compare(a, b any) int {
	switch a := a.(type) {
	case string:
		if b, ok := b.(string); ok {
			return strings.Compare(a, b)
		}
	case int:
		if b, ok := b.(int); ok {
			return cmp.Compare(a, b)
		}
	case []any:
		if b, ok := b.([]any); ok {
			return slices.CompareFunc(a, b, Compare)
		}
	case Object:
		if b, ok := b.(Object); ok && shareKeys(a, b) {
			for _, key := range layoutOf(a).sortedKeys() {
				if order := Compare(a[key], b[key]); order != 0 {
					return order
				}
			}
			return 0
		}
	}
	return gojq.Compare(a, b)
}

func shareKeys(a, b Object) bool {
	layout := layoutOf(a)
	return layout == layoutOf(b) && len(a) == len(layout.keys)+1 && len(b) == len(a)
}

func (l *Layout) sortedKeys() []string {
	if sorted := l.sorted.Load(); sorted != nil && len(*sorted) == len(l.keys) {
		return *sorted
	}
	sorted := slices.Sorted(slices.Values(l.keys))
	l.sorted.Store(&sorted)
	return sorted
}
