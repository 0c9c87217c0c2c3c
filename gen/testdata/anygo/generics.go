package anygo

import (
	"cmp"
	"time"
)

type number interface {
	~int16 | ~int32 | ~int64 | ~int | ~uint8 | ~float32 | ~float64
}

//lanes:kernel Axpy
func axpy[T number](y, x []T, a T) {
	for i := range y {
		y[i] += a * x[i]
	}
}

//lanes:kernel Total reorder int64 float32
func genericTotal[S ~[]E, E number](x S) (sum E) {
	for _, v := range x {
		sum += v
	}
	return sum
}

//lanes:kernel Above uint8 int32 float64
func above[T cmp.Ordered](x []T, limit T) (n int) {
	for _, v := range x {
		if v > limit {
			n++
		}
	}
	return n
}

//lanes:kernel Cast uint8 float32
func cast[D, S number](src []S) []D {
	dst := make([]D, len(src))
	for i, v := range src {
		dst[i] = D(v)
	}
	return dst
}

//lanes:kernel ByType int32 int16
func byType[T number](x []T) {
	for i := range x {
		if _, plain := any(x[i]).(int32); plain {
			x[i]++
		} else {
			x[i]--
		}
	}
}

type series[T number] struct {
	name   string
	values []T
	peak   T
}

//lanes:kernel Shift int16 float64
func (s *series[T]) shift(by T) T {
	for i := range s.values {
		s.values[i] += by
	}
	return s.peak
}

type timings []time.Duration

//lanes:kernel Slow
func (t timings) slow(limit time.Duration) (over time.Duration) {
	for _, d := range t {
		over += max(d-limit, 0)
	}
	return over
}
