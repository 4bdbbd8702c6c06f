// The settings and colours of all the benchmark's scenes.

// irradia is told only to follow light to its end. POV-Ray keeps its defaults, or with Declare=Tuned=1
// gets the most accurate settings that were found within two CPU minutes at 640x360.
#macro Settings(Count, Bound, Bounces, MinReuse, MaxReuse)
  global_settings {
    assumed_gamma 1
    radiosity {
      #ifdef (IRRADIA) recursion_limit 20 #end
      #ifdef (Tuned)
        count Count error_bound Bound recursion_limit Bounces minimum_reuse MinReuse maximum_reuse MaxReuse
        pretrace_start 0.08 pretrace_end 0.01 nearest_count 10 adc_bailout 0.01
      #end
    }
  }
#end
#default { finish { ambient 0 diffuse 1 } }

#declare White = <0.72, 0.72, 0.70>;
#declare Stone = <0.66, 0.60, 0.50>;
#declare Floor = <0.50, 0.42, 0.34>;
#declare Wood  = <0.42, 0.26, 0.13>;
#declare Red   = <0.62, 0.10, 0.08>;
#declare Green = <0.14, 0.46, 0.12>;
#declare Blue  = <0.12, 0.22, 0.58>;

#macro Block(Low, High, Colour) box { Low, High pigment { rgb Colour } } #end
#macro Ball(Centre, Radius, Colour) sphere { Centre, Radius pigment { rgb Colour } } #end
#macro View(Eye, Target, Angle) camera { location Eye right x*image_width/image_height angle Angle look_at Target } #end
#macro Daylight(Sky, Toward, Sun) background { rgb Sky } light_source { 1000*Toward, rgb Sun parallel point_at 0 } #end
