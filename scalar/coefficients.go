// This file is the output of "go run ./internal/minimax". To change it, change that program.

package scalar

// ln2Parts returns parts that add up to ln 2.
func ln2Parts[T Float]() (hi, lo T) {
	if isSingle[T]() {
		return 0x1.62e43p-01, -0x1.05c61p-29
	}
	return 0x1.62e42fefa39efp-01, 0x1.abc9e3b39803fp-56
}

// log2EParts returns parts that add up to 1 / ln 2.
func log2EParts[T Float]() (hi, lo T) {
	if isSingle[T]() {
		return 0x1.715476p+00, 0x1.4ae0cp-26
	}
	return 0x1.71547652b82fep+00, 0x1.777d0ffda0d24p-56
}

// log10EParts returns parts that add up to 1 / ln 10.
func log10EParts[T Float]() (hi, lo T) {
	if isSingle[T]() {
		return 0x1.bcb7b2p-02, -0x1.5b235ep-27
	}
	return 0x1.bcb7b1526e50ep-02, 0x1.95355baaafad3p-57
}

// log10Of2Parts returns parts that add up to ln 2 / ln 10.
func log10Of2Parts[T Float]() (hi, lo T) {
	if isSingle[T]() {
		return 0x1.344136p-02, -0x1.ec10cp-27
	}
	return 0x1.34413509f79ffp-02, -0x1.9dc1da994fd21p-59
}

// twoThirdsLog2EParts returns parts that add up to 2 / (3 ln 2).
func twoThirdsLog2EParts[T Float]() (hi, lo T) {
	if isSingle[T]() {
		return 0x1.ec709ep-01, -0x1.e2fe02p-28
	}
	return 0x1.ec709dc3a03fdp-01, 0x1.d27f05548af0cp-55
}

// halfPiParts returns parts that add up to π/2, all positive so that reducing -0 keeps its sign.
func halfPiParts[T Float]() (hi, mid, lo T) {
	if isSingle[T]() {
		return 0x1.921fb4p+00, 0x1.4442dp-24, 0x1.846988p-48
	}
	return 0x1.921fb54442d18p+00, 0x1.1a62633145c06p-54, 0x1.c1cd129024e08p-107
}

// twoOverPiWords is 2/π in base 2^64, after two zero words.
var twoOverPiWords = [32]uint64{
	0x0000000000000000, 0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0,
	0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c,
	0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
	0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
	0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08,
	0x56033046fc7b6bab, 0xf0cfbc209af4361d, 0xa9e391615ee61b08, 0x6599855f14a06840,
	0x8dffd8804d732731, 0x06061556ca73a8c9, 0x60e27bc08c6b47c4, 0x19c367cddce8092a,
	0x8359c4768b961ca6, 0xddaf44d15719053e, 0xa5ff07053f7e33e8, 0x32c2de4f98327dbb,
}

// expPoly is the P in e^x = 1 + x + x²P(x), for x in [-0.3466, 0.3466].
// The formula's relative error is 2^-28.3 in float32 and 2^-57.9 in float64.
func expPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.6a5236p-10, x, 0x1.12396cp-07)
		p = MulAdd(p, x, 0x1.5558aap-05)
		p = MulAdd(p, x, 0x1.555492p-03)
		return MulAdd(p, x, 0x1.fffffcp-02)
	}
	x2 := T(x * x)
	p := MulAdd(0x1.28ad504f6d836p-22, x2, 0x1.a0199a1debf9ep-16)
	p = MulAdd(p, x2, 0x1.6c16c18432b31p-10)
	q := MulAdd(0x1.ad9f1cff13f84p-26, x2, 0x1.71df0caf3a538p-19)
	q = MulAdd(q, x2, 0x1.a01a013854dc2p-13)
	q = MulAdd(q, x2, 0x1.111111112453ap-07)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.55555555507b7p-05)
	p = MulAdd(p, x, 0x1.555555555550dp-03)
	return MulAdd(p, x, 0x1.000000000000ap-01)
}

