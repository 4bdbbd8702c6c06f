// Glass and a metal ring focus a lamp's light on a table. The photons block
// asks for the caustics; without it, --caustics would find the same targets.
#version 3.7;
global_settings {
  assumed_gamma 1
  max_trace_level 12
  radiosity { recursion_limit 6 }
  photons { count 600000 }
}
#default { finish { ambient 0 diffuse 0.75 } }
camera { location <0, 3.1, -3.9> look_at <0.15, 0.15, 0> right x * image_width / image_height angle 48 }
lamp { sphere <-3.4, 2.6, 1.2>, 0.06 power 420 temperature 5200 }

box { <-4, -1, -5>, <4, 4, 2.5> hollow pigment { rgb 0.35 } }
box { <-3, -0.1, -3>, <3, 0, 2.5> pigment { rgb 0.8 } }

#declare Clear = finish { diffuse 0 specular 0.6 roughness 0.002 reflection { 0, 1 fresnel } conserve_energy }
#declare Target = object { sphere { 0, 1 } photons { target reflection on refraction on collect off } }

object { Target scale 0.42 translate <-0.9, 0.42, 0.9> pigment { rgbf 1 } finish { Clear } interior { ior 1.5 } }
object { Target scale 0.25 translate <0.5, 0.25, 1.2> pigment { rgbf <1, 0.65, 0.3, 1> } finish { Clear } interior { ior 1.5 } }

difference {
  cylinder { 0, 0.32 * y, 0.62 }
  cylinder { -y, y, 0.59 }
  translate <0.75, 0, -0.45>
  pigment { rgb <1, 0.78, 0.35> }
  finish { diffuse 0.05 specular 0.6 roughness 0.004 metallic reflection { 0.9 metallic } }
  photons { target reflection on }
}

prism {
  0.001, 0.6, 4, <0, 0.3>, <0.26, -0.15>, <-0.26, -0.15>, <0, 0.3>
  rotate 10 * y translate <-1, 0, -0.4>
  pigment { rgbf 1 } finish { Clear } interior { ior 1.52 dispersion 1.03 dispersion_samples 7 }
  photons { target 0.6 reflection on refraction on collect off }
}
