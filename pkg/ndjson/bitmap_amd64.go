//go:build !purego

package ndjson

import "github.com/klauspost/cpuid/v2"

var hasAVX2 = cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1)

func markStrings(text []byte, carry uint64, specials, stops []byte) uint64 {
	if !hasAVX2 {
		return markStringsPortable(text, carry, specials, stops)
	}
	size := len(text) / 8
	return markStringsAVX2(text, carry, specials[:size], stops[:size])
}

func markBytes(text []byte, want, ignore byte, marks []byte) {
	if !hasAVX2 {
		markBytesPortable(text, want, ignore, marks)
		return
	}
	markBytesAVX2(text, want, ignore, marks[:len(text)/8])
}

//go:noescape
func markStringsAVX2(text []byte, carry uint64, specials, stops []byte) uint64

//go:noescape
func markBytesAVX2(text []byte, want, ignore byte, marks []byte)
