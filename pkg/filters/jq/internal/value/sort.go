package value

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
)

// A ranked is the place of a key in its list, with a number whose order never
// contradicts that of the keys. Most keys are sorted by that number alone.
type ranked struct {
	rank  uint64
	place int
}

// Order returns the places of the keys in sorted order. Equal keys keep theirs.
func Order(keys []Value) ([]int, error) {
	if len(keys) <= 1 {
		return make([]int, len(keys)), nil
	}
	ranks, exact := rankAll(keys)
	ranks = sortByRank(ranks)
	places := makeList[int](len(keys), len(keys))
	for i, r := range ranks {
		places[i] = r.place
	}
	var failure error
	byKey := func(a, b int) int {
		order, err := Compare(keys[a], keys[b])
		if err != nil {
			failure = err
		}
		return cmp.Or(order, a-b)
	}
	for start, end := 0, 0; start < len(ranks) && !exact; start = end {
		for end < len(ranks) && ranks[end].rank == ranks[start].rank {
			end++
		}
		slices.SortFunc(places[start:end], byKey)
	}
	return places, failure
}

// rankAll also reports whether keys with one rank are sure to be equal.
func rankAll(keys []Value) (ranks []ranked, exact bool) {
	ranks = makeList[ranked](len(keys), len(keys))
	leaders, exact := leadersOf(keys)
	kind, uniform := commonKind(leaders)
	shared := 0
	if uniform && kind == StringKind {
		shared = sharedPrefix(leaders)
	}
	for i, key := range leaders {
		var rank uint64
		switch key.Kind() {
		case NumberKind:
			rank = rankNumber(key.Float())
			exact = exact && key.isFloat()
		case StringKind:
			text := key.Text()[shared:]
			rank = rankText(text)
			exact = exact && len(text) < 8
		}
		if !uniform {
			rank = uint64(key.Kind())<<61 | rank>>3
		}
		ranks[i] = ranked{rank, i}
	}
	return ranks, exact && uniform && kind < ArrayKind
}

// leadersOf returns the first elements if all keys are arrays that have one,
// and else the keys. It reports whether that is all there is to them.
func leadersOf(keys []Value) (leaders []Value, whole bool) {
	hasNoLeader := func(key Value) bool { return key.Kind() != ArrayKind || key.Len() == 0 }
	if slices.ContainsFunc(keys, hasNoLeader) {
		return keys, true
	}
	leaders, whole = make([]Value, len(keys)), true
	for i, key := range keys {
		leaders[i] = key.At(0)
		whole = whole && key.Len() == 1
	}
	return leaders, whole
}

func commonKind(keys []Value) (kind Kind, uniform bool) {
	for i, key := range keys {
		if i > 0 && key.Kind() != kind {
			return kind, false
		}
		kind = key.Kind()
	}
	return kind, true
}

// sharedPrefix returns how many bytes all of the strings start with.
func sharedPrefix(keys []Value) int {
	prefix := keys[0].Text()
	for _, key := range keys {
		text, n := key.Text(), 0
		for n < len(prefix) && n < len(text) && prefix[n] == text[n] {
			n++
		}
		prefix = prefix[:n]
	}
	return len(prefix)
}

func rankNumber(f float64) uint64 {
	switch {
	case math.IsNaN(f):
		return 0
	case f < 0:
		return ^math.Float64bits(f)
	}
	return math.Float64bits(f) | 1<<63
}

// rankText is made of the first seven bytes, and the length up to eight.
func rankText(text string) uint64 {
	var start [8]byte
	start[7] = byte(copy(start[:], text))
	return binary.BigEndian.Uint64(start[:])
}

// sortByRank is stable. It sorts a long list byte by byte, and leaves out the
// bytes in which no two ranks differ.
func sortByRank(ranks []ranked) []ranked {
	const long = 128
	if len(ranks) < long {
		slices.SortFunc(ranks, func(a, b ranked) int { return cmp.Or(cmp.Compare(a.rank, b.rank), a.place-b.place) })
		return ranks
	}
	var differing uint64
	for _, r := range ranks {
		differing |= r.rank ^ ranks[0].rank
	}
	sorted := makeList[ranked](len(ranks), len(ranks))
	for shift := 0; shift < 64; shift += 8 {
		if byte(differing>>shift) == 0 {
			continue
		}
		var next [256]int
		for _, r := range ranks {
			next[byte(r.rank>>shift)]++
		}
		total := 0
		for digit, count := range next {
			next[digit] = total
			total += count
		}
		for _, r := range ranks {
			digit := byte(r.rank >> shift)
			sorted[next[digit]] = r
			next[digit]++
		}
		ranks, sorted = sorted, ranks
	}
	return ranks
}
