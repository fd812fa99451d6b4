//go:build goexperiment.simd

// This loop is in assembly because Go's compiler surrounds each of its
// multiply-adds with two copies between registers.

#include "go_asm.h"
#include "textflag.h"

// A list of the rows of a tile applies f to each: its index, the register that
// points to it in a, and the two registers that hold its sums.
#define ROWS_AVX2(f) f(0, R8, Y4, Y5); f(1, R9, Y6, Y7); f(2, R10, Y8, Y9); f(3, R11, Y10, Y11)
#define ROWS_AVX512(f) \
	f(0, R8, Z16, Z17); f(1, R9, Z18, Z19); f(2, R10, Z20, Z21); f(3, R11, Z22, Z23); \
	f(4, R12, Z24, Z25); f(5, R13, Z26, Z27); f(6, R14, Z28, Z29); f(7, R15, Z30, Z31)

// These serve tiles that are one vector wide, and two. B0 and B1 hold a row of b,
// FACTOR holds an entry of a, and a vector has SIZE bytes.
#define POINT(i, row, s0, s1) MOVQ (8*i)(BX), row; LEAQ (AX)(row*4), row
#define ZERO(i, row, s0, s1) VXORPS B0, B0, s0; VXORPS B0, B0, s1
#define LOAD1(i, row, s0, s1) VMOVUPS (AX), s0; ADDQ SI, AX
#define LOAD2(i, row, s0, s1) VMOVUPS SIZE(AX), s1; LOAD1(i, row, s0, s1)
#define STORE1(i, row, s0, s1) VMOVUPS s0, (AX); ADDQ SI, AX
#define STORE2(i, row, s0, s1) VMOVUPS s1, SIZE(AX); STORE1(i, row, s0, s1)
#define ADD1(i, row, s0, s1) VBROADCASTSS (row)(DX*4), FACTOR; VFMADD231PS B0, FACTOR, s0
#define ADD2(i, row, s0, s1) ADD1(i, row, s0, s1); VFMADD231PS B1, FACTOR, s1
#define FETCH1 VMOVUPS (AX), B0
#define FETCH2 FETCH1; VMOVUPS SIZE(AX), B1

// PANEL computes the panel at DI, in tiles of the given height.
#define PANEL(height, ROWS, LOAD, FETCH, ADD, STORE) \
	MOVQ panel_c(DI), AX                 \
	MOVQ AX, c-8(SP)                     \
	MOVQ $0, done-16(SP)                 \
tile:                                    \
	MOVQ done-16(SP), DX                 \
	MOVQ panel_rows(DI), BX              \
	LEAQ (BX)(DX*8), BX                  \
	MOVQ panel_a(DI), AX                 \
	ROWS(POINT)                          \
	ROWS(ZERO)                           \
	CMPB panel_resume(DI), $0            \
	JEQ  start                           \
	MOVQ c-8(SP), AX                     \
	MOVQ panel_cStride(DI), SI           \
	SHLQ $2, SI                          \
	ROWS(LOAD)                           \
start:                                   \
	MOVQ panel_b(DI), AX                 \
	MOVQ panel_bStride(DI), SI           \
	SHLQ $2, SI                          \
	MOVQ panel_terms(DI), BX             \
	MOVQ (panel_terms+8)(DI), CX         \
	LEAQ (BX)(CX*8), BX                  \
	NEGQ CX                              \
	PCALIGN $32                          \
term:                                    \
	MOVQ (BX)(CX*8), DX                  \
	FETCH                                \
	ROWS(ADD)                            \
	ADDQ SI, AX                          \
	INCQ CX                              \
	JNE  term                            \
	MOVQ c-8(SP), AX                     \
	MOVQ panel_cStride(DI), SI           \
	SHLQ $2, SI                          \
	ROWS(STORE)                          \
	MOVQ AX, c-8(SP)                     \
	MOVQ done-16(SP), DX                 \
	ADDQ $height, DX                     \
	MOVQ DX, done-16(SP)                 \
	CMPQ DX, (panel_rows+8)(DI)          \
	JLT  tile                            \
	VZEROUPPER

#define B0 Y0
#define B1 Y1
#define FACTOR Y2
#define SIZE 32

TEXT ·panel16AVX2(SB), NOSPLIT, $16-8
	MOVQ p+0(FP), DI
	PANEL(4, ROWS_AVX2, LOAD2, FETCH2, ADD2, STORE2)
	RET

#undef B0
#undef B1
#undef FACTOR
#undef SIZE
#define B0 Z0
#define B1 Z1
#define FACTOR Z2
#define SIZE 64

TEXT ·panel16AVX512(SB), NOSPLIT, $16-8
	MOVQ p+0(FP), DI
	PANEL(8, ROWS_AVX512, LOAD1, FETCH1, ADD1, STORE1)
	RET

TEXT ·panel32AVX512(SB), NOSPLIT, $16-8
	MOVQ p+0(FP), DI
	PANEL(8, ROWS_AVX512, LOAD2, FETCH2, ADD2, STORE2)
	RET
