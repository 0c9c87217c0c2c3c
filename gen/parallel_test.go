package main

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestParallel(t *testing.T) {
	m := copied(t, "parallel")
	notes := m.gen(success, "-explain")
	require.Contains(t, notes, "Relax: keeps to one core: its iterations might write the same memory")
	m.exec("go", "vet", ".")
	m.exec("go", "test", "-vet=off", ".")
}

func TestParallelRefusals(t *testing.T) {
	m := newModule(t, files{})
	for body, want := range map[string]string{
		"for i := range x[1:] { x[i+1] = x[i] }":                                "one iteration might use memory that another writes",
		"for _, v := range x { x[v&7]++ }":                                      "its iterations might write the same memory",
		"for i, v := range x { x[i] = rows[0][v] }":                             "whether it panics depends on its data",
		"for i := range x { clear(rows[i/2]) }":                                 "its iterations might write the same memory",
		"for i, v := range x { if v < 0 { return }; x[i]++ }":                   "it both stores and leaves early",
		"for _, v := range x { n = n*3 + v }":                                   "n passes from one iteration to the next",
		"for _, v := range x { sum += float32(v) }":                             "the kernel lacks the word reorder",
		"for i := len(x) - 1; i >= 0; i-- { x[i]++ }":                           "it does not count an int upwards",
		"for _, v := range x { for v > 1 { v = v*v + 1 }; if v < 0 { break } }": "an inner loop might never end",
		"for i := range x[4:] { for j := range 4 { x[i+j]++ } }":                "its iterations might write the same memory",
		"clear(x)": "the kernel has no for statement of its own",
	} {
		m.write(files{"a.go": "package a\n//lanes:kernel K parallel\nfunc k(x []int32, rows [][]int32) (n int32, sum float32) {\n" + body + "\nreturn\n}\n"})
		refusal := m.refuses()
		require.Contains(t, refusal, want)
		require.Contains(t, refusal, "remove the word parallel")
	}
}
