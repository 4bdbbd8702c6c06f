// The AVX2 twins of portableNoise: the same arithmetic in the same
// order, hence the same bits. Operands run from sources to destination, so VSUBPD a, b, c is c = b - a.

#include "go_asm.h"
#include "textflag.h"

DATA halfBase<>+0(SB)/8, $0.5
DATA halfBase<>+8(SB)/8, $1.0
DATA halfBase<>+16(SB)/8, $1.0
DATA halfBase<>+24(SB)/8, $1.0
GLOBL halfBase<>(SB), RODATA|NOPTR, $32

DATA three<>+0(SB)/8, $3.0
GLOBL three<>(SB), RODATA|NOPTR, $8

// FACTORS spreads one lane of the weights in Y3 and Y4, and keeps the slopes' factors from Y5 and Y6 in that lane.
#define FACTORS(lane, near, far) \
	VPERMPD  $(0x55*lane), Y3, near;     \
	VPERMPD  $(0x55*lane), Y4, far;      \
	VBLENDPD $(1<<lane), Y5, near, near; \
	VBLENDPD $(1<<lane), Y6, far, far

// PLACE is split for the point in lanes 1 to 3 of Y0.
// It leaves the cell in X1 and the factors for x, y and z in Y8 to Y13.
#define PLACE \
	VROUNDPD     $9, Y0, Y1;           \
	VSUBPD       Y1, Y0, Y0;           \
	VCVTTPD2DQY  Y1, X1;               \
	VBROADCASTSD halfBase<>+8(SB), Y2; \
	VBROADCASTSD three<>(SB), Y3;      \
	VADDPD       Y0, Y0, Y4;           \
	VSUBPD       Y4, Y3, Y3;           \
	VMULPD       Y0, Y0, Y4;           \
	VMULPD       Y3, Y4, Y4;           \
	VSUBPD       Y4, Y2, Y3;           \
	VMULPD       Y0, Y3, Y5;           \
	VSUBPD       Y2, Y0, Y6;           \
	VMULPD       Y6, Y4, Y6;           \
	FACTORS(1, Y8, Y9);                \
	FACTORS(2, Y10, Y11);              \
	FACTORS(3, Y12, Y13);              \
	VMULPD       halfBase<>(SB), Y8, Y8; \
	VMULPD       halfBase<>(SB), Y9, Y9

// COORDINATE reads one lane of the cell, and gives the indices of its near and far side.
#define COORDINATE(lane, near, far) \
	VPEXTRD $lane, X1, near;              \
	ADDL    $const_latticeShift, near;    \
	LEAL    1(near), far;                 \
	ANDL    $(const_shuffleSize-1), near; \
	ANDL    $(const_shuffleSize-1), far

// MIX turns hash into the hashes of the two sides given by BX and CX. load keeps 16 or 8 bits of them.
#define MIX(load, hash, far) \
	MOVL hash, far;          \
	XORL BX, hash;           \
	XORL CX, far;            \
	load (AX)(hash*2), hash; \
	load (AX)(far*2), far

// HASH leaves the hashes of the corners in R8 to R13, SI and DI, and the table in AX.
#define HASH \
	LEAQ    ·shuffle(SB), AX; \
	COORDINATE(1, BX, CX);    \
	MOVWLZX (AX)(BX*2), R8;   \
	MOVWLZX (AX)(CX*2), R12;  \
	COORDINATE(2, BX, CX);    \
	MIX(MOVWLZX, R8, R10);    \
	MIX(MOVWLZX, R12, SI);    \
	COORDINATE(3, BX, CX);    \
	MIX(MOVBLZX, R8, R9);     \
	MIX(MOVBLZX, R10, R11);   \
	MIX(MOVBLZX, R12, R13);   \
	MIX(MOVBLZX, SI, DI);     \
	LEAQ    ·noiseTable(SB), AX

// PAIR sets out to near·nearFactor + far·farFactor.
#define PAIR(near, far, nearFactor, farFactor, out) \
	VMULPD near, nearFactor, out; \
	VMULPD far, farFactor, Y7;    \
	VADDPD Y7, out, out

// BLEND is blend, for the table from byte start on. It leaves the result in X0.
#define BLEND(start) \
	PAIR(start(AX)(R8*8), start(AX)(R9*8), Y12, Y13, Y0);   \
	PAIR(start(AX)(R10*8), start(AX)(R11*8), Y12, Y13, Y1); \
	PAIR(start(AX)(R12*8), start(AX)(R13*8), Y12, Y13, Y2); \
	PAIR(start(AX)(SI*8), start(AX)(DI*8), Y12, Y13, Y3);   \
	PAIR(Y0, Y1, Y10, Y11, Y0);                             \
	PAIR(Y2, Y3, Y10, Y11, Y2);                             \
	PAIR(Y0, Y2, Y8, Y9, Y0);                               \
	VEXTRACTF128 $1, Y0, X1;                                \
	VADDPD       X1, X0, X0;                                \
	VUNPCKHPD    X0, X0, X1;                                \
	VADDSD       X1, X0, X0

// func noiseAVX2(x, y, z float64) (noise float64)
TEXT ·noiseAVX2(SB), NOSPLIT, $0-32
	VMOVDDUP    x+0(FP), X0
	VMOVSD      y+8(FP), X1
	VMOVHPD     z+16(FP), X1, X1
	VINSERTF128 $1, X1, Y0, Y0
	PLACE
	HASH
	BLEND(0)
	VMOVSD      X0, noise+24(FP)
	VZEROUPPER
	RET

// func vectorNoiseAVX2(x, y, z float64) (noiseX, noiseY, noiseZ float64)
TEXT ·vectorNoiseAVX2(SB), NOSPLIT, $0-48
	VMOVDDUP    x+0(FP), X0
	VMOVSD      y+8(FP), X1
	VMOVHPD     z+16(FP), X1, X1
	VINSERTF128 $1, X1, Y0, Y0
	PLACE
	HASH
	BLEND(0)
	VMOVSD      X0, noiseX+24(FP)
	BLEND(32)
	VMOVSD      X0, noiseY+32(FP)
	BLEND(64)
	VMOVSD      X0, noiseZ+40(FP)
	VZEROUPPER
	RET
