//go:build !purego

package ndjson

import "github.com/klauspost/cpuid/v2"

var (
	hasAVX2 = cpuid.CPU.Supports(cpuid.AVX2, cpuid.BMI1)
	// VBMI2 is not used, but tells the processors that keep their clock rate under AVX-512.
	hasAVX512 = hasAVX2 && cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512BW, cpuid.AVX512VBMI2)
)

func markStrings(text []byte, carry uint64, specials, stops []byte) uint64 {
	size := len(text) / 8
	switch {
	case hasAVX512:
		return markStringsAVX512(text, carry, specials[:size], stops[:size])
	case hasAVX2:
		return markStringsAVX2(text, carry, specials[:size], stops[:size])
	default:
		return markStringsPortable(text, carry, specials, stops)
	}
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
func markStringsAVX512(text []byte, carry uint64, specials, stops []byte) uint64

//go:noescape
func markBytesAVX2(text []byte, want, ignore byte, marks []byte)
