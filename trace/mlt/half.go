package mlt

import "irradia/trace/bdpt"

// A leg is a part of a path, with the numbers that made it.
type leg struct {
	*bdpt.Leg
	numbers numbers
}

// A half is one half of a chain's path, and a proposal for it that shares its first legs.
type half struct {
	walker *bdpt.Walker
	start  func(*bdpt.Leg, bdpt.Numbers)

	legs, spares []*leg // by number; the proposal's own legs are spares
	length       int    // how many legs the half has
	kept, end    int    // the proposal has the half's legs up to kept, and spares from there to end
}

// keep proposes no change.
func (h *half) keep() { h.kept, h.end = h.length, h.length }

// propose keeps some legs, and follows others up to a length, with numbers that are a step from those that they had.
// It reports false if the half ends before the last of them starts.
func (h *half) propose(kept, length int, step float64, fresh bdpt.Sobol) bool {
	for len(h.legs) < length {
		h.legs, h.spares = append(h.legs, &leg{Leg: h.walker.NewLeg()}), append(h.spares, &leg{Leg: h.walker.NewLeg()})
	}
	for h.kept, h.end = kept, kept; h.end < length; h.end++ {
		l := h.spares[h.end]
		l.numbers = numbers{pairs: l.numbers.pairs[:0], fresh: fresh, step: step}
		if h.end < h.length {
			l.numbers.from = &h.legs[h.end].numbers
		}
		switch before := h.last(); {
		case before == nil:
			h.start(l.Leg, &l.numbers)
		case before.Arrived:
			h.walker.Extend(l.Leg, before, &l.numbers)
		default:
			return false
		}
	}
	return true
}

// last returns the proposal's last leg, or nil if it has none.
func (h *half) last() *bdpt.Leg {
	switch {
	case h.end > h.kept:
		return h.spares[h.end-1].Leg
	case h.end > 0:
		return h.legs[h.end-1].Leg
	}
	return nil
}

// accept makes the proposal the half.
func (h *half) accept() {
	for i := h.kept; i < h.end; i++ {
		h.legs[i], h.spares[i] = h.spares[i], h.legs[i]
		h.legs[i].numbers.from = nil
	}
	h.length = h.end
}
