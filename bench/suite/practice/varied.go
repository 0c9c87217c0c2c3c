package practice

import (
	"encoding/binary"
	"math"
)

// pcm24 decodes the samples of a 24-bit WAV file.
//
//lanes:kernel PCM24
func pcm24(samples []float32, data []byte) {
	for i, j := 0, 0; i < len(samples); i, j = i+1, j+3 {
		v := int32(data[j]) | int32(data[j+1])<<8 | int32(data[j+2])<<16
		if v&0x800000 != 0 {
			v -= 1 << 24
		}
		samples[i] = float32(v) / (1 << 23)
	}
}

// montgomery divides by 65,536 modulo the prime 3,329.
func montgomery(a int32) int16 {
	const q, inverse = 3329, -3327
	t := int16(a) * inverse
	return int16((a - int32(t)*q) >> 16)
}

// pointwise multiplies the coefficients of two polynomials, as lattice ciphers do.
//
//lanes:kernel Pointwise
func pointwise(product, a, b *[256]int16) {
	for i := range product {
		product[i] = montgomery(int32(a[i]) * int32(b[i]))
	}
}

// bloom tells which keys may be in a filter, whose length is a power of two.
//
//lanes:kernel Bloom
func bloom(maybe []bool, keys, filter []uint64) {
	mask := uint64(len(filter) - 1)
	for i, key := range keys {
		h := key * 0x9e3779b97f4a7c15
		want := uint64(1)<<(h>>58) | uint64(1)<<(h>>52&63)
		maybe[i] = filter[h>>32&mask]&want == want
	}
}

// A Candle is the prices of one period of trading.
type Candle struct{ Open, High, Low, Close float64 }

// trueRange finds how far the price moved in each period, with any gap from the one before.
//
//lanes:kernel TrueRange
func trueRange(ranges []float64, candles []Candle) {
	for i := 1; i < len(candles); i++ {
		c, before := candles[i], candles[i-1].Close
		ranges[i] = math.Max(c.High-c.Low, math.Max(math.Abs(c.High-before), math.Abs(c.Low-before)))
	}
}

// fScore judges a classifier at a threshold, by its precision and recall together.
//
//lanes:kernel FScore
func fScore(scores []float32, labels []bool, threshold float32) float64 {
	var hits, falseAlarms, misses int
	for i, score := range scores {
		predicted := score >= threshold
		if predicted && labels[i] {
			hits++
		} else if predicted {
			falseAlarms++
		} else if labels[i] {
			misses++
		}
	}
	return float64(2*hits) / float64(2*hits+falseAlarms+misses)
}

// counters reads big-endian counters from a router's report, and finds how fast each has grown.
//
//lanes:kernel Counters
func counters(rates []float64, report []byte, before []uint32, seconds float64) {
	for i := range rates {
		now := binary.BigEndian.Uint32(report[4*i:])
		rates[i] = float64(now-before[i]) / seconds
	}
}

// americanPut prices an option on a binomial tree. It starts from the stock's prices at expiry.
//
//lanes:kernel AmericanPut
func americanPut(values, prices, expiry []float64, strike, up, p, discount float64) float64 {
	for j, price := range expiry {
		prices[j] = price
		values[j] = max(strike-price, 0)
	}
	for step := len(expiry) - 2; step >= 0; step-- {
		for j := 0; j <= step; j++ {
			prices[j] *= up
			held := discount * (p*values[j+1] + (1-p)*values[j])
			values[j] = max(held, strike-prices[j])
		}
	}
	return values[0]
}

// pageRank takes one step over a graph. The links into page i are sources[starts[i]:starts[i+1]].
//
//lanes:kernel PageRank reorder
func pageRank(next, shares []float64, starts, sources []int32, damping float64) {
	base := (1 - damping) / float64(len(next))
	for page := range next {
		sum := 0.0
		for _, source := range sources[starts[page]:starts[page+1]] {
			sum += shares[source]
		}
		next[page] = base + damping*sum
	}
}
