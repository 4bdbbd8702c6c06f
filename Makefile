PREFIX ?= /usr/local
GOLANGCI ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
GORELEASER ?= go run github.com/goreleaser/goreleaser/v2@v2.17.0

.PHONY: build profile demo install test test-race test-farm test-cpus bench bench-stills bench-rays bench-paths bench-threads bench-copies bench-samples lint lint-pages dist clean

build:
	go build -trimpath -o bin/irradia ./cmd/irradia

# Renews the profile that guides the compiler. It changes speed, and never pixels.
profile:
	go test -pgo=off -trimpath -run '^$$' -bench Render -benchtime 1x -cpuprofile cmd/irradia/default.pgo -o out/ ./cmd/irradia

# A guided build compiles everything anew, which these have no need of.
test test-race test-farm lint: export GOFLAGS += -pgo=off

demo: build
	bin/irradia render scenes/examples/tearoom.pov -o demo.png --size 960x540

# POVRAY_LINK=1 adds a link named povray, for front ends. It never replaces a POV-Ray.
install: build
	mkdir -p "$(DESTDIR)$(PREFIX)/bin"
	install -m 755 bin/irradia "$(DESTDIR)$(PREFIX)/bin/irradia"
	$(if $(POVRAY_LINK),ln -s irradia "$(DESTDIR)$(PREFIX)/bin/povray" || test "$$(readlink "$(DESTDIR)$(PREFIX)/bin/povray")" = irradia)
	packaging/share "$(DESTDIR)$(PREFIX)/share" bin/irradia

test:
	go test ./...

# The race detector is slow, so it gets the tests that put many threads to work.
test-race:
	go test -race -run 'Threads|LinearScan' ./cache ./pretrace/... ./trace/... ./app/job ./internal/bvh ./internal/imageio

# Starts a two-node Slurm on loopback, tests the farm on it, and stops it.
test-farm:
	cmd/irradia/testdata/cluster/run go test -count=1 -run TestCluster ./cmd/irradia

# Compares the pixels of an arm64 build, under qemu-user, and of a GOAMD64=v3 build with this one's.
test-cpus:
	IRRADIA_TEST_OTHER_CPUS=1 go test -count=1 -timeout 30m -run TestOtherCPUs ./cmd/irradia

# Prints irradia's speed beside its peers', and names those that are not installed. With BENCH, it runs only the stills.
bench: bench-stills $(if $(BENCH),,bench-rays bench-paths bench-threads bench-copies bench-samples)
	@echo "Rooms beside a denoised path tracer: skipped, since neither they nor Mitsuba come with irradia"

WITH_POVRAY = $(if $(shell command -v povray),,@echo "$@: skipped, since povray is not installed"; exit;)

# Beside POV-Ray. BENCH takes flags and scenes: make bench BENCH='-size 1920x1080 box'
bench-stills: build
	$(WITH_POVRAY) go run ./bench/stills $(BENCH)

# Beside Debian's Embree 3, and an Embree 4 in the folder EMBREE4. RAYS takes scenes.
EMBREE4 ?= $(CONDA_PREFIX)
bench-rays:
	go run $(if $(wildcard /usr/include/embree3),-tags embree) ./bench/embree $(RAYS)
ifneq ($(wildcard $(EMBREE4)/include/embree4),)
	CGO_CFLAGS="-O2 -I$(EMBREE4)/include" CGO_LDFLAGS="-L$(EMBREE4)/lib -Wl,-rpath,$(EMBREE4)/lib" \
		go run -tags embree,embree4 ./bench/embree $(RAYS)
else
	@echo "Rays beside Embree 4: skipped, since EMBREE4 names no folder that holds it"
endif

# Paths beside Cycles, two threads beside one, and a million copies beside POV-Ray.
bench-paths bench-threads bench-copies: bench-%: build
	bench/ratios/$*.py bin/irradia

# Beside POV-Ray on its sample scenes, whose times are kept for the next run. SAMPLES takes the starts of their paths.
bench-samples: build
	mkdir -p out/bench
	$(WITH_POVRAY) bench/samples/times.py bin/irradia --times out/bench/povray.tsv $(SAMPLES)

lint:
	test -z "$$(gofmt -l . | tee /dev/stderr)"
	go vet ./...
	$(GOLANGCI) run ./...

# The pages' scripts. It needs Node.js.
lint-pages:
	npm install --silent --prefix out/npm eslint@9 @eslint/js@9 globals@17
	NODE_PATH=out/npm/node_modules out/npm/node_modules/.bin/eslint app

# Builds the archives and Debian packages in dist/.
dist:
	$(GORELEASER) release --snapshot --clean

clean:
	rm -rf bin dist out demo.png
