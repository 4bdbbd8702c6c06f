module irradia

go 1.26
