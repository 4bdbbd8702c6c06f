// A ball in a corner. Its camera moves in a shot, and so does the ball if Roll is declared.
#version 3.7;
global_settings { assumed_gamma 1 radiosity { recursion_limit 2 } }
#ifndef (Roll) #declare Roll = 0; #end
#ifndef (Power) #declare Power = 1; #end
camera { location <clock, 1.5, -4> look_at 0.5 * y }
light_source { <2, 4, -3>, rgb Power }
plane { y, 0 pigment { rgb 0.8 } }
box { <-2, 0, 2>, <2, 2, 2.1> pigment { rgb <0.8, 0.2, 0.1> } }
sphere { <Roll * clock, 0.5, 0>, 0.5 pigment { rgb 0.9 } }
