package unseen

import (
	"image/color"
	"math"
	"math/bits"
	"unicode/utf8"
)

// crossfade fades from one track to another along a smooth curve.
//
//lanes:kernel Crossfade
func crossfade(out, from, to []float32) {
	step := 1 / float32(len(out))
	for i := range out {
		t := float32(i) * step
		gain := t * t * (3 - 2*t)
		out[i] = from[i]*(1-gain) + to[i]*gain
	}
}

// limiter turns a signal down while its envelope is above a ceiling.
//
//lanes:kernel Limiter
func limiter(out, in []float64, ceiling, release float64) {
	envelope := 0.0
	for i, s := range in {
		envelope = max(math.Abs(s), envelope*release)
		gain := 1.0
		if envelope > ceiling {
			gain = ceiling / envelope
		}
		out[i] = s * gain
	}
}

// resample changes the rate of a signal by linear interpolation.
//
//lanes:kernel Resample
func resample(out, in []float32, ratio float64) {
	for i := range out {
		position := float64(i) * ratio
		j := int(position)
		fraction := float32(position - float64(j))
		out[i] = in[j] + fraction*(in[j+1]-in[j])
	}
}

func clampByte(v int) uint8 {
	if v < 0 {
		return 0
	}
	if v > 255 {
		return 255
	}
	return uint8(v)
}

// videoRow converts a row of 4:2:0 video to RGBA.
//
//lanes:kernel VideoRow
func videoRow(rgba, luma, cb, cr []uint8) {
	for x := 0; x < len(luma); x++ {
		c := 298 * (int(luma[x]) - 16)
		d := int(cb[x/2]) - 128
		e := int(cr[x/2]) - 128
		rgba[4*x+0] = clampByte((c + 409*e + 128) >> 8)
		rgba[4*x+1] = clampByte((c - 100*d - 208*e + 128) >> 8)
		rgba[4*x+2] = clampByte((c + 516*d + 128) >> 8)
		rgba[4*x+3] = 255
	}
}

// chromaKey shows the backdrop wherever the picture is near the key colour.
//
//lanes:kernel ChromaKey
func chromaKey(out, picture, backdrop []color.RGBA, key color.RGBA, tolerance int32) {
	for i, p := range picture {
		r, g, b := int32(p.R)-int32(key.R), int32(p.G)-int32(key.G), int32(p.B)-int32(key.B)
		if r*r+g*g+b*b < tolerance*tolerance {
			out[i] = backdrop[i]
		} else {
			out[i] = p
		}
	}
}

// histogram counts measurements in bins of equal width, and ignores those out of range.
//
//lanes:kernel Histogram
func histogram(counts []int, values []float64, lo, hi float64) {
	width := (hi - lo) / float64(len(counts))
	for _, v := range values {
		if v < lo || v >= hi {
			continue
		}
		counts[int((v-lo)/width)]++
	}
}

// hexadecimal spells each byte as two digits.
//
//lanes:kernel Hexadecimal
func hexadecimal(dst, src []byte) {
	const alphabet = "0123456789abcdef"
	for i, b := range src {
		dst[i*2] = alphabet[b>>4]
		dst[i*2+1] = alphabet[b&0x0f]
	}
}

// needsEscape reports whether a string must be escaped in JSON.
//
//lanes:kernel NeedsEscape
func needsEscape(s string) bool {
	for i := 0; i < len(s); i++ {
		if c := s[i]; c < 0x20 || c == '"' || c == '\\' || c >= utf8.RuneSelf {
			return true
		}
	}
	return false
}

// utf8Length is the number of bytes that some UTF-16 takes in UTF-8.
//
//lanes:kernel UTF8Length
func utf8Length(units []uint16) (n int) {
	for _, u := range units {
		switch {
		case u < 0x80:
			n++
		case u < 0x800, u >= 0xd800 && u < 0xe000:
			n += 2
		default:
			n += 3
		}
	}
	return n
}

// between lists the rows whose value is in a range, and returns how many they are.
//
//lanes:kernel Between
func between(selection []uint32, column []int64, lo, hi int64) int {
	n := 0
	for row, v := range column {
		if v >= lo && v <= hi {
			selection[n] = uint32(row)
			n++
		}
	}
	return n
}

// zoneMap finds the range of a column, without the rows that its bitmap says are null.
//
//lanes:kernel ZoneMap
func zoneMap(values []int32, valid []byte) (lo, hi int32) {
	lo, hi = math.MaxInt32, math.MinInt32
	for i, v := range values {
		if valid[i/8]&(1<<(i%8)) == 0 {
			continue
		}
		if v < lo {
			lo = v
		}
		if v > hi {
			hi = v
		}
	}
	return lo, hi
}

// presentValue discounts cash flows, each at the rate for its term.
//
//lanes:kernel PresentValue reorder approx
func presentValue(amounts, years, rates []float64) float64 {
	value := 0.0
	for i := 0; i < len(amounts); i++ {
		value += amounts[i] * math.Exp(-rates[i]*years[i])
	}
	return value
}

