// Runner runs the routines of the conformance test, which writes the rest of
// this program. It prints each case that fails, and then the number run.
package main

import (
	"bytes"
	_ "embed"
	"encoding/gob"
	"fmt"
	"log"
	"os"
	"runtime/debug"
	"syscall"
	"unsafe"
)

//go:embed cases.gob
var encoded []byte

type trial struct{ In, Want, Care []byte }

type routine func(out, in unsafe.Pointer)

// guarded is memory that ends where a faulting page begins.
func guarded() []byte {
	size := 1 << 16
	memory, err := syscall.Mmap(-1, 0, size+os.Getpagesize(), syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err == nil {
		err = syscall.Mprotect(memory[size:], syscall.PROT_NONE)
	}
	if err != nil {
		log.Fatal(err)
	}
	return memory[:size]
}

var inputs, outputs = guarded(), guarded()

// margin is how many bytes before the output must be left alone too.
const margin = 64

func (t trial) run(r routine) (failure string) {
	defer func() {
		if fault := recover(); fault != nil {
			failure = fmt.Sprintf("%v\n  in %x", fault, t.In)
		}
	}()
	in, out := len(inputs)-len(t.In), len(outputs)-len(t.Want)
	copy(inputs[in:], t.In)
	copy(outputs[out-margin:], bytes.Repeat([]byte{blank}, margin+len(t.Want)))
	r(unsafe.Add(unsafe.Pointer(&outputs[0]), out), unsafe.Add(unsafe.Pointer(&inputs[0]), in))
	if bytes.Count(outputs[out-margin:out], []byte{blank}) != margin {
		return "wrote before its output"
	}
	got := outputs[out:]
	for i := range got {
		if (got[i]^t.Want[i])&t.Care[i] != 0 {
			from := i &^ 31
			to := min(from+32, len(got))
			return fmt.Sprintf("byte %d is wrong\n  in %.192x\n got %x (from byte %d)\nwant %x", i, t.In, got[from:to], from, t.Want[from:to])
		}
	}
	return ""
}

func main() {
	debug.SetPanicOnFault(true)
	var cases []struct {
		Name   string
		Trials []trial
	}
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&cases); err != nil {
		log.Fatal(err)
	}
	failed := 0
	for i, c := range cases {
		for _, t := range c.Trials {
			if failure := t.run(routines[i]); failure != "" {
				fmt.Printf("FAIL %s: %s\n", c.Name, failure)
				failed++
				break
			}
		}
	}
	fmt.Printf("ran %d, failed %d\n", len(cases), failed)
}