// exp2Poly is the P in 2^x = 1 + xP(x), for x in [-0.5, 0.5].
// The formula's relative error is 2^-28.3 in float32 and 2^-57.8 in float64.
func exp2Poly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.416b6p-13, x, 0x1.5f082ep-10)
		p = MulAdd(p, x, 0x1.3b2dep-07)
		p = MulAdd(p, x, 0x1.c6af7cp-05)
		p = MulAdd(p, x, 0x1.ebfbdcp-03)
		return MulAdd(p, x, 0x1.62e43p-01)
	}
	x2 := T(x * x)
	p := MulAdd(0x1.e8107d7c222cp-32, x2, 0x1.b5260c62bdb61p-24)
	p = MulAdd(p, x2, 0x1.ffcbfbf97c8a2p-17)
	p = MulAdd(p, x2, 0x1.5d87fe78b38dp-10)
	q := MulAdd(0x1.e611a005e6108p-28, x2, 0x1.62bfcdde8a39ap-20)
	q = MulAdd(q, x2, 0x1.4309130c0120cp-13)
	q = MulAdd(q, x2, 0x1.3b2ab6fba11f5p-07)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.c6b08d704a0d5p-05)
	p = MulAdd(p, x, 0x1.ebfbdff82c59cp-03)
	return MulAdd(p, x, 0x1.62e42fefa39efp-01)
}

// exp2RestPoly is the P in 2^x = 1 + 0.6875x + xP(x), for x in [-0.5001, 0.5001].
// The formula's relative error is 2^-28.9 in float32 and 2^-58.0 in float64.
func exp2RestPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.41d54p-13, x, 0x1.5f3feap-10)
		p = MulAdd(p, x, 0x1.3b2d8p-07)
		p = MulAdd(p, x, 0x1.c6aee6p-05)
		p = MulAdd(p, x, 0x1.ebfbdcp-03)
		return MulAdd(p, x, 0x1.721858p-08)
	}
	x2 := T(x * x)
	p := MulAdd(0x1.e79928cb60c73p-32, x2, 0x1.b5267ebdcf3aep-24)
	p = MulAdd(p, x2, 0x1.ffcbfba88082fp-17)
	p = MulAdd(p, x2, 0x1.5d87fe78cdacp-10)
	q := MulAdd(0x1.e61b19f2f35fap-28, x2, 0x1.62bfc7c4396c1p-20)
	q = MulAdd(q, x2, 0x1.4309130ec5034p-13)
	q = MulAdd(q, x2, 0x1.3b2ab6fba019dp-07)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.c6b08d7049fe6p-05)
	p = MulAdd(p, x, 0x1.ebfbdff82c5a4p-03)
	return MulAdd(p, x, 0x1.7217f7d1cf7aep-08)
}

// exp10RestPoly is the P in 10^x = 1 + 2.3125x + xP(x), for x in [-0.1506, 0.1506].
// The formula's relative error is 2^-28.9 in float32 and 2^-58.0 in float64.
func exp10RestPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.a6a9b2p-03, x, 0x1.15846cp-01)
		p = MulAdd(p, x, 0x1.2bd9b6p+00)
		p = MulAdd(p, x, 0x1.046f68p+01)
		p = MulAdd(p, x, 0x1.53524ap+01)
		return MulAdd(p, x, -0x1.44e3a6p-07)
	}
	x2 := T(x * x)
	p := MulAdd(0x1.f9926bfc86684p-13, x2, 0x1.4898b6189f3ddp-08)
	p = MulAdd(p, x2, 0x1.16e4df6365753p-04)
	p = MulAdd(p, x2, 0x1.1429ffd1f3b4cp-01)
	q := MulAdd(0x1.2f7427d0e73bcp-10, x2, 0x1.41165ea53e91ep-06)
	q = MulAdd(q, x2, 0x1.a7ed70a1b1e8dp-03)
	q = MulAdd(q, x2, 0x1.2bd7609fd503ep+00)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.0470591de2c29p+01)
	p = MulAdd(p, x, 0x1.53524c73cea77p+01)
	return MulAdd(p, x, -0x1.44e444aaaea5ep-07)
}

