// A hall of pillars under 10,000 small lamps. --declare Lamps=N shares the same
// power among another number, and --declare Aimed=1 makes each a spot with its
// own direction. The camera moves with clock.
#version 3.7;
#ifndef (Lamps) #declare Lamps = 10000; #end
#ifndef (Aimed) #declare Aimed = 0; #end
global_settings { assumed_gamma 1 radiosity { recursion_limit 20 } }
#default { finish { ambient 0 diffuse 0.7 } }
camera { location <0.3 * clock, 1.7, -11> look_at <0.3 * clock, 0.6, 0> right x * image_width / image_height angle 70 }

box { <-10, 0, -12>, <10, 4, 12> hollow pigment { rgb 0.8 } }
#for (I, 0, 14)
  cylinder { 0, 4 * y, 0.3 translate <5 * mod(I, 3) - 4, 0, 4 * div(I, 3) - 6> pigment { rgb <0.8, 0.6, 0.45> } }
#end

#for (I, 0, Lamps - 1)
  lamp {
    sphere <19 * mod(I * 0.618034 + 0.2, 1) - 9.5, 3.7, 23 * (I + 0.5) / Lamps - 11.5>, 0.03
    #if (Aimed) spot <sin(7 * I), -1.5, cos(3 * I)>, 70 blend 0.5 power 12000 / Lamps #else power 1500 / Lamps #end
    no_image
  }
#end
