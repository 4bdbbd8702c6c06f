// Unfuse keeps arithmetic the same on every CPU. On some targets Go fuses x*y+z
// into one instruction that rounds once, unless the product is converted
// explicitly. Unfuse compiles for arm64, and inserts conversions on the lines
// where that happened:
//
//	go run ./internal/tools/unfuse ./trace ./lights/sphere.go
//
// Its arguments are packages, or files to confine it to. It fails if anything
// is left to do by hand, such as a call of math.Sin where geom.Sin belongs.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 2 {
		log.Fatal("usage: unfuse PACKAGE|FILE.go ...")
	}
	faults, err := unfuse(".", os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	if len(faults) > 0 {
		log.Fatal(strings.Join(faults, "\n"))
	}
}

// unfuse rewrites what args name, relative to dir, and returns the faults that remain.
func unfuse(dir string, args []string) ([]string, error) {
	patterns, chosen, err := parseArgs(dir, args)
	if err != nil {
		return nil, err
	}
	// Wrapping a product reads better than wrapping an operand, so that goes first.
	for _, pick := range []picker{products, operands} {
		b, err := compile(dir, patterns, chosen)
		if err != nil {
			return nil, err
		}
		if len(b.fused) == 0 {
			return b.faults(), nil
		}
		if err := b.rewrite(pick); err != nil {
			return nil, err
		}
	}
	b, err := compile(dir, patterns, chosen)
	if err != nil {
		return nil, err
	}
	return b.faults(), nil
}

// parseArgs returns the packages to compile, and which of their files count.
func parseArgs(dir string, args []string) (patterns []string, chosen func(path string) bool, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, nil, fmt.Errorf("finding the working folder: %w", err)
	}
	var files, confined []string
	for _, arg := range args {
		if !filepath.IsAbs(arg) {
			arg = filepath.Join(dir, arg)
		}
		if filepath.Ext(arg) == ".go" {
			files, arg = append(files, arg), filepath.Dir(arg)
			confined = append(confined, arg)
		}
		patterns = append(patterns, arg)
	}
	return patterns, func(path string) bool {
		return slices.Contains(files, path) || !slices.Contains(confined, filepath.Dir(path))
	}, nil
}
