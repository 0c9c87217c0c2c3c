// Package output brings a folder's generated files up to date, and never harms any other.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/lanes/lanes/gen/internal/source"
)

// Plan is what must change in a folder.
type Plan struct {
	dir    string
	write  map[string][]byte
	remove []string
}

// NewPlan compares a folder with the files that it should hold, by name. Those
// of old that are not among them are to go. It fails if a file that gen did not
// write is in the way.
func NewPlan(dir string, files map[string][]byte, old []string) (*Plan, error) {
	p := &Plan{dir: dir, write: map[string][]byte{}}
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		switch present, err := os.ReadFile(path); {
		case errors.Is(err, fs.ErrNotExist):
			p.write[name] = files[name]
		case err != nil:
			errs = append(errs, err)
		case !source.IsGenerated(present):
			errs = append(errs, fmt.Errorf("%s: gen needs this name, and will not overwrite a file that it did not write: rename the file", path))
		case !bytes.Equal(bytes.ReplaceAll(present, []byte("\r\n"), []byte("\n")), files[name]): // Git may have changed the line ends.
			p.write[name] = files[name]
		}
	}
	for _, name := range old {
		if files[name] == nil {
			p.remove = append(p.remove, name)
		}
	}
	return p, errors.Join(errs...)
}

// Obsolete returns the names of the files that are to go.
func (p *Plan) Obsolete() []string { return p.remove }

// Check returns an error that names each file that would change.
func (p *Plan) Check() error {
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(p.write)) {
		errs = append(errs, fmt.Errorf("%s: missing or out of date: run go generate", filepath.Join(p.dir, name)))
	}
	for _, name := range p.remove {
		errs = append(errs, fmt.Errorf("%s: no longer needed: run go generate", filepath.Join(p.dir, name)))
	}
	return errors.Join(errs...)
}

// draftPrefix starts the name of a file that is being written. The go command ignores such names.
const draftPrefix = ".lanes-draft-"

// Apply makes the changes. No file is replaced until all have been written in
// full as drafts. An interrupt leaves either all the old files or all the new.
func (p *Plan) Apply() error {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(interrupts)

	defer p.removeDrafts()
	for name, content := range p.write {
		if err := os.WriteFile(p.draft(name), content, 0o666); err != nil {
			return err
		}
	}
	if len(interrupts) > 0 {
		return errors.New("interrupted; no file was changed")
	}
	for name := range p.write {
		if err := os.Rename(p.draft(name), filepath.Join(p.dir, name)); err != nil {
			return err
		}
	}
	for _, name := range p.remove {
		if err := os.Remove(filepath.Join(p.dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (p *Plan) draft(name string) string {
	return filepath.Join(p.dir, fmt.Sprintf("%s%d-%s", draftPrefix, os.Getpid(), name))
}

// removeDrafts also removes those of a run that was killed. One that stays does no harm.
func (p *Plan) removeDrafts() {
	entries, _ := os.ReadDir(p.dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), draftPrefix) {
			_ = os.Remove(filepath.Join(p.dir, entry.Name()))
		}
	}
}
