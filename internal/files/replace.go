package files

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace writes data to path, so that a reader sees the old contents or the new and never a part.
func Replace(path string, data []byte) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	temp, err := os.CreateTemp(filepath.Dir(path), ".irradia-*")
	if err == nil {
		_, err = temp.Write(data)
		if err = cmp.Or(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err == nil {
			err = os.Rename(temp.Name(), path)
		}
		if err != nil {
			_ = os.Remove(temp.Name()) // the first error is the one that matters
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
