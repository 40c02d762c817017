//go:build !purego

#include "textflag.h"

// SPREAD fills a vector with a byte that is given eight times.
#define SPREAD(bytes, x) \
	MOVQ       $bytes, AX; \
	MOVQ       AX, x; \
	PUNPCKLQDQ x, x

// func skipOrdinaryBlocks(text string, i int) int
TEXT ·skipOrdinaryBlocks(SB), NOSPLIT, $0-32
	MOVQ text_base+0(FP), SI
	MOVQ text_len+8(FP), CX
	MOVQ i+16(FP), DX
	SUBQ $16, CX
	SPREAD(0x2222222222222222, X8)  // quote
	SPREAD(0x5c5c5c5c5c5c5c5c, X9)  // backslash
	SPREAD(0x7575757575757575, X10) // u
	SPREAD(0x2f2f2f2f2f2f2f2f, X11) // slash
	SPREAD(0x0101010101010101, X12)

block:
	CMPQ    DX, CX
	JGT     done
	MOVOU   (SI)(DX*1), X0
	MOVOU   -1(SI)(DX*1), X1
	MOVOU   -2(SI)(DX*1), X2
	PCMPEQB X9, X1           // follows a backslash
	PCMPEQB X9, X2
	PANDN   X1, X2           // follows just one

	MOVO    X0, X3
	PCMPEQB X8, X3
	PANDN   X3, X2 // a quote that may end the string

	MOVO    X0, X3
	MOVO    X0, X4
	PCMPEQB X10, X3
	PCMPEQB X11, X4
	POR     X4, X3
	PAND    X1, X3  // \u or \/

	PADDUSB  X12, X0 // the high bit is set from DEL on
	POR      X2, X0
	POR      X3, X0
	PMOVMSKB X0, AX
	TESTL    AX, AX
	JNZ      found
	ADDQ     $16, DX
	JMP      block

found:
	BSFL AX, AX
	ADDQ AX, DX

done:
	MOVQ DX, ret+24(FP)
	RET
