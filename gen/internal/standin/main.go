// Standin writes a stand-in for each kernel of the package in the current folder,
// and removes the real output. Package ondemand says why. To have the real
// output in the folder for a while, run go tool gen there.
package main

import (
	"errors"
	"flag"
	"fmt"
	"go/types"
	"log"
	"slices"
	"strings"

	"github.com/lanes/lanes/gen/internal/gofile"
	"github.com/lanes/lanes/gen/internal/output"
	"github.com/lanes/lanes/gen/internal/source"
	"github.com/lanes/lanes/gen/internal/terse"
)

const onDemand = gofile.Root + "/internal/ondemand"

// stem starts as the names of gen's own files do, so that gen replaces these.
const stem = "lanes_standins"

var noTests = flag.Bool("notests", false, "do not write a TestMain that runs the kernels' tests")

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	pkg, err := source.Load(".", nil)
	if err != nil {
		return err
	}
	if len(pkg.TypeFiles) > 0 || slices.ContainsFunc(pkg.Kernels, func(k *source.Kernel) bool { return k.Constraint != nil }) {
		return errors.New("there are no stand-ins for vector types, or for kernels under a build constraint")
	}
	names := gofile.NewPackage(pkg.Name, pkg.Path, pkg.TopLevel(), pkg.InTests...)
	bodies := map[string]string{
		stem + ".go": fmt.Sprintf("func init() { %s(%q) }\n", names.Qualify(onDemand, "Register"), pkg.Path) +
			strings.Join(terse.Map(pkg.Kernels, func(k *source.Kernel) string { return standIn(names, k) }), ""),
	}
	if !*noTests {
		bodies[stem+"_test.go"] = fmt.Sprintf("func TestMain(m *%s) { %s(%s(m)) }\n",
			names.Qualify("testing", "M"), names.Qualify("os", "Exit"), names.Qualify(onDemand, "Test"))
	}
	files := map[string][]byte{}
	for name, body := range bodies {
		if files[name], err = names.File("", body); err != nil {
			return err
		}
	}
	plan, err := output.NewPlan(pkg.Dir, files, pkg.Generated)
	if err != nil {
		return err
	}
	return plan.Apply()
}

// standIn mentions the kernel's source, so that linters do not call that unused.
func standIn(names *gofile.Package, k *source.Kernel) string {
	signature := k.Func.Signature()
	receiver, mention := "", k.Func.Name()
	if r := signature.Recv(); r != nil {
		receiver = "(" + names.Spell(r.Type()) + ")"
		mention = receiver + "." + mention
	}
	if params := slices.Collect(signature.TypeParams().TypeParams()); len(params) > 0 {
		mention += "[" + strings.Join(terse.Map(params, (*types.TypeParam).String), ", ") + "]"
	}
	body := names.Qualify(onDemand, "Refuse") + "(" + mention + ")"
	if results := slices.Collect(signature.Results().Variables()); len(results) > 0 {
		zero := func(v *types.Var) string { return "*new(" + names.Spell(v.Type()) + ")" }
		body += "\nreturn " + strings.Join(terse.Map(results, zero), ", ")
	}
	return fmt.Sprintf("\nfunc %s %s%s {\n%s\n}\n", receiver, k.Name, strings.TrimPrefix(names.Spell(signature), "func"), body)
}