// expm1Poly is the P in e^x - 1 = x + x²/2 + x³P(x), for x in [-0.3466, 0.3466].
// The formula's relative error is 2^-31.1 in float32 and 2^-61.6 in float64.
func expm1Poly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.9e6806p-13, x, 0x1.6d3a4ap-10)
		p = MulAdd(p, x, 0x1.1112dcp-07)
		p = MulAdd(p, x, 0x1.5554f8p-05)
		return MulAdd(p, x, 0x1.555554p-03)
	}
	x2 := T(x * x)
	p := MulAdd(0x1.af5d02d9ce3d8p-26, x2, 0x1.71ddf93a1f0eap-19)
	p = MulAdd(p, x2, 0x1.a01a01af9c1bp-13)
	q := MulAdd(0x1.1f386feaeb3fap-29, x2, 0x1.27e4f8f11e34p-22)
	q = MulAdd(q, x2, 0x1.a01a019e428e5p-16)
	q = MulAdd(q, x2, 0x1.6c16c16c1682dp-10)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.111111110f70ap-07)
	p = MulAdd(p, x, 0x1.5555555555559p-05)
	return MulAdd(p, x, 0x1.5555555555559p-03)
}

// sinhPoly is the P in sinh x = x + x³P(x²), for x in [0, 0.3466].
// The formula's relative error is 2^-26.2 in float32 and 2^-61.7 in float64.
func sinhPoly[T Float](x T) T {
	if isSingle[T]() {
		return MulAdd(0x1.122794p-07, x, 0x1.5554bp-03)
	}
	p := MulAdd(0x1.af601c6dfc606p-26, x, 0x1.71ddf79e189a8p-19)
	p = MulAdd(p, x, 0x1.a01a01b0250c4p-13)
	p = MulAdd(p, x, 0x1.111111110f624p-07)
	return MulAdd(p, x, 0x1.5555555555559p-03)
}

// coshPoly is the P in cosh x = 1 + x²P(x²), for x in [0, 0.3466].
// The formula's relative error is 2^-33.3 in float32 and 2^-58.0 in float64.
func coshPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.6d4f3cp-10, x, 0x1.5554e6p-05)
		return MulAdd(p, x, 0x1p-01)
	}
	p := MulAdd(0x1.28af7cab91091p-22, x, 0x1.a01997896eap-16)
	p = MulAdd(p, x, 0x1.6c16c1854057bp-10)
	p = MulAdd(p, x, 0x1.555555555025cp-05)
	return MulAdd(p, x, 0x1.000000000000bp-01)
}

// cothPoly is the P in x coth x = 1 + x²P(x²), for x in [0, 0.55].
// The formula's relative error is 2^-26.1 in float32 and 2^-54.4 in float64.
func cothPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.060d1ap-09, x, -0x1.6bc2c4p-06)
		return MulAdd(p, x, 0x1.555514p-02)
	}
	p := MulAdd(0x1.a1c8c4ce4ebbap-23, x, -0x1.20ef99d1fdadap-19)
	p = MulAdd(p, x, 0x1.669c8e169636p-16)
	p = MulAdd(p, x, -0x1.bbd743116fc1ep-13)
	p = MulAdd(p, x, 0x1.1566ab80c27ep-09)
	p = MulAdd(p, x, -0x1.6c16c16bd08fap-06)
	return MulAdd(p, x, 0x1.5555555555483p-02)
}

// logPoly is the P in 2 atanh x = 2x + x³P(x²), for x in [0, 0.1716].
// The formula's relative error is 2^-30.2 in float32 and 2^-59.5 in float64.
func logPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.31e096p-02, x, 0x1.995ed6p-02)
		return MulAdd(p, x, 0x1.55557ap-01)
	}
	p := MulAdd(0x1.2f0441658c3fcp-03, x, 0x1.39a1ded2e214p-03)
	p = MulAdd(p, x, 0x1.74663d2e500ddp-03)
	p = MulAdd(p, x, 0x1.c71c5213b1f8fp-03)
	p = MulAdd(p, x, 0x1.24924941e1731p-02)
	p = MulAdd(p, x, 0x1.999999997ff1ep-02)
	return MulAdd(p, x, 0x1.5555555555592p-01)
}

