// Package guiding learns how much light arrives at matte surfaces, and from where, so that paths can be sent there.
//
// A kd-tree over place and normal has a histogram in each leaf (after Müller et al., Practical Path Guiding for
// Efficient Light-Transport Simulation, 2017). That is over the random numbers with which a surface draws its
// direction, so it holds the cosine too. No direction is left out: a poor guide adds noise, but no bias.
package guiding

import "irradia/internal/geom"

// A Record tells what a ray from a matte surface has met.
type Record struct {
	From, To Key
	Light    float32 // what it has seen, but for the light that rays from To would find
	Albedo   float32 // the share of that light which it would see; 0 if it has met nothing matte
	Density  float32 // of the point that drew it
	Bin      uint8   // of that point

	from, to int32 // the leaves of the keys
}

// A Guide holds a leaf for any key. It never changes.
type Guide struct {
	tree   tree
	leaves []Leaf
}

// A Leaf is what a guide knows of some keys.
type Leaf struct {
	Light float64 // the mean radiance that their rays find
	Warp
}

// At returns the leaf of a key.
func (g *Guide) At(key *Key) *Leaf { return &g.leaves[g.tree.find(key)] }

// New returns the guide that some records teach. It reorders them.
func New(records []Record) *Guide {
	g := new(Guide)
	g.tree.build(records)
	g.leaves = make([]Leaf, g.tree.leaves)
	for i := range records {
		records[i].to = g.tree.find(&records[i].To)
	}
	// What a single path brings from afar is mostly noise. So light is passed between the leaves instead, as in radiosity.
	const bounces = 6
	for range bounces {
		g.bounce(records)
	}
	squares := make([]histogram, len(g.leaves))
	for i := range records {
		r := &records[i]
		squares[r.from][r.Bin/side][r.Bin%side] += geom.Square(g.arriving(r)) / float64(r.Density)
	}
	for i := range g.leaves {
		g.leaves[i].Warp = newWarp(&squares[i])
	}
	return g
}

// bounce gives each leaf the mean light of its records.
func (g *Guide) bounce(records []Record) {
	sums := make([]struct{ light, weight float64 }, len(g.leaves))
	for i := range records {
		r, sum := &records[i], &sums[records[i].from]
		weight := 1 / float64(r.Density)
		sum.light, sum.weight = sum.light+float64(weight*g.arriving(r)), sum.weight+weight
	}
	for i, sum := range sums {
		g.leaves[i].Light = sum.light / max(sum.weight, 1)
	}
}

func (g *Guide) arriving(r *Record) float64 {
	return float64(r.Light) + float64(float64(r.Albedo)*g.leaves[r.to].Light)
}
