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

// A placedRay is the ray in a tree's space, as [loadVec] returns it.
type placedRay struct{ origin, dir VecVirtual }

// loadSettled is [loadVec] for a vector that was stored long ago.
func loadSettled(from Mem) VecVirtual { return result(VPERMPD, U8(0b10_10_01_00), from) }

func (w walker) worldRay(load func(Mem) VecVirtual) placedRay {
	return placedRay{load(w.query("Origin")), load(w.query("Dir"))}
}

// prepare jumps to done if the ray is empty or not finite.
func (w walker) prepare(ray placedRay) {
	t := w.tree()
	o, d := result(VSUBPD, loadSettled(field(t, "Tree_center")), ray.origin), ray.dir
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
	VPSLLD(U8(3), dir, dir)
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

var (
	sizeBits    = constant("sizeBits", 1<<63-4)
	axisNumbers = table32("axisNumbers", 0, 0, 1, 0, 2, 0, 2, 0)
	// For each main axis: the three axes in the view's order, and the permutation that puts a vector in that order.
	axisOrders   = table32("axisOrders", 1, 2, 0, 0, 0, 0, 0, 0, 2, 0, 1, 1, 0, 0, 0, 0, 0, 1, 2, 2, 0, 0, 0, 0)
	axisShuffles = table32("axisShuffles", 2, 3, 4, 5, 0, 1, 0, 1, 4, 5, 0, 1, 2, 3, 2, 3, 0, 1, 2, 3, 4, 5, 4, 5)
)

func table32(name string, entries ...uint32) Mem {
	table := GLOBL(name, RODATA|NOPTR)
	for i, entry := range entries {
		DATA(4*i, U32(entry))
	}
	return table
}

func (w walker) prepareShear(ray placedRay) {
	k := GP64()
	VMOVQ(overLanes(VMAXPD, result(VORPD, axisNumbers, result(VANDPD, sizeBits, ray.dir))).AsX(), k)
	ANDL(U8(3), k.As32())
	SHLL(U8(5), k.As32())
	row := func(table Mem) VecVirtual {
		address := GP64()
		LEAQ(table, address)
		return result(VMOVUPS, Mem{Base: address, Index: k, Scale: 1})
	}
	VMOVUPS(row(axisOrders).AsX(), w.view("axes"))
	shuffle := row(axisShuffles)
	VMOVUPD(result(VPERMPS, ray.origin, shuffle), w.view("origin"))
	dir := result(VPERMPS, ray.dir, shuffle)
	inverse := result(VDIVPD, result(VPERMPD, U8(0b10_10_10_10), dir), result(VMOVUPD, one))
	shear := result(VMULPD, dir, inverse)
	VBLENDPD(U8(0b1100), inverse, shear, shear)
	VMOVUPD(shear, w.view("shear"))
}

func copyOf(from Op, to Register) Register {
	MOVQ(from, to)
	return to
}
