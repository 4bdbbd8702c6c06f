// Pottery, glass and brass in a sunlit niche. It has no radiosity block: try it with and without --radiosity.
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 10 }
#default { finish { ambient 0.1 diffuse 0.8 } }

camera { location <-0.5, 1.25, -4.3> look_at <0.05, 0.72, 0> right x*image_width/image_height angle 46 }
sky_sphere { pigment { gradient y color_map { [0 rgb <0.75, 0.75, 0.7>] [0.6 rgb <0.3, 0.45, 0.8>] } } }
light_source { <-26, 22, -20>, rgb <1.75, 1.55, 1.25> area_light x, y, 5, 5 circular orient adaptive 1 jitter }

#declare Stucco = texture {
  pigment { wrinkles scale 0.7 color_map { [0.3 rgb <0.74, 0.62, 0.46>] [0.8 rgb <0.82, 0.76, 0.65>] } }
  normal { granite 0.12 scale 0.3 }
}
#declare Marble = texture {
  pigment {
    marble turbulence 0.9 lambda 2.4 scale 0.9 rotate <20, 50, 30>
    color_map { [0 rgb <0.3, 0.28, 0.27>] [0.08 rgb <0.66, 0.63, 0.58>] [0.4 rgb <0.8, 0.78, 0.73>] }
  }
  finish { diffuse 0.7 reflection { 0.02, 0.5 falloff 4 } }
}
#declare Glaze = finish { diffuse 0.7 specular 0.8 roughness 0.003 reflection { 0.03, 0.8 falloff 5 } }

// The wall with its niche, the sill, and the yard below.
difference {
  box { <-5, -1.5, -0.3>, <5, 4, 1.5> }
  box { <-1.5, -0.1, -1>, <1.5, 1, 0.9> }
  cylinder { -z, 0.9*z, 1.5 scale <1, 0.55, 1> translate y }
  texture { Stucco }
}
superellipsoid { <0.05, 0.05> scale <1.7, 0.08, 0.85> translate <0, -0.08, 0.1> texture { Marble } }
plane { y, -1.5 pigment { rgb <0.55, 0.3, 0.18> } }

// A tall vase with a crackled glaze.
lathe {
  cubic_spline 10, <0, -0.1>, <0.16, 0>, <0.24, 0.15>, <0.33, 0.55>, <0.25, 0.85>, <0.11, 1.02>, <0.12, 1.18>, <0.17, 1.26>, <0.09, 1.15>, <0.05, 0.9>
  pigment { crackle scale 0.09 color_map { [0.01 rgb <0.01, 0.05, 0.08>] [0.06 rgb <0.03, 0.3, 0.38>] } }
  finish { Glaze }
  translate <-0.75, 0, 0.3>
}

// A banded jar, still ridged from the wheel.
sor {
  7, <0.1, -0.1>, <0.22, 0>, <0.42, 0.3>, <0.38, 0.55>, <0.22, 0.7>, <0.27, 0.8>, <0.4, 0.9> open
  pigment {
    gradient y scale 0.8
    pigment_map {
      [0.42 rgb <0.62, 0.17, 0.06>] [0.42 radial frequency 18 triangle_wave color_map { [0.5 rgb 0.03] [0.5 rgb <0.8, 0.68, 0.45>] }]
      [0.56 radial frequency 18 triangle_wave color_map { [0.5 rgb 0.03] [0.5 rgb <0.8, 0.68, 0.45>] }] [0.56 rgb <0.62, 0.17, 0.06>]
    }
  }
  normal { gradient y 0.1 sine_wave scale 0.04 accuracy 0.1 }
  translate <0.85, 0, 0.35>
}

// A turned bowl of lemons.
union {
  difference {
    sphere { 0, 0.42 } sphere { 0, 0.39 } plane { -y, 0.06 }
    scale <1, 0.6, 1> translate 0.25*y
    pigment { wood turbulence 0.06 scale 0.05 rotate <8, 70, 0> color_map { [0.3 rgb <0.36, 0.17, 0.06>] [0.9 rgb <0.17, 0.07, 0.025>] } }
    finish { specular 0.3 roughness 0.02 }
  }
  #for (I, 0, 3)
    blob {
      threshold 0.5
      sphere { 0, 0.23, 1 scale <1.25, 1, 1> } sphere { 0.15*x, 0.06, 0.7 } sphere { -0.15*x, 0.06, 0.6 }
      pigment { rgb <0.9, 0.68, 0.04> } normal { bumps 0.15 scale 0.012 } finish { specular 0.4 roughness 0.02 }
      #if (I < 3) translate <0, 0.2, 0.16> rotate 120*I*y #else rotate <0, 30, 12> translate 0.38*y #end
    }
  #end
  translate <0, 0, -0.2>
}

sphere {
  <-1.05, 0.2, -0.35>, 0.2
  pigment { rgbf 1 }
  finish { ambient 0 diffuse 0 specular 1 roughness 0.001 reflection { 0, 1 fresnel } conserve_energy }
  interior { ior 1.5 fade_distance 0.3 fade_power 1001 fade_color <0.5, 0.9, 0.6> caustics 0.3 }
}
ovus {
  0.15, 0.1 translate <0.85, 0.15, -0.42>
  pigment { rgb <0.9, 0.62, 0.25> } normal { dents 0.4 scale 0.04 }
  finish { ambient 0 diffuse 0.1 specular 1 roughness 0.01 metallic reflection { 0.8 metallic } }
}
