package neon

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A gauge tells how many elements some code takes: the instructions that match
// its pattern handle so many bytes for each. Spills do not count.
type gauge struct {
	mnemonics string
	bytes     int
}

const loads, stores = `ld\w+`, `st\w+`

var (
	backward = regexp.MustCompile(`^(?:b\.\w+|cbn?z|tbn?z)\s.*#-(\d+)$`)
	register = regexp.MustCompile(`\b(?:v\d+\.(\d*)([bhsd])|([bhsdqwx])(?:\d+|zr))\b`)
	sizes    = map[string]int{"b": 1, "h": 2, "s": 4, "w": 4, "d": 8, "x": 8, "q": 16}
)

// widestLoop returns the inner loop that takes the most elements in a pass.
func (g gauge) widestLoop(instructions []string) (loop []string, elements float64) {
	counts := regexp.MustCompile(`^(?:` + g.mnemonics + `)\s`)
	latest := -1 // where the loops so far start; one that starts no later is around one of them
	for end, instruction := range instructions {
		branch := backward.FindStringSubmatch(instruction)
		if branch == nil {
			continue
		}
		distance, _ := strconv.Atoi(branch[1]) // the pattern admits only digits
		if start := end - distance/4; start > latest && !slices.Contains(instructions[start:end], "ret") {
			latest = start
			bytes := 0
			for _, instruction := range instructions[start:end] {
				if counts.MatchString(instruction) && !strings.Contains(instruction, "[sp") {
					bytes += width(instruction)
				}
			}
			if n := float64(bytes) / float64(g.bytes); n > elements {
				loop, elements = instructions[start:end+1], n
			}
		}
	}
	return loop, elements
}

// width is the bytes that a load or store moves, or that another instruction computes.
func width(instruction string) int {
	mnemonic, operands, _ := strings.Cut(instruction, "\t")
	data, _, isAccess := strings.Cut(operands, ", [")
	if !isAccess {
		data, _, _ = strings.Cut(operands, ",")
	} else if last := mnemonic[len(mnemonic)-1:]; strings.Contains("bhw", last) {
		return sizes[last] // such as ldrb and ldrsw
	}
	bytes := 0
	for _, r := range register.FindAllStringSubmatch(data, -1) {
		lanes, _ := strconv.Atoi(r[1]) // absent for a single lane
		bytes += max(lanes, 1) * sizes[r[2]+r[3]]
	}
	return bytes
}

var postIndex = regexp.MustCompile(`^(.*\[(x\d+)\]), (#\d+)$`)

// splitPostIndex gives each advance of a pointer an instruction of its own.
// llvm-mca makes the pointer wait for the data of a store, which no core does.
func splitPostIndex(loop []string) []string {
	split := make([]string, len(loop))
	for i, instruction := range loop {
		split[i] = postIndex.ReplaceAllString(instruction, "$1\nadd\t$2, $2, $3")
	}
	return split
}
