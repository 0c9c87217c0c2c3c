package neon

import (
	"debug/elf"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lanes/lanes/bench/internal/clang"
	"github.com/lanes/lanes/internal/ondemand"
)

var outputs = map[string]string{}

// output runs a command once, and remembers what it printed.
func output(input string, env []string, args ...string) (string, error) {
	key := fmt.Sprint(input, args)
	if text, ok := outputs[key]; ok {
		return text, nil
	}
	var messages strings.Builder
	command := exec.Command(args[0], args[1:]...)
	command.Env, command.Stdin, command.Stderr = append(os.Environ(), env...), strings.NewReader(input), &messages
	text, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", filepath.Base(args[0]), err, &messages)
	}
	outputs[key] = string(text)
	return string(text), nil
}

// llvm runs a tool that is installed beside clang.
func llvm(input, tool string, args ...string) (string, error) {
	path, err := clang.Path()
	if err != nil {
		return "", err
	}
	return output(input, nil, append([]string{filepath.Join(filepath.Dir(path), tool)}, args...)...)
}

var listedBytes = regexp.MustCompile(`(?m)^\t0x[0-9a-f]+((?: [0-9a-f]{2})+)  `)

// ourCode takes the kernel's machine code from the listing of Go's assembler.
func ourCode(s subject, _ string) ([]byte, error) {
	arm64 := []string{"GOARCH=arm64"}
	list, err := output("", arm64, "go", "list", "-overlay="+ondemand.Overlay(), "-f", "{{context.GOROOT}}/pkg/include\n{{.Dir}}/{{index .SFiles 0}}", "github.com/lanes/lanes/"+s.folder)
	if err != nil {
		return nil, err
	}
	include, file, _ := strings.Cut(strings.TrimSpace(list), "\n")
	if file, err = ondemand.Locate(filepath.Clean(file)); err != nil {
		return nil, err
	}
	listing, err := output("", arm64, "go", "tool", "asm", "-S", "-p", "p", "-I", include, "-o", os.DevNull, file)
	if err != nil {
		return nil, err
	}
	// Where Go runs a part of a kernel, the assembly is named after its loop.
	for _, variant := range []string{"NEONDotProduct", "NEON", "LoopNEONDotProduct", "LoopNEON"} {
		if _, text, ok := strings.Cut(listing, "p.lanes"+s.kernel+variant+" STEXT"); ok {
			var digits strings.Builder
			for line := range strings.Lines(text[strings.Index(text, "\n")+1:]) {
				if line[0] != '\t' {
					break // the next symbol
				}
				if m := listedBytes.FindStringSubmatch(line); m != nil {
					digits.WriteString(strings.ReplaceAll(m[1], " ", ""))
				}
			}
			return hex.DecodeString(digits.String())
		}
	}
	return nil, fmt.Errorf("%s has no kernel %s", file, s.kernel)
}

// clangCode compiles for the instructions that we use, so without SVE.
func clangCode(s subject, cpu string) ([]byte, error) {
	object, err := llvm(s.c, "clang", slices.Concat(clang.Optimise, []string{"--target=aarch64-linux-gnu", "-march=armv8.2-a+dotprod",
		"-mtune=" + cpu, "-ffreestanding", "-ffunction-sections", "-c", "-o", "-", "-xc", "-"})...)
	if err != nil {
		return nil, err
	}
	file, err := elf.NewFile(strings.NewReader(object))
	if err != nil {
		return nil, err
	}
	section := file.Section(".text." + s.kernel)
	if section == nil {
		return nil, fmt.Errorf("there is no C function %s", s.kernel)
	}
	return section.Data()
}

func disassemble(code []byte) ([]string, error) {
	text, err := llvm(fmt.Sprintf("% #x", code), "llvm-mc", "--disassemble", "-triple=aarch64", "-mattr=+dotprod")
	var instructions []string
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		if line = strings.TrimSpace(line); line != "" && line[0] != '.' {
			instructions = append(instructions, line)
		}
	}
	return instructions, err
}

var totalCycles = regexp.MustCompile(`Total Cycles:\s+(\d+)`)

// simulate returns the cycles of one pass of a loop.
func simulate(loop []string, cpu string) (float64, error) {
	const passes = 200
	text, err := llvm(strings.Join(loop, "\n"), "llvm-mca", "-mtriple=aarch64", "-mcpu="+cpu, fmt.Sprint("-iterations=", passes), "-all-views=false", "-summary-view")
	if err != nil {
		return 0, err
	}
	m := totalCycles.FindStringSubmatch(text)
	if m == nil {
		return 0, fmt.Errorf("llvm-mca gave no total:\n%s", text)
	}
	cycles, err := strconv.ParseFloat(m[1], 64)
	return cycles / passes, err
}
