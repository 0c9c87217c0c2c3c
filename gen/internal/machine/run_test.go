package machine_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/backend"
	"github.com/lanes/lanes/gen/internal/emit"
	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/legalize"
	"github.com/lanes/lanes/gen/internal/target"
	"github.com/lanes/lanes/gen/internal/target/avx2"
	"github.com/lanes/lanes/gen/internal/target/neon"
)

// function builds flat code. The body gets the parameters, and returns the results.
func function(name string, kinds []ir.Kind, body func(b *ir.Builder, params []*ir.Value) []*ir.Value) *ir.Func {
	f := &ir.Func{Name: name}
	b := ir.At(f.NewBlock())
	var params []*ir.Value
	for i, k := range kinds {
		f.Params = append(f.Params, ir.Parameter{Name: string(rune('p' + i)), Type: k.Scalar()})
		params = append(params, b.Emit(ir.Param, k.Scalar(), ir.Aux{Int: i}))
	}
	results := body(b, params)
	for _, v := range results {
		f.Results = append(f.Results, v.Type)
	}
	b.Return(results...)
	f.Clean()
	return f
}

// echo has arguments and results that need padding.
func echo() *ir.Func {
	kinds := []ir.Kind{ir.Int8, ir.Float64, ir.Bool, ir.Int64, ir.Uint16, ir.Float32}
	return function("echo", kinds, func(b *ir.Builder, p []*ir.Value) []*ir.Value {
		return []*ir.Value{
			p[4], b.Op(ir.Add, p[1], b.Convert(ir.Float64, p[5])), b.Op(ir.Not, p[2]), b.Op(ir.Add, p[3], b.Convert(ir.Int64, p[0])),
		}
	})
}

// walk stores 1 to 9 through pointers of each kind of root, which are live across a Poll.
func walk() *ir.Func {
	return function("walk", []ir.Kind{ir.Ptr, ir.Ptr, ir.Ptr}, func(b *ir.Builder, p []*ir.Value) []*ir.Value {
		loaded := b.Emit(ir.Anchor, ir.Ptr.Scalar(), ir.Aux{Int: 2}, b.Typed(ir.Load, ir.Ptr.Scalar(), p[1]))
		step := b.OpInt(ir.Add, b.Typed(ir.Load, ir.Int64.Scalar(), p[0]), 8)
		bases := []*ir.Value{p[0], loaded, b.Local("scratch", 400)}
		for i := range bases {
			bases[i] = b.Op(ir.AddPtr, bases[i], step)
		}
		index, total := b.NewVar(b.Int64(0)), b.NewVar(b.Int64(0))
		b.Repeat(func() *ir.Value {
			b.Op(ir.Poll)
			offset, next := b.OpInt(ir.ShiftLeft, b.Get(index), 3), b.OpInt(ir.Add, b.Get(index), 1)
			for _, base := range bases {
				b.Op(ir.Store, b.Op(ir.AddPtr, base, offset), next)
			}
			b.Set(index, next)
			return b.OpInt(ir.Less, next, 9)
		})
		for i := range int64(9) {
			x := b.Typed(ir.Load, ir.Int64.Scalar(), b.OpInt(ir.AddPtr, bases[2].Root(), 8+8*i))
			b.Set(total, b.Op(ir.Add, b.Get(total), x))
		}
		return []*ir.Value{b.Get(total)}
	})
}

// spin adds to more sums than there are registers, until the word at its first parameter is set.
func spin() *ir.Func {
	return function("spin", []ir.Kind{ir.Ptr, ir.Ptr}, func(b *ir.Builder, p []*ir.Value) []*ir.Value {
		t := ir.Int32.Vector(40 * 8)
		sums, count := b.NewVar(b.Int(t, 0)), b.NewVar(b.Int64(0))
		b.Repeat(func() *ir.Value {
			b.Op(ir.Poll)
			b.Set(sums, b.Op(ir.Add, b.Get(sums), b.Iota(t)))
			b.Set(count, b.OpInt(ir.Add, b.Get(count), 1))
			b.Op(ir.Store, b.OpInt(ir.AddPtr, p[0], 8), b.Get(count))
			return b.OpInt(ir.Equal, b.Typed(ir.Load, ir.Int64.Scalar(), p[0]), 0)
		})
		b.Op(ir.Store, p[1], b.Get(sums))
		return []*ir.Value{b.Get(count)}
	})
}

// rotate moves more values than there are registers one place round a ring, five times.
func rotate() *ir.Func {
	return function("rotate", []ir.Kind{ir.Ptr}, func(b *ir.Builder, p []*ir.Value) []*ir.Value {
		t := ir.Int32.Vector(40 * 8)
		ring, count := b.NewVar(b.Typed(ir.Load, t, p[0])), b.NewVar(b.Int64(0))
		b.Repeat(func() *ir.Value {
			b.Set(ring, b.Shuffle(t.Lanes, func(i int) int { return (i + 8) % t.Lanes }, b.Get(ring)))
			b.Set(count, b.OpInt(ir.Add, b.Get(count), 1))
			return b.OpInt(ir.Less, b.Get(count), 5)
		})
		b.Op(ir.Store, p[0], b.Get(ring))
		return nil
	})
}

func assemble(t *testing.T, on target.Target, funcs ...*ir.Func) *emit.Assembly {
	file := emit.NewAssembly()
	for _, f := range funcs {
		require.NoError(t, legalize.Func(f, on))
		routine, err := emit.Assemble(f, on)
		require.NoError(t, err)
		file.Add(f.Name, routine)
	}
	return file
}

func TestFramesAndPollsSuitTheRuntime(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	for _, on := range []target.Target{avx2.Target, neon.Target} {
		arch := on.Traits().Arch
		t.Run(arch, func(t *testing.T) {
			t.Parallel()
			file, pkg := assemble(t, on, echo(), walk(), spin(), rotate()), gofile.NewPackage("main", "check", nil)
			declarations, err := pkg.File("", file.Declarations(pkg))
			require.NoError(t, err)
			dir := t.TempDir()
			require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
			for name, data := range map[string][]byte{
				"go.mod": []byte("module check\n\ngo 1.26\n"), "code.go": declarations, "code.s": file.Bytes(arch),
			} {
				require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
			}
			quietly := func(args ...string) {
				cmd := exec.Command("go", args...)
				cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOARCH="+arch, "GOWORK=off")
				out, err := cmd.CombinedOutput()
				require.Empty(t, string(out))
				require.NoError(t, err)
			}
			quietly("vet", ".")
			if arch == runtime.GOARCH && backend.Active() != backend.Generic {
				quietly("run", ".")
			} else if qemu, err := exec.LookPath("qemu-aarch64"); arch == "arm64" && err == nil {
				quietly("run", "-exec", qemu, ".")
			} else {
				t.Skip("this machine cannot run the code")
			}
		})
	}
}
