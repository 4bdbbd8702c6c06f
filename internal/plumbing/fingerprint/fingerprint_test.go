package fingerprint

import (
	"slices"
	"strings"
	"testing"
)

type point struct{ x, z float32 }

type padded struct {
	flag  bool
	value float64
}

type model struct {
	name    string
	points  []point
	padded  []padded
	corners [2]point
	next    *model
	any     any
	table   map[string]int
	derived func() `hash:"-"`
}

type metres float64

func example() *model {
	return &model{
		name:   "a",
		points: make([]point, 1000),
		padded: []padded{{true, 1}},
		next:   &model{name: "b"},
		any:    1.5,
		table:  map[string]int{"a": 1, "b": 2, "c": 3},
	}
}

func TestEveryChangeCounts(t *testing.T) {
	changes := map[string]func(*model){
		"nothing":     func(*model) {},
		"string":      func(m *model) { m.name = "b" },
		"last point":  func(m *model) { m.points[999].z = 1 },
		"length":      func(m *model) { m.points = m.points[:999] },
		"bool":        func(m *model) { m.padded[0].flag = false },
		"array":       func(m *model) { m.corners[1].x = 1 },
		"pointee":     func(m *model) { m.next.name = "" },
		"nil pointer": func(m *model) { m.next = nil },
		"type":        func(m *model) { m.any = metres(1.5) },
		"nil any":     func(m *model) { m.any = nil },
		"map":         func(m *model) { m.table["a"], m.table["b"] = 2, 1 },
	}
	seen := map[uint64]string{}
	for name, change := range changes {
		m := example()
		change(m)
		if other, ok := seen[Of(m)]; ok {
			t.Errorf("changing %s and changing %s give one fingerprint", name, other)
		}
		seen[Of(m)] = name
	}
}

func TestOnlyContentsCount(t *testing.T) {
	a, b := example(), example()
	b.derived = func() {}
	var h Hasher
	for range 3 {
		if shared, separate := h.Of(a, a), Of(a, b); shared != separate {
			t.Fatalf("shared values give %x, equal ones %x", shared, separate)
		}
		h.Age()
	}
}

func TestSharedDataIsReadOnce(t *testing.T) {
	type tree struct{ left, right *tree }
	root := &tree{}
	for range 60 { // 2⁶⁰ leaves if unfolded
		root = &tree{root, root}
	}
	var h Hasher
	h.Of(root)
	h.Age()
	first := h.steps
	h.Of(root)
	if again := h.steps - first; again > 2 {
		t.Errorf("the next frame took %d steps, want at most 2", again)
	}
}

func TestMemoryDoesNotGrow(t *testing.T) {
	var h Hasher
	for range 100 {
		h.Of(example())
		h.Age()
	}
	if kept := len(h.recent) + len(h.older); kept > 3 {
		t.Errorf("%d values are remembered, want only the last frame's", kept)
	}
}

func TestUntaggedFunctionIsRefused(t *testing.T) {
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "func()") {
			t.Errorf("panic = %q, want one that names the type", message)
		}
	}()
	Of(struct{ f func() }{func() {}})
}

func BenchmarkMillionPoints(b *testing.B) {
	points := make([]point, 1e6)
	for b.Loop() {
		Of(points)
	}
}

type older struct {
	Width, Height float64 `hash:"width,height"`
	Corners       []struct {
		X, Y float64 `hash:"x,y"`
	} `hash:"corners"`
}

type newer struct {
	Added   *int `hash:"added"`
	Outline []struct {
		Up     float64 `hash:"y"`
		Across float64 `hash:"x"`
		Weight float32 `hash:"weight"`
	} `hash:"corners"`
	Size struct {
		Tall float64 `hash:"height"`
		Wide float64 `hash:"width"`
	} `hash:"inline"`
	area float64 `hash:"-"`
}

func (older) HashName() string  { return "shape/box" }
func (*newer) HashName() string { return "shape/box" }

func TestTheCodeMayChangeUnderAFingerprint(t *testing.T) {
	was, is := older{Width: 1, Height: 2}, &newer{area: 2}
	was.Corners, is.Outline = slices.Grow(was.Corners, 1)[:1], slices.Grow(is.Outline, 1)[:1]
	was.Corners[0].X, is.Outline[0].Across, is.Size.Wide, is.Size.Tall = 3, 3, 1, 2
	same := func() (now, v1 bool) {
		return Of(was, []any{was}) == Of(is, []any{is}), new(V1).Of("box", &was) == new(V1).Of("box", is)
	}
	if now, v1 := same(); !now || !v1 {
		t.Errorf("after renaming, moving and adding fields, the fingerprint is the same: %t; that of version 1: %t", now, v1)
	}
	for name, flip := range map[string]func(){
		"a new field":       func() { is.Added = map[bool]*int{true: new(int)}[is.Added == nil] },
		"one in a slice":    func() { is.Outline[0].Weight = 1 - is.Outline[0].Weight },
		"swapping two over": func() { is.Size.Wide, is.Size.Tall = is.Size.Tall, is.Size.Wide },
	} {
		flip()
		if now, v1 := same(); now || v1 {
			t.Errorf("%s does not count", name)
		}
		flip()
	}
}

func TestHoldersOfACheapValueAreNotRemembered(t *testing.T) {
	type holder struct {
		own    [worthRemembering * 2 / 3]int
		shared *[worthRemembering * 2 / 3]int
	}
	shared := &[worthRemembering * 2 / 3]int{1, 2, 3}
	sharing, apart := make([]*holder, 10_000), make([]*holder, 10_000)
	for i := range sharing {
		sharing[i], apart[i] = &holder{shared: shared}, &holder{shared: new(*shared)}
		sharing[i].own[0], apart[i].own[0] = i, i
	}
	var h Hasher
	if h.Of(sharing) != Of(apart) {
		t.Error("the fingerprint depends on what is shared")
	}
	if len(h.recent) > len(sharing)/10 {
		t.Errorf("%d values are remembered", len(h.recent))
	}
}

func TestUnstoredFieldCountsOutsideFilesAlone(t *testing.T) {
	type settings struct {
		Rays    int `hash:"rays"`
		Samples int `hash:"samples" stored:"-" v1:"-"`
	}
	before, after, stored := settings{1, 0}, settings{1, 50}, Hasher{Stored: true}
	if Of(before) == Of(after) {
		t.Error("it does not count at all")
	}
	if stored.Of(before) != stored.Of(after) || new(V1).Of("settings", before) != new(V1).Of("settings", after) {
		t.Error("it counts for stored files")
	}
}
