package shape

import (
	"math"

	"irradia/internal/geom"
)

// A JuliaFunc is the function that a [Julia] iterates.
type JuliaFunc uint8

// The functions of a [Julia].
const (
	JuliaSquare JuliaFunc = iota
	JuliaCube
	JuliaReciprocal
	JuliaExp
	JuliaLog
	JuliaPower
	JuliaSin
	JuliaCos
	JuliaTan
	JuliaSinh
	JuliaCosh
	JuliaTanh
	JuliaAsin
	JuliaAcos
	JuliaAtan
	JuliaAsinh
	JuliaAcosh
	JuliaAtanh
)

// of returns the principal value at z. Package cmplx would not give the same bits on every CPU.
func (f JuliaFunc) of(z, exponent complex128) complex128 {
	switch f {
	case JuliaSquare:
		return times(z, z)
	case JuliaCube:
		return times(z, times(z, z))
	case JuliaReciprocal:
		return over(1, z)
	case JuliaExp:
		sin, cos := geom.Sincos(imag(z))
		return scaled(complex(cos, sin), geom.Exp(real(z)))
	case JuliaLog:
		return logarithm(z)
	case JuliaPower:
		if z == 0 {
			return 0
		}
		return JuliaExp.of(times(logarithm(z), exponent), 0)
	case JuliaSinh, JuliaCosh, JuliaTanh:
		return f.hyperbolic(z)
	case JuliaAsinh:
		return logarithm(z + squareRoot(times(z, z)+1))
	case JuliaAcosh:
		return logarithm(z + squareRoot(times(z, z)-1))
	case JuliaAtanh:
		return scaled(logarithm(over(1+z, 1-z)), 0.5)
	case JuliaCos:
		return JuliaCosh.of(timesI(z), 0)
	case JuliaAcos:
		return -timesI(JuliaAcosh.of(z, 0))
	}
	// Each of the others is its hyperbolic kin, which is three places on, turned by a right angle.
	return -timesI((f + JuliaSinh - JuliaSin).of(timesI(z), 0))
}

func (f JuliaFunc) hyperbolic(z complex128) complex128 {
	sin, cos := geom.Sincos(imag(z))
	up := float64(geom.Exp(real(z)) / 2)
	down := 0.25 / up
	sinh, cosh := complex((up-down)*cos, (up+down)*sin), complex((up+down)*cos, (up-down)*sin)
	switch f {
	case JuliaSinh:
		return sinh
	case JuliaCosh:
		return cosh
	}
	return over(sinh, cosh)
}

func norm2(z complex128) float64 { return float64(real(z)*real(z)) + float64(imag(z)*imag(z)) }

func scaled(z complex128, k float64) complex128 { return complex(real(z)*k, imag(z)*k) }

func timesI(z complex128) complex128 { return complex(-imag(z), real(z)) }

func times(a, b complex128) complex128 {
	return complex(float64(real(a)*real(b))-float64(imag(a)*imag(b)), float64(real(a)*imag(b))+float64(imag(a)*real(b)))
}

func over(a, b complex128) complex128 {
	return scaled(times(a, complex(real(b), -imag(b))), 1/norm2(b))
}

func logarithm(z complex128) complex128 {
	return complex(geom.Log(norm2(z))/2, geom.Atan2(imag(z), real(z)))
}

func squareRoot(z complex128) complex128 {
	size := math.Sqrt(norm2(z))
	return complex(math.Sqrt(max(size+real(z), 0)/2), math.Copysign(math.Sqrt(max(size-real(z), 0)/2), imag(z)))
}
