package ondemand

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
)

const generator = "github.com/lanes/lanes/gen/internal/overlay"

// rerun builds this program with the given go command and the kernels of some packages, and returns the status of its run.
func rerun(build, packages, args []string) int {
	// An interrupt reaches the child too. This process outlives it, to remove the folder.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	scratch, err := os.MkdirTemp("", "lanes-kernels-")
	if err != nil {
		return failed(err)
	}
	defer func() { _ = os.RemoveAll(scratch) }() // What stays behind does no harm.

	overlay, program := filepath.Join(scratch, "overlay.json"), filepath.Join(scratch, "program.exe")
	generate := command([]string{"GOOS=", "GOARCH="}, "go", slices.Concat([]string{"run", generator, scratch}, packages)...)
	if err := generate.Run(); err != nil {
		return failed(fmt.Errorf("generating kernels, which needs Go and a working directory within the module: %w", err))
	}
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return failed(errors.New("this program does not record how it was built"))
	}
	flags, env := buildSettings(info.Settings)
	target := strings.TrimSuffix(info.Path, ".test")
	if err := command(env, "go", slices.Concat(build, flags, []string{"-overlay", overlay, "-o", program, target})...).Run(); err != nil {
		return failed(fmt.Errorf("building %s with its kernels: %w", target, err))
	}
	err = command([]string{overlayVariable + "=" + overlay}, program, args...).Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() {
		return exit.ExitCode()
	} else if err != nil {
		return failed(fmt.Errorf("running %s with its kernels: %w", target, err))
	}
	return 0
}

// buildSettings returns the flags and the environment that repeat a build.
func buildSettings(settings []debug.BuildSetting) (flags, env []string) {
	for _, s := range settings {
		switch {
		case strings.HasPrefix(s.Key, "GO") || strings.HasPrefix(s.Key, "CGO_"):
			env = append(env, s.Key+"="+s.Value)
		case slices.Contains([]string{"-tags", "-race", "-msan", "-asan", "-trimpath", "-gcflags", "-asmflags", "-ldflags"}, s.Key):
			flags = append(flags, s.Key+"="+s.Value)
		}
	}
	return flags, env
}

func command(env []string, name string, args ...string) *exec.Cmd {
	c := exec.Command(name, args...)
	c.Env, c.Stdout, c.Stderr = append(os.Environ(), env...), os.Stdout, os.Stderr
	return c
}

func failed(err error) int {
	fmt.Fprintln(os.Stderr, err)
	return 1
}
