// A loft in the afternoon, lit only through its windows. POV-Ray renders it too.
// With --frames, the camera, the ball and the sun all move.
#version 3.7;
global_settings { assumed_gamma 1 max_trace_level 10 radiosity { recursion_limit 20 } }
#default { finish { ambient 0 diffuse 1 } }

camera {
  location <-2.55 + 0.5*clock, 1.3, -3.3 + 0.3*clock>
  look_at <0.75, 1.2, 1.6>
  right x*image_width/image_height
  angle 68
}
background { rgb <2.3, 2.9, 3.9> }
light_source { 100*<0.8, 0.52, -0.42 + 0.15*clock>, rgb <5.6, 4.7, 3.5> parallel point_at 0 }

#declare Plaster = pigment { rgb <0.78, 0.77, 0.74> }
#declare Oak     = pigment { rgb <0.46, 0.28, 0.13> }
#declare Iron    = pigment { rgb 0.03 }
#declare Teal    = pigment { rgb <0.05, 0.24, 0.27> }
#declare Mustard = pigment { rgb <0.72, 0.44, 0.06> }
#declare Clay    = pigment { rgb <0.56, 0.17, 0.09> }
#declare Linen   = pigment { rgb <0.70, 0.65, 0.55> }
#declare Chance  = seed(7);

// A box from A to B whose edges are rounded with radius R.
#macro Cushion(A, B, R)
  #local Lo = A + R;
  #local Hi = B - R;
  union {
    box { <A.x, Lo.y, Lo.z>, <B.x, Hi.y, Hi.z> }
    box { <Lo.x, A.y, Lo.z>, <Hi.x, B.y, Hi.z> }
    box { <Lo.x, Lo.y, A.z>, <Hi.x, Hi.y, B.z> }
    #for (I, 0, 1) #for (J, 0, 1) #for (K, 0, 1)
      #local P = Lo + (Hi - Lo)*<I, J, K>;
      sphere { P, R }
      #if (!I) cylinder { P, <Hi.x, P.y, P.z>, R open } #end
      #if (!J) cylinder { P, <P.x, Hi.y, P.z>, R open } #end
      #if (!K) cylinder { P, <P.x, P.y, Hi.z>, R open } #end
    #end #end #end
  }
#end

// The shell, with three tall windows in the right wall.
difference {
  box { <-3.4, -0.2, -4.2>, <3.3, 3.5, 2.7> }
  box { <-3.2, -0.02, -4>, <3, 3.3, 2.5> }
  #for (Z, -2.9, 0.8, 1.8) box { <2.9, 0.55, Z>, <3.4, 2.95, Z + 1.25> } #end
  pigment { Plaster }
}
union {
  #for (Z, -2.9, 0.8, 1.8)
    #for (I, 0, 2) box { <3.14, 0.55, -0.018>, <3.18, 2.95, 0.018> translate (Z + I*0.625)*z } #end
    #for (I, 0, 4) box { <3.145, -0.015, Z>, <3.175, 0.015, Z + 1.25> translate (0.55 + I*0.6)*y } #end
  #end
  pigment { Iron }
}
#for (Z, -3.2, 1.7, 1.6) box { <-3.2, 3.08, Z>, <3, 3.3, Z + 0.16> pigment { Oak } } #end
box { <-3.2, 0, 2.48>, <3, 0.11, 2.5> pigment { Plaster } }

// Floor boards, each of its own shade.
#for (X, -3.2, 2.99, 0.155)
  #declare Z = -4 - 1.7*rand(Chance);
  #while (Z < 2.5)
    box {
      <X, -0.02, max(Z, -4)>, <X + 0.153, 0, min(Z + 1.698, 2.5)>
      pigment { rgb <0.50, 0.33, 0.18>*(0.82 + 0.3*rand(Chance)) }
      finish { diffuse 0.95 specular 0.1 roughness 0.02 }
    }
    #declare Z = Z + 1.7;
  #end
#end
cylinder { 0, 0.012*y, 1.25 pigment { Linen } translate <0.7, 0, 0.35> }

