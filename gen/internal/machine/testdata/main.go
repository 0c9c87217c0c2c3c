// This program calls the functions that run_test.go assembles, and prints what is wrong.
package main

import (
	"fmt"
	"runtime"
	"sync/atomic"
	"unsafe"
)

const sums, lanes, rounds = 40, 8, 9

func main() {
	r0, r1, r2, r3 := echo(-3, 2.5, true, 1<<40, 65535, 1.5)
	if r0 != 65535 || r1 != 4 || r2 || r3 != 1<<40-3 {
		fmt.Println("echo gave", r0, r1, r2, r3)
	}

	var ring [sums * lanes]int32
	for i := range ring {
		ring[i] = int32(i)
	}
	rotate(unsafe.Pointer(&ring))
	for i, x := range ring {
		if int(x) != (i+5*lanes)%len(ring) {
			fmt.Println("rotate left", x, "at", i)
		}
	}

	// At some depth each function's frame passes the guard, and its Poll moves the stack.
	moved := false
	for depth := range 400 {
		done := make(chan bool)
		go func() { done <- descend(depth) }()
		moved = <-done || moved
	}
	if !moved {
		fmt.Println("no Poll moved the stack")
	}

	// A collection cannot finish while a goroutine refuses to stop.
	var flags [2]atomic.Int64
	go func() {
		for flags[1].Load() == 0 {
			runtime.Gosched()
		}
		runtime.GC()
		flags[0].Store(1)
	}()
	got := new([sums * lanes]int32)
	count := spin(unsafe.Pointer(&flags), unsafe.Pointer(got))
	for i, x := range got {
		if want := int32(count) * int32(i); x != want {
			fmt.Println("spin left", x, "for", want)
			return
		}
	}
}

//go:noinline
func descend(depth int) (moved bool) {
	if depth > 0 {
		return descend(depth - 1)
	}
	var first, second [rounds + 1]int64
	box := &second
	before := uintptr(unsafe.Pointer(&first))
	total := walk(unsafe.Pointer(&first), unsafe.Pointer(&box), nil)
	moved = before != uintptr(unsafe.Pointer(&first))
	want := [...]int64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}
	if first != want || second != want || total != 45 {
		fmt.Println("walk left", first[1], second[1], total)
	}
	return moved
}
