package function

import "irradia/internal/geom"

// settings are the arguments of a built-in function that follow x, y and z.
type settings [10]float64

// A builtin is a shape or a noise. Exactly one of the functions is set.
type builtin struct {
	settings int
	shape    func(p geom.Vec, s settings) float64
	noisy    func(p geom.Vec, s settings, n *Node) float64
}

var builtins = [79]builtin{
	61: {settings: 1, shape: func(p geom.Vec, s settings) float64 { return p.Len() - s[0] }},
}

// NewBuiltin returns the function that POV-Ray calls internal(number), or nil if there is none.
func NewBuiltin(number int, noise Noise, generator int) *Func {
	if number < 0 || number >= len(builtins) {
		return nil
	}
	body := &Node{Op: Builtin, Index: number}
	if builtins[number].noisy != nil {
		body.Noise, body.Value = noise, float64(generator)
	}
	for i := range 3 + builtins[number].settings {
		body.Args = append(body.Args, &Node{Op: Variable, Index: i})
	}
	return New(len(body.Args), body)
}

func callBuiltin(n *Node, args []float64) float64 {
	var s settings
	copy(s[:], args[3:])
	p, b := geom.V(args[0], args[1], args[2]), &builtins[n.Index]
	if b.noisy != nil {
		return b.noisy(p, s, n)
	}
	return b.shape(p, s)
}
