#declare White = rgb 1;
