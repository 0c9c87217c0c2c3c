package source

import (
	"bytes"
	"fmt"
	"go/ast"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// match asks the go command for the packages that folders and patterns such as ./... stand for, with
// each after those that it imports. Each also seems to import the extra packages.
func match(mode packages.LoadMode, patterns []string, extra ...string) (matched []*packages.Package, _ error) {
	for _, pattern := range patterns {
		// The go command must run in the module that a folder lies in.
		config := &packages.Config{Mode: mode | packages.NeedName | packages.NeedFiles | packages.NeedImports}
		folder, below := strings.CutSuffix(pattern, "...")
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			if config.Dir, pattern = folder, "."; below {
				pattern = "./..."
			}
		} else if filepath.IsAbs(pattern) || strings.HasPrefix(pattern, ".") || err == nil {
			return nil, fmt.Errorf("%s is not a folder", folder)
		}
		roots, err := packages.Load(config, append([]string{pattern}, extra...)...)
		if err != nil {
			return nil, err
		}
		found := len(matched)
		for listed := range packages.Postorder(roots) {
			isRoot := slices.Contains(roots, listed) && (!slices.Contains(extra, listed.PkgPath) || pattern == "std" || pattern == listed.PkgPath)
			if isRoot && listed.Dir != "" && !slices.ContainsFunc(matched, func(other *packages.Package) bool { return other.Dir == listed.Dir }) {
				matched = append(matched, listed)
			}
		}
		for _, listed := range matched[found:] {
			for _, root := range roots {
				if slices.Contains(extra, root.PkgPath) && root != listed {
					listed.Imports[root.PkgPath] = root
				}
			}
		}
		if !slices.ContainsFunc(roots, func(root *packages.Package) bool { return root.Dir != "" && !slices.Contains(extra, root.PkgPath) }) && len(matched) == found {
			return nil, fmt.Errorf("%s matches no package", pattern)
		}
	}
	return matched, nil
}

// Folders returns those of the packages that the patterns stand for, in which gen may have
// something to do. A plain folder stands for itself, whatever it holds.
func Folders(patterns []string) (dirs []string, _ error) {
	for _, pattern := range patterns {
		if info, err := os.Stat(pattern); err == nil && info.IsDir() {
			dirs = append(dirs, pattern)
			continue
		}
		matched, err := match(0, []string{pattern})
		if err != nil {
			return nil, err
		}
		for _, listed := range matched {
			files, err := readFolder(listed.Dir)
			if err != nil {
				return nil, err
			}
			for _, src := range files {
				if (IsGenerated(src) || holdsDirective(src)) && !slices.Contains(dirs, listed.Dir) {
					dirs = append(dirs, listed.Dir)
				}
			}
		}
	}
	return dirs, nil
}

func holdsDirective(src []byte) bool {
	for line := range bytes.Lines(src) {
		if parseDirective(strings.TrimSpace(string(line)), 0) != nil {
			return true
		}
	}
	return false
}

// A Listed is a package that the go command has found.
type Listed struct{ listed *packages.Package }

// Path is the package's import path.
func (l Listed) Path() string { return l.listed.PkgPath }

// List returns the packages that folders and patterns stand for.
func List(patterns []string) (all []Listed, _ error) {
	matched, err := match(packages.NeedDeps|packages.NeedModule, patterns, bundleImports...)
	for _, listed := range matched {
		all = append(all, Listed{listed})
	}
	return all, err
}

// Survey loads the package as this machine builds it, and takes each unmarked function for which
// wanted reports true to be a kernel of its own name. The package is nil if it can have no kernels.
func (l Listed) Survey(wanted func(*ast.FuncDecl) bool) (*Package, error) {
	p := newPackage(l.listed.Dir)
	p.Name, p.Path, p.usesBundle = l.listed.Name, l.listed.PkgPath, true
	for _, path := range l.listed.GoFiles {
		src, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		f, err := parse(p.Fset, path, src)
		if err != nil {
			return nil, err
		}
		if f.usesCgo() {
			return nil, nil
		}
		p.files = append(p.files, f)
		for _, decl := range f.Decls {
			fn, ok := decl.(*ast.FuncDecl)
			if ok && !f.generated && fn.Body != nil && fn.Name.Name != "init" && fn.Name.Name != "_" && !isMarked(fn) && wanted(fn) {
				p.Kernels = append(p.Kernels, &Kernel{Name: fn.Name.Name, Pos: fn.Pos(), Decl: fn, file: f})
			}
		}
	}
	if p.Kernels == nil {
		return nil, nil
	}
	if !p.check(l.listed, nil) {
		return nil, Join(p.errs)
	}
	return p, nil
}

func isMarked(fn *ast.FuncDecl) bool {
	return fn.Doc != nil && slices.ContainsFunc(fn.Doc.List, func(c *ast.Comment) bool { return parseDirective(c.Text, c.Pos()) != nil })
}
