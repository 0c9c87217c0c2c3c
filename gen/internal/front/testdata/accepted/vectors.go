package accepted

import "github.com/lanes/lanes/vec"

//lanes:kernel Fields
func fields(vs []vec.Float8, k float32) vec.Float4 {
	total := vec.Float4{X: 1, W: k}
	for i, v := range vs {
		v.Hi.Y = v.Lo.X
		v.SetS2(v.S7())
		v.Lo, v.Hi = v.Hi, v.Lo
		total = total.Add(v.Lo).ScalarSub(k)
		vs[i] = v
		vs[i].SetS5(vs[i].Hi.W)
	}
	return total
}

type point vec.Int3

//lanes:kernel Views
func views(x []int32, ps []point, indices vec.UInt3) (n int) {
	for i, v := range vec.ViewInt3(x) {
		mask := v.GreaterScalar(0)
		n += mask.First() + mask.Not().Count() + int(v.PrefixSum().Sum())
		v.Compress(mask).IfElse(vec.Mask3FromBits(uint64(n)), v.Reverse()).Store(x[3*i:])
		ps[i] = point(vec.Int3(ps[i]).Cross(v).Shuffle(indices))
	}
	return n
}

var digits = [16]uint8{'0', '1', '2', '3', '4', '5', '6', '7', '8', '9', 'a', 'b', 'c', 'd', 'e', 'f'}

//lanes:kernel Hex
func hex(dst, src []byte) {
	table := vec.LoadUChar16(digits[:])
	for len(src) > 0 {
		v, n := vec.LoadUChar16Part(src)
		hi, lo := v.ShiftRightScalar(4).Lookup(table), v.AndScalar(15).Lookup(table)
		dst = dst[hi.InterleaveLo(lo).StorePart(dst):]
		dst, src = dst[hi.InterleaveHi(lo).StorePart(dst):], src[n:]
	}
}

var turn = vec.NewUInt4(1, 2, 3, 4)

//lanes:kernel Moves
func moves(vs []vec.UInt4, table []uint32, i int) (sum uint32) {
	for j, v := range vs {
		w := v.Shuffle(turn).Swizzle(0, 0, i&3, 1).Slide(v, 1).Shuffle2(v, v).Slide(v, i&3)
		sum += w.Lane(j&3) + w.Lane(2) + w.ZW().ReduceMax()
		for _, lane := range w.Array() {
			sum = sum*3 + lane
		}
		vs[j] = vec.GatherUInt4(table, w.AndScalar(3)).WithLane(i&3, sum).MinOf(v, w)
		if v == w {
			break
		}
	}
	return sum
}

//lanes:kernel Geometry
func geometry(vs []vec.Float3, hs []vec.Half4, to vec.Float3) (far float32) {
	for i, v := range vs {
		far = max(far, v.Distance(to), v.Dot(to))
		vs[i] = v.Normalize().PrefixSum()
		sin, _ := hs[i].ConvertToFloat32().SinCos()
		hs[i] = sin.ScalarStep(0.5).ConvertToHalf()
	}
	return far
}

//lanes:kernel Widen
func widen(a []vec.Char16, masks []vec.Mask16, out []int32) {
	for i, v := range a {
		masks[i] = masks[i].Xor(v.LessEqual(v.Reverse()))
		quads := v.DotProductQuads(v).Add(v.ToBits().ReshapeToUint32s().BitsToInt32())
		quads.Div(v.AddPairsWide().Lo.ConvertToInt32().OrScalar(1)).Store(out[4*i:])
		a[i] = vec.BroadcastShort16(int16(vec.FlattenChar16(a)[i]) * 3).SaturateToInt8()
	}
}

//lanes:kernel Loads
func loads(x []float64, alignment uint8) {
	v := vec.LoadDouble4(x).Add(vec.NewDouble4(1, x[0], 2, x[1]))
	lanes := v.Array()
	for i := range x {
		x[i] = lanes[i&3]
	}
	v.StoreAligned(x[1:], int(alignment%9))
}
