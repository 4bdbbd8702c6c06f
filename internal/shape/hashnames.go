package shape

// Fingerprints tell the types in an interface apart by these names. Stored files depend on them, so they never change.

func (*Blob) HashName() string           { return "shape/blob" }
func (*Bounded) HashName() string        { return "shape/bounded" }
func (Box) HashName() string             { return "shape/box" }
func (Cone) HashName() string            { return "shape/cone" }
func (Cylinder) HashName() string        { return "shape/cylinder" }
func (Disc) HashName() string            { return "shape/disc" }
func (*HeightField) HashName() string    { return "shape/heightField" }
func (*Isosurface) HashName() string     { return "shape/isosurface" }
func (*Julia) HashName() string          { return "shape/julia" }
func (*Lathe) HashName() string          { return "shape/lathe" }
func (*Mesh) HashName() string           { return "shape/mesh" }
func (Ovus) HashName() string            { return "shape/ovus" }
func (Plane) HashName() string           { return "shape/plane" }
func (Polygon) HashName() string         { return "shape/polygon" }
func (*Polynomial) HashName() string     { return "shape/polynomial" }
func (*Prism) HashName() string          { return "shape/prism" }
func (*Quadric) HashName() string        { return "shape/quadric" }
func (*SmoothTriangle) HashName() string { return "shape/smoothTriangle" }
func (*Sor) HashName() string            { return "shape/sor" }
func (Sphere) HashName() string          { return "shape/sphere" }
func (*SphereSweep) HashName() string    { return "shape/sphereSweep" }
func (Square) HashName() string          { return "shape/square" }
func (Superellipsoid) HashName() string  { return "shape/superellipsoid" }
func (Torus) HashName() string           { return "shape/torus" }
func (*Triangle) HashName() string       { return "shape/triangle" }
func (Lemon) HashName() string           { return "shape/lemon" }
func (SpindleTorus) HashName() string    { return "shape/spindleTorus" }
func (*Curves) HashName() string         { return "shape/curves" }