// log1pPoly is the P in 2 atanh x = 2x + x³P(x²), for x in [0, 0.2].
// The formula's relative error is 2^-28.4 in float32 and 2^-55.9 in float64.
func log1pPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.36eebap-02, x, 0x1.992a9ap-02)
		return MulAdd(p, x, 0x1.5555b4p-01)
	}
	p := MulAdd(0x1.3ab90d71495bp-03, x, 0x1.3853899bd8d3cp-03)
	p = MulAdd(p, x, 0x1.7474d92e66647p-03)
	p = MulAdd(p, x, 0x1.c71c01a4b134p-03)
	p = MulAdd(p, x, 0x1.249249b1b4aeep-02)
	p = MulAdd(p, x, 0x1.99999998f16eap-02)
	return MulAdd(p, x, 0x1.5555555555773p-01)
}

// powLogPoly is the P in 3 atanh x = 3x + x³ + x⁵P(x²), for x in [0, 0.1716].
// The formula's relative error is 2^-36.8 in float32 and 2^-73.5 in float64.
func powLogPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.67ba7ap-02, x, 0x1.b67bb6p-02)
		return MulAdd(p, x, 0x1.33338p-01)
	}
	p := MulAdd(0x1.709d5a380675fp-03, x, 0x1.669cebffde139p-03)
	p = MulAdd(p, x, 0x1.99b18a1d371ffp-03)
	p = MulAdd(p, x, 0x1.d89d10e8a0e0cp-03)
	p = MulAdd(p, x, 0x1.1745d22ba8189p-02)
	p = MulAdd(p, x, 0x1.5555555413fedp-02)
	p = MulAdd(p, x, 0x1.b6db6db6dc91ep-02)
	return MulAdd(p, x, 0x1.333333333333p-01)
}

// sinPoly is the P in sin x = x + x³P(x²), for x in [0, 0.79].
// The formula's relative error is 2^-27.8 in float32 and 2^-57.8 in float64.
func sinPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(-0x1.991c2cp-13, x, 0x1.1106c6p-07)
		return MulAdd(p, x, -0x1.555544p-03)
	}
	p := MulAdd(0x1.5d803f78da65ap-33, x, -0x1.ae5e25f7e4be7p-26)
	p = MulAdd(p, x, 0x1.71de3526358adp-19)
	p = MulAdd(p, x, -0x1.a01a019bb4462p-13)
	p = MulAdd(p, x, 0x1.111111110f595p-07)
	return MulAdd(p, x, -0x1.5555555555547p-03)
}

// cosPoly is the P in cos x = 1 + x²P(x²), for x in [0, 0.79].
// The formula's relative error is 2^-32.9 in float32 and 2^-63.8 in float64.
func cosPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.99e336p-16, x, -0x1.6c0c1ep-10)
		p = MulAdd(p, x, 0x1.55554ap-05)
		return MulAdd(p, x, -0x1p-01)
	}
	p := MulAdd(-0x1.8f992557a2e85p-37, x, 0x1.1ee9c2176b1d7p-29)
	p = MulAdd(p, x, -0x1.27e4f7cbcca16p-22)
	p = MulAdd(p, x, 0x1.a01a019c5abd5p-16)
	p = MulAdd(p, x, -0x1.6c16c16c14df7p-10)
	p = MulAdd(p, x, 0x1.555555555554ap-05)
	return MulAdd(p, x, -0x1p-01)
}

