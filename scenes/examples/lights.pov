// One of each kind of light over the same still life. Choose it with
// --declare Light=N, from 1 to 12.
#version 3.7;
#ifndef (Light) #declare Light = 3; #end
global_settings { assumed_gamma 1 radiosity { recursion_limit 3 } }
#default { finish { ambient 0 diffuse 0.8 } }
camera { location <0, 1.7, -4.6> look_at <0, 0.85, 0> right x * image_width / image_height angle 52 }

plane { y, 0 pigment { rgb 0.7 } }
box { <-4, 0, 1.4>, <4, 2.6, 1.6> pigment { rgb 0.7 } }
sphere { <-0.55, 0.42, 0>, 0.42 pigment { rgb <0.9, 0.3, 0.15> } finish { specular 0.4 roughness 0.01 } }
box { <-0.25, 0, -0.25>, <0.25, 0.8, 0.25> rotate 30 * y translate <0.6, 0, 0.2> pigment { rgb <0.2, 0.45, 0.8> } }

#switch (Light)
  #case (1) lamp { sphere <-0.9, 1.7, -0.6>, 0.15 power 90 temperature 3600 } #break
  #case (2) lamp { sphere <-1.4, 2, -1>, 0.05 power 220 spot <1.4, -1.7, 1.2>, 50 blend 0.3 } #break
  #case (3) lamp { rectangle <0, 2, 0>, 1.6 * x, 0.8 * z power 30 } #break
  #case (4) lamp { ellipse <0, 2, 0>, 2.2 * x, 1.2 * z power 10 spread 25 } #break
  #case (5) lamp { sun <-2, 1.5, -1> angle 3 power 3 temperature 5000 } #break
  #case (6) lamp { sky color rgb <0.75, 0.85, 1> } #break
  #case (7)
    cylinder { <-1.4, 1.5, 0.6>, <0.2, 1.5, 0.6>, 0.03 pigment { rgb <1, 0.3, 0.6> } finish { emission 50 diffuse 0 } }
    sphere { <1.3, 0.1, -0.4>, 0.1 pigment { rgb <0.3, 1, 0.8> } finish { emission 25 diffuse 0 } }
  #break
  #case (8)
    #declare Random = seed(1);
    #for (I, 1, 2000)
      lamp {
        sphere <7 * rand(Random) - 3.5, 1.6 + 0.8 * rand(Random), 4 * rand(Random) - 2.8>, 0.004
        power 0.08 temperature 2500 + 5000 * rand(Random)
      }
    #end
  #break
  #case (9) light_source { <-2, 3, -2> rgb 1 } #break
  #case (10) light_source { <-2, 3, -2> rgb 1 area_light x, z, 9, 9 jitter circular orient } #break
  #case (11)
    light_source { <-2, 3, -2> rgb 1 spotlight point_at <-0.6, 0.3, 0> radius 7 falloff 11 }
    light_source { <2, 3, -1.5> rgb <1, 0.8, 0.4> cylinder point_at <0.6, 0.3, 0.2> radius 0.6 falloff 0.65 }
  #break
  #case (12)
    light_source {
      <-4, 5, -5> rgb 1.2
      projected_through { union { #for (I, 0, 5) box { <-2.9 + 0.3 * I, 2, -2.5>, <-2.7 + 0.3 * I, 3, -2.49> } #end } }
    }
    light_source { <2, 3, -4> rgb 0.06 shadowless }
  #break
  #else #error "Light must be from 1 to 12"
#end
