// A furnished room lit only through its window, by sun and sky.
#version 3.7;
#include "common.inc"
Settings(100, 0.6, 6, 0.004, 0.012)
View(<-2.5, 1.45, -2.3>, <1, 1, 1.6>, 78)
Daylight(<1.3, 1.7, 2.4>, <0.75, 0.62, 0.22>, <6, 5.4, 4.5>)

// The ground, the shell, and the wall with the window.
Block(<-40, -0.3, -40>, <40, -0.2, 40>, <0.25, 0.27, 0.2>)
Block(<-3.2, -0.2, -2.7>, <3.2, 0, 2.7>, Floor)
Block(<-3.2, 2.8, -2.7>, <3.2, 3, 2.7>, White)
Block(<-3.2, 0, -2.7>, <-3, 2.8, 2.7>, White)
Block(<-3, 0, -2.7>, <3.2, 2.8, -2.5>, White)
Block(<-3, 0, 2.5>, <3.2, 2.8, 2.7>, White)
Block(<3, 0, -2.5>, <3.2, 0.8, 2.5>, White)
Block(<3, 2.4, -2.5>, <3.2, 2.8, 2.5>, White)
Block(<3, 0.8, -2.5>, <3.2, 2.4, -1.2>, White)
Block(<3, 0.8, 1.4>, <3.2, 2.4, 2.5>, White)
#for (I, 0, 1) Block(<3.07, 0.8, -0.375 + 0.87*I>, <3.13, 2.4, -0.325 + 0.87*I>, White) #end

// A table and three chairs.
Block(<-0.7, 0.72, 0.2>, <1.1, 0.77, 1.2>, Wood)
#for (I, 0, 1) #for (J, 0, 1) cylinder { 0, 0.72*y, 0.035 pigment { rgb Wood } translate <-0.6 + 1.6*I, 0, 0.3 + 0.8*J> } #end #end
#declare Chair = union {
  Block(<-0.21, 0.42, -0.21>, <0.21, 0.46, 0.21>, Red)
  Block(<-0.21, 0.46, -0.21>, <0.21, 0.9, -0.18>, Red)
  #for (I, 0, 1) #for (J, 0, 1) object { Block(<-0.2, 0, -0.2>, <-0.17, 0.42, -0.17>, Wood) translate 0.37*<I, 0, J> } #end #end
}
object { Chair rotate 8*y translate <-0.2, 0, -0.1> }
object { Chair rotate -20*y translate <0.65, 0, -0.2> }
object { Chair rotate 175*y translate <0.2, 0, 1.55> }

// Shelves of books.
#declare Covers = array[4] { Red, Green, Blue, Stone }
#for (I, 0, 2) Block(<-1.9 + 0.97*I, 0, 2.15>, <-1.87 + 0.97*I, 2.03, 2.5>, White) #end
#for (Row, 0, 4) #for (Bay, 0, 1)
  #declare Corner = <-1.87 + 0.97*Bay, 0.5*Row, 2.16>;
  Block(Corner, Corner + <0.94, 0.03, 0.34>, White)
  #for (Book, 0, (Row < 4 ? 4 + 2*mod(Row, 3) : -1))
    #declare Foot = Corner + <0.03 + 0.07*Book, 0.03, 0.08>;
    Block(Foot, Foot + <0.06, 0.24 + 0.04*mod(7*Book, 4), 0.22>, Covers[mod(Book + Row, 4)])
  #end
#end #end

// A sofa and two balls.
Block(<1.2, 0, 1.8>, <2.8, 0.42, 2.45>, Blue)
Block(<1.2, 0.42, 2.28>, <2.8, 0.85, 2.45>, Blue)
Ball(<0.4, 0.92, 0.7>, 0.15, White)
Ball(<2.2, 0.3, -0.9>, 0.3, Green)
