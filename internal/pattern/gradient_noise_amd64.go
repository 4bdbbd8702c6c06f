package pattern

import (
	"os"

	"golang.org/x/sys/cpu"
)

var useAssembly = cpu.X86.HasAVX2 && os.Getenv("IRRADIA_PORTABLE") != "1"

func noiseAVX2(x, y, z float64) (noise float64)

func vectorNoiseAVX2(x, y, z float64) (noiseX, noiseY, noiseZ float64)
