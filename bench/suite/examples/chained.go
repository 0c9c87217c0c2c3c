package examples

import (
	"math"

	"github.com/tphakala/simd/f32"
	"github.com/viterin/vek/vek32"

	"github.com/lanes/lanes/bench/internal/trial"
	"github.com/lanes/lanes/examples/blackscholes"
	"github.com/lanes/lanes/examples/gelu"
)

// A chain is the calls for which the faster peer depends on the CPU. Each works in place.
type chain struct {
	name           string
	exp, log, sqrt func([]float32)
	div            func(a, b []float32)
}

var chains = []chain{
	{"tphakala", f32.ExpInPlace, f32.LogInPlace, func(a []float32) { f32.Sqrt(a, a) }, func(a, b []float32) { f32.Div(a, a, b) }},
	{"tphakala and vek", vek32.Exp_Inplace, vek32.Log_Inplace, vek32.Sqrt_Inplace, vek32.Div_Inplace},
}

func geluLayer(x operands) entrants {
	const root = 0.7978845608028654
	src, bias := trial.Input[float32](x, "src", x.N, trial.Domain{Lo: -4, Hi: 4}), trial.Input[float32](x, "bias", x.N, unit)
	dst, u := trial.Output[float32](x, "dst", x.N), make([]float32, x.N)
	all := entrants{ours(func() { gelu.Layer(dst, src, bias) }), trial.Calls(trial.Plain, "", func() {
		for i := range dst {
			v := float64(src[i] + bias[i])
			dst[i] = float32(v / (1 + math.Exp(-2*root*(v+0.044715*v*v*v))))
		}
	})}
	for _, p := range chains {
		all = append(all, peer(p.name, func() {
			f32.Add(dst, src, bias)
			f32.Mul(u, dst, dst)
			f32.Affine(u, u, -2*root*0.044715, -2*root)
			f32.Mul(u, u, dst)
			p.exp(u)
			f32.AddScalar(u, u, 1)
			p.div(dst, u)
		}))
	}
	return all
}

func blackScholes(x operands) entrants {
	const rate, volatility = 0.03, 0.25
	prices := trial.Domain{Lo: 70, Hi: 130}
	spots, strikes := trial.Input[float32](x, "spots", x.N, prices), trial.Input[float32](x, "strikes", x.N, prices)
	years := trial.Input[float32](x, "years", x.N, trial.Domain{Lo: 0.2, Hi: 3})
	calls, puts := trial.Output[float32](x, "calls", x.N), trial.Output[float32](x, "puts", x.N)
	all := entrants{ours(func() { blackscholes.Price(calls, puts, spots, strikes, years, rate, volatility) }), trial.Calls(trial.Plain, "", func() {
		for i := range spots {
			spot, strike, t := float64(spots[i]), float64(strikes[i]), float64(years[i])
			spread, discounted := volatility*math.Sqrt(t), strike*math.Exp(-rate*t)
			d1 := (math.Log(spot/strike) + (rate+volatility*volatility/2)*t) / spread
			call := (spot*(1+math.Erf(d1/math.Sqrt2)) - discounted*(1+math.Erf((d1-spread)/math.Sqrt2))) / 2
			calls[i], puts[i] = float32(call), float32(call-spot+discounted)
		}
	})}
	d2, t, sum := make([]float32, x.N), make([]float32, x.N), make([]float32, x.N)
	for _, p := range chains {
		all = append(all, peer(p.name, func() {
			f32.Scale(d2, years, volatility*volatility)
			p.sqrt(d2)
			f32.Div(calls, spots, strikes)
			p.log(calls)
			f32.AddScaled(calls, rate+volatility*volatility/2, years)
			p.div(calls, d2)
			f32.Sub(d2, calls, d2)
			p.normal(calls, t, sum)
			p.normal(d2, t, sum)
			f32.Scale(puts, years, -rate)
			p.exp(puts)
			f32.Mul(puts, puts, strikes)
			f32.Mul(calls, calls, spots)
			f32.Mul(d2, d2, puts)
			f32.Sub(calls, calls, d2)
			f32.Add(puts, puts, calls)
			f32.Sub(puts, puts, spots)
		}))
	}
	return all
}

// normal replaces x by the normal distribution function of x. No peer has Erf,
// so this is the usual approximation, due to Zelen and Severo, within 1e-7.
func (p chain) normal(x, t, sum []float32) {
	f32.Abs(t, x)
	f32.Affine(t, t, 0.2316419, 1)
	f32.Reciprocal(t, t)
	f32.Affine(sum, t, 1.330274429, -1.821255978)
	for _, coefficient := range []float32{1.781477937, -0.356563782, 0.319381530} {
		f32.Mul(sum, sum, t)
		f32.AddScalar(sum, sum, coefficient)
	}
	f32.Mul(sum, sum, t)
	f32.Mul(t, x, x)
	f32.Scale(t, t, -0.5)
	p.exp(t)
	f32.Mul(sum, sum, t)
	f32.Affine(sum, sum, -1/(math.Sqrt2*math.SqrtPi), 0.5)
	f32.CopySign(x, sum, x)
	f32.AddScalar(x, x, 0.5)
}
