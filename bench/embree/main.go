//go:build unix

// Embree times irradia's rays beside Embree's, on one thread:
//
//	go run -tags embree ./bench/embree [SCENE ...]
//
// The rays are incoherent: they follow diffuse paths from the camera, and are shuffled. Shadow rays join two of
// their origins. Embree gets boxes as triangles, and no other shape. It needs Debian's libembree-dev, or
// Embree 4 and the tag embree4 too.
package main

import (
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"

	"irradia/internal/geom"
	"irradia/internal/plumbing/simd"
	"irradia/internal/sampling"
	"irradia/scenes"
	"irradia/scenes/formats"
	"irradia/scenes/pov"
	"irradia/scenes/world"
)

const rayCount, fan, rounds = 200_000, 200, 5

func main() {
	log.SetFlags(0)
	if embreeVersion == "" {
		fmt.Println("Rays beside Embree: skipped, since Embree is not installed or the tag embree is missing")
		return
	}
	runtime.GOMAXPROCS(1)
	fmt.Printf("Speed beside Embree %s, in batches of %d and for lone rays\n", embreeVersion, fan)
	fmt.Printf("%-13s %9s %9s %8s %10s", "scene", "triangles", "build ms", "query", "Embree ns")
	for _, way := range ways {
		fmt.Printf(" %9s", way.name)
	}
	fmt.Println()
	if len(os.Args) == 1 {
		eye := geom.V(0, 0, -0.95)
		compare("room", room(cube()), eye)
		compare("small knot", append(room(cube())[:1], knot(100, 5)), eye)
		compare("large knot", append(room(cube())[:1], knot(10_000, 50)), eye)
	}
	for _, path := range os.Args[1:] {
		scene, err := read(path)
		if err != nil {
			log.Fatal(err)
		}
		compare(filepath.Base(path), scene.Objects, scene.Camera.Location)
	}
}

func read(path string) (*scenes.Scene, error) {
	if !formats.IsModel(path) {
		scene, _, err := new(pov.Reader).Read(context.Background(), path, pov.Options{})
		return scene, err
	}
	m, err := formats.Read(path, formats.Options{})
	if err != nil {
		return nil, err
	}
	return m.Staged(1).Scene(0, 1), nil
}

// A way is one in which irradia traces rays, with at most the given instructions.
type way struct {
	name                  string
	batches, avx2, avx512 bool
}

var ways = []way{{"batches", true, true, true}, {"with AVX2", true, true, false}, {"lone rays", false, true, true}, {"plain Go", false, false, false}}

func compare(name string, objects []*scenes.Object, eye geom.Vec) {
	start := cpuTime()
	w := world.New(objects, nil)
	build := cpuTime() - start
	triangles, leftOut := corners(w)
	if len(triangles) == 0 {
		log.Fatalf("%s has no box and no triangle", name)
	}
	peer, rays := newEmbree(triangles), diffuseRays(w, eye)
	for _, query := range []string{"nearest", "shadow"} {
		shadow := query == "shadow"
		if shadow {
			for k := range rays {
				rays[k].Dir, rays[k].TMax = rays[(k+1)%len(rays)].Origin.Sub(rays[k].Origin).Scale(0.999), 1
			}
		}
		tasks := []func() int{peer.tracer(rays, shadow)}
		for _, way := range ways {
			tasks = append(tasks, func() int { return way.trace(w, rays, shadow) })
		}
		times, hits := fastest(tasks)
		if slices.Min(hits[1:]) != slices.Max(hits[1:]) || leftOut == 0 && math.Abs(float64(hits[0]-hits[1])) > rayCount/1000 {
			log.Fatalf("%s: the counts of hits differ: %v", name, hits)
		}
		fmt.Printf("%-13s %9d %9.1f %8s %10.0f", name, len(triangles)/3, build.Seconds()*1000, query, float64(times[0])/rayCount)
		for _, ours := range times[1:] {
			fmt.Printf(" %8.2fx", float64(times[0])/float64(ours))
		}
		fmt.Println()
	}
}

// trace returns the number of rays that hit something.
func (way way) trace(w *world.World, rays []world.Segment, shadow bool) (count int) {
	defer func(avx2, avx512 bool) { simd.AVX2, simd.AVX512 = avx2, avx512 }(simd.AVX2, simd.AVX512)
	simd.AVX2, simd.AVX512 = simd.AVX2 && way.avx2, simd.AVX512 && way.avx512
	var hits [fan]world.Hit
	var sights [fan]world.Sight
	for rays := range slices.Chunk(rays, fan) {
		switch {
		case way.batches && shadow:
			w.SightAll(rays, 0, sights[:])
		case way.batches:
			w.IntersectAll(rays, 0, hits[:])
		case shadow:
			for i, r := range rays {
				sights[i] = w.Sight(r.Ray, r.TMax, 0)
			}
		default:
			for i, r := range rays {
				hits[i].Surface = nil
				w.Intersect(r.Ray, r.TMax, 0, &hits[i])
			}
		}
		for i := range rays {
			if sights[i] != world.Clear || hits[i].Surface != nil {
				count++
			}
		}
	}
	return count
}

// diffuseRays start far enough off their surfaces for Embree's float32.
func diffuseRays(w *world.World, eye geom.Vec) (rays []world.Segment) {
	rng := rand.New(rand.NewPCG(1, 2))
	pair := func() geom.Vec2 { return geom.Vec2{X: rng.Float64(), Y: rng.Float64()} }
	for len(rays) < rayCount {
		r := geom.Ray{Origin: eye, Dir: sampling.Sphere(pair())}
		var hit world.Hit
		for bounce := 0; bounce < 4 && w.Intersect(r, math.Inf(1), 0, &hit); bounce++ {
			normal := hit.Normal.Scale(-math.Copysign(1, hit.Normal.Dot(r.Dir)))
			r.Origin = hit.Point.AddScaled(normal, 1e-5*hit.Point.MaxAbs())
			r.Dir = sampling.About(normal, sampling.CosineHemisphere(pair()))
			rays = append(rays, world.Segment{Ray: r, TMax: math.Inf(1)})
		}
	}
	rng.Shuffle(len(rays), func(i, j int) { rays[i], rays[j] = rays[j], rays[i] })
	return rays[:rayCount]
}

// fastest runs the tasks in turn, so that they suffer other load alike, and returns each one's least CPU time and its result.
func fastest(tasks []func() int) (least []time.Duration, results []int) {
	least, results = make([]time.Duration, len(tasks)), make([]int, len(tasks))
	for round := range rounds {
		for turn := range tasks {
			i := [2]int{turn, len(tasks) - 1 - turn}[round%2] // to and fro, since each inherits the caches of the one before
			start := cpuTime()
			results[i] = tasks[i]()
			if took := cpuTime() - start; round == 0 || took < least[i] {
				least[i] = took
			}
		}
	}
	return least, results
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		log.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
