PREFIX ?= /usr/local
LINT := go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0

.PHONY: build demo test lint clean

build:
	go build -trimpath -o bin/irradia ./cmd/irradia

demo: build
	bin/irradia render scenes/examples/loft.pov -o demo.png --size 1280x720

test:
	go test ./...

lint:
	test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet ./...
	$(LINT) run ./...

clean:
	rm -rf bin dist out demo.png
