// OpenCL may fuse a product into a sum, and Lanes never does.
#pragma OPENCL FP_CONTRACT OFF

kernel void scramble(global ulong8 *all) {
	global ulong8 *p = all + get_global_id(0);
	ulong8 x = (*p ^ *p >> 31) * 0x9e3779b97f4a7c15;
	*p = rotate(x, (ulong8)(23)) + mul_hi(x, x.s76543210);
}

kernel void advance(global float4 *all) {
	global float4 *p = all + get_global_id(0);
	float4 x = fma(*p, (float4)(0.5f, 1.25f, -3.0f, 0.1f), p->wzyx);
	*p = x > 0 ? x * 0.3f + *p : floor(x);
}
