// Overlay generates packages into a scratch folder, and leaves their own alone. It
// writes overlay.json there, with which the go command uses the new files in the
// place of those that the packages hold, such as stand-ins.
//
//	go run ./gen/internal/overlay /tmp/scratch ./internal/loops
//	go test -overlay /tmp/scratch/overlay.json ./internal/loops
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime/debug"

	"github.com/lanes/lanes/gen/internal/generate"
	"github.com/lanes/lanes/gen/internal/rewrite"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/yields"
)

var forcesYields = flag.Bool("yields", false, "yield at every poll")

func main() {
	log.SetFlags(0)
	debug.SetGCPercent(400)
	if flag.Parse(); flag.NArg() < 2 {
		log.Fatal("usage: overlay [-yields] scratch-folder package...")
	}
	if err := run(flag.Arg(0), flag.Args()[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(scratch string, patterns []string) error {
	if *forcesYields {
		yields.ShortenStrips()
	}
	dirs, err := source.Folders(patterns)
	if err != nil {
		return err
	}
	if scratch, err = filepath.Abs(scratch); err != nil {
		return err
	}
	o := overlay{map[string]string{}}
	for _, dir := range dirs {
		if err := o.add(dir, scratch); err != nil {
			return err
		}
	}
	text, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(scratch, "overlay.json"), text, 0o600)
}

// An overlay maps the path of a file to that of its replacement, or to "" to hide it.
type overlay struct{ Replace map[string]string }

func (o overlay) add(dir, scratch string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	result, err := generate.Package(dir, rewrite.Tested)
	if err != nil {
		return err
	}
	if *forcesYields {
		yields.Force(result.Name, result.Files)
	}
	for _, name := range result.Obsolete() {
		o.Replace[filepath.Join(dir, name)] = ""
	}
	for name, content := range result.Files {
		path := filepath.Join(scratch, fmt.Sprint(len(o.Replace), "_", name))
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
		o.Replace[filepath.Join(dir, name)] = path
	}
	return nil
}
