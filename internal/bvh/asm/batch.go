package main

import (
	//revive:disable:dot-imports Assembly reads best without prefixes.
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// A server emits the loops that serve the queues of a batch. Its walker is the ray whose turn it is.
type server struct {
	walker
	batch  Register
	avx512 bool
}

func (s server) walk(name string) Mem { return field(s.q, "walk_"+name) }

func advanceAll(name string, avx512 bool) {
	TEXT(name, 0, "func(t, b *byte, half int)")
	s := server{walker{q: GP64(), top: GP64(), half: GP64(), next: GP64(), queryAt: "walk_Query+"}, Load(Param("b"), GP64()), avx512}
	Load(Param("half"), s.half)
	s.bounds, s.treeAt = s.walk("bounds"), s.walk("tree")
	busy := AllocLocal(8)
	Label("round")
	MOVB(U8(0), busy)
	for _, stage := range []struct {
		kind int
		name string
		step func(server)
	}{
		{outsideKind, "outside", server.leaveInstance},
		{visitedKind, "visited", server.cull},
		{instanceKind, "instance", server.enterInstance},
		{nodeKind, "node", server.visitNode},
		{packetKind, "packet", func(s server) { s.visitPacket(narrowPackets) }},
		{wideKind, "wide", func(s server) { s.visitPacket(widePackets) }},
		{cubeKind, "cube", func(s server) { s.visitSolid(s.crossCube) }},
		{ballKind, "ball", func(s server) { s.visitSolid(s.crossBall) }},
		{packetHitKind, "packetHit", server.offerPacket},
		{solidHitKind, "solidHit", server.offerSolid},
	} {
		s.prefix = stage.name + "_"
		s.serve(stage.kind, busy, stage.step)
	}
	CMPB(busy, U8(0))
	JNE(LabelRef("round"))
	VZEROUPPER()
	RET()
}

// serve empties a queue. Each of its rays takes a step, which leaves in next what the ray visits then, and joins
// the queue for that. Rays that come back to this queue take places that have been read already.
func (s server) serve(kind int, busy Mem, step func(server)) {
	ends, queues := field(s.batch, "Batch_ends"), field(s.batch, "Batch_queues")
	at, end := GP64(), AllocLocal(8)
	MOVQ(ends.Offset(8*kind), at)
	CMPQ(at, U32(kind*queueBytes))
	JEQ(s.to("served"))
	MOVQ(at, end)
	MOVL(U32(kind*queueBytes), at.As32())
	MOVQ(at, ends.Offset(8*kind))
	MOVB(U8(1), busy)

	s.label("turn")
	MOVL(queues.Idx(at, 1), s.next.As32())
	MOVL(queues.Idx(at, 1).Offset(4), s.q.As32())
	ADDQ(s.batch, s.q)
	MOVQ(s.walk("head"), s.top)
	step(s)
	s.label("stepped")
	MOVQ(s.top, s.walk("head"))
	MOVL(s.next.As32(), queues.Idx(at, 1))
	nextKind := s.kindOf(s.next)
	s.prefetchNext(nextKind)
	ADDQ(U8(8), at)
	CMPQ(at, end)
	JNE(s.to("turn"))

	MOVL(U32(kind*queueBytes), at.As32())
	s.label("route")
	MOVL(queues.Idx(at, 1), s.next.As32())
	MOVL(queues.Idx(at, 1).Offset(4), s.q.As32())
	nextKind, place := s.kindOf(s.next), GP64()
	MOVQ(ends.Idx(nextKind, 8), place)
	MOVL(s.next.As32(), queues.Idx(place, 1))
	MOVL(s.q.As32(), queues.Idx(place, 1).Offset(4))
	ADDQ(U8(8), place)
	MOVQ(place, ends.Idx(nextKind, 8))
	ADDQ(U8(8), at)
	CMPQ(at, end)
	JNE(s.to("route"))
	s.label("served")
}

func (walker) kindOf(ref GPVirtual) GPVirtual {
	kind := GP64()
	MOVL(ref.As32(), kind.As32())
	ANDL(U8(kindMask), kind.As32())
	return kind
}

// prefetchNext asks memory for what the ray visits next, which has the other rays' steps to arrive in.
func (s server) prefetchNext(kind Register) {
	t, address := s.tree(), GP64()
	MOVL(s.next.As32(), address.As32())
	SHRL(U8(kindBits), address.As32())
	IMULQ(field(t, "Tree_strides").Idx(kind, 8), address)
	ADDQ(field(t, "Tree_starts").Idx(kind, 8), address)
	for line := range 4 {
		PREFETCHT0(Mem{Base: address, Disp: 64 * line})
	}
}

// pop takes the last ref off the stack, which holds nothing beyond the limit.
func (s server) pop() {
	SUBQ(U8(4), s.top)
	MOVL(Mem{Base: s.top}, s.next.As32())
}

// popUnless goes on to a queue of hits if the flags say "not zero", and else pops.
func (s server) popUnless(hitKind int) {
	below := GP64()
	LEAQ(Mem{Base: s.top, Disp: -4}, below)
	MOVL(U32(hitKind), s.next.As32())
	CMOVLEQ(Mem{Base: below}, s.next.As32())
	CMOVQEQ(below, s.top)
}

func (s server) visitNode() {
	n, ray := s.next, s.loadSlabRay()
	enter, leave := s.crossChildren(ray)
	order := s.order()
	enter, children := result(VPERMPS, enter, order), result(VPERMD, field(n, "node_children"), order)
	s.keep(s.top, children, enter, result(VPERMPS, leave, order), nil)
	s.pop()
}

// keep stacks, at and above top, the refs that are entered within their limit. If count is not nil, only so many are looked at.
func (s server) keep(top Register, refs, entries, limits VecVirtual, count Register) {
	mask := GP64()
	if s.avx512 {
		kept := K()
		VCMPPS(lessOrEqual, limits, entries, kept)
		KMOVB(kept, mask.As32())
		if count != nil {
			BZHIQ(count, mask, mask)
			KMOVB(mask.As32(), kept)
		}
		VPCOMPRESSD_Z(refs, kept, refs)
		VCOMPRESSPS_Z(entries, kept, entries)
	} else {
		VMOVMSKPS(compare(VCMPPS, entries, lessOrEqual, limits), mask.As32())
		if count != nil {
			BZHIQ(count, mask, mask)
		}
		kept := compaction(mask)
		refs, entries = result(VPERMD, refs, kept), result(VPERMPS, entries, kept)
	}
	VMOVDQU(refs, Mem{Base: top})
	VMOVUPS(entries, Mem{Base: top, Index: s.half, Scale: 1})
	POPCNTL(mask.As32(), mask.As32())
	LEAQ(Mem{Base: top, Index: mask, Scale: 4}, top)
}

// cull drops from the stack what lies beyond the limit, and pops.
func (s server) cull() {
	limit := narrow(spread64(s.query("Limit")))
	VMOVSS(limit, s.bounds.Offset(4))
	limits, from, left := result(VBROADCASTSS, limit), GP64(), GP64()
	MOVQ(s.walk("bottom"), from)
	SUBQ(from, copyOf(s.top, left))
	SHRQ(U8(2), left)
	MOVQ(from, s.top)
	s.label("cull")
	count := GP64()
	MOVL(U32(8), count.As32())
	CMPQ(left, count)
	CMOVQLT(left, count)
	s.keep(s.top, result(VMOVUPS, Mem{Base: from}), result(VMOVUPS, Mem{Base: from, Index: s.half, Scale: 1}), limits, count)
	ADDQ(U8(32), from)
	SUBQ(U8(8), left)
	JGT(s.to("cull"))
	s.pop()
}

func (s server) visitPacket(kind packets) {
	p := s.leaf(kind.slice, kind.bytes())
	c := s.crossPacket(p, kind)
	t := c.distances(s.walk("values"))
	met := result(VANDPD, c.inside, s.inRange(t))
	MOVL(s.next.As32(), s.walk("crossed"))
	ADDQ(U32(kind.owners()), p)
	MOVQ(p, s.walk("owners"))
	lanes := GP32()
	VMOVMSKPD(met, lanes)
	MOVL(lanes, s.walk("parts"))
	TESTL(lanes, lanes)
	s.popUnless(packetHitKind)
}

func (s server) visitSolid(cross func(solid Register, mayBranch bool) solidCrossing) {
	solid := s.leaf("solids", solidBytes)
	c := cross(solid, false)
	VMOVSD(c.t.AsX(), s.walk("values"))
	MOVL(c.part().As32(), s.walk("parts"))
	MOVQ(solid, s.walk("owners"))
	VTESTPD(c.met, c.met)
	s.popUnless(solidHitKind)
}

func (s server) offerPacket() {
	lanes, owners := GP32(), copyOf(s.walk("owners"), GP64())
	MOVL(s.walk("parts"), lanes)
	MOVL(s.walk("crossed"), s.next.As32())
	s.within = &placing{self: s.walk("instance"), owner: s.walk("owner")}
	s.offerLanes("lane", lanes, Mem{Base: owners}, s.walk("values"))
	s.endOffer()
}

func (s server) offerSolid() {
	t, owner, part := XMM(), GP64(), GP64()
	VMOVSD(s.walk("values"), t)
	MOVL(field(copyOf(s.walk("owners"), GP64()), "solid_owner"), owner.As32())
	MOVL(s.walk("parts"), part.As32())
	s.offer("solid", t, owner, part, "resume")
	MOVL(U32(0), s.query("leaf"))
	s.endOffer()
}

func (s server) endOffer() {
	s.label("resume")
	s.cull()
	JMP(s.to("stepped"))
	s.label("blocked")
	MOVB(U8(1), s.query("Blocked"))
	MOVL(U32(done), s.next.As32())
}

// enterInstance fits the ray to the instance's tree, with the way out below its root on the stack.
func (s server) enterInstance() {
	in, owner := s.admitInstance()
	MOVL(s.next.As32(), s.walk("instance"))
	MOVL(owner.As32(), s.walk("owner"))
	MOVQ(copyOf(field(in, "instance_tree"), GP64()), s.treeAt)
	s.stack(outsideKind)
	s.prepare(s.intoInstance(in))
	s.stack(nodeKind)
	s.label("resume")
	s.label("done")
	s.pop()
}

// leaveInstance fits the ray to the tree that is searched. Rays also start here.
func (s server) leaveInstance() {
	MOVQ(Load(Param("t"), GP64()), s.treeAt)
	MOVL(U32(0), s.walk("instance"))
	s.narrowBounds()
	s.prepare(s.worldRay())
	s.pop()
	JMP(s.to("stepped"))
	s.label("done")
	MOVL(U32(done), s.next.As32())
}
