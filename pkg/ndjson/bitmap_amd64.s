//go:build !purego

// These functions are described in bitmap.go, beside their portable twins.

#include "textflag.h"

// The plain escapes but the quote, each at the index of its low four bits:
// 'r' at 2, 't' at 4, 'f' at 6, the backslash at 12, 'n' at 14 and '/' at 15.
// The 1 at index 0 keeps NUL from matching.
DATA plainEscapes<>+0(SB)/8, $0x0066007400720001
DATA plainEscapes<>+8(SB)/8, $0x2f6e005c00000000
GLOBL plainEscapes<>(SB), RODATA|NOPTR, $16

// SPREAD fills a vector with the low byte of AX.
#define SPREAD(x, y) \
	VMOVD        AX, x; \
	VPBROADCASTB x, y

// WORD_OF makes a word of the comparisons of a block's two halves. It overwrites AX.
#define WORD_OF(low, high, word) \
	VPMOVMSKB low, word; \
	VPMOVMSKB high, AX; \
	SHLQ      $32, AX; \
	ORQ       AX, word

// COMPARE sorts the bytes of half a block. It overwrites Y8.
#define COMPARE(half, quoteOrControl, backslash, plain) \
	VPCMPEQB Y12, half, Y8; \
	VPMINUB  Y14, half, quoteOrControl; \
	VPCMPEQB half, quoteOrControl, quoteOrControl; \
	VPOR     Y8, quoteOrControl, quoteOrControl; \
	VPCMPEQB Y13, half, backslash; \
	VPSHUFB  half, Y11, plain; \
	VPCMPEQB half, plain, plain; \
	VPOR     Y8, plain, plain

// BEGIN_STRINGS loads the arguments of markStrings, with the number of blocks in CX.
#define BEGIN_STRINGS \
	MOVQ text_base+0(FP), SI; \
	MOVQ text_len+8(FP), CX; \
	MOVQ carry+24(FP), DX; \
	MOVQ specials_base+32(FP), DI; \
	MOVQ stops_base+56(FP), BX; \
	MOVQ $0x5555555555555555, R13; \
	SHRQ $6, CX

// ESCAPED_BY is escapedBy. It replaces the backslashes in R9, and the carry in DX.
#define ESCAPED_BY \
	ANDNQ R9, DX, R9; \
	LEAQ  (DX)(R9*2), R11; \
	ANDNQ R9, R13, R12; \
	ANDNQ R12, R11, R12; \
	XORL  DX, DX; \
	ADDQ  R12, R9; \
	SETCS DX; \
	SHLQ  $1, R9; \
	XORQ  R13, R9; \
	ANDQ  R11, R9

// END_BLOCK writes a block's two words and moves on. R8 marks its quotes and
// control characters, R9 its backslashes, and R10 what makes a plain escape.
// An escaped byte is a stop unless it is plain; any other, if it is in R8.
#define END_BLOCK \
	MOVQ  R8, AX; \
	ORQ   R9, AX; \
	MOVQ  AX, (DI); \
	ESCAPED_BY; \
	ANDNQ R8, R9, R8; \
	ANDNQ R9, R10, R9; \
	ORQ   R9, R8; \
	MOVQ  R8, (BX); \
	ADDQ  $64, SI; \
	ADDQ  $8, DI; \
	ADDQ  $8, BX; \
	DECQ  CX

// func markStringsAVX2(text []byte, carry uint64, specials, stops []byte) uint64
TEXT ·markStringsAVX2(SB), NOSPLIT, $0-88
	BEGIN_STRINGS
	JZ done

	VBROADCASTI128 plainEscapes<>(SB), Y11
	MOVL           $0x22, AX
	SPREAD(X12, Y12)
	MOVL           $0x5c, AX
	SPREAD(X13, Y13)
	MOVL           $0x1f, AX
	SPREAD(X14, Y14)

block:
	VMOVDQU (SI), Y0
	VMOVDQU 32(SI), Y1
	COMPARE(Y0, Y2, Y3, Y4)
	COMPARE(Y1, Y5, Y6, Y7)
	WORD_OF(Y2, Y5, R8)
	WORD_OF(Y3, Y6, R9)
	WORD_OF(Y4, Y7, R10)
	END_BLOCK
	JNZ     block
	VZEROUPPER

done:
	MOVQ DX, ret+80(FP)
	RET

// func markStringsAVX512(text []byte, carry uint64, specials, stops []byte) uint64
TEXT ·markStringsAVX512(SB), NOSPLIT, $0-88
	BEGIN_STRINGS
	JZ done

	VBROADCASTI32X4 plainEscapes<>(SB), Z11
	MOVL            $0x22, AX
	VPBROADCASTB    AX, Z12
	MOVL            $0x5c, AX
	VPBROADCASTB    AX, Z13
	MOVL            $0x20, AX
	VPBROADCASTB    AX, Z14

block:
	VMOVDQU8 (SI), Z0
	VPCMPEQB Z12, Z0, K1
	VPCMPUB  $1, Z14, Z0, K2 // less than
	VPCMPEQB Z13, Z0, K3
	VPSHUFB  Z0, Z11, Z1
	VPCMPEQB Z0, Z1, K4
	KORQ     K1, K2, K2
	KORQ     K1, K4, K4
	KMOVQ    K2, R8
	KMOVQ    K3, R9
	KMOVQ    K4, R10
	END_BLOCK
	JNZ      block
	VZEROUPPER

done:
	MOVQ DX, ret+80(FP)
	RET

// func markBytesAVX2(text []byte, want, ignore byte, marks []byte)
TEXT ·markBytesAVX2(SB), NOSPLIT, $0-56
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), CX
	MOVQ marks_base+32(FP), DI
	SHRQ $6, CX
	JZ   done

	MOVBLZX want+24(FP), AX
	SPREAD(X2, Y2)
	MOVBLZX ignore+25(FP), AX
	SPREAD(X3, Y3)

block:
	VPOR     (SI), Y3, Y0
	VPOR     32(SI), Y3, Y1
	VPCMPEQB Y2, Y0, Y0
	VPCMPEQB Y2, Y1, Y1
	WORD_OF(Y0, Y1, BX)
	MOVQ     BX, (DI)

	ADDQ $64, SI
	ADDQ $8, DI
	DECQ CX
	JNZ  block
	VZEROUPPER

done:
	RET
