//go:build goexperiment.simd

// This is the loop of panel_amd64.s, for tiles of four rows.

#include "go_asm.h"
#include "textflag.h"

// ROWS applies f to each row of a tile: the register that points to it in a, and
// the four registers that hold its sums.
#define ROWS(f) \
	f(R10, V16, V17, V18, V19); f(R11, V20, V21, V22, V23); \
	f(R12, V24, V25, V26, V27); f(R13, V28, V29, V30, V31)

#define POINT(row, s0, s1, s2, s3) MOVD.P 8(R3), row; ADD row<<2, R2, row
#define ZERO(row, s0, s1, s2, s3) VMOVI $0, s0.B16; VMOVI $0, s1.B16; VMOVI $0, s2.B16; VMOVI $0, s3.B16
#define LOAD(row, s0, s1, s2, s3) VLD1.P (R6)(R5), [s0.S4, s1.S4, s2.S4, s3.S4]
#define STORE(row, s0, s1, s2, s3) VST1.P [s0.S4, s1.S4, s2.S4, s3.S4], (R1)(R5)
#define TERM(row, s0, s1, s2, s3) \
	ADD   R9<<2, row, R14     \
	VLD1R (R14), [V4.S4]      \
	VFMLA V0.S4, V4.S4, s0.S4 \
	VFMLA V1.S4, V4.S4, s1.S4 \
	VFMLA V2.S4, V4.S4, s2.S4 \
	VFMLA V3.S4, V4.S4, s3.S4

TEXT ·panel16NEON(SB), NOSPLIT, $0-8
	MOVD p+0(FP), R0
	MOVD panel_c(R0), R1
	MOVD panel_a(R0), R2
	MOVD panel_rows(R0), R3
	MOVD (panel_rows+8)(R0), R4
	MOVD panel_cStride(R0), R5
	LSL  $2, R5
	MOVD panel_bStride(R0), R15
	LSL  $2, R15

tile:
	ROWS(POINT)
	ROWS(ZERO)
	MOVBU panel_resume(R0), R6
	CBZ   R6, start
	MOVD  R1, R6
	ROWS(LOAD)

start:
	MOVD panel_b(R0), R6
	MOVD panel_terms(R0), R7
	MOVD (panel_terms+8)(R0), R8

term:
	MOVD.P 8(R7), R9
	VLD1.P (R6)(R15), [V0.S4, V1.S4, V2.S4, V3.S4]
	ROWS(TERM)
	SUB    $1, R8
	CBNZ   R8, term
	ROWS(STORE)
	SUB    $4, R4
	CBNZ   R4, tile
	RET