// A Trade is one entry of an exchange's tape.
type Trade struct {
	Time   int64
	Price  float64
	Size   int32
	Symbol uint32
}

// averagePrice is the mean price of a stock, weighted by volume.
//
//lanes:kernel AveragePrice reorder
func averagePrice(trades []Trade, symbol uint32) float64 {
	var turnover float64
	var volume int64
	for _, t := range trades {
		if t.Symbol == symbol {
			turnover += t.Price * float64(t.Size)
			volume += int64(t.Size)
		}
	}
	return turnover / float64(volume)
}

// A Vec3 is a place or a velocity.
type Vec3 struct{ X, Y, Z float32 }

func (a Vec3) add(b Vec3) Vec3      { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }
func (a Vec3) scale(s float32) Vec3 { return Vec3{a.X * s, a.Y * s, a.Z * s} }

// A Particle is a spark in a game.
type Particle struct{ Position, Velocity Vec3 }

// sparks moves particles under gravity, and bounces them off the floor.
//
//lanes:kernel Sparks
func sparks(particles []Particle, dt float32) {
	gravity := Vec3{0, -9.81, 0}
	for i := range particles {
		p := &particles[i]
		p.Velocity = p.Velocity.add(gravity.scale(dt))
		p.Position = p.Position.add(p.Velocity.scale(dt))
		if p.Position.Y < 0 {
			p.Position.Y = -p.Position.Y
			p.Velocity.Y *= -0.8
		}
	}
}

// lennardJones is the energy of an atom at p among others, in a periodic box.
//
//lanes:kernel LennardJones reorder
func lennardJones(xs, ys, zs []float64, p [3]float64, box, cutoff float64) (energy float64) {
	for j := range xs {
		dx, dy, dz := xs[j]-p[0], ys[j]-p[1], zs[j]-p[2]
		dx -= box * math.Round(dx/box)
		dy -= box * math.Round(dy/box)
		dz -= box * math.Round(dz/box)
		if r2 := dx*dx + dy*dy + dz*dz; r2 < cutoff*cutoff {
			inverse6 := 1 / (r2 * r2 * r2)
			energy += 4 * inverse6 * (inverse6 - 1)
		}
	}
	return energy
}

// dewPoint applies the Magnus formula to temperatures in Celsius and humidities in percent.
//
//lanes:kernel DewPoint approx
func dewPoint(dew, temperature, humidity []float32) {
	const b, c = 17.62, 243.12
	for i, t := range temperature {
		gamma := float32(math.Log(float64(humidity[i]/100))) + b*t/(c+t)
		dew[i] = c * gamma / (b - gamma)
	}
}

// A Sphere encloses an object of a scene.
type Sphere struct{ X, Y, Z, Radius float32 }

// A Plane is one side of what a camera sees.
type Plane struct{ A, B, C, D float32 }

// cull tells which objects are in view.
//
//lanes:kernel Cull
func cull(visible []bool, spheres []Sphere, frustum *[6]Plane) {
	for i, s := range spheres {
		inside := true
		for _, p := range frustum {
			if p.A*s.X+p.B*s.Y+p.C*s.Z+p.D < -s.Radius {
				inside = false
				break
			}
		}
		visible[i] = inside
	}
}

// A Wall is a rectangle that stops a ray.
type Wall struct{ MinX, MinY, MaxX, MaxY float32 }

// raycast is the index of the first wall that a ray meets, or -1.
//
//lanes:kernel Raycast
func raycast(walls []Wall, x, y, dx, dy float32) int {
	perX, perY := 1/dx, 1/dy
	nearest, hit := float32(math.MaxFloat32), -1
	for i, w := range walls {
		x1, x2 := (w.MinX-x)*perX, (w.MaxX-x)*perX
		y1, y2 := (w.MinY-y)*perY, (w.MaxY-y)*perY
		enter := max(min(x1, x2), min(y1, y2))
		leave := min(max(x1, x2), max(y1, y2))
		if enter <= leave && enter >= 0 && enter < nearest {
			nearest, hit = enter, i
		}
	}
	return hit
}

// neuron multiplies quantised activations, which have a zero point, by quantised weights.
//
//lanes:kernel Neuron
func neuron(activations []uint8, weights []int8, zero uint8, bias int32) int32 {
	sum := bias
	for i, w := range weights {
		sum += (int32(activations[i]) - int32(zero)) * int32(w)
	}
	return sum
}

// layerNorm gives activations a mean of zero and a variance of one, and then scales and shifts them.
//
//lanes:kernel LayerNorm reorder
func layerNorm(out, in, gamma, beta []float32) {
	var mean, variance float32
	for _, v := range in {
		mean += v
	}
	mean /= float32(len(in))
	for _, v := range in {
		variance += (v - mean) * (v - mean)
	}
	variance /= float32(len(in))
	inverse := float32(1 / math.Sqrt(float64(variance)+1e-5))
	for i, v := range in {
		out[i] = (v-mean)*inverse*gamma[i] + beta[i]
	}
}

