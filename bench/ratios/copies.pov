// A field of turned copies of one mesh of 200 triangles.
#version 3.7;
#ifndef (Copies) #declare Copies = 1000000; #end
global_settings { assumed_gamma 1 }
camera { location <0, 60, -300> look_at 0 right x*image_width/image_height }
light_source { <300, 500, -200>, 1 }
plane { y, 0 pigment { rgb 0.6 } }

#declare Bush = mesh2 {
  vertex_vectors { 121
    #for (I, 0, 10) #for (J, 0, 10) , 0.4*<sin(pi*J/10)*cos(pi*I/5), 1 - cos(pi*J/10), sin(pi*J/10)*sin(pi*I/5)> #end #end
  }
  face_indices { 200
    #for (I, 0, 9) #for (J, 0, 9) #local K = 11*I + J; , <K, K + 11, K + 12>, <K, K + 12, K + 1> #end #end
  }
  pigment { rgb <0.2, 0.6, 0.2> }
}
#declare Chance = seed(1);
#for (I, 1, Copies)
  object { Bush rotate 360*rand(Chance)*y translate sqrt(Copies)*<rand(Chance) - 0.5, 0, rand(Chance) - 0.5> }
#end
