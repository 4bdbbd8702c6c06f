// The values of patterns, warps and maps: at three points, and their mean over many.
#version 3.7;
global_settings { assumed_gamma 1 }

#declare Stream = seed(7);
#declare Points = array[60];
#for (I, 0, 59) #declare Points[I] = <rand(Stream), rand(Stream), rand(Stream)>*(2 + I/10) - 1 - I/20; #end

#macro Show(Name, Pigment)
  #local F = function { pigment { Pigment } }
  #local Sum = 0;
  #debug concat("=> ", Name)
  #for (I, 0, 59)
    #local P = Points[I];
    #local C = F(P.x, P.y, P.z);
    #local V = C.red + 2*C.green + 4*C.blue + 3*C.filter + 5*C.transmit;
    #local Sum = Sum + V/60;
    #if (I < 3) #debug concat(" ", str(V/7, 0, 4)) #end
  #end
  #debug concat(" ", str(Sum/7, 0, 4), "\n")
#end
#macro Grey() color_map { [0 rgb 0] [1 rgb 1] } #end

#for (G, 1, 3)
  Show("bozo", pigment { bozo noise_generator G Grey() })
  Show("dents", pigment { dents noise_generator G })
  Show("granite", pigment { granite noise_generator G })
  Show("wrinkles", pigment { wrinkles noise_generator G })
  Show("agate", pigment { agate noise_generator G agate_turb 0.7 Grey() })
  Show("marble", pigment { marble noise_generator G turbulence 0.8 octaves 3 Grey() })
  Show("solid", pigment { crackle solid noise_generator G })
#end
Show("default bozo", pigment { bozo })
Show("default spotted", pigment { spotted })
Show("default bumps", pigment { bumps })
Show("default agate", pigment { agate turbulence 0.3 })
Show("default marble", pigment { marble })
Show("default wood", pigment { wood turbulence <0.1, 0.2, 0.3> })
Show("default radial", pigment { radial })
Show("default mandel", pigment { mandel 200 })
Show("default brick", pigment { brick scale 0.1 })
Show("default hexagon", pigment { hexagon scale 0.3 })
Show("default square", pigment { square })
Show("default triangular", pigment { triangular scale 0.3 })
Show("default cubic", pigment { cubic })
Show("default checker", pigment { checker })
Show("default object", pigment { object { sphere { 0, 1.5 } } })

Show("wood", pigment { wood turbulence 0.2 lambda 3 omega 0.3 Grey() })
Show("gradient", pigment { gradient <1, 2, -3> })
Show("function", pigment { function { x*y - z } })
Show("onion", pigment { onion })
Show("leopard", pigment { leopard scale 0.3 })
Show("spiral1", pigment { spiral1 3 turbulence 0.2 })
Show("spiral2", pigment { spiral2 4 })
Show("planar", pigment { planar })
Show("cylindrical", pigment { cylindrical scale 2 })
Show("spherical", pigment { spherical scale 2 })
Show("boxed", pigment { boxed scale 2 })
Show("cells", pigment { cells scale 0.2 })
Show("crackle", pigment { crackle scale 0.2 })
Show("crackle form", pigment { crackle form <0.5, -1, 0.8> offset 0.3 scale 0.3 })
Show("crackle nearest", pigment { crackle form x })
Show("crackle metric 1", pigment { crackle metric 1 scale 0.3 })
Show("crackle metric 3", pigment { crackle metric 3.5 offset 0.2 })
Show("ripples", pigment { ripples frequency 1.7 phase 0.2 })
Show("waves", pigment { waves frequency 2.5 phase 0.1 })
Show("quilted", pigment { quilted control0 0.2 control1 0.7 })
Show("pigment_pattern", pigment { pigment_pattern { agate scale 2 } })
Show("brick", pigment { brick rgb 0.2, rgb 0.7 brick_size <1, 0.5, 0.8> mortar 0.1 })
Show("object", pigment { object { box { -1, 1 rotate 30 inverse } pigment { bozo } pigment { rgb 0.3 } } })

#for (K, 0, 8) Show("exterior", pigment { mandel 12 exterior K, (K > 6 ? 3 : 0.13) Grey() }) #end
#for (K, 0, 6) Show("interior", pigment { julia <0.1, 0.3>, 9 interior K, 0.7 scale 2 }) #end
Show("mandel 5", pigment { mandel 20 exponent 5 interior 1, 0.9 scale 2 })
Show("julia 3", pigment { julia <0.4, 0.1>, 20 exponent 3 })
#for (K, 1, 2)
  Show("magnet mandel", pigment { magnet K mandel 8 interior 1, 0.7 })
  Show("magnet julia", pigment { magnet K julia <1.1, 0.9>, 5 interior 1, 0.7 })
