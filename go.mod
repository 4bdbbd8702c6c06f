module irradia

go 1.26.0

require (
	github.com/cespare/xxhash/v2 v2.3.0
	github.com/dhconnelly/rtreego v1.2.0
	github.com/klauspost/compress v1.21.0
	github.com/lucasb-eyer/go-colorful v1.5.0
	golang.org/x/image v0.49.0
	golang.org/x/sys v0.51.0
)

require golang.org/x/text v0.45.0 // indirect
