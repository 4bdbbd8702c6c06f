package pattern

// A Laborious field or formula holds others, so the work for one point has no bound of its own.
type Laborious interface {
	// Work returns about how many patterns and operations one point takes.
	Work() float64
}

func workOf(part any) float64 {
	if l, ok := part.(Laborious); ok {
		return l.Work()
	}
	return 1
}

// Work implements [Laborious].
func (pat *Pattern) Work() float64 { return workOf(pat.Field) }

// Work implements [Laborious].
func (f Function) Work() float64 { return workOf(f.Formula) }

// MapWork returns the most work for one point of a pattern and its entries. An average
// takes them all, a list one, and any other pattern two neighbours.
func MapWork[T Laborious](pat *Pattern, entries Map[T], average bool) float64 {
	var most, all, before float64
	for _, entry := range entries {
		own := entry.Value.Work()
		most, all = max(most, before+own), all+own
		if ListLength(pat.Field) == 0 {
			before = own
		}
	}
	if average {
		return all
	}
	return pat.Work() + most
}

// ListLength returns the number of entries that a field picks from, or 0 if it blends.
func ListLength(field Field) int {
	switch field.(type) {
	case Checker, Brick, Object:
		return 2
	case Hexagon:
		return 3
	case Square:
		return 4
	case Triangular, Cubic:
		return 6
	}
	return 0
}
