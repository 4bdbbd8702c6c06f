package job

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"irradia/internal/sealed"
)

// A ledger knows which frames of a shot are finished. It keeps a receipt for
// each in a hidden folder beside the output, so that many processes can share a
// shot without locks.
type ledger struct {
	job    *Job
	id     func() uint64 // computed when first needed, which for most stills is never
	folder string // empty if the output is no file
	sums   map[fileState]uint64
}

// A receipt vouches for a frame's files while they and their sources stay as they were.
type receipt struct {
	Job             uint64
	Inputs, Outputs []FileSum
	Writes          bool // the scene writes files, which later frames may read
}

// A FileSum is the checksum of a file's content.
type FileSum struct {
	Path string
	Sum  uint64
}

type fileState struct {
	path    string
	size    int64
	changed time.Time
}

func newLedger(j *Job) *ledger {
	return &ledger{job: j, id: sync.OnceValue(j.Fingerprint), folder: j.Output.StateFolder(), sums: map[fileState]uint64{}}
}

// StateFolder returns the hidden folder for the output's checkpoints, or "" if the output is no ordinary file.
func (o Output) StateFolder() string {
	if info, err := os.Stat(o.Path); o.Path == "" || o.Path == Standard || err == nil && !info.Mode().IsRegular() {
		return ""
	}
	folder, name := filepath.Split(o.Path)
	return filepath.Join(folder, "."+name+".resume")
}

func (l *ledger) path(frame int, kind string) string {
	return filepath.Join(l.folder, strconv.Itoa(frame)+kind)
}

// makeFolder makes no parent: an output folder that has vanished is an error.
func (l *ledger) makeFolder() error {
	if err := os.Mkdir(l.folder, 0o777); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

func (l *ledger) record(frame int, r receipt) error {
	if err := l.makeFolder(); err != nil {
		return err
	}
	r.Job = l.id()
	return sealed.Write(l.path(frame, ".done"), r)
}

// finished returns a frame's receipt, or says why the frame must be rendered.
func (l *ledger) finished(frame int) (r receipt, err error) {
	if l.folder == "" {
		return r, fs.ErrNotExist
	}
	if err := sealed.Read(l.path(frame, ".done"), &r); err != nil {
		return r, err
	}
	if r.Job != l.id() {
		return r, errors.New("the earlier run had other settings, or another version of irradia")
	}
	for _, file := range slices.Concat(r.Inputs, r.Outputs) {
		if sum, err := l.sum(file.Path); err != nil || sum != file.Sum {
			return r, fmt.Errorf("%s has changed", file.Path)
		}
	}
	return r, nil
}

// picture returns the content of a finished frame's file.
func (l *ledger) picture(frame int) ([]byte, error) {
	var r receipt
	if err := sealed.Read(l.path(frame, ".done"), &r); err != nil || r.Job != l.id() || len(r.Outputs) == 0 {
		return nil, fmt.Errorf("frame %d of %s is not finished", frame, l.job.Output.Path)
	}
	data, err := os.ReadFile(r.Outputs[0].Path)
	if err == nil && xxhash.Sum64(data) != r.Outputs[0].Sum {
		err = fmt.Errorf("%s has changed since it was rendered", r.Outputs[0].Path)
	}
	return data, err
}

// sum reads a file only when it is new or has changed.
func (l *ledger) sum(path string) (uint64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	state := fileState{path, info.Size(), info.ModTime()}
	if sum, ok := l.sums[state]; ok {
		return sum, nil
	}
	sum, err := SumFile(path)
	if err == nil {
		l.sums[state] = sum
	}
	return sum, err
}

// SumFile returns the checksum of a file's content.
func SumFile(path string) (uint64, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	sum := xxhash.New()
	_, err = io.Copy(sum, file)
	return sum.Sum64(), errors.Join(err, file.Close())
}

// Missing lists the chosen frames of a shot that [Job.Resume] would not skip.
func Missing(j *Job) []int {
	book := newLedger(j)
	return slices.DeleteFunc(j.Frames.Chosen(), func(frame int) bool {
		_, err := book.finished(frame)
		return err == nil
	})
}

// SameFile reports whether two paths lead to one existing file.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// sumAll gives a file that cannot be read a sum that will not match.
func (l *ledger) sumAll(paths []string) (sums []FileSum) {
	for _, path := range paths {
		sum, _ := l.sum(path)
		sums = append(sums, FileSum{Path: path, Sum: sum})
	}
	return sums
}
