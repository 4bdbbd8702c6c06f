package main

import (
	"math"

	//revive:disable:dot-imports Assembly reads best without prefixes.
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

var (
	one       = constant("one", math.Float64bits(1))
	minusOne  = constant("minusOne", math.Float64bits(-1))
	zero      = constant("zero", 0)
	leastDir  = constant("leastDir", math.Float64bits(0x1p-1000))
	tie       = constant("tie", math.Float64bits(0x1p-41))
	magnitude = constant("magnitude", 1<<63-1)
)

// constant returns a vector with the same bits in its four lanes.
func constant(name string, bits uint64) Mem {
	vector := GLOBL(name, RODATA|NOPTR)
	for lane := range 4 {
		DATA(8*lane, U64(bits))
	}
	return vector
}

// choose takes each lane from yes if it is set in condition, and else from no.
func choose(condition, yes, no Op) VecVirtual {
	chosen := YMM()
	VBLENDVPD(condition, yes, no, chosen)
	return chosen
}

// leaf returns the address of the leaf at hand, in one of the tree's slices.
func (w walker) leaf(slice string, bytes int) Register {
	address := GP64()
	MOVQ(w.next, address)
	SHRQ(U8(kindBits), address)
	IMUL3Q(U32(bytes), address, address)
	ADDQ(w.slice(slice), address)
	return address
}

// intoSolid returns the ray in a solid's space, with the axes in the lanes.
func (w walker) intoSolid(solid Register) (origin, dir VecVirtual) {
	var columns [3]VecVirtual
	for i := range columns {
		columns[i] = result(VMOVUPD, field(solid, "solid_columns").Offset(32*i))
	}
	transform := func(v Mem) VecVirtual {
		term := func(i int) VecVirtual { return result(VMULPD, columns[i], spread64(v.Offset(8*i))) }
		return result(VADDPD, result(VADDPD, term(0), term(1)), term(2))
	}
	dir = result(VADDPD, leastDir, transform(w.query("Dir")))
	return result(VADDPD, field(solid, "solid_columns").Offset(3*32), transform(w.query("Origin"))), dir
}

// dot puts (x + y) + z of the products in every lane.
func dot(a, b Op) VecVirtual {
	products := result(VMULPD, a, b)
	lane := func(i U8) VecVirtual { return result(VPERMPD, i*0b01010101, products) }
	return result(VADDPD, result(VADDPD, lane(0), lane(1)), lane(2))
}

// overLanes puts the least or the most of the lanes in all of them.
func overLanes(op func(...Op), v VecVirtual) VecVirtual {
	pairs := result(op, v, result(VPERMILPD, U8(0b0101), v))
	return result(op, pairs, result(VPERMPD, U8(0b01001110), pairs))
}

// inRange tells which distances lie between tMin and Limit.
func (w walker) inRange(t VecVirtual) VecVirtual {
	return result(VANDPD, compare(VCMPPD, t, greater, spread64(w.query("tMin"))), compare(VCMPPD, t, less, spread64(w.query("Limit"))))
}

// A solidCrossing has the same values in all lanes.
type solidCrossing struct {
	t, met VecVirtual
	part   func() GPVirtual
}

// crossBall and crossCube jump to resume for some misses, if they may branch.
func (w walker) crossBall(solid Register, mayBranch bool) solidCrossing {
	origin, dir := w.intoSolid(solid)
	inverse := result(VDIVPD, dot(dir, dir), result(VMOVUPD, one))
	past := result(VMULPD, dot(origin, dir), inverse)
	closest := result(VSUBPD, result(VMULPD, dir, past), origin)
	depth := result(VSUBPD, dot(closest, closest), result(VMOVUPD, one))
	pierced := compare(VCMPPD, depth, greater, zero)
	if mayBranch {
		VTESTPD(pierced, pierced)
		JZ(w.to("resume"))
	}
	half := result(VSQRTPD, result(VMULPD, depth, inverse))
	enter, leave := result(VSUBPD, half, result(VSUBPD, past, result(VMOVUPD, zero))), result(VSUBPD, past, half)
	t := choose(compare(VCMPPD, enter, lessOrEqual, spread64(w.query("tMin"))), leave, enter)
	return solidCrossing{t, result(VANDPD, pierced, w.inRange(t)), func() GPVirtual {
		part := GP64()
		MOVL(U32(0), part.As32())
		return part
	}}
}

func (w walker) crossCube(solid Register, mayBranch bool) solidCrossing {
	origin, dir := w.intoSolid(solid)
	inverse := result(VDIVPD, dir, result(VMOVUPD, one))
	if mayBranch { // Most misses are rays that have just left this cube. They need not wait for the division.
		past := compare(VCMPPD, result(VXORPD, origin, result(VANDPD, sign, dir)), greater, one)
		VTESTPD(past, past)
		JNZ(w.to("resume"))
	}
	low := result(VMULPD, inverse, result(VSUBPD, origin, result(VMOVUPD, minusOne)))
	high := result(VMULPD, inverse, result(VSUBPD, origin, result(VMOVUPD, one)))
	enters, leaves := result(VMINPD, low, high), result(VMAXPD, low, high)
	enter, leave := overLanes(VMAXPD, enters), overLanes(VMINPD, leaves)
	within := compare(VCMPPD, enter, lessOrEqual, spread64(w.query("tMin")))
	t := choose(within, leave, enter)
	return solidCrossing{t, result(VANDPD, compare(VCMPPD, enter, lessOrEqual, leave), w.inRange(t)), func() GPVirtual {
		part, onHighSide := GP64(), GP32()
		VMOVMSKPD(compare(VCMPPD, choose(within, leaves, enters), equal, t), part.As32())
		TZCNTL(part.As32(), part.As32())
		VMOVMSKPD(result(VXORPD, within, dir), onHighSide)
		BTL(part.As32(), onHighSide)
		ADCL(part.As32(), part.As32())
		return part
	}}
}

func (w walker) testSolid(name string, cross func(solid Register, mayBranch bool) solidCrossing) {
	solid, owner := w.leaf("solids", solidBytes), GP64()
	c := cross(solid, true)
	VTESTPD(c.met, c.met)
	JZ(w.to("resume"))
	MOVL(field(solid, "solid_owner"), owner.As32())
	w.offer(name, c.t.AsX(), owner, c.part(), "resume")
	MOVL(U32(0), w.query("leaf"))
	JMP(w.to("resume"))
}

// packets are one of the tree's two slices of triangles.
type packets struct {
	slice string
	row   int         // the bytes of one coordinate of one corner in all lanes
	load  func(...Op) // widens a row
}

var narrowPackets, widePackets = packets{"packets", 16, VCVTPS2PD}, packets{"wides", 32, VMOVUPD}

func (p packets) owners() int { return 9 * p.row }
func (p packets) bytes() int  { return p.owners() + 32 }

// A packetCrossing has the triangles in the lanes.
type packetCrossing struct {
	inside VecVirtual
	// distances returns t, and spills the query's three weights and t.
	distances func(values Mem) VecVirtual
}

func (w walker) crossPacket(p Register, kind packets) packetCrossing {
	var rows [3]GPVirtual
	var origin, x, y, z [3]VecVirtual
	for axis := range 3 {
		rows[axis], origin[axis] = GP64(), spread64(w.view("origin").Offset(8*axis))
		IMUL3L(U32(3*kind.row), w.view("axes").Offset(4*axis), rows[axis].As32())
	}
	shearX, shearY := spread64(w.view("shear")), spread64(w.view("shear").Offset(8))
	for corner := range 3 {
		relative := func(axis int) VecVirtual {
			return result(VSUBPD, origin[axis], result(kind.load, Mem{Base: p, Index: rows[axis], Scale: 1, Disp: corner * kind.row}))
		}
		z[corner] = relative(2)
		x[corner] = result(VSUBPD, result(VMULPD, shearX, z[corner]), relative(0))
		y[corner] = result(VSUBPD, result(VMULPD, shearY, z[corner]), relative(1))
	}
	edge := func(from, to int) VecVirtual {
		return result(VSUBPD, result(VMULPD, y[to], x[from]), result(VMULPD, x[to], y[from]))
	}
	ofA, ofB, ofC := edge(1, 2), edge(2, 0), edge(0, 1)
	least, most := result(VMINPD, ofC, result(VMINPD, ofB, ofA)), result(VMAXPD, ofC, result(VMAXPD, ofB, ofA))
	inside := result(VORPD, compare(VCMPPD, least, greaterOrEqual, zero), compare(VCMPPD, most, lessOrEqual, zero))
	return packetCrossing{inside, func(values Mem) VecVirtual {
		sum := result(VADDPD, ofC, result(VADDPD, ofB, ofA))
		depth := result(VADDPD, result(VADDPD, result(VMULPD, ofA, z[0]), result(VMULPD, ofB, z[1])), result(VMULPD, ofC, z[2]))
		t := result(VDIVPD, sum, result(VMULPD, depth, spread64(w.view("shear").Offset(16))))
		for i, v := range []VecVirtual{ofB, ofC, sum, t} {
			VMOVUPD(v, values.Offset(32*i))
		}
		return t
	}}
}

func (w walker) testPacket(kind packets) {
	p := w.leaf(kind.slice, kind.bytes())
	c := w.crossPacket(p, kind)
	VTESTPD(c.inside, c.inside)
	JZ(w.to("resume"))
	values, lanes := AllocLocal(4*32), GP32()
	VMOVMSKPD(result(VANDPD, c.inside, compare(VCMPPD, c.distances(values), greater, spread64(w.query("tMin")))), lanes)
	w.offerLanes(kind.slice+"_lane", lanes, Mem{Base: p, Disp: kind.owners()}, values)
}

// offerLanes offers the hits in some lanes of the packet at hand, and jumps to resume.
func (w walker) offerLanes(label string, lanes Register, owners, values Mem) {
	w.label(label)
	lane, owner, face, t := GP64(), GP64(), GP64(), XMM()
	TZCNTL(lanes, lane.As32())
	JCS(w.to("resume"))
	BLSRL(lanes, lanes)
	VMOVSD(values.Offset(96).Idx(lane, 8), t)
	VUCOMISD(w.query("Limit"), t)
	JCC(w.to(label))
	MOVL(owners.Idx(lane, 4), owner.As32())
	MOVL(owners.Idx(lane, 4).Offset(16), face.As32())
	if w.within != nil {
		CMPL(w.within.self, U8(0))
		CMOVLNE(w.within.owner, owner.As32())
	}
	w.offer(label, t, owner, face, label)
	MOVL(w.next.As32(), w.query("leaf"))
	if w.within != nil {
		MOVL(w.within.self, face.As32())
		MOVL(face.As32(), w.query("within"))
	} else {
		MOVL(U32(0), w.query("within"))
	}
	MOVQ(lane, w.query("lane"))
	for i := range 3 {
		VMOVSD(values.Offset(32*i).Idx(lane, 8), t)
		VMOVSD(t, w.query("weights").Offset(8*i))
	}
	JMP(w.to(label))
}

// offer falls through if the hit is now the nearest, and else jumps to refused or blocked. It overwrites owner.
func (w walker) offer(name string, t Register, owner GPVirtual, part Register, refused string) {
	key, tag := owner, GP64()
	MOVQ(w.query("Tags"), tag)
	MOVL(Mem{Base: tag, Index: key, Scale: 4}, tag.As32())
	TESTL(tag.As32(), w.query("Hidden"))
	JNZ(w.to(refused))
	ANDL(U32(1<<31), tag.As32())
	CMPB(w.query("Any"), U8(0))
	JEQ(w.to(name + "_nearest"))
	TESTL(tag.As32(), tag.As32())
	JZ(w.to("blocked"))
	INCQ(w.query("Veils"))
	JMP(w.to(refused))

	w.label(name + "_nearest")
	ORQ(tag, key)
	SHLQ(U8(32), key)
	ORQ(part, key)
	reach := XMM()
	VANDPD(magnitude, t, reach)
	VMULSD(tie, reach, reach)
	VADDSD(w.query("Slack"), reach, reach)
	VADDSD(t, reach, reach)
	VUCOMISD(w.query("T"), reach)
	JCS(w.to(name + "_accept"))
	CMPQ(key, w.query("key"))
	JHI(w.to(refused))
	w.label(name + "_accept")
	VMINSD(w.query("tMax"), reach, reach)
	VMOVSD(reach, w.query("Limit"))
	VCVTSD2SS(reach, reach, reach)
	VMOVSS(reach, w.bounds.Offset(4))
	VMOVSD(t, w.query("T"))
	MOVQ(key, w.query("key"))
}
