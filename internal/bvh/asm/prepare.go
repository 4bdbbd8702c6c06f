package main

import (
	"math"

	//revive:disable:dot-imports Assembly reads best without prefixes.
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

var (
	padding      = constant("padding", math.Float64bits(0x1p-20))
	farthest     = constant("farthest", math.Float64bits(1e30))
	leastSlabDir = constant("leastSlabDir", math.Float64bits(0x1p-120))
	sign         = constant("sign", 1<<63)
	minusOnes32  = constant("minusOnes32", uint64(math.Float32bits(-1))*(1<<32+1))
)

func (w walker) view(name string) Mem { return w.query("view+view_" + name) }

// loadVec returns x, y, z and z again. One wide load would stall on the narrow stores before it.
func loadVec(from Mem) VecVirtual {
	v := spread64(from.Offset(16))
	VBLENDPD(U8(1), spread64(from), v, v)
	VBLENDPD(U8(2), spread64(from.Offset(8)), v, v)
	return v
}

func narrow(v VecVirtual) Register {
	narrowed := XMM()
	VCVTPD2PSY(v, narrowed)
	return narrowed
}

// A placedRay is the ray in a tree's space, both as [loadVec] returns it and in memory.
type placedRay struct {
	origin, dir     VecVirtual
	originAt, dirAt Mem
}

func (w walker) worldRay() placedRay {
	return placedRay{loadVec(w.query("Origin")), loadVec(w.query("Dir")), w.query("Origin"), w.query("Dir")}
}

// prepare jumps to done if the ray is empty or not finite.
func (w walker) prepare(ray placedRay) {
	t := w.tree()
	o, d := result(VSUBPD, loadVec(field(t, "Tree_center")), ray.origin), ray.dir
	size := result(VANDPD, magnitude, o)
	finite := result(VANDPD, compare(VCMPPD, size, less, farthest), compare(VCMPPD, result(VANDPD, magnitude, d), less, farthest))
	VTESTPD(sign, result(VANDPD, finite, compare(VCMPPD, spread64(w.query("tMin")), less, spread64(w.query("Limit")))))
	JCC(w.to("done"))

	signs := result(VANDPD, sign, d)
	pad := result(VORPD, signs, result(VMULPD, padding, size))
	VMOVUPS(narrow(result(VADDPD, pad, o)), w.view("nearOrigin"))
	VMOVUPS(narrow(result(VSUBPD, pad, o)), w.view("farOrigin"))
	dir, scale := narrow(result(VADDPD, d, result(VORPD, leastSlabDir, signs))), XMM()
	VMOVUPS(minusOnes32, scale)
	VDIVPS(dir, scale, scale)
	VMOVUPS(scale, w.view("scale"))
	VPSRLD(U8(31), dir, dir)
	VPSLLD(U8(5), dir, dir)
	VMOVUPS(dir, w.view("nearSide"))

	shift, blockerShift := GP32(), GP32()
	VMOVMSKPD(d, shift)
	ANDL(U8(7), shift)
	IMUL3L(U8(3), shift, shift)
	MOVL(U32(24), blockerShift)
	CMPB(w.query("Any"), U8(0))
	CMOVLNE(blockerShift, shift)
	MOVL(shift, w.view("orderShift"))

	packets := GP64()
	MOVQ(field(t, "Tree_packets").Offset(8), packets)
	ADDQ(field(t, "Tree_wides").Offset(8), packets)
	JZ(w.to("prepared"))
	w.prepareShear(ray)
	w.label("prepared")
}

func (w walker) prepareShear(ray placedRay) {
	size, i, j, k := GP64(), GP64(), GP64(), GP64()
	MOVQ(U64(1<<63-4), size)
	ANDQ(ray.dirAt, copyOf(size, k))
	for axis := 1; axis < 3; axis++ {
		ANDQ(ray.dirAt.Offset(8*axis), copyOf(size, i))
		ORQ(U8(axis), i)
		CMPQ(i, k)
		CMOVQHI(i, k)
	}
	ANDQ(U8(3), k)
	LEAQ(Mem{Base: k, Index: k, Scale: 1}, j)
	MOVQ(U32(0b001001), i)
	SHRXQ(j, i, i)
	ANDQ(U8(3), i)
	XORQ(k, copyOf(i, j))
	XORQ(U8(3), j)

	inverse, x := XMM(), XMM()
	VMOVSD(one, inverse)
	VDIVSD(ray.dirAt.Idx(k, 8), inverse, inverse)
	VMOVSD(inverse, w.view("shear").Offset(16))
	for n, axis := range []Register{i, j, k} {
		MOVQ(axis, w.view("axes").Offset(8*n))
		VMOVSD(ray.originAt.Idx(axis, 8), x)
		VMOVSD(x, w.view("origin").Offset(8*n))
		if axis != k {
			VMULSD(ray.dirAt.Idx(axis, 8), inverse, x)
			VMOVSD(x, w.view("shear").Offset(8*n))
		}
	}
}

func copyOf(from Op, to Register) Register {
	MOVQ(from, to)
	return to
}