// tanPoly is the P in tan x = x + x³P(x²), for x in [0, 0.7854].
// The formula's relative error is 2^-29.5 in float32 and 2^-60.0 in float64.
func tanPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.1e9214p-08, x, 0x1.9bf062p-14)
		p = MulAdd(p, x, 0x1.62cb4cp-07)
		p = MulAdd(p, x, 0x1.5cc0d2p-06)
		p = MulAdd(p, x, 0x1.bad9c2p-05)
		p = MulAdd(p, x, 0x1.110d9ep-03)
		return MulAdd(p, x, 0x1.55556p-02)
	}
	x2 := T(x * x)
	p := MulAdd(0x1.458a466d82ea4p-17, x2, 0x1.908cd7be8748cp-15)
	p = MulAdd(p, x2, 0x1.1664d4d279cd1p-14)
	p = MulAdd(p, x2, 0x1.fecba0928e955p-13)
	p = MulAdd(p, x2, 0x1.7db0d93009f5ep-10)
	p = MulAdd(p, x2, 0x1.226e3a2f8970bp-07)
	q := MulAdd(-0x1.8fe76e12b69aap-16, x2, -0x1.9c2bfc2f2fd5p-16)
	q = MulAdd(q, x2, 0x1.606ff8a57c26fp-14)
	q = MulAdd(q, x2, 0x1.34c31a1c4cd29p-11)
	q = MulAdd(q, x2, 0x1.d6d2f4b459a98p-09)
	q = MulAdd(q, x2, 0x1.664f485fc56eap-06)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.ba1ba1bab2393p-05)
	p = MulAdd(p, x, 0x1.11111111106ddp-03)
	return MulAdd(p, x, 0x1.555555555555dp-02)
}

// asinPoly is the P in asin x = x + x³P(x²), for x in [0, 0.5].
// The formula's relative error is 2^-27.6 in float32 and 2^-55.9 in float64.
func asinPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.595c6ap-05, x, 0x1.8c3e4cp-06)
		p = MulAdd(p, x, 0x1.747bb8p-05)
		p = MulAdd(p, x, 0x1.330204p-04)
		return MulAdd(p, x, 0x1.5555c8p-03)
	}
	x2 := T(x * x)
	p := MulAdd(-0x1.09e16d071b716p-06, x2, 0x1.abc33f6b02f6p-08)
	p = MulAdd(p, x2, 0x1.c6fd91b767acbp-07)
	p = MulAdd(p, x2, 0x1.6e89f41ec3d71p-06)
	q := MulAdd(0x1.057280b836d7ap-05, x2, 0x1.3ffd5f72b4674p-06)
	q = MulAdd(q, x2, 0x1.8ec44ec76f9ccp-07)
	q = MulAdd(q, x2, 0x1.1c6be3de1e257p-06)
	q = MulAdd(q, x2, 0x1.f1c72c3a25aa4p-06)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.6db6db427797cp-05)
	p = MulAdd(p, x, 0x1.333333336e835p-04)
	return MulAdd(p, x, 0x1.555555555539p-03)
}

// atanPoly is the P in atan x = x + x³P(x²), for x in [0, 1].
// The formula's relative error is 2^-28.5 in float32 and 2^-57.6 in float64.
func atanPoly[T Float](x T) T {
	if isSingle[T]() {
		x2 := T(x * x)
		p := MulAdd(-0x1.d33d4ep-10, x2, -0x1.fd7664p-06)
		p = MulAdd(p, x2, -0x1.5808c2p-04)
		q := MulAdd(0x1.6418ep-07, x2, 0x1.da27acp-05)
		q = MulAdd(q, x2, 0x1.c08c44p-04)
		p = MulAdd(p, x, q)
		p = MulAdd(p, x, -0x1.242086p-03)
		p = MulAdd(p, x, 0x1.9991e4p-03)
		return MulAdd(p, x, -0x1.55553ep-02)
	}
	x2 := T(x * x)
	p := MulAdd(-0x1.3f3b43a971cap-13, x2, -0x1.7a3d7bf99c15cp-09)
	p = MulAdd(p, x2, -0x1.c7925853d1d27p-07)
	p = MulAdd(p, x2, -0x1.e9fb1a2d8066p-06)
	p = MulAdd(p, x2, -0x1.59a426c45c45cp-05)
	p = MulAdd(p, x2, -0x1.ae5e76f6b8b36p-05)
	p = MulAdd(p, x2, -0x1.110e5139da089p-04)
	p = MulAdd(p, x2, -0x1.745d11aea094bp-04)
	q := MulAdd(0x1.bbf5bf3ee7943p-17, x2, 0x1.b400664d915dfp-11)
	q = MulAdd(q, x2, 0x1.d7bcd6dfa2d84p-08)
	q = MulAdd(q, x2, 0x1.683e1b38e43adp-06)
	q = MulAdd(q, x2, 0x1.2c2eaf81458fdp-05)
	q = MulAdd(q, x2, 0x1.82dae654296f4p-05)
	q = MulAdd(q, x2, 0x1.e1bba7562eed8p-05)
	q = MulAdd(q, x2, 0x1.3b13669c57fdbp-04)
	q = MulAdd(q, x2, 0x1.c71c717fd199bp-04)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, -0x1.249249237f5edp-03)
	p = MulAdd(p, x, 0x1.99999999955b5p-03)
	return MulAdd(p, x, -0x1.5555555555526p-02)
}

