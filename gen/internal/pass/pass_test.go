package pass_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/gen/internal/ir"
	"github.com/lanes/lanes/gen/internal/pass"
)

func empty() *ir.Func {
	f := &ir.Func{Name: "Empty"}
	ir.At(f.NewBlock()).Return()
	return f
}

// A diary notes the passes that run.
type diary []string

// pass is one that reports a change so many times.
func (d *diary) pass(name string, changes int, then ...pass.Pass) pass.Pass {
	return pass.New(name, func(*ir.Func) bool {
		*d, changes = append(*d, name), changes-1
		return changes >= 0
	}, then...)
}

func TestCleanupFollowsEachChange(t *testing.T) {
	var d diary
	require.NoError(t, pass.Options{}.Run(empty(),
		d.pass("idle", 0, d.pass("unneeded", 0)), d.pass("once", 5, d.pass("tidy", 0)), d.pass("twice", 2, d.pass("settle", 0)).Repeated()))
	assert.Equal(t, diary{"idle", "once", "tidy", "twice", "settle", "twice", "settle", "twice"}, d)
}

func TestOnlyOptionalPassesCanBeSkipped(t *testing.T) {
	var d diary
	o := pass.Options{Skip: []string{"optional", "needed", "group"}}
	require.NoError(t, o.Run(empty(), d.pass("optional", 1), d.pass("needed", 1).Needed(), pass.Group("group", d.pass("member", 1))))
	assert.Equal(t, diary{"needed"}, d)
}

func TestDumpsKeepToTheNamesThatAreAskedFor(t *testing.T) {
	var d diary
	var out strings.Builder
	require.NoError(t, pass.Options{Dump: []string{"b"}, Func: "mpt", Out: &out}.Run(empty(), d.pass("a", 1), d.pass("b", 1)))
	require.NoError(t, pass.Options{Dump: []string{"all"}, Func: "Other", Out: &out}.Run(empty(), d.pass("c", 1)))
	assert.Equal(t, "== Empty, after b\nfunc Empty\nb0: from []\n\treturn []\n\n", out.String())
}

func TestTheFirstFaultEndsTheRun(t *testing.T) {
	var d diary
	breaks := pass.Always("breaks", func(f *ir.Func) { f.Entry().Exit = ir.Jump })
	assert.ErrorContains(t, pass.Run(empty(), breaks, d.pass("later", 1)), "after the pass breaks")

	failure := errors.New("failed")
	fails := pass.Pass{Name: "fails", Run: func(*ir.Func) (bool, error) { return false, failure }}
	assert.ErrorIs(t, pass.Run(empty(), fails, d.pass("later", 1)), failure)
	assert.Empty(t, d)
}
