// Package blackscholes prices European options. Its kernel fuses five math functions into one pass.
package blackscholes

import (
	"math"

	"github.com/lanes/lanes/scalar"
)

//go:generate go tool gen

// normal is the distribution function of the standard normal distribution.
func normal(x float32) float32 { return 0.5 + 0.5*scalar.Erf(x*(1/math.Sqrt2)) }

// price finds the value of a call and of a put on each stock, which expire after the given years.
//
//lanes:kernel Price
func price(calls, puts, spots, strikes, years []float32, rate, volatility float32) {
	for i, spot := range spots {
		strike, t := strikes[i], years[i]
		spread := volatility * scalar.Sqrt(t)
		d1 := (scalar.Log(spot/strike) + (rate+0.5*volatility*volatility)*t) / spread
		discounted := strike * scalar.Exp(-rate*t)
		call := spot*normal(d1) - discounted*normal(d1-spread)
		calls[i], puts[i] = call, call-spot+discounted
	}
}
