package lanetest

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// A Table holds the rows of testdata/opencl for one operation and signature,
// as columns of bit patterns. The names are OpenCL's: "add_sat", "a + b", "uchar".
type Table struct {
	Op, Type, ResultType string
	// Args has a column for each argument, in OpenCL's order.
	Args   [][]uint64
	Result []uint64
}

// String returns a name for the table's subtest, such as "abs_char_uchar".
func (t *Table) String() string { return t.Op + "_" + t.Type + "_" + t.ResultType }

// Column returns the values that a column of bit patterns stands for.
func Column[T Number](bits []uint64) []T {
	values := make([]T, len(bits))
	for i, b := range bits {
		values[i] = FromBits[T](b)
	}
	return values
}

// OpenCL reads the tables of one file of testdata/opencl, in the file's order.
// The name is "integer", "float", "convert" or "math".
func OpenCL(t testing.TB, name string) []*Table {
	t.Helper()
	file, err := os.Open(Testdata(t, "opencl/"+name+".tsv.gz"))
	require.NoError(t, err)
	defer func() { require.NoError(t, file.Close()) }()
	text, err := gzip.NewReader(file)
	require.NoError(t, err, name)
	tables, err := parseTables(text)
	require.NoError(t, err, name)
	return tables
}

// Testdata returns the path of a file in the module's top testdata folder,
// from whichever package is being tested.
func Testdata(t testing.TB, name string) string {
	t.Helper()
	dir, err := os.Getwd()
	require.NoError(t, err)
	for {
		path := filepath.Join(dir, "testdata", name)
		if _, err := os.Stat(path); err == nil {
			return path
		}
		require.NotEqual(t, dir, filepath.Dir(dir), "no testdata/%s in or above the package's folder", name)
		dir = filepath.Dir(dir)
	}
}

// operators spells the operators that the files call by a word.
var operators = map[string]string{
	"add": "a + b", "sub": "a - b", "mul": "a * b", "div": "a / b", "rem": "a % b", "neg": "-a",
	"eq": "a == b", "ne": "a != b", "lt": "a < b", "le": "a <= b", "gt": "a > b", "ge": "a >= b",
	"xor": "a ^ b", "shl": "a << b", "shr": "a >> b", "and": "a & b", "or": "a | b", "not": "~a",
}

func parseTables(r io.Reader) ([]*Table, error) {
	var tables []*Table
	bySignature := map[[3]string]*Table{}
	lines := bufio.NewScanner(r)
	lines.Scan() // The header.
	for line := 2; lines.Scan(); line++ {
		fields := strings.Split(lines.Text(), "\t")
		if len(fields) != 7 {
			return nil, fmt.Errorf("line %d: %d columns, want 7", line, len(fields))
		}
		signature := [3]string(fields)
		table := bySignature[signature]
		if table == nil {
			table = &Table{Op: cmp.Or(operators[fields[0]], fields[0]), Type: fields[1], ResultType: fields[2]}
			bySignature[signature], tables = table, append(tables, table)
		}
		if err := table.addRow(fields[3:6], fields[6]); err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
	}
	return tables, lines.Err()
}

func (t *Table) addRow(args []string, result string) error {
	for len(args) > 0 && args[len(args)-1] == "-" {
		args = args[:len(args)-1]
	}
	if t.Args == nil {
		t.Args = make([][]uint64, len(args))
	}
	if len(args) != len(t.Args) {
		return errors.New("the number of arguments differs from earlier rows")
	}
	for i, arg := range args {
		if err := appendHex(&t.Args[i], arg); err != nil {
			return err
		}
	}
	return appendHex(&t.Result, result)
}

func appendHex(column *[]uint64, hex string) error {
	bits, err := strconv.ParseUint(hex, 16, 64)
	*column = append(*column, bits)
	return err
}