// bfloat16 rounds weights to their upper sixteen bits, with ties to even.
//
//lanes:kernel BFloat16
func bfloat16(dst []uint16, src []float32) {
	for i, f := range src {
		u := math.Float32bits(f)
		if u&0x7fffffff > 0x7f800000 {
			dst[i] = uint16(u>>16) | 0x40 // A NaN must not round to infinity.
			continue
		}
		u += 0x7fff + u>>16&1
		dst[i] = uint16(u >> 16)
	}
}

// A Posting tells how often a term occurs in a document.
type Posting struct{ Document, Count uint32 }

// bm25 scores the documents that hold a term of a search.
//
//lanes:kernel BM25
func bm25(scores []float32, postings []Posting, lengths []uint16, idf, meanLength float32) {
	const k, b = 1.2, 0.75
	for i, p := range postings {
		count := float32(p.Count)
		norm := 1 - b + b*float32(lengths[p.Document])/meanLength
		scores[i] = idf * count * (k + 1) / (count + k*norm)
	}
}

// regression fits a line by least squares, without the observations that are missing.
//
//lanes:kernel Regression reorder
func regression(xs, ys []float64) (slope, intercept float64) {
	var n, sx, sy, sxx, sxy float64
	for i, x := range xs {
		y := ys[i]
		if math.IsNaN(y) {
			continue
		}
		n++
		sx += x
		sy += y
		sxx += x * x
		sxy += x * y
	}
	slope = (n*sxy - sx*sy) / (n*sxx - sx*sx)
	return slope, (sy - slope*sx) / n
}

// A Rule of a firewall covers a subnet and a range of ports.
type Rule struct {
	Network, Mask       uint32
	FirstPort, LastPort uint16
}

func (r *Rule) covers(address uint32, port uint16) bool {
	return address&r.Mask == r.Network && port >= r.FirstPort && port <= r.LastPort
}

// firewall is the index of the first rule that covers a packet, or -1.
//
//lanes:kernel Firewall
func firewall(rules []Rule, address uint32, port uint16) int {
	for i := range rules {
		if rules[i].covers(address, port) {
			return i
		}
	}
	return -1
}

// matchLength is how many bytes at one place of a window repeat those at an earlier one.
//
//lanes:kernel MatchLength
func matchLength(window []byte, earlier, at int) int {
	n := 0
	for at+n < len(window) && window[earlier+n] == window[at+n] {
		n++
	}
	return n
}

func magnitude(v int) int {
	if v < 0 {
		return -v
	}
	return v
}

// predict picks the neighbour that is nearest to the plane through all three.
func predict(left, up, corner uint8) uint8 {
	p := int(left) + int(up) - int(corner)
	toLeft, toUp, toCorner := magnitude(p-int(left)), magnitude(p-int(up)), magnitude(p-int(corner))
	if toLeft <= toUp && toLeft <= toCorner {
		return left
	} else if toUp <= toCorner {
		return up
	}
	return corner
}

// paeth filters a row of a PNG before it is compressed. A pixel has size bytes.
//
//lanes:kernel Paeth
func paeth(out, row, above []uint8, size int) {
	for i := size; i < len(row); i++ {
		out[i] = row[i] - predict(row[i-size], above[i], above[i-size])
	}
}

// varintSize is the number of bytes that some integers take at seven bits to a byte.
//
//lanes:kernel VarintSize
func varintSize(values []uint64) int {
	size := 0
	for _, v := range values {
		size += (bits.Len64(v|1) + 6) / 7
	}
	return size
}

var errorRates = func() (rates [128]float64) {
	for c := range rates {
		rates[c] = min(1, math.Pow(10, float64('!'-c)/10))
	}
	return rates
}()

// expectedErrors is how many bases of a read are likely to be wrong, by their Phred scores.
//
//lanes:kernel ExpectedErrors reorder
func expectedErrors(qualities []byte) float64 {
	var expected float64
	for _, q := range qualities {
		expected += errorRates[q]
	}
	return expected
}

// kmers codes the k bases that end at each place of some DNA, on whichever strand gives less.
func kmers(codes []uint64, bases []byte, k uint) {
	var forward, reverse uint64
	mask := uint64(1)<<(2*k) - 1
	for i, base := range bases {
		code := uint64(base >> 1 & 3)
		forward = (forward<<2 | code) & mask
		reverse = reverse>>2 | (code^2)<<(2*k-2)
		codes[i] = min(forward, reverse)
	}
}

// shoelace is the area within a ring of points.
//
//lanes:kernel Shoelace reorder
func shoelace(ring [][2]float64) float64 {
	n, twice := len(ring), 0.0
	for i := 0; i < n; i++ {
		j := (i + 1) % n
		twice += ring[i][0]*ring[j][1] - ring[j][0]*ring[i][1]
	}
	return math.Abs(twice) / 2
}
