package corpus

import "github.com/lanes/lanes/vec"

//lanes:kernel Advance
func advance(pos, vel []vec.Float4, dt float32, gravity vec.Float4) vec.Float4 {
	var sum vec.Float4
	for i := range pos {
		v := vel[i].Add(gravity.MulScalar(dt))
		pos[i] = pos[i].Add(v.MulScalar(dt))
		sum = sum.Add(v)
	}
	return sum
}

//lanes:kernel Masks
func masks(dst []vec.Mask4, a []vec.Int4, b vec.Int4) (count, first int, bits uint64) {
	for i, x := range a {
		m := x.Less(b).Xor(dst[i])
		dst[i] = m
		if m.Any() && !m.All() {
			count += m.Count()
			first += m.First()
			bits = bits<<4 ^ m.Bits()
		}
		a[i] = x.Compress(m).IfElse(m.Not(), x.Shuffle(b.ToBits()))
	}
	return count, first, bits
}

//lanes:kernel Bytes
func bytes(dst, src []uint8, table vec.UChar16) vec.UInt4 {
	var sum vec.UInt4
	for len(src) > 0 {
		v, n := vec.LoadUChar16Part(src)
		v.AndScalar(31).Lookup(table).StorePart(dst)
		sum = sum.Add(v.DotProductQuads(table)).Xor(v.ReshapeToUint32s())
		src, dst = src[n:], dst[n:]
	}
	return sum
}

//lanes:kernel Views
func views(s []uint32, table []uint32, lane int) uint32 {
	vectors := vec.ViewUInt4(s)
	for i, v := range vectors {
		vectors[i] = vec.GatherUInt4(table, v).Reverse()
	}
	return vec.LoadUInt4(s).Lane(lane)
}
