package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/front"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/target"
)

// compileKernels gives each kernel its code.
func compileKernels(kernels []*kernel) error {
	compiled, err := compileFor(emit.Targets(), kernels, 0)
	if err != nil {
		return err
	}
	var byRegisters []*kernel
	for i, k := range kernels {
		if k.Compiled = compiled[i]; k.function.byRegisters {
			k.Routines, k.Loops, byRegisters = nil, nil, append(byRegisters, k)
		}
	}
	// Those have their Go fallback now, and each target compiles a source of its own.
	for _, t := range emit.Targets() {
		if t.Traits().Needs != "" || byRegisters == nil {
			continue
		}
		if compiled, err = compileFor([]target.Target{t}, byRegisters, t.Traits().VectorBytes); err != nil {
			return err
		}
		for i, k := range byRegisters {
			if !slices.EqualFunc(k.Params, compiled[i].Params, func(p, q ir.Parameter) bool { return p.Expr == q.Expr }) {
				return fmt.Errorf("%s reads other arguments on %s than in Go", k.Name, t.Traits().Name)
			}
			k.Routines, k.Loops = append(k.Routines, compiled[i].Routines...), append(k.Loops, compiled[i].Loops...)
		}
	}
	return nil
}

func compileFor(targets []target.Target, kernels []*kernel, registerBytes int) ([]*emit.Compiled, error) {
	overlay, err := render("kernels.tmpl", struct {
		Kernels       []*kernel
		RegisterBytes int
	}{kernels, registerBytes})
	if err != nil {
		return nil, err
	}
	pkg, err := source.Load(kernelDir, map[string][]byte{"instances.go": []byte(overlay)})
	if err != nil {
		return nil, err
	}
	program := front.New(pkg)
	program.MaxOperations *= 10 // Most of what a sorting network takes folds away.
	funcs, errs := make([]*ir.Func, len(kernels)), make([]error, len(kernels))
	for i, k := range pkg.Kernels {
		if funcs[i], errs[i] = program.Kernel(k); errs[i] == nil {
			funcs[i].Trusted, funcs[i].Overshoots = true, kernels[i].function.overshoots
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	compiled, err := emit.Compile(funcs, program, targets)
	if err != nil {
		return nil, err
	}
	for i, c := range compiled {
		if len(c.Faults) > 0 {
			return nil, fmt.Errorf("%s can panic, which its wrapper must do instead", kernels[i].Name)
		}
	}
	return compiled, nil
}
