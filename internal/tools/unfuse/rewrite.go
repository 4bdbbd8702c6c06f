package main

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/format"
	"go/token"
	"go/types"
	"math"
	"os"
	"slices"
)

// A picker returns what to wrap for one term of a fused sum.
type picker func(s *survey, term ast.Expr) []ast.Expr

// A survey knows where the values of local variables and functions come from.
type survey struct {
	*build
	sources map[types.Object][]ast.Expr
	terms   []ast.Expr                   // of the sums on fused lines
	targets map[ast.Expr]*ast.AssignStmt // the terms that stand before += or -=
}

func (b *build) rewrite(pick picker) error {
	s := &survey{build: b, sources: map[types.Object][]ast.Expr{}, targets: map[ast.Expr]*ast.AssignStmt{}}
	for _, file := range b.files {
		for node := range ast.Preorder(file) {
			s.note(node)
		}
	}
	wraps := map[*token.File]map[ast.Expr]bool{}
	for _, term := range s.terms {
		for _, e := range pick(s, term) {
			file := b.fset.File(e.Pos())
			if wraps[file] == nil {
				wraps[file] = map[ast.Expr]bool{}
			}
			wraps[file][e] = true
		}
	}
	for file, exprs := range wraps {
		if err := s.wrap(file, exprs); err != nil {
			return err
		}
	}
	return nil
}

func (s *survey) note(node ast.Node) {
	switch n := node.(type) {
	case *ast.BinaryExpr:
		doubles := n.Op == token.MUL && (s.constant(n.X) == 2 || s.constant(n.Y) == 2)
		if (n.Op == token.ADD || n.Op == token.SUB || doubles) && s.fused[s.line(n.OpPos)] {
			s.terms = append(s.terms, n.X, n.Y)
		}
	case *ast.AssignStmt:
		s.noteAssignment(n)
	case *ast.FuncDecl:
		for inner := range ast.Preorder(n) {
			if r, ok := inner.(*ast.ReturnStmt); ok && len(r.Results) == 1 {
				s.sources[s.info.Defs[n.Name]] = append(s.sources[s.info.Defs[n.Name]], r.Results[0])
			}
		}
	}
}

func (s *survey) noteAssignment(n *ast.AssignStmt) {
	switch {
	case n.Tok == token.ADD_ASSIGN || n.Tok == token.SUB_ASSIGN:
		if s.fused[s.line(n.TokPos)] {
			s.terms, s.targets[n.Lhs[0]] = append(s.terms, n.Lhs[0], n.Rhs[0]), n
		}
	case (n.Tok == token.ASSIGN || n.Tok == token.DEFINE) && len(n.Lhs) == len(n.Rhs):
		for i, left := range n.Lhs {
			if name, ok := left.(*ast.Ident); ok {
				s.sources[s.info.ObjectOf(name)] = append(s.sources[s.info.ObjectOf(name)], n.Rhs[i])
			}
		}
	}
}

// bare strips parentheses and signs, through which products still fuse.
func bare(e ast.Expr) ast.Expr {
	if u, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && (u.Op == token.SUB || u.Op == token.ADD) {
		return bare(u.X)
	}
	return ast.Unparen(e)
}

// variable reports whether e is a floating-point number that is not constant.
func (b *build) variable(e ast.Expr) bool {
	t := b.info.TypeOf(e)
	if t == nil {
		return false
	}
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0 && b.info.Types[e].Value == nil
}

func (b *build) constant(e ast.Expr) float64 {
	value := b.info.Types[e].Value
	if value == nil {
		return math.NaN()
	}
	f, _ := constant.Float64Val(value)
	return f
}

// multiplies reports whether e compiles to a product. Doubling becomes a sum,
// and dividing by a power of two a product.
func (b *build) multiplies(e ast.Expr) bool {
	op, ok := e.(*ast.BinaryExpr)
	if !ok || !b.variable(e) {
		return false
	}
	fraction, _ := math.Frexp(b.constant(op.Y))
	return op.Op == token.MUL && b.constant(op.X) != 2 && b.constant(op.Y) != 2 || op.Op == token.QUO && math.Abs(fraction) == 0.5
}

// products picks term if it is a product, or the products that are assigned to it or returned by it.
func products(s *survey, term ast.Expr) (found []ast.Expr) {
	term = bare(term)
	if s.multiplies(term) {
		return []ast.Expr{term}
	}
	if call, ok := term.(*ast.CallExpr); ok {
		if term = call.Fun; s.info.Types[term].IsType() {
			return nil
		}
		if method, ok := term.(*ast.SelectorExpr); ok {
			term = method.Sel
		}
	}
	if name, ok := term.(*ast.Ident); ok {
		sources := s.sources[s.info.ObjectOf(name)]
		delete(s.sources, s.info.ObjectOf(name)) // once is enough, and ends cycles
		for _, source := range sources {
			found = append(found, products(s, source)...)
		}
	}
	return found
}

// operands picks term if a product from elsewhere can hide behind it.
func operands(s *survey, term ast.Expr) []ast.Expr {
	term = bare(term)
	_, computed := term.(*ast.BinaryExpr)
	call, called := term.(*ast.CallExpr)
	if computed || called && s.info.Types[call.Fun].IsType() || !s.variable(term) {
		return nil
	}
	return []ast.Expr{term}
}

// wrap converts each of exprs to its own type.
func (s *survey) wrap(file *token.File, exprs map[ast.Expr]bool) error {
	text, err := os.ReadFile(file.Name())
	if err != nil {
		return err
	}
	type edit struct {
		from, to token.Pos
		text     string
	}
	var edits []edit
	for e := range exprs {
		name := types.TypeString(s.info.TypeOf(e), func(*types.Package) string { return "" })
		update := s.targets[e]
		if update == nil {
			edits = append(edits, edit{e.Pos(), e.Pos(), name + "("}, edit{e.End(), e.End(), ")"})
			continue
		}
		// x += y becomes x = float64(x) + (y).
		spelled := fmt.Sprintf("= %s(%s) %c ", name, text[file.Offset(e.Pos()):file.Offset(e.End())], update.Tok.String()[0])
		if sum, ok := update.Rhs[0].(*ast.BinaryExpr); ok && sum.Op.Precedence() == token.ADD.Precedence() {
			spelled, edits = spelled+"(", append(edits, edit{sum.End(), sum.End(), ")"})
		}
		edits = append(edits, edit{update.TokPos, update.TokPos + 2, spelled})
	}
	slices.SortFunc(edits, func(a, b edit) int { return int(b.from - a.from) })
	for _, e := range edits {
		text = slices.Replace(text, file.Offset(e.from), file.Offset(e.to), []byte(e.text)...)
	}
	if text, err = format.Source(text); err != nil {
		return err
	}
	return os.WriteFile(file.Name(), text, 0o644)
}