// cbrtPoly is the P in ∛x = P(x), for x in [0.7071, 1.4143].
// The formula's relative error is 2^-10.6 in float32 and 2^-22.5 in float64.
func cbrtPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(-0x1.b83426p-04, x, 0x1.1b7848p-01)
		return MulAdd(p, x, 0x1.1b7fe6p-01)
	}
	p := MulAdd(-0x1.4de008aa1eaf1p-06, x, 0x1.3eeeb5c0725ffp-03)
	p = MulAdd(p, x, -0x1.07926c5f6c486p-01)
	p = MulAdd(p, x, 0x1.f12609574e39dp-01)
	p = MulAdd(p, x, -0x1.2fdbcd9e779f7p+00)
	p = MulAdd(p, x, 0x1.3270b1e09c471p+00)
	return MulAdd(p, x, 0x1.97ebd266dc5a3p-02)
}

// erfPoly is the P in erf x = x + xP(x²), for x in [0, 1].
// The formula's relative error is 2^-29.4 in float32 and 2^-56.0 in float64.
func erfPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.4771fep-14, x, -0x1.a3515ep-11)
		p = MulAdd(p, x, 0x1.53f224p-08)
		p = MulAdd(p, x, -0x1.b7f71ap-06)
		p = MulAdd(p, x, 0x1.ce2ce6p-04)
		p = MulAdd(p, x, -0x1.81273ep-02)
		return MulAdd(p, x, 0x1.06eba8p-03)
	}
	x2 := T(x * x)
	p := MulAdd(0x1.d3d1be34f93a6p-27, x2, 0x1.b96b3bb1b7a85p-20)
	p = MulAdd(p, x2, 0x1.f9a296ae3a5d4p-14)
	p = MulAdd(p, x2, 0x1.565bcceedc223p-08)
	q := MulAdd(-0x1.a20bb19a3b64ep-31, x2, -0x1.5b8b4b34c9e1cp-23)
	q = MulAdd(q, x2, -0x1.f4c82da81d12fp-17)
	q = MulAdd(q, x2, -0x1.c02daeb725213p-11)
	q = MulAdd(q, x2, -0x1.b82ce311a98b9p-06)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.ce2f21a03f8bbp-04)
	p = MulAdd(p, x, -0x1.812746b03799dp-02)
	return MulAdd(p, x, 0x1.06eba8214db68p-03)
}

