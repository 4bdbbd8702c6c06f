// A two-storey courtyard of fluted columns and drapes: about 200,000 triangles, in copies of four meshes.
#version 3.7;
#include "common.inc"
Settings(150, 0.25, 5, 0.004, 0.2)
View(<-8.2, 1.7, -0.7>, <4, 3, 0.9>, 80)
Daylight(<0.7, 0.9, 1.3>, <0.25, 0.9, -0.3>, <2.6, 2.3, 1.9>)

// A mesh through the macro Point(U, V), for U and V from 0 to 1.
#macro Sheet(Across, Along)
  mesh2 {
    vertex_vectors { (Across + 1)*(Along + 1)
      #for (I, 0, Across) #for (J, 0, Along) , Point(I/Across, J/Along) #end #end
    }
    face_indices { 2*Across*Along
      #for (I, 0, Across - 1) #for (J, 0, Along - 1)
        #local K = I*(Along + 1) + J;
        , <K, K + Along + 1, K + Along + 2>, <K, K + Along + 2, K + 1>
      #end #end
    }
  }
  #undef Point
#end

#macro Point(U, V)
  #local R = (0.23 - 0.04*V*V)*(1 + 0.03*cos(24*pi*U));
  <R*cos(2*pi*U), 0.2 + 2.2*V, R*sin(2*pi*U)>
#end
#declare Shaft = Sheet(120, 14)
#macro Point(U, V) <1.25 - cos(pi*U), 2.6 + sin(pi*U), -0.25 + 0.5*V> #end
#declare Vault = Sheet(48, 1)
#macro Point(U, V) <1.25 - cos(pi*U), (2.6 + sin(pi*U))*(1 - V) + 3.7*V, 0> #end
#declare Spandrel = Sheet(48, 1)
#macro Point(U, V) <0.45 + 1.6*U, 3.9 - 2.9*V, 1.85 - (0.02 + 0.07*V)*sin(9*pi*U + 2*V)> #end
#declare Drape = Sheet(120, 48)

#declare Column = union {
  Block(<-0.3, 0, -0.29>, <0.3, 0.2, 0.29>, White)
  Block(<-0.3, 2.4, -0.29>, <0.3, 2.6, 0.29>, White)
  object { Shaft pigment { rgb White } }
}
#declare Arch = union {
  box { <-0.25, 2.6, -0.25>, <0.25, 3.7, 0.25> }
  object { Vault }
  object { Spandrel translate -0.25*z }
  object { Spandrel translate 0.25*z }
  pigment { rgb Stone }
}
#declare Dyes = array[3] { Red, Green, Blue }

Block(<-10.3, -0.2, -5.3>, <10.3, 0, 5.3>, Floor)
#for (Side, -1, 1, 2)
  Block(<10*Side, 0, -5>, <10.3*Side, 8, 5>, Stone)
  Block(<-10.3, 0, 5*Side>, <10.3, 8, 5.3*Side>, Stone)
  #for (Level, 0, 4, 4)
    Block(<-10, Level + 3.7, 2*Side>, <10, Level + 4, 5*Side>, Stone)
    #for (Bay, 0, 8)
      #declare Place = <-10 + 2.5*Bay, Level, 2.3*Side>;
      object { Column translate Place }
      #if (Bay < 8) object { Arch translate Place } #end
    #end
  #end
  #for (Bay, 2, 6, 2)
    object { Drape scale <1, 1, Side> translate (-10 + 2.5*Bay)*x pigment { rgb Dyes[mod(Bay/2 + Side, 3)] } }
  #end
#end
