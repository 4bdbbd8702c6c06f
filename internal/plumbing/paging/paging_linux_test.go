package paging

import (
	"os"
	"runtime"
	"slices"
	"testing"
	"time"
)

func counting(n int) []uint32 {
	data := make([]uint32, n)
	for i := range data {
		data[i] = uint32(i)
	}
	return data
}

// eventually waits for what another goroutine does.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never saw that " + what)
		}
	}
}

func TestArraysPastTheBudgetLeaveMemoryAndKeepTheirContents(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	pool, owner, small, large := NewPool(2<<20), new(*int), counting(1<<17), counting(1<<23)
	if kept := Keep(pool, owner, small); &kept[0] != &small[0] {
		t.Error("an array within the budget has moved")
	}
	before, kept := residentInFiles(), Keep(pool, owner, large)
	for range 2 {
		if &kept[0] == &large[0] || !slices.Equal(kept, large) {
			t.Fatal("want an equal copy of an array past the budget")
		}
		eventually(t, "its pages were given back", func() bool { return residentInFiles()-before < 8<<20 })
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 {
		t.Errorf("%v would outlast a crash", left)
	}
	runtime.KeepAlive(owner)
	eventually(t, "the pool was empty once the owner had gone", func() bool {
		runtime.GC()
		pool.files.Lock()
		defer pool.files.Unlock()
		return pool.onHeap.Load() == 0 && !pool.files.watched
	})
}

func TestWithoutAScratchFolderArraysStay(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir()+"/missing")
	data := counting(1 << 17)
	if kept := Keep(NewPool(0), new(*int), data); &kept[0] != &data[0] {
		t.Error("the array has moved")
	}
}

func TestArraysUnderWayShareHalfOfTheBudget(t *testing.T) {
	pool := NewPool(400)
	release := pool.Reserve(60)
	if pool.making.TryAcquire(2 * 60) {
		t.Error("there is room for a second array")
	}
	release()
	pool.Reserve(1 << 30)() // one that is larger than all waits for no more than that
}