#end

#for (K, 1, 27) #if (K != 22) Show("tiling", pigment { tiling K scale 0.2 }) #end #end
#declare Variants = array[3][6] { {1, 1, 1, 3, 4, 12}, {1, 1, 2, 5, 12, 35}, {1, 1, 3, 7, 22, 0} }
#for (S, 0, 2) #for (T, 1, 6) #for (V, 1, Variants[S][T - 1])
  Show("pavement", pigment {
    pavement number_of_sides (S = 2 ? 6 : S + 3) number_of_tiles T pattern V
    exterior mod(V + T, 3) interior mod(div(V, 3) + T, 3) form mod(div(V, 2) + T, 4) scale 0.13
  })
#end #end #end

Show("triangle_wave", pigment { gradient x triangle_wave frequency 2.3 phase 0.4 })
Show("sine_wave", pigment { gradient x sine_wave frequency -1.5 })
Show("scallop_wave", pigment { gradient x scallop_wave })
Show("cubic_wave", pigment { gradient x cubic_wave })
Show("poly_wave", pigment { gradient x poly_wave 2.5 })
Show("turbulence last", pigment { gradient y turbulence 0.6 scale 2 rotate 20 })
Show("turbulence warp", pigment { gradient y scale 2 warp { turbulence 0.6 octaves 2 } rotate 20 })
Show("repeat", pigment { leopard warp { repeat 0.7*y flip <1, 1, 0> offset <0.1, 0, 0.3> } })
Show("black_hole", pigment { leopard warp { black_hole 0.2, 2 strength 1.5 falloff 3 } scale 0.8 })
Show("black holes", pigment { leopard warp { black_hole 0.3, 0.6 inverse repeat <1, 0, 1.5> turbulence 0.2 } })
#macro Wrapped() gradient <1, 2, 3> scale 0.7 #end
Show("cylindrical warp", pigment { Wrapped() warp { cylindrical orientation y dist_exp 1 } })
Show("spherical warp", pigment { Wrapped() warp { spherical orientation x dist_exp 0.5 } })
Show("toroidal warp", pigment { Wrapped() warp { toroidal major_radius 0.7 dist_exp 1 } })
Show("planar warp", pigment { Wrapped() warp { planar <1, 1, 0>, 0.4 } })
Show("cubic warp", pigment { Wrapped() warp { cubic } })

Show("old map", pigment { gradient x color_map { [0 0.5 color rgb 0.2 color rgbf 0.4] [0.6, 1.01 color rgb 0.8 color rgbt 0.1] } })
Show("pigment_map", pigment { gradient y pigment_map { [0.2 bozo scale 0.3] [0.7 checker rgb 1 rgb 0] } turbulence 0.3 scale 2 })
Show("average", pigment { average pigment_map { [2 wood] [granite] [0.5 rgbt 0.4] } rotate 40 })
#declare Base = pigment { marble turbulence 0.5 frequency 2 scale 2 }
Show("reopened", pigment { Base octaves 2 translate x })
Show("retyped", pigment { Base gradient y })
#declare Plain = pigment { rgb 1 scale 2 }
Show("plain retyped", pigment { Plain gradient y })

#macro Picture() function 5, 4 { pigment { gradient <1, 2, 0> color_map { [0 rgbt <1, 0, 0.5, 0.2>] [1 rgb <0, 1, 0.2>] } } } #end
#for (K, 2, 4)
  Show("interpolate", pigment { image_map { Picture() interpolate K } })
  Show("once", pigment { image_map { Picture() once interpolate K } translate -0.5 scale 3 })
#end
#for (K, 0, 5) #if (K < 3 | K = 5)
  Show("map_type", pigment { image_map { Picture() map_type K interpolate 2 filter all 0.1 } })
  Show("map_type once", pigment { image_map { Picture() map_type K once } })
#end #end
Show("image_pattern", pigment { image_pattern { Picture() interpolate 2 } })
Show("use_alpha", pigment { image_pattern { Picture() use_alpha } })

#fopen File "patterns.df3" write
#write (File, uint16be <4, 8, 2>)
#for (I, 1, 64) #write (File, uint16be rand(Stream)*65535) #end
#fclose File
#for (K, 0, 2) Show("density_file", pigment { density_file df3 "patterns.df3" interpolate K translate -0.5 scale 4 }) #end

#debug concat("=> vturbulence ", vstr(3, vturbulence(2.1, 0.6, 4, <0.3, -1.7, 2.4>), " ", 0, 6), "\n")
