package main

import (
	"slices"

	//revive:disable:dot-imports Assembly reads best without prefixes.
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// wideConstants are kept in registers while nodes are visited.
type wideConstants struct {
	slotBits, farSides VecVirtual
	origins            [3]VecVirtual // permutations that spread an axis's near and far origin over the two halves
}

// halves returns a vector of eight times one number, and eight times another.
func halves(name string, low, high uint32) Mem {
	return table32(name, slices.Concat(slices.Repeat([]uint32{low}, 8), slices.Repeat([]uint32{high}, 8))...)
}

var (
	slotBits, farSides = halves("slotBits", 7, 7), halves("farSides", 0, 8)
	origins            = [3]Mem{halves("originsX", 0, 4), halves("originsY", 1, 5), halves("originsZ", 2, 6)}
)

// wide is [result] for 512 bits.
func wide(op func(...Op), sources ...Op) VecVirtual {
	to := ZMM()
	op(append(sources, to)...)
	return to
}

func loadWideConstants() (c wideConstants) {
	c.slotBits, c.farSides = wide(VMOVUPS, slotBits), wide(VMOVUPS, farSides)
	for axis := range 3 {
		c.origins[axis] = wide(VMOVUPS, origins[axis])
	}
	return c
}

// crossChildrenWide is crossChildren with an axis's near sides in the low half of a register, and its far sides in the high
// one. The permutation that puts them there also sorts the children.
func (s server) crossChildrenWide(n Register) (enter, leave, order VecVirtual) {
	c := s.constants
	order = wide(VBROADCASTI32X8, field(n, "node_order"))
	VPSRLVD_BCST(s.view("orderShift"), order, order)
	VPTERNLOGD(U8(0xea), c.farSides, c.slotBits, order) // order&slotBits | farSides
	both := wide(VMOVUPS, s.view("nearOrigin"))
	var t [3]VecVirtual
	for axis := range t {
		sides := wide(VPERMPS, field(n, "node_sides").Offset(64*axis), wide(VPXORD_BCST, s.view("nearSide").Offset(4*axis), order))
		t[axis] = wide(VMULPS_BCST, s.view("scale").Offset(4*axis), wide(VSUBPS, sides, wide(VPERMPS, both, c.origins[axis])))
	}
	enter = wide(VMAXPS, wide(VMAXPS, t[0], t[1]), wide(VMAXPS_BCST, s.bounds, t[2]))
	leave = result(VEXTRACTF32X8, U8(1), wide(VMINPS, wide(VMINPS, t[0], t[1]), wide(VMINPS_BCST, s.bounds.Offset(4), t[2])))
	return enter.AsY().(VecVirtual), leave, order.AsY().(VecVirtual)
}
