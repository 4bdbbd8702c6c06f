package main

import (
	//revive:disable:dot-imports Assembly reads best without prefixes.
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A placing tells which instance a walk is in: its ref, which is 0 for none, and its owner.
type placing struct{ self, owner Mem }

// admitInstance returns the owner of the instance at an address, or jumps to resume if the ray passes it over.
func (w walker) admitInstance(in Register) GPVirtual {
	owner, tag := GP64(), GP64()
	MOVL(field(in, "instance_owner"), owner.As32())
	MOVL(Mem{Base: copyOf(w.query("Tags"), tag), Index: owner, Scale: 4}, tag.As32())
	TESTL(tag.As32(), w.query("Hidden"))
	JNZ(w.to("resume"))
	SARL(U8(31), tag.As32())
	TESTL(tag.As32(), w.query("Veils"))
	JNZ(w.to("resume"))
	return owner
}

// searchInstance emits a second walk, with a stack of its own, for the instance at hand.
func (w walker) searchInstance() {
	in := w.leaf("instances", instanceBytes)
	owner, inner := w.admitInstance(in), w
	inner.prefix, inner.treeAt, inner.within = "inner_", AllocLocal(8), &placing{self: AllocLocal(8), owner: AllocLocal(8)}
	MOVL(w.next.As32(), inner.within.self)
	MOVL(owner.As32(), inner.within.owner)
	MOVQ(copyOf(field(in, "instance_tree"), GP64()), inner.treeAt)
	ray := w.intoInstance(in)

	outerView, outerTop, outerHalf := AllocLocal(viewBytes), AllocLocal(8), AllocLocal(8)
	copyView(w.query("view"), outerView)
	MOVQ(w.top, outerTop)
	MOVQ(w.half, outerHalf)
	LEAQ(AllocLocal(2*4*instanceStack), w.top)
	MOVQ(U32(4*instanceStack), w.half)
	inner.start(ray)
	inner.descend()
	CMPL(w.next.As32(), U32(done))
	JEQ(inner.to("done"))
	inner.testPacket(narrowPackets)

	inner.label("blocked")
	MOVB(U8(1), w.query("Blocked"))
	inner.label("done")
	copyView(outerView, w.query("view"))
	MOVQ(outerTop, w.top)
	MOVQ(outerHalf, w.half)
	CMPB(w.query("Blocked"), U8(0))
	JEQ(w.to("resume"))
	JMP(w.to("done"))
}

// intoInstance maps the ray into an instance's space.
func (w walker) intoInstance(in Register) placedRay {
	m := copyOf(field(in, "instance_toLocal"), GP64())
	transform := func(v Mem) VecVirtual {
		term := func(i int) VecVirtual { return result(VMULPD, Mem{Base: m, Disp: 24 * i}, spread64(v.Offset(8*i))) }
		return result(VADDPD, result(VADDPD, term(0), term(1)), term(2))
	}
	const zTwice = U8(0b10_10_01_00)
	offset := result(VPERMPD, U8(0b11_11_10_01), Mem{Base: m, Disp: 3*24 - 8}) // a load from its start would pass the map's end
	origin := result(VADDPD, offset, result(VPERMPD, zTwice, transform(w.query("Origin"))))
	return placedRay{origin, result(VPERMPD, zTwice, transform(w.query("Dir")))}
}

func copyView(from, to Mem) {
	for done := 0; done < viewBytes; done += 32 {
		at := min(done, viewBytes-32)
		VMOVUPD(result(VMOVUPD, from.Offset(at)), to.Offset(at))
	}
}
