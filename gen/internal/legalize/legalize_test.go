package legalize_test

import (
	"bytes"
	"flag"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/lanes/lanes/gen/internal/ir/interp"
	"github.com/lanes/lanes/gen/internal/legalize"
	"github.com/lanes/lanes/gen/internal/opt"
	"github.com/lanes/lanes/gen/internal/target/conform"
)

var (
	full   = flag.Bool("full", false, "run every case, not a sample")
	filter = flag.String("cases", "", "run every case whose name matches this `regexp`")
)

func TestMeaningIsKept(t *testing.T) {
	sample, names := 24, regexp.MustCompile(*filter)
	switch {
	case *full || *filter != "":
		sample = 1
	case testing.Short():
		sample = 100
	}
	failures := 0
	for _, c := range conform.Cases() {
		if !c.Sampled(sample) || !names.MatchString(c.Name) {
			continue
		}
		trials, err := c.Trials()
		if !assert.NoError(t, err) {
			continue
		}
		for _, m := range []mock{
			coreOnly(narrow), coreOnly(blocks), coreOnly(masked),
			patchy(narrow, c.Name), patchy(blocks, c.Name+"b"), patchy(masked, c.Name+"m"),
		} {
			if !keepsMeaning(t, c, trials, m) {
				if failures++; failures == 20 {
					t.FailNow()
				}
				break
			}
		}
	}
}

func keepsMeaning(t *testing.T, c conform.Case, trials []conform.Trial, m mock) bool {
	f := c.Func()
	if !conform.AppliesTo(f, m) {
		return true
	}
	if !assert.NoError(t, legalize.Func(f, m)) {
		return false
	}
	opt.AfterLegal(f)
	if !assert.NoError(t, legalize.Check(f, m)) {
		return false
	}
	for _, trial := range trials {
		got := bytes.Repeat([]byte{conform.Blank}, len(trial.Want))
		_, err := interp.Run(f, interp.Arg{Memory: got}, interp.Arg{Memory: trial.In})
		if !assert.NoError(t, err, m.traits.Name) || !assert.Empty(t, trial.Mismatch(got), "%s on %s", c.Name, m.traits.Name) {
			if testing.Verbose() {
				t.Log(f)
			}
			return false
		}
	}
	return true
}
