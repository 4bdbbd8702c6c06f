#include "go_asm.h"
#include "textflag.h"

// These are the twins of the methods in candidates.go, with a group in the lanes.

#define BEYOND $0x16 // not less or equal

DATA bounds<>+0(SB)/4, $4.05         // slackBound
DATA bounds<>+4(SB)/4, $0x36800000 // reachRounding
GLOBL bounds<>(SB), RODATA|NOPTR, $8

// DISTANCE2 is group.distance2 for the group at SI. It uses Y13 and Y14.
#define DISTANCE2(x, y, z, sum) \
	VSUBPS group_x(SI), x, sum \
	VSUBPS group_y(SI), y, Y13 \
	VSUBPS group_z(SI), z, Y14 \
	VMULPS sum, sum, sum       \
	VMULPS Y13, Y13, Y13       \
	VMULPS Y14, Y14, Y14       \
	VADDPS Y13, sum, sum       \
	VADDPS Y14, sum, sum

// AXIS leaves the squares and the product of an axis of group.mayServe in d2, n2 and rise.
#define AXIS(i, of, normalOf, d2, n2, rise) \
	VBROADCASTSS place_point+4*i(DI), d2  \
	VBROADCASTSS place_normal+4*i(DI), n2 \
	VSUBPS       of(SI), d2, d2           \
	VADDPS       normalOf(SI), n2, n2     \
	VMULPS       d2, n2, rise             \
	VMULPS       d2, d2, d2               \
	VMULPS       n2, n2, n2

#define SUM_AXES \
	VADDPS Y13, Y10, Y10 \
	VADDPS Y14, Y11, Y11 \
	VADDPS Y15, Y12, Y12

// CANNOT_SERVE leaves the opposite of group.mayServe in Y10, for the group at SI and the place at DI. It uses Y11 to Y15.
#define CANNOT_SERVE \
	AXIS(0, group_x, group_nx, Y10, Y11, Y12)     \
	AXIS(1, group_y, group_ny, Y13, Y14, Y15)     \
	SUM_AXES                                      \
	AXIS(2, group_z, group_nz, Y13, Y14, Y15)     \
	SUM_AXES                                      \
	VBROADCASTSS bounds<>+0(SB), Y13              \
	VBROADCASTSS bounds<>+4(SB), Y14              \
	VSUBPS       Y11, Y13, Y11                    \
	VMULPS       Y10, Y11, Y11                    \
	VMULPS       group_reach2(SI), Y14, Y14       \
	VADDPS       Y14, Y11, Y11                    \
	VMULPS       Y12, Y12, Y12                    \
	VCMPPS       BEYOND, Y11, Y12, Y12            \
	VCMPPS       BEYOND, group_reach2(SI), Y10, Y10 \
	VPOR         Y12, Y10, Y10

// func reachingAVX2(c candidates, at *place) uint64
TEXT ·reachingAVX2(SB), NOSPLIT, $0-40
	MOVQ c_base+0(FP), SI
	MOVQ c_len+8(FP), DX
	MOVQ at+24(FP), DI
	XORL AX, AX // the mask
	XORL CX, CX // the place of the first lane
	JMP  next

group:
	CANNOT_SERVE
	VMOVMSKPS Y10, BX
	XORL      $0xff, BX
	SHLXQ     CX, BX, BX
	ORQ       BX, AX
	ADDQ      $const_lanes, CX
	ADDQ      $group__size, SI

next:
	DECQ DX
	JGE  group
	MOVQ AX, ret+32(FP)
	VZEROUPPER
	RET

// The places of the first group, and the step to the next.
DATA places<>+0(SB)/8, $0x0706050403020100
DATA places<>+8(SB)/4, $const_lanes
GLOBL places<>(SB), RODATA|NOPTR, $12

// LEAST puts the least of the lanes of from in all lanes of to. It uses Y13.
#define LEAST(from, to) \
	VPSHUFD $0b10110001, from, Y13 \
	VPMINUD Y13, from, to          \
	VPSHUFD $0b01001110, to, Y13   \
	VPMINUD Y13, to, to            \
	VPERMQ  $0b01001110, to, Y13   \
	VPMINUD Y13, to, to

// func leastAVX2(c candidates, at *place, aim point, passed uint64) uint64
TEXT ·leastAVX2(SB), NOSPLIT, $0-64
	MOVQ         c_base+0(FP), SI
	MOVQ         c_len+8(FP), DX
	MOVQ         at+24(FP), DI
	VBROADCASTSS aim_x+32(FP), Y0
	VBROADCASTSS aim_y+36(FP), Y1
	VBROADCASTSS aim_z+40(FP), Y2
	VMOVQ        passed+48(FP), X3
	VPSRLQ       $32, X3, X4
	VPBROADCASTD X3, Y3              // the place that is passed
	VPBROADCASTD X4, Y4              // and its distance
	VPMOVZXBD    places<>+0(SB), Y5
	VPBROADCASTD places<>+8(SB), Y6
	VPCMPEQD     Y7, Y7, Y7
	VPSRLD       $1, Y7, Y7          // the best distance in each lane
	VPXOR        Y8, Y8, Y8          // and its place
	JMP          next

group:
	DISTANCE2(Y0, Y1, Y2, Y9)
	VPCMPGTD  Y5, Y3, Y10
	VPSUBD    Y10, Y4, Y10    // an earlier place needs a greater distance
	VPCMPGTD  Y9, Y10, Y10    // passed
	VPOR      Y10, Y9, Y9
	CANNOT_SERVE
	VPOR      Y10, Y9, Y9
	VPMINUD   Y9, Y7, Y9
	VPCMPEQD  Y9, Y7, Y10     // no better
	VBLENDVPS Y10, Y8, Y5, Y8
	VMOVDQA   Y9, Y7
	VPADDD    Y6, Y5, Y5
	ADDQ      $group__size, SI

next:
	DECQ       DX
	JGE        group
	LEAST(Y7, Y9)
	VPCMPGTD   Y9, Y7, Y7
	VPOR       Y7, Y8, Y8
	LEAST(Y8, Y8)
	VPUNPCKLDQ X9, X8, X8
	VMOVQ      X8, ret+56(FP)
	VZEROUPPER
	RET
