package material

// Fingerprints tell the types in an interface apart by these names. Stored files depend on them, so they never change.

func (PigmentField) HashName() string         { return "material/pigmentField" }
func (Color) HashName() string                { return "material/color" }
func (*Checker) HashName() string             { return "material/checker" }
func (*Grid) HashName() string                { return "material/grid" }
func (VertexColor) HashName() string          { return "material/vertexColor" }
func (*Scale) HashName() string               { return "material/scale" }
func (*Mix) HashName() string                 { return "material/mix" }
func (*Power) HashName() string               { return "material/power" }
func (PigmentMap) HashName() string           { return "material/pigmentMap" }
func (*ImageMap) HashName() string            { return "material/imageMap" }
func (*Diffuse) HashName() string             { return "material/diffuse" }
func (*DiffuseTransmission) HashName() string { return "material/diffuseTransmission" }
func (*Conductor) HashName() string           { return "material/conductor" }
func (*Dielectric) HashName() string          { return "material/dielectric" }
func (*Plastic) HashName() string             { return "material/plastic" }
func (*Coated) HashName() string              { return "material/coated" }
func (*Mask) HashName() string                { return "material/mask" }
func (Null) HashName() string                 { return "material/null" }
func (*Blend) HashName() string               { return "material/blend" }
func (*TwoSided) HashName() string            { return "material/twoSided" }
func (*Emissive) HashName() string            { return "material/emissive" }
func (*NormalMapped) HashName() string        { return "material/normalMapped" }
func (*BumpMapped) HashName() string          { return "material/bumpMapped" }
func (*Principled) HashName() string          { return "material/principled" }
func (*Hair) HashName() string                { return "material/hair" }
