// Every pixel has the linear value Level, or clock in a shot.
#version 3.7;
global_settings { assumed_gamma 1 }
#ifndef (Level) #declare Level = (clock_on ? clock : 0.5); #end
background { rgb Level }
