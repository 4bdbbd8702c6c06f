// An open-fronted box with a bare lamp under its ceiling.
#version 3.7;
#include "common.inc"
Settings(200, 0.25, 6, 0.005, 0.2)
View(<0, 1, -2.3>, <0, 0.92, 0>, 74)
light_source { <0, 1.62, -0.1>, rgb <375000, 340000, 280000> fade_distance 0.001 fade_power 2 }

Block(<-1.6, -0.1, -1.2>, <1.6, 0, 1.1>, White)
Block(<-1.6, 2, -1.2>, <1.6, 2.1, 1.1>, White)
Block(<-1.6, 0, 1>, <1.6, 2, 1.1>, White)
Block(<-1.6, 0, -1.2>, <-1.5, 2, 1>, Red)
Block(<1.5, 0, -1.2>, <1.6, 2, 1>, Green)
object { Block(<-0.3, 0, -0.3>, <0.3, 1.2, 0.3>, White) rotate -18*y translate <-0.6, 0, 0.35> }
object { Block(<-0.3, 0, -0.3>, <0.3, 0.6, 0.3>, White) rotate 17*y translate <0.5, 0, -0.25> }
Ball(<0.42, 0.82, -0.35>, 0.22, Blue)
