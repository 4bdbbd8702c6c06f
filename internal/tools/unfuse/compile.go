package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A build is the source of some packages, and what the arm64 compiler made of it.
type build struct {
	fset  *token.FileSet
	files []*ast.File // the chosen ones
	info  types.Info
	fused map[string]bool // by "path:line"
}

type listed struct {
	Dir, ImportPath, Export string
	GoFiles                 []string
	DepOnly                 bool
}

var (
	fusedInstruction = regexp.MustCompile(`\((.+):(\d+)\)\tFN?M(?:ADD|SUB)[SD]\t`)
	compileError     = regexp.MustCompile(`(?m)^(?:\S+\.go:\d+|go: |pattern|stat|no ).*$`)
)

func compile(dir string, patterns []string, chosen func(path string) bool) (*build, error) {
	args := []string{"list", "-deps", "-export", "-trimpath=false", "-gcflags=-S", "-json=Dir,ImportPath,Export,GoFiles,DepOnly"}
	cmd := exec.Command("go", append(args, patterns...)...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOOS=linux", "GOARCH=arm64", "CGO_ENABLED=0")
	var listing bytes.Buffer
	cmd.Stderr = &listing
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("compiling for arm64: %w\n%s", err, strings.Join(compileError.FindAllString(listing.String(), 20), "\n"))
	}
	b := &build{fset: token.NewFileSet(), fused: map[string]bool{}}
	for line := range strings.Lines(listing.String()) {
		if !strings.Contains(line, "\tFM") && !strings.Contains(line, "\tFNM") {
			continue // most lines, and quicker than the pattern
		}
		if m := fusedInstruction.FindStringSubmatch(line); m != nil && chosen(filepath.Clean(m[1])) {
			b.fused[filepath.Clean(m[1])+":"+m[2]] = true
		}
	}
	return b, b.load(json.NewDecoder(bytes.NewReader(out)), chosen)
}

// load parses and type-checks the listed packages.
func (b *build) load(list *json.Decoder, chosen func(path string) bool) error {
	b.info = types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
	}
	exports := map[string]string{}
	config := types.Config{Importer: importer.ForCompiler(b.fset, "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})}
	for list.More() {
		var p listed
		if err := list.Decode(&p); err != nil {
			return fmt.Errorf("reading the list of packages: %w", err)
		}
		if exports[p.ImportPath] = p.Export; p.DepOnly {
			continue
		}
		var files []*ast.File
		for _, name := range p.GoFiles {
			path := filepath.Join(p.Dir, name)
			file, err := parser.ParseFile(b.fset, path, nil, parser.SkipObjectResolution)
			if err != nil {
				return err
			}
			if files = append(files, file); chosen(path) {
				b.files = append(b.files, file)
			}
		}
		if _, err := config.Check(p.ImportPath, b.fset, files, &b.info); err != nil {
			return err
		}
	}
	return nil
}

func (b *build) line(pos token.Pos) string {
	p := b.fset.Position(pos)
	return fmt.Sprintf("%s:%d", p.Filename, p.Line)
}

// exact lists the functions of package math whose results IEEE 754 fixes.
var exact = strings.Fields(`Abs Ceil Copysign Dim Float32bits Float32frombits Float64bits Float64frombits Floor Frexp
	Ilogb Inf IsInf IsNaN Ldexp Logb Max Min Mod Modf NaN Nextafter Nextafter32 Pow10 Remainder Round RoundToEven Signbit Sqrt Trunc`)

// faults lists, in order, the places whose results may differ between CPUs.
func (b *build) faults() []string {
	var faults []string
	for line := range b.fused {
		faults = append(faults, line+": fused multiply-add")
	}
	for _, file := range b.files {
		for node := range ast.Preorder(file) {
			name, _ := node.(*ast.Ident)
			f, ok := b.info.Uses[name].(*types.Func)
			if !ok || f.Pkg() == nil {
				continue
			}
			if from := f.Pkg().Path(); from == "math/cmplx" || from == "math" && !slices.Contains(exact, f.Name()) {
				faults = append(faults, fmt.Sprintf("%s: %s differs between CPUs; use package geom", b.line(name.Pos()), f.FullName()))
			}
		}
	}
	slices.Sort(faults)
	return faults
}
