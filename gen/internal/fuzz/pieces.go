package main

import (
	"fmt"
	"regexp"

	"github.com/lanes/lanes/gen/internal/gofile"
)

var (
	isLong = regexp.MustCompile(`if [^{}]*\{(\s*\w+ := parallel\w*\.Cut\()`)
	shares = regexp.MustCompile(`(done\d* = )(loop\d*)\.Run\(`)
)

// reversePieces makes each loop under the word parallel count as long, and run its last piece
// first. A dependence that the probe has missed then shows every time, where real threads would hide it.
func reversePieces(files map[string][]byte) {
	for name, content := range files {
		files[name] = shares.ReplaceAll(isLong.ReplaceAll(content, []byte("if true {$1")), []byte("${1}runBackwards($2, "))
	}
	files["pieces.go"] = fmt.Appendf(nil, `package fuzzed

import %q

func runBackwards(l parallel.Loop, share bool, body parallel.Body) (done int) {
	if !share || l.Turns > 1<<20 {
		return 0
	}
	completes := func(piece int) bool {
		defer func() { _ = recover() }()
		return !body(piece, l.Start(piece), l.Start(piece+1))
	}
	done = l.Pieces
	for piece := l.Pieces - 1; piece >= 0; piece-- {
		if !completes(piece) {
			done = piece
		}
	}
	return done
}
`, gofile.Parallel)
}
