package main

func Example() {
	main()
	// Output:
	// scramble: OpenCL and Lanes agree on 4096 values of vec.ULong8
	// advance: OpenCL and Lanes agree on 4096 values of vec.Float4
}
