// Pack writes the archive that package bundle embeds. The root's go:generate line runs it.
package main

import (
	"go/build"
	"log"
	"os"
	"path"

	"golang.org/x/tools/txtar"

	"github.com/lanes/lanes/gen/internal/gofile"
)

func main() {
	log.SetFlags(0)
	archive := &txtar.Archive{Comment: []byte(gofile.Header + "\n")}
	// The choice of files must not depend on the machine.
	context := build.Context{GOOS: "linux", GOARCH: "amd64", Compiler: "gc"}
	for _, dir := range []string{"scalar", "support", "support/baked"} {
		pkg, err := context.ImportDir(dir, 0)
		if err != nil {
			log.Fatal(err)
		}
		for _, name := range pkg.GoFiles {
			src, err := os.ReadFile(path.Join(dir, name))
			if err != nil {
				log.Fatal(err)
			}
			archive.Files = append(archive.Files, txtar.File{Name: path.Join(dir, name), Data: src})
		}
	}
	if err := os.WriteFile("gen/internal/bundle/runtime.txtar", txtar.Format(archive), 0o666); err != nil {
		log.Fatal(err)
	}
}
