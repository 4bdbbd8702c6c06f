// Built-in functions and corners of the grammar that the other probes leave out.
#version 3.7;
global_settings { assumed_gamma 1 }

#macro Say(L_, S_) #debug concat("=> ", L_, ": ", S_, "\n") #end
#macro Num(L_, N_) Say(L_, str(N_, 0, 5)) #end
#macro Col(L_, C_) Say(L_, vstr(5, C_, " ", 0, 4)) #end

Col("trigonometry", <sin(1), cos(1), tan(1), asin(0.3), acos(0.3)>)
Col("inverses", <atan(2), atan2(-1, -2), asinh(2), acosh(2), atanh(0.3)>)
Col("hyperbolic", <sinh(1), cosh(1), tanh(1), degrees(1), radians(10)>)
Col("powers", <exp(2), ln(2), log(2), pow(-2, 3), sqrt(2)>)
Col("rounding", <floor(-1.5), ceil(-1.5), int(-1.5), div(-7, 2), mod(-7.5, 2)>)
Col("bits", <bitwise_and(14, 7, 12), bitwise_or(1, 2, 8), bitwise_xor(15, 5), bitwise_and(-1, 9), abs(-2)>)
Col("choices", <min(3, 1, 2), max(3, 4, 2), select(-1, 1, 2), select(0, 1, 2), select(0, 1, 2, 3)>)
Col("vrotate", vrotate(<1, 2, 3>, <10, 20, 30>))
Col("vaxis_rotate", vaxis_rotate(<1, 2, 3>, <3, 1, 2>, 40))
Col("products", vcross(<1, 2, 3>, <3, 1, 2>) + vdot(<1, 2, 3>, 2)*t)
Col("float before a colour", x + 0.5*<1, 1, 1, 1, 1>)
Col("in brackets", x*(2 + t) + (1 + t))
Col("in a product", <1, 2>*(2 + z))
Col("in a comparison", (<1, 1> = 1 + z))
Col("in logic", (<1, 1, 1> & 1 - t))
Col("after a float", vrotate(0 + 1*<1, 2>, 0))
Col("lengths", vnormalize(<1, 2, 2>) + vlength(2)*u)
Col("not", !<0, 1, 2>)
Col("float in brackets", vrotate((1 + <1, 2>), 0))
Col("float after a sign", vrotate(-1 + <1, 2>, 0))
Col("float times four", rgb 0.5*<1, 2, 3, 4>)
Col("float plus two", rgb 1 + <1, 2>)
Col("plain colour", color 1 + <1, 2>)
Col("chosen float", rgb (1 ? 2 : <1, 2, 3, 4>))
Col("chosen vector", (0 ? 2 : <1, 2, 3, 4>))
Col("srgb", srgb <0.02, 0.5, 1>)
Col("srgbt", srgbt <0.2, 0.5, 0.7, 0.5>)
#declare Tinted = rgbft <0.1, 0.2, 0.3, 0.4, 0.5>;
Col("rgbt of a colour", rgbt Tinted)
Col("rgbf of a colour", rgbf Tinted)
Col("members", <Tinted.filter, Tinted.transmit, Tinted.t, Tinted.v, <1, 2, 3>.gray>)
Col("strings compare", <("a" < "b"), ("b" = "b"), ("a" != "a"), ("ab" >= "b"), strcmp("a", "abc")>)
Col("characters", <asc("A"), asc(""), strlen("\u0041\t"), val(" -1.5e1x"), val("x")>)
Say("case", concat(strupr("aB1"), strlwr("aB1"), chr(65), substr("abcdef", 2, 3)))
Say("padding", concat(str(-1.5, 7, 1), "|", str(-1.5, -7, 1), "|", str(2.5, 0, 0), "|", str(1, 0, -1)))
Say("date", datetime(366.75))
Say("date in words", datetime(59.5, "%a %d %b %Y, %H:%M %%"))
#declare Rows = array[2][2];
Col("defined", <defined(Rows), defined(Rows[1][1]), defined(Nothing), defined(Say), dimension_size(Rows, 3)>)
#declare Old = spline { 0, 1, 1, <2, 3, 4>, 3, 0 }
Col("spline of floats", Old(0.5))
Col("other interpolation", Old(2, natural_spline))
#declare Short = spline { 0, <1, 2, 3, 4>, 1, <5, 6>, 2, 7, 3, 2*<1, 2, 3>, 4, 1 + u }
#for (I, 1, 4) Col("short knots", Short(I)) #end
#declare New = spline { Old quadratic_spline 4, <1, 1, 1> }
Col("extended spline", New(3.5))
#declare F = function(a, b) { min(a, b, 3) + max(a, b) + mod(a, b) + div(a, b) + int(-a) + log(a) + ln(b) + atan2(a, b) + pi }
Num("function", F(7.5, 2))
#declare G = function { (x < y) + 2*(x >= y) + 4*(x != z & y = 2) + 8*(x > 5 | z <= 3) + clock }
Num("logic", G(1, 2, 3))