// erfTailPoly is the P in erf(1+x) = 1 - P(x)⁴, for x in [0, 5].
// The formula's relative error is 2^-26.6 in float32 and 2^-55.2 in float64.
func erfTailPoly[T Float](x T) T {
	if isSingle[T]() {
		x2 := T(x * x)
		p := MulAdd(-0x1.a1ec28p-16, x2, 0x1.5c991cp-10)
		p = MulAdd(p, x2, -0x1.e89126p-09)
		q := MulAdd(0x1.632e5ep-16, x2, -0x1.6811b2p-08)
		q = MulAdd(q, x2, 0x1.a03b76p-05)
		p = MulAdd(p, x, q)
		p = MulAdd(p, x, 0x1.1b64eep-08)
		p = MulAdd(p, x, -0x1.a97502p-02)
		return MulAdd(p, x, 0x1.427126p-01)
	}
	x2 := T(x * x)
	p := MulAdd(-0x1.389f3a98a2cb8p-46, x2, -0x1.feb2c47b9b8fdp-37)
	p = MulAdd(p, x2, -0x1.a8c374092476p-31)
	p = MulAdd(p, x2, 0x1.617419e3814f3p-28)
	p = MulAdd(p, x2, -0x1.0d51e045f5607p-23)
	p = MulAdd(p, x2, 0x1.e9da118c1c372p-19)
	p = MulAdd(p, x2, -0x1.33cfe02881252p-14)
	p = MulAdd(p, x2, 0x1.974407183cd92p-11)
	p = MulAdd(p, x2, -0x1.082c9ca3aaab2p-08)
	q := MulAdd(0x1.b48353ceea8cbp-41, x2, 0x1.3ed85744d7f9ap-33)
	q = MulAdd(q, x2, 0x1.8b24e39706df1p-30)
	q = MulAdd(q, x2, -0x1.f430d39f6aa3fp-27)
	q = MulAdd(q, x2, 0x1.05a27e07b2d71p-22)
	q = MulAdd(q, x2, -0x1.3f908a68c27d8p-17)
	q = MulAdd(q, x2, 0x1.367dd895cb15fp-12)
	q = MulAdd(q, x2, -0x1.43259b7278e2cp-08)
	q = MulAdd(q, x2, 0x1.a0e537ad5508fp-05)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.1ad5cbad5e7c4p-08)
	p = MulAdd(p, x, -0x1.a974fbfa9becep-02)
	return MulAdd(p, x, 0x1.427126547746ep-01)
}

// erfcPoly is the P in e^(a²) (1 + 1.75a) erfc a = 1 + tP(x), where t = x + 1/2 = a/(a+3), for x in [-0.5, 0.402].
// The formula's relative error is 2^-28.5 in float32 and 2^-57.3 in float64.
func erfcPoly[T Float](x T) T {
	if isSingle[T]() {
		x2 := T(x * x)
		p := MulAdd(0x1.f6b948p-04, x2, -0x1.f4158ap-03)
		p = MulAdd(p, x2, 0x1.bae5ecp-06)
		p = MulAdd(p, x2, 0x1.3c3f2cp+01)
		q := MulAdd(-0x1.2cae3p-03, x2, 0x1.0ddf5cp-01)
		q = MulAdd(q, x2, -0x1.4f8a6cp+00)
		q = MulAdd(q, x2, -0x1.61838ap+01)
		p = MulAdd(p, x, q)
		p = MulAdd(p, x, 0x1.11b402p+01)
		p = MulAdd(p, x, -0x1.1ce1bap+00)
		return MulAdd(p, x, 0x1.e66df2p-03)
	}
	x2 := T(x * x)
	p := MulAdd(-0x1.ba46b109715b1p-08, x2, -0x1.fd914e8f8782ep-10)
	p = MulAdd(p, x2, 0x1.77dfc1afde4ffp-06)
	p = MulAdd(p, x2, -0x1.8647d2caa940fp-05)
	p = MulAdd(p, x2, 0x1.3b0bb383afbdcp-04)
	p = MulAdd(p, x2, -0x1.e625d7eaf2c8bp-04)
	p = MulAdd(p, x2, 0x1.799e5350ef7e8p-03)
	p = MulAdd(p, x2, -0x1.07897cd7089d3p-02)
	p = MulAdd(p, x2, 0x1.cf9777e887d2ap-06)
	p = MulAdd(p, x2, 0x1.3c3d7d201e475p+01)
	q := MulAdd(-0x1.395680dce6354p-06, x2, 0x1.2e9570ebcdbf5p-05)
	q = MulAdd(q, x2, -0x1.5dfc43ad7c2d7p-05)
	q = MulAdd(q, x2, 0x1.5c4db4dbc700cp-05)
	q = MulAdd(q, x2, -0x1.7c2d1d81e1476p-05)
	q = MulAdd(q, x2, 0x1.2b036872d8dedp-04)
	q = MulAdd(q, x2, -0x1.6cfc93b24a659p-03)
	q = MulAdd(q, x2, 0x1.10b64ddc687p-01)
	q = MulAdd(q, x2, -0x1.4fa718b343ef9p+00)
	q = MulAdd(q, x2, -0x1.6183156e8cf8fp+01)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.11b407e0d4d18p+01)
	p = MulAdd(p, x, -0x1.1ce1bbf6771b7p+00)
	return MulAdd(p, x, 0x1.e66df1c30acbp-03)
}

