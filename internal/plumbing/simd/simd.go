// Package simd says which vector instructions to use. Each kernel in assembly
// has a twin in Go that gives the same bits.
package simd

import (
	"os"

	"golang.org/x/sys/cpu"
)

// AVX2 chooses the kernels that need AVX2 and BMI2. It is set if the CPU has them, unless
// IRRADIA_PORTABLE is 1. Tests may clear it for a time, while no kernel is running.
var AVX2 = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && cpu.X86.HasPOPCNT && os.Getenv("IRRADIA_PORTABLE") != "1"

// AVX512 chooses, while [AVX2] is set, the kernels that also need AVX-512 F, DQ and VL. Tests may clear it likewise.
var AVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL
