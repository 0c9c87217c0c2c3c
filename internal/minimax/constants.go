package main

import (
	"math/big"

	"github.com/lanes/lanes/internal/exact"
)

// A constant is written as a sum of floats, each far smaller than the last.
type constant struct {
	Name, Meaning string
	Parts         []string // their names
	value         *big.Float
	mode          big.RoundingMode
}

var hiLo = []string{"hi", "lo"}

var constants = []constant{
	{Name: "ln2Parts", Meaning: "ln 2", Parts: hiLo, value: exact.Ln2},
	{Name: "log2EParts", Meaning: "1 / ln 2", Parts: hiLo, value: exact.Div(exact.New(1), exact.Ln2)},
	{Name: "log10EParts", Meaning: "1 / ln 10", Parts: hiLo, value: exact.Div(exact.New(1), exact.Ln10)},
	{Name: "log10Of2Parts", Meaning: "ln 2 / ln 10", Parts: hiLo, value: exact.Div(exact.Ln2, exact.Ln10)},
	{
		Name: "twoThirdsLog2EParts", Meaning: "2 / (3 ln 2)",
		Parts: hiLo, value: exact.Div(exact.New(2), exact.Mul(exact.New(3), exact.Ln2)),
	},
	{
		Name: "halfPiParts", Meaning: "π/2, all positive so that reducing -0 keeps its sign",
		Parts: []string{"hi", "mid", "lo"}, value: exact.HalfPi, mode: big.ToZero,
	},
}

// split returns the parts of c, each rounded to the given number of bits.
func (c constant) split(bits uint) []*big.Float {
	rest := new(big.Float).Copy(c.value)
	parts := make([]*big.Float, len(c.Parts))
	for i := range parts {
		parts[i] = new(big.Float).SetPrec(bits).SetMode(c.mode).Set(rest)
		rest.Sub(rest, parts[i])
	}
	return parts
}

// twoOverPiWords returns 2/π in base 2^64, after two zero words.
func twoOverPiWords() []uint64 {
	words := make([]uint64, 32)
	rest := exact.Scale(exact.TwoOverPi, -64)
	for i := range words {
		words[i], _ = rest.Uint64()
		rest = exact.Scale(rest.Sub(rest, new(big.Float).SetUint64(words[i])), 64)
	}
	return words
}