// atanhPoly is the P in atanh x = x + x³P(x²), for x in [0, 0.5].
// The formula's relative error is 2^-29.4 in float32 and 2^-57.1 in float64.
func atanhPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.693a36p-03, x, 0x1.a6bb9cp-05)
		p = MulAdd(p, x, 0x1.e4000ap-04)
		p = MulAdd(p, x, 0x1.234d98p-03)
		p = MulAdd(p, x, 0x1.99a676p-03)
		return MulAdd(p, x, 0x1.55554p-02)
	}
	x2 := T(x * x)
	p := MulAdd(0x1.cc906e80e2d7p-03, x2, 0x1.290c8b4b7b353p-03)
	p = MulAdd(p, x2, 0x1.ea2cb3f8dec59p-05)
	p = MulAdd(p, x2, 0x1.1187917eacbc4p-04)
	p = MulAdd(p, x2, 0x1.745d814970bd5p-04)
	q := MulAdd(-0x1.39793c0226981p-03, x2, 0x1.dbc0e52429c62p-07)
	q = MulAdd(q, x2, 0x1.d905a67f26efp-05)
	q = MulAdd(q, x2, 0x1.3b0b25fe966cp-04)
	q = MulAdd(q, x2, 0x1.c71c6e7cc0212p-04)
	p = MulAdd(p, x, q)
	p = MulAdd(p, x, 0x1.2492492c4343p-03)
	p = MulAdd(p, x, 0x1.999999998785fp-03)
	return MulAdd(p, x, 0x1.55555555555ccp-02)
}

// sinPiPoly is the P in sin πx = 3x + xP(x²), for x in [0, 0.25].
// The formula's relative error is 2^-27.5 in float32 and 2^-57.9 in float64.
func sinPiPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(-0x1.2d199p-01, x, 0x1.465b8ep+01)
		p = MulAdd(p, x, -0x1.4abbbp+02)
		return MulAdd(p, x, 0x1.21fb52p-03)
	}
	p := MulAdd(0x1.e3dc17d68be27p-12, x, -0x1.e3002f84c9496p-08)
	p = MulAdd(p, x, 0x1.50782f9451d2ep-04)
	p = MulAdd(p, x, -0x1.32d2cce2a24ebp-01)
	p = MulAdd(p, x, 0x1.466bc67758451p+01)
	p = MulAdd(p, x, -0x1.4abbce625be3fp+02)
	return MulAdd(p, x, 0x1.21fb54442d184p-03)
}

// cosPiPoly is the P in cos πx = 1 + x²P(x²), for x in [0, 0.25].
// The formula's relative error is 2^-31.1 in float32 and 2^-61.5 in float64.
func cosPiPoly[T Float](x T) T {
	if isSingle[T]() {
		p := MulAdd(0x1.d4f7eep-03, x, -0x1.55b2b6p+00)
		p = MulAdd(p, x, 0x1.03c1bp+02)
		return MulAdd(p, x, -0x1.3bd3ccp+02)
	}
	p := MulAdd(-0x1.b034491e89826p-14, x, 0x1.f9c4ad84de058p-10)
	p = MulAdd(p, x, -0x1.a6d1e238b28bap-06)
	p = MulAdd(p, x, 0x1.e1f50675b1d9p-03)
	p = MulAdd(p, x, -0x1.55d3c7e3bfe55p+00)
	p = MulAdd(p, x, 0x1.03c1f081b5a52p+02)
	return MulAdd(p, x, -0x1.3bd3cc9be45dep+02)
}
