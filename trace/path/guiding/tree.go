package guiding

import "irradia/internal/geom"

// A Key is a place and a normal.
type Key [6]float32

// KeyOf returns the key of one side of a surface.
func KeyOf(p, normal geom.Vec) Key {
	return Key{float32(p.X), float32(p.Y), float32(p.Z), float32(normal.X), float32(normal.Y), float32(normal.Z)}
}

// A tree sorts keys into numbered leaves.
type tree struct {
	nodes  []node // a node's first child follows it
	leaves int32
}

type node struct {
	split float32
	axis  int32 // -1 for a leaf
	next  int32 // its second child, or its number as a leaf
}

const (
	// leafSize is the most records in a leaf. With fewer, the noise of its histogram would outweigh the detail.
	leafSize = 2500

	// Records are parted by place once no component of their normals has more variance than this.
	alikeNormals = 0.08
)

func (t *tree) find(key *Key) (leaf int32) {
	for i := int32(0); ; {
		switch n := &t.nodes[i]; {
		case n.axis < 0:
			return n.next
		case key[n.axis] < n.split:
			i++
		default:
			i = n.next
		}
	}
}

// build appends the tree of some records. It sorts them, and tells each its leaf.
func (t *tree) build(records []Record) {
	index, n, low := len(t.nodes), node{}, 0
	t.nodes = append(t.nodes, node{axis: -1, next: t.leaves})
	if len(records) > leafSize {
		n.axis, n.split = splitOf(records)
		for i := range records {
			if records[i].From[n.axis] < n.split {
				records[low], records[i], low = records[i], records[low], low+1
			}
		}
	}
	if low == 0 || low == len(records) {
		for i := range records {
			records[i].from = t.leaves
		}
		t.leaves++
		return
	}
	t.build(records[:low])
	n.next = int32(len(t.nodes))
	t.build(records[low:])
	t.nodes[index] = n
}

// splitOf returns the axis along which records are to be parted, and their mean on it. It looks at a few of them.
func splitOf(records []Record) (axis int32, mean float32) {
	const samples = 128
	var means, squares [6]float64
	first := records[0].From
	for i := range samples {
		for k, x := range records[i*len(records)/samples].From {
			d := float64(x - first[k])
			means[k], squares[k] = means[k]+float64(d/samples), squares[k]+float64(geom.Square(d)/samples)
		}
	}
	variances := func(from int) geom.Vec {
		of := func(k int) float64 { return squares[k] - geom.Square(means[k]) }
		return geom.V(of(from), of(from+1), of(from+2))
	}
	k := variances(0).MainAxis()
	if normals := variances(3); normals.MaxAbs() > alikeNormals {
		k = 3 + normals.MainAxis()
	}
	return int32(k), first[k] + float32(means[k])
}
