// A mountain lake in the evening, with mist on the water. All of it is patterns; --radiosity lights the shade by the sky.
#version 3.7;
global_settings { assumed_gamma 1 }
#default { finish { ambient 0.04 diffuse 0.8 } }

camera { location <0, 0.35, -9> look_at <0, 0.9, 0> right x*image_width/image_height angle 58 }
light_source { 1000*<-1, 0.33, -0.5>, rgb <2.8, 1.8, 1> }

sky_sphere {
  pigment { gradient y color_map { [0 rgb <1, 0.7, 0.45>] [0.14 rgb <0.5, 0.55, 0.7>] [0.45 rgb <0.12, 0.25, 0.6>] } }
  pigment {
    bozo turbulence 0.7 omega 0.6 scale <0.3, 0.06, 0.3>
    color_map { [0.52 rgbt <1, 0.8, 0.65, 1>] [0.68 rgbt <1, 0.8, 0.65, 0.15>] [0.9 rgb <0.45, 0.38, 0.42>] }
  }
}
fog { fog_type 2 distance 14 fog_alt 0.1 rgb <0.62, 0.6, 0.66> turbulence 0.6 }

// Ridges that rise from a hollow in front of the camera.
#declare Ridges = function { pattern { crackle form <1, 0, 0> turbulence 0.35 omega 0.52 octaves 8 scale 0.2 } }
#declare Hollow = function { pattern { spherical cubic_wave scale <0.4, 0.85, 1> translate <0.52, 1, 0> } }
height_field {
  function 512, 512 { min(0.999, 0.9*Ridges(x, y, 0.3)*(1 - Hollow(x, y, 0))*(1 - Hollow(x, y, 0))) }
  smooth
  translate <-0.5, -0.04, -0.5> scale <22, 4.2, 22> translate 2*z
  pigment {
    slope { -y, 0, 0.5 altitude 0.9*y, 0, 3.4 }
    pigment_map {
      [0.3 granite scale 0.3 color_map { [0 rgb <0.03, 0.07, 0.02>] [1 rgb <0.16, 0.2, 0.05>] }]
      [0.42 wrinkles scale 0.4 color_map { [0 rgb <0.14, 0.11, 0.09>] [1 rgb <0.42, 0.35, 0.29>] }]
      [0.58 rgb <0.33, 0.28, 0.25>] [0.62 rgb 0.9]
    }
  }
  normal { wrinkles 0.5 scale 0.12 }
}

plane {
  y, 0 hollow
  pigment { rgb <0.01, 0.04, 0.05> }
  normal { bumps 0.012 scale <0.1, 1, 0.035> }
  finish { reflection { 0.02, 1 fresnel } }
  interior { ior 1.33 }
}
