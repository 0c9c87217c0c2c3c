package opencl_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/lanes/lanes/interop/opencl"
	"github.com/lanes/lanes/vec"
)

func TestPackedThreeLaneVectors(t *testing.T) {
	program, err := opencl.Build(`kernel void turn(global float *p) {
		size_t i = get_global_id(0);
		vstore3(vload3(i, p).yzx, i, p);
	}`)
	require.NoError(t, err)
	defer program.Close()

	points := vec.ViewFloat3([]float32{1, 2, 3, 4, 5, 6})
	require.NoError(t, opencl.Run(program, "turn", points))
	require.Equal(t, []float32{2, 3, 1, 5, 6, 4}, vec.FlattenFloat3(points))
	require.NoError(t, opencl.Run(program, "turn", points[:0]))
	require.ErrorContains(t, opencl.Run(program, "missing", points), "clCreateKernel")
}

func TestBuildReportsTheLog(t *testing.T) {
	_, err := opencl.Build(`kernel void f(global int *p) { *p = undeclared; }`)
	require.ErrorContains(t, err, "undeclared")
}