// The sofa, and three pictures over it.
union {
  object { Cushion(<-1.15, 0.14, -0.42>, <1.15, 0.3, 0.42>, 0.03) }
  #for (Side, -1, 1, 2)
    object { Cushion(<-0.09, 0.14, -0.44>, <0.09, 0.62, 0.44>, 0.06) translate Side*1.14*x }
    object { Cushion(<-0.52, 0.3, -0.46>, <0.52, 0.46, 0.25>, 0.06) translate Side*0.525*x }
    object { Cushion(<-0.52, 0, -0.1>, <0.52, 0.48, 0.1>, 0.08) rotate 10*x translate <Side*0.525, 0.42, 0.27> }
    #for (Z, -0.34, 0.35, 0.68) cone { <Side*1.08, 0, Z>, 0.016, <Side*1.06, 0.15, Z>, 0.028 pigment { Oak } } #end
  #end
  object { Cushion(<-0.2, 0, -0.06>, <0.2, 0.38, 0.06>, 0.055) rotate <22, -20, 0> translate <-0.78, 0.45, 0> pigment { Mustard } }
  object { Cushion(<-0.19, 0, -0.06>, <0.19, 0.36, 0.06>, 0.055) rotate <24, 16, 0> translate <0.78, 0.45, 0> pigment { Linen } }
  pigment { Teal }
  translate <0.95, 0, 1.98>
}
#declare Inks = array[3] { Clay, Mustard, Teal }
#for (I, 0, 2)
  union {
    difference { box { <-0.29, -0.4, -0.03>, <0.29, 0.4, 0> } box { <-0.275, -0.385, -1>, <0.275, 0.385, -0.01> } pigment { Iron } }
    box { <-0.275, -0.385, -0.012>, <0.275, 0.385, -0.01> pigment { rgb 0.85 } }
    disc { <0, 0.12 - 0.11*I, -0.013>, -z, 0.18, 0.055*I pigment { Inks[I] } }
    translate <0.25 + 0.7*I, 1.75, 2.5>
  }
#end

// Shelves of books.
union {
  #for (X, 0, 1.3, 1.3) box { <X - 0.015, 0, -0.32>, <X + 0.015, 2.25, 0> } #end
  #for (Y, 0.1, 2.25, 0.425)
    box { <0, Y, -0.31>, <1.3, Y + 0.025, 0> }
    #declare X = 0.03 + 0.45*rand(Chance)*rand(Chance);
    #declare Last = X + 0.45 + 0.35*rand(Chance);
    #while (X < Last & Y < 2)
      #declare Width = 0.025 + 0.03*rand(Chance);
      box {
        <X, Y + 0.025, -0.24 - 0.04*rand(Chance)>, <X + Width, Y + 0.24 + 0.1*rand(Chance), -0.04>
        #if (rand(Chance) < 0.4) pigment { Linen } #else pigment { Inks[floor(2.99*rand(Chance))] } #end
      }
      #declare X = X + Width + 0.002;
    #end
  #end
  pigment { Oak }
  translate <-2, 0, 2.47>
}

// A low table with a glass ball, a brass ball and a bowl.
union {
  cylinder { 0.38*y, 0.41*y, 0.5 }
  #for (I, 0, 2) cone { 0.42*x, 0.013, <0.3, 0.38, 0>, 0.024 rotate (120*I + 15)*y } #end
  sphere {
    <-0.2, 0.51, -0.14>, 0.1
    pigment { rgbf <0.97, 1, 0.98, 1> } finish { diffuse 0 reflection { 0, 1 fresnel } conserve_energy specular 1 roughness 0.001 }
    interior { ior 1.5 }
  }
  sphere {
    <0.12, 0.475, -0.27>, 0.065
    pigment { rgb <0.9, 0.65, 0.3> } finish { diffuse 0.08 reflection { 0.85 metallic } specular 1 roughness 0.002 }
  }
  difference { sphere { 0, 0.19 } sphere { 0, 0.18 } plane { -y, 0.05 } translate <0.13, 0.595, 0.14> pigment { Plaster } }
  pigment { Oak }
  translate <0.75, 0.012, 0.45>
}

// A pouf, a ball and a standing lamp.
union { cylinder { 0.01*y, 0.34*y, 0.22 } cylinder { 0.08*y, 0.27*y, 0.29 } torus { 0.22, 0.07 translate 0.08*y } torus { 0.22, 0.07 translate 0.27*y }
  pigment { Clay } translate <-0.6, 0, 0.75> }
sphere { <1.5 - 1.3*clock, 0.16, -1.05 + 0.7*clock>, 0.16 pigment { Mustard } }
union {
  cylinder { 0, 0.02*y, 0.15 } cylinder { 0, 1.55*y, 0.011 }
  cone { 1.42*y, 0.22, 1.74*y, 0.15 open pigment { Linen } }
  pigment { Iron }
  translate <2.55, 0, 2.1>
}
