// Overlay generates packages with a yield at every poll, and prints a file for
// the go command's -overlay flag that puts them in the place of the usual ones.
//
//	go run ./gen/internal/yields/overlay /tmp/scratch internal/loops >/tmp/overlay.json
//	go test -overlay /tmp/overlay.json ./internal/loops
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/lanes/lanes/gen/internal/generate"
	"github.com/lanes/lanes/gen/internal/rewrite"
	"github.com/lanes/lanes/gen/internal/yields"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: overlay scratch-folder package-folder...")
	}
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(scratch string, dirs []string) error {
	yields.ShortenStrips()
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	for _, dir := range dirs {
		result, err := generate.Package(dir, rewrite.Tested)
		if err != nil {
			return err
		}
		yields.Force(result.Name, result.Files)
		for name, content := range result.Files {
			path := filepath.Join(scratch, fmt.Sprint(len(overlay.Replace), "_", name))
			if err := os.WriteFile(path, content, 0o600); err != nil {
				return err
			}
			overlay.Replace[filepath.Join(dir, name)] = path
		}
	}
	return json.NewEncoder(os.Stdout).Encode(overlay)
}
