// Package lights describes the sources of direct light and samples them. It casts no rays.
package lights

// A Light is a source of direct light.
type Light interface{}
