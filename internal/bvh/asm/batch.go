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
	batch     Register
	at        GPVirtual // the turn at hand, in bytes from the first queue
	avx512    bool
	constants wideConstants
}

func (s server) walk(name string) Mem { return field(s.q, "walk_"+name) }

func advanceAll(name string, avx512 bool) {
	TEXT(name, 0, "func(t, b *byte, half int)")
	s := server{walker{q: GP64(), top: GP64(), half: GP64(), next: GP64(), queryAt: "walk_Query+"}, Load(Param("b"), GP64()), GP64(), avx512, wideConstants{}}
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

// serve empties a queue. Each of its rays takes a step, which leaves on top of its stack what it visits then, and
// joins the queue for that. These are two loops, since the CPU overlaps more turns of short ones.
func (s server) serve(kind int, busy Mem, step func(server)) {
	first, end := U32(kind*queueBytes), GP64()
	MOVQ(s.ends().Offset(8*kind), end)
	CMPQ(end, first)
	JEQ(s.to("served"))
	MOVQ(first, s.ends().Offset(8*kind))
	MOVB(U8(1), busy)
	if kind == nodeKind && s.avx512 {
		s.constants = loadWideConstants()
	}
	eachTurn := func(label string, body func(walk Register)) {
		walk := GP64()
		MOVL(first, s.at.As32())
		s.label(label)
		MOVL(s.turn(s.at, "walk"), walk.As32())
		LEAQ(Mem{Base: s.batch, Index: walk, Scale: 1}, s.q)
		MOVQ(s.walk("head"), s.top)
		body(walk.As32())
		MOVQ(s.top, s.walk("head"))
		ADDQ(U8(turnBytes), s.at)
		CMPQ(s.at, end)
		JNE(s.to(label))
	}
	eachTurn("step", func(Register) { step(s) })
	eachTurn("requeue", s.requeue)
	s.label("served")
}

func (s server) ends() Mem { return field(s.batch, "Batch_ends") }

func (s server) turn(at Register, name string) Mem {
	return field(s.batch, "Batch_queues+turn_"+name).Idx(at, 1)
}

// address returns that of what the ray at hand visits.
func (s server) address() Register { return copyOf(s.turn(s.at, "address"), GP64()) }

// requeue pops a ref, and asks memory for it, which has the other rays' steps to deliver in.
// A ray that comes back to the same queue takes a place that has been read already.
func (s server) requeue(walk Register) {
	SUBQ(U8(4), s.top)
	MOVL(Mem{Base: s.top}, s.next.As32())
	kind, place, t, address := s.kindOf(s.next), GP64(), s.tree(), s.next
	MOVQ(s.ends().Idx(kind, 8), place)
	MOVL(s.next.As32(), s.turn(place, "next"))
	MOVL(walk, s.turn(place, "walk"))
	SHRL(U8(kindBits), address.As32())
	IMULQ(field(t, "Tree_strides").Idx(kind, 8), address)
	ADDQ(field(t, "Tree_starts").Idx(kind, 8), address)
	MOVQ(address, s.turn(place, "address"))
	ADDQ(U8(turnBytes), place)
	MOVQ(place, s.ends().Idx(kind, 8))
	for line := range 4 {
		PREFETCHT0(Mem{Base: address, Disp: 64 * line})
	}
}

func (walker) kindOf(ref GPVirtual) GPVirtual {
	kind := GP64()
	MOVL(ref.As32(), kind.As32())
	ANDL(U8(kindMask), kind.As32())
	return kind
}

// stackIfHit sends the ray to a queue of hits, if the flags say "not zero".
func (s server) stackIfHit(hitKind int) {
	above := GP64()
	MOVL(U32(hitKind), Mem{Base: s.top})
	LEAQ(Mem{Base: s.top, Disp: 4}, above)
	CMOVQNE(above, s.top)
}

func (s server) visitNode() {
	var enter, leave, order VecVirtual
	n := s.address()
	if s.avx512 {
		enter, leave, order = s.crossChildrenWide(n)
	} else {
		enter, leave = s.loadSlabRay().crossChildren(n)
		order = s.order(n)
		enter, leave = result(VPERMPS, enter, order), result(VPERMPS, leave, order)
	}
	s.keep(s.top, result(VPERMD, field(n, "node_children"), order), enter, leave, nil)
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

// cull drops from the stack what lies beyond the limit.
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
}

func (s server) visitPacket(kind packets) {
	p := s.address()
	c := s.crossPacket(p, kind)
	t := c.distances(s.walk("values"))
	met := result(VANDPD, c.inside, s.inRange(t))
	MOVL(s.turn(s.at, "next"), s.next.As32())
	MOVL(s.next.As32(), s.walk("crossed"))
	ADDQ(U32(kind.owners()), p)
	MOVQ(p, s.walk("owners"))
	lanes := GP32()
	VMOVMSKPD(met, lanes)
	MOVL(lanes, s.walk("parts"))
	TESTL(lanes, lanes)
	s.stackIfHit(packetHitKind)
}

func (s server) visitSolid(cross func(solid Register, mayBranch bool) solidCrossing) {
	solid := s.address()
	c := cross(solid, false)
	VMOVSD(c.t.AsX(), s.walk("values"))
	MOVL(c.part().As32(), s.walk("parts"))
	MOVQ(solid, s.walk("owners"))
	VTESTPD(c.met, c.met)
	s.stackIfHit(solidHitKind)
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
	s.stack(done)
	s.label("stepped")
}

// enterInstance fits the ray to the instance's tree, with the way out below its root on the stack.
func (s server) enterInstance() {
	in := s.address()
	owner := s.admitInstance(in)
	MOVL(s.turn(s.at, "next"), s.next.As32())
	MOVL(s.next.As32(), s.walk("instance"))
	MOVL(owner.As32(), s.walk("owner"))
	MOVQ(copyOf(field(in, "instance_tree"), GP64()), s.treeAt)
	s.stack(outsideKind)
	s.prepare(s.intoInstance(in))
	s.stack(nodeKind)
	s.label("resume")
	s.label("done")
}

// leaveInstance fits the ray to the tree that is searched. Rays also start here.
func (s server) leaveInstance() {
	MOVQ(Load(Param("t"), GP64()), s.treeAt)
	MOVL(U32(0), s.walk("instance"))
	s.narrowBounds()
	s.prepare(s.worldRay(loadSettled))
	JMP(s.to("stepped"))
	s.label("done")
	s.stack(done)
	s.label("stepped")
}
